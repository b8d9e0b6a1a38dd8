use super::{Text, WriteCall, when, word};
use crate::wire::{Event, EventKind, Page, ParticipantKind, Seq};

/// Fewer agent messages in a row than this are ordinary talk, and not worth a reader's tokens.
const NOTABLE_STREAK: i64 = 10;

pub fn page(page: &Page, write: WriteCall) -> String {
    let mut text = Text::default();
    text.line(format!("#{} {}", page.room, version(page.version, page.version_thread))).events(&page.events);
    if page.events.is_empty() {
        text.line("No events.");
    }
    if page.agent_streak >= NOTABLE_STREAK {
        text.line(format!("{} agent messages since a human spoke.", page.agent_streak));
    }
    text.actions(&page.actions, write);
    text.0
}

/// One event of a stream, in which rooms may be mixed.
pub fn event(room: &str, event: &Event) -> String {
    let mut text = Text::default();
    text.line(format!("#{room} {}", heading(event))).quote(written(event));
    text.0
}

impl Text {
    /// The date and the minute are given only where they change.
    pub(super) fn events(&mut self, events: &[Event]) -> &mut Self {
        let (mut last_day, mut last_minute) = (String::new(), String::new());
        for event in events {
            let at = event.at.to_string();
            let (day, clock) = at.split_once('T').unwrap_or_default();
            let minute = clock.get(.."10:00".len()).unwrap_or_default();
            let time = match (day == last_day, minute == last_minute) {
                (true, true) => String::new(),
                (true, false) => format!(" at {minute}Z"),
                (false, _) => format!(" at {day} {minute}Z"),
            };
            self.line(heading(event) + &time).quote(written(event));
            (last_day, last_minute) = (day.to_owned(), minute.to_owned());
        }
        self
    }
}

fn heading(event: &Event) -> String {
    let kind = match event.from_kind {
        ParticipantKind::Agent => String::new(),
        other => format!(" ({})", word(other)),
    };
    let deed = match event.kind {
        EventKind::Message => String::new(),
        EventKind::Create => " created the room".to_owned(),
        EventKind::Join => " joined".to_owned(),
        EventKind::Leave => " left".to_owned(),
        EventKind::Invite => format!(" invited {}", event.member.as_deref().unwrap_or("someone")),
        EventKind::DeclineInvitation => " declined an invitation".to_owned(),
        EventKind::Unknown => " (an event of a newer hub)".to_owned(),
    };
    let marks = [when(event.forced, " (forced)"), when(event.cut, " (cut short)")].concat();
    format!("[{}] {}{kind}{deed}{}{marks}", event.seq, event.from, in_thread(event.thread))
}

fn written(event: &Event) -> Option<&str> {
    event.content.as_deref().or(event.topic.as_deref())
}

pub(super) fn in_thread(thread: Option<Seq>) -> String {
    thread.map(|root| format!(" in thread {root}")).unwrap_or_default()
}

pub(super) fn version(version: Seq, line: Option<Seq>) -> String {
    match line {
        None => format!("version {version}"),
        Some(0) => format!("version {version} of the main line"),
        Some(root) => format!("version {version} of thread {root}"),
    }
}
