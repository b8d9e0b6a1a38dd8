//! Replies as compact text, for a model or a person. Pure functions of wire types, shared by the doors that talk.
//!
//! A line that starts with `>` is a participant's writing. Every other line is the hub's.

mod drafts;
mod events;
mod fence;
mod identity;
mod inbox;
mod rooms;
mod search;

pub use drafts::{draft, drafts, sent};
pub use events::{event, page};
pub use fence::{json, visible};
pub use identity::me;
pub use inbox::{acked, inbox};
pub use rooms::{created_room, invitation, members, membership, rooms, wake_setting};
pub use search::search_results;

use serde::Serialize;

use crate::wire::{Action, Arguments, Problem};

/// Writes a call of the named operation in a door's own form: a command line, or a tool with its arguments.
pub type WriteCall<'a> = &'a dyn Fn(&str, Arguments) -> String;

pub fn problem(problem: &Problem, write: WriteCall) -> String {
    let mut text = Text::default();
    text.line(format!("{}: {}", problem.code, problem.detail)).actions(&problem.actions, write);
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
        // An operation of a newer hub.
        None => format!("{} {}", action.method, action.path),
    }
}

/// An enum's variant as it is spelt on the wire.
fn word(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

fn when(condition: bool, words: &str) -> &str {
    if condition { words } else { "" }
}

/// "1 item", "2 items".
pub fn counted(count: i64, noun: &str) -> String {
    format!("{count} {noun}{}", when(count != 1, "s"))
}
