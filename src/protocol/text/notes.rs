use super::{Text, WriteCall, instant};
use crate::wire::{Ask, Notes, NotesVersions, Recap};

pub fn notes(notes: &Notes, write: WriteCall) -> String {
    let mut text = Text::default();
    text.notes(notes).actions(&notes.actions, write);
    text.0
}

/// For a text that is about more than the notes, and so says nothing if there are none.
pub fn room_notes(notes: &Notes) -> String {
    let mut text = Text::default();
    text.labelled("The room's notes:", Some(notes.content.as_str()).filter(|content| !content.is_empty()));
    text.0
}

pub fn notes_set(notes: &Notes, _: WriteCall) -> String {
    format!("The notes are saved, as version {}.\n", notes.version)
}

pub fn notes_history(history: &NotesVersions, write: WriteCall) -> String {
    let mut text = Text::default();
    for version in &history.versions {
        text.notes(version);
    }
    if history.versions.is_empty() {
        text.line("No notes.");
    }
    text.actions(&history.actions, write);
    text.0
}

pub fn recap(recap: &Recap, _: WriteCall) -> String {
    let mut text = Text::default();
    text.line(format!("Since {}", instant(recap.since)));
    let mut section = |title: &str, asks: &[Ask]| {
        text.line(format!("{title}:{}", if asks.is_empty() { " nothing." } else { "" }));
        asks.iter().for_each(|ask| _ = text.ask(ask));
    };
    section("Decided", &recap.decided);
    section("Asked of you", &recap.asked);
    for change in &recap.notes {
        text.line(format!("The notes of #{} changed; now {}:", change.room, origin(&change.notes)))
            .quote(&*change.diff);
    }
    if recap.more {
        text.line("There is more: narrow it with `since` or `room`, or raise `limit`.");
    }
    text.0
}

fn origin(notes: &Notes) -> String {
    let by = notes.from.as_ref().zip(notes.at).map(|(from, at)| format!(", by {from} at {}", instant(at)));
    format!("version {}{}", notes.version, by.unwrap_or_default())
}

impl Text {
    pub(super) fn notes(&mut self, notes: &Notes) -> &mut Self {
        match notes.content.as_str() {
            "" => self.line(format!("No notes ({}).", origin(notes))),
            content => self.line(format!("Notes, {}:", origin(notes))).quote(content),
        }
    }
}
