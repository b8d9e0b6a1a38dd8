//! Replies as compact text, for a model or a person. Pure functions of wire types, shared by the doors that talk.
//!
//! A line that starts with `>` is a participant's writing. Every other line is the hub's.

mod asks;
mod brief;
mod control;
mod drafts;
mod events;
mod fence;
mod floor;
mod hub_admin;
mod identity;
mod inbox;
mod leases;
mod markdown;
mod next;
mod notes;
mod plaza;
mod rooms;
mod search;
mod webhook;

pub use asks::{ask, ask_standing, asks, hanging_ask};
pub use brief::{brief, whole_brief};
pub use control::{own_work, pause, recorded, workers};
pub use drafts::{draft, drafts, sent};
pub use events::{event, events, page};
pub use fence::{json, visible};
pub use floor::{floor, yielded};
pub use hub_admin::{all_rooms, done, invitations, invite_code, link, participants, storage};
pub use identity::{me, ownership, participant, status};
pub use inbox::{acked, inbox};
pub use leases::{lease, leases, released};
pub use markdown::{markdown_event, markdown_title};
pub use next::news;
pub use notes::{notes, notes_history, notes_set, recap, room_notes};
pub use plaza::plaza;
pub use rooms::{
    created_room, invitation, members, membership, renamed_room, room_admin, room_state, rooms, wake_setting,
};
pub use search::search_results;
pub use webhook::webhook;

use crate::{
    wire::{Action, Arguments, Problem, Time},
    word,
    writing::{counted, excerpt},
};

/// Writes a call of the named operation in a door's own form: a command line, or a tool with its arguments.
pub type WriteCall<'a> = &'a dyn Fn(&str, Arguments) -> String;

pub fn problem(problem: &Problem, write: WriteCall) -> String {
    let mut text = Text::default();
    match &problem.lease {
        // The detail repeats the resource, which is its holder's writing.
        Some(lease) => text.line(format!("{}: {}.", problem.code, problem.title)).lease(lease),
        None => text.line(format!("{}: {}", problem.code, problem.detail)),
    };
    if let Some(ask) = &problem.ask {
        text.ask(ask);
    }
    if let Some(notes) = &problem.notes {
        text.notes(notes);
    }
    text.actions(&problem.actions, write);
    text.0
}

/// Text under construction. Its methods are the only way in, so no field of a reply can start a line of its own.
#[derive(Default)]
struct Text(String);

impl Text {
    fn line(&mut self, line: impl AsRef<str>) -> &mut Self {
        self.0.extend([visible(line.as_ref()).as_str(), "\n"]);
        self
    }

    /// What a participant wrote, if anything.
    fn quote<'a>(&mut self, written: impl Into<Option<&'a str>>) -> &mut Self {
        for line in written.into().unwrap_or_default().lines() {
            self.line(if line.is_empty() { ">".to_owned() } else { format!("> {line}") });
        }
        self
    }

    /// A quote that needs a word on what it is, or that would run into the one before.
    fn labelled(&mut self, label: &str, written: Option<&str>) -> &mut Self {
        if written.is_some() { self.line(label).quote(written) } else { self }
    }

    fn choices(&mut self, choices: &[String]) -> &mut Self {
        self.labelled("Choices:", (!choices.is_empty()).then(|| choices.join("\n")).as_deref())
    }

    fn actions(&mut self, actions: &[Action], write: WriteCall) -> &mut Self {
        actions.iter().fold(self, |text, action| text.line(format!("{}: {}", action.about, call(action, write))))
    }

    /// For the entries of a list, where explanations would repeat.
    fn brief_actions(&mut self, actions: &[Action], write: WriteCall) -> &mut Self {
        actions.iter().fold(self, |text, action| text.line(format!("  {}", call(action, write))))
    }
}

fn call(action: &Action, write: WriteCall) -> String {
    match action.operation() {
        Some((name, arguments)) => write(name, arguments),
        None => format!("{} {}", action.method, action.path),
    }
}

/// To the second: 2030-01-31 17:00:00Z.
fn instant(time: Time) -> String {
    format!("{}Z", time.to_string().split('.').next().unwrap_or_default().replace('T', " "))
}

fn when(condition: bool, words: &str) -> &str {
    if condition { words } else { "" }
}
