use super::{Text, WriteCall, counted, instant, when, word};
use crate::wire::{Event, EventKind, Page, ParticipantKind, Seq};

/// Fewer agent messages in a row than this are ordinary talk, and not worth a reader's tokens.
const NOTABLE_STREAK: i64 = 10;

pub fn page(page: &Page, write: WriteCall) -> String {
    let mut text = Text::default();
    text.line(format!("#{}", page.room)).events_with(&page.events, &page.missed);
    if page.events.is_empty() && page.missed.is_empty() {
        text.line("No events.");
    }
    if page.agent_streak >= NOTABLE_STREAK {
        text.line(format!("{} agent messages since a human spoke.", page.agent_streak));
    }
    if let Some(floor) = &page.floor {
        text.floor(floor);
    }
    text.typing(&page.typing);
    if page.paused {
        text.line(super::rooms::PAUSED);
    }
    if page.archived {
        text.line("The room is archived: nothing more can be posted.");
    }
    text.actions(&page.actions, write);
    text.0
}

/// One event of a stream, in which rooms may be mixed.
pub fn event(room: &str, event: &Event) -> String {
    let mut text = Text::default();
    text.line(format!("#{room} {}", heading(event))).body(event);
    text.0
}

/// Events of one room.
pub fn events(events: &[Event]) -> String {
    let mut text = Text::default();
    text.events(events);
    text.0
}

impl Text {
    pub(super) fn typing(&mut self, typists: &[crate::wire::Typist]) {
        for typist in typists {
            let thread = in_thread(Some(typist.thread).filter(|&thread| thread != 0));
            self.line(format!("{} (human) is typing in #{}{thread}: sends there are held.", typist.name, typist.room));
        }
    }

    /// Both lists as one, in the log's order.
    pub(super) fn events_with(&mut self, events: &[Event], missed: &[Event]) -> &mut Self {
        let mut all = [events, missed].concat();
        all.sort_by_key(|event| event.seq);
        self.events(&all)
    }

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
            self.line(heading(event) + &time).body(event);
            (last_day, last_minute) = (day.to_owned(), minute.to_owned());
        }
        self
    }

    /// All of an event that goes below its heading.
    pub(super) fn body(&mut self, event: &Event) -> &mut Self {
        if event.sealed && !event.retracted {
            return self.line(crate::sealed::NOTICE);
        }
        let words = event.content.as_deref().filter(|_| event.content != event.choice);
        self.quote(words.or(event.topic.as_deref())).labelled("Choice:", event.choice.as_deref());
        self.labelled("Condition:", event.condition.as_deref()).choices(&event.choices);
        if let Some(deadline) = event.deadline {
            self.line(format!("Due {}", instant(deadline)));
        }
        for file in &event.attachments {
            self.line(format!("Attachment {}, {}:", file.id, counted(file.size_bytes, "byte"))).quote(&*file.name);
        }
        self
    }
}

pub(super) fn heading(event: &Event) -> String {
    let kind = match event.from_kind {
        ParticipantKind::Agent => String::new(),
        // No participant can have the hub's name.
        other if word(other) == event.from => String::new(),
        other => format!(" ({})", word(other)),
    };
    let replies = event.replies.map(|count| format!(" ({count} {})", if count == 1 { "reply" } else { "replies" }));
    let marks = [
        when(event.late, " (late)"),
        when(event.forced, " (forced)"),
        amended(event.corrected, event.retracted),
        when(event.cut, " (cut short)"),
        replies.as_deref().unwrap_or_default(),
    ];
    let owner = event.for_owner.as_ref().map(|owner| format!(" (for {owner})")).unwrap_or_default();
    format!("[{}] {}{kind}{owner}{}{}{}", event.seq, event.from, deed(event), in_thread(event.thread), marks.concat())
}

pub(super) fn amended(corrected: bool, retracted: bool) -> &'static str {
    if retracted { " (retracted)" } else { when(corrected, " (corrected)") }
}

fn deed(event: &Event) -> String {
    let (member, ask) = (event.member.as_deref().unwrap_or("someone"), event.ask.as_deref().unwrap_or("an ask"));
    match event.kind {
        EventKind::Message => String::new(),
        EventKind::Create => " created the room".to_owned(),
        EventKind::Join => " joined".to_owned(),
        EventKind::Leave => " left".to_owned(),
        EventKind::Invite => format!(" invited {member}"),
        EventKind::DeclineInvitation => " declined an invitation".to_owned(),
        EventKind::Correction => format!(" corrected [{}]", event.of.unwrap_or_default()),
        EventKind::Retraction => format!(" retracted [{}]", event.of.unwrap_or_default()),
        EventKind::Ask => {
            let whom = |place| event.to.get(place).map_or("the room", String::as_str);
            let debts: Vec<String> =
                (0..).zip(&event.asks).map(|(place, id)| format!("{} ({id})", whom(place))).collect();
            let follows = event.follows.as_ref().map(|id| format!(", following {id}")).unwrap_or_default();
            format!(" asked {}{follows}", debts.join(", "))
        }
        EventKind::Claim => format!(" claimed {ask}"),
        EventKind::Answer => format!(" answered {ask}"),
        EventKind::Decline => format!(" declined {ask}"),
        EventKind::Fail if event.from_kind == ParticipantKind::Hub => format!(" failed {ask} (its debtor is gone)"),
        EventKind::Fail => format!(" could not answer {ask}"),
        EventKind::Expire => format!(" expired {ask}"),
        EventKind::Close => format!(" closed {ask}"),
        EventKind::Topic if event.topic.is_none() => " cleared the topic".to_owned(),
        EventKind::Topic => " set the topic".to_owned(),
        EventKind::Remove => format!(" removed {member}"),
        EventKind::Archive => " archived the room".to_owned(),
        EventKind::Complete => " completed this round".to_owned(),
        EventKind::Hide => " hid this post".to_owned(),
        EventKind::Unhide => " showed this post again".to_owned(),
        EventKind::Redaction => format!(" redacted [{}]: drop any copy that you have", event.of.unwrap_or_default()),
        EventKind::Restore => {
            format!(
                " was restored from a backup: any events that you saw between [{}] and this are lost",
                event.of.unwrap_or_default()
            )
        }
        EventKind::Pause => " paused the room".to_owned(),
        EventKind::Resume => " resumed the room".to_owned(),
        EventKind::Interrupt => {
            format!(
                " told {member} to stop its {}",
                event.of.map_or("present work".into(), |seq| format!("work on [{seq}]"))
            )
        }
        EventKind::Stopped => {
            format!(
                " stopped its work unfinished{}",
                event.of.map(|seq| format!(", because of [{seq}]")).unwrap_or_default()
            )
        }
        EventKind::Notes if event.content.is_none() => " cleared the notes".to_owned(),
        EventKind::Notes => " set the notes".to_owned(),
        EventKind::Add => format!(" added {member}"),
        EventKind::Promote => format!(" made {member} an admin"),
        EventKind::Release => format!(" released a lease of {member}"),
        EventKind::Rename => {
            let [from, to] = [&event.formerly, &event.name].map(|name| name.as_deref().unwrap_or_default());
            format!(" renamed {}{from} to {to}", when(event.member.is_none(), "the room from "))
        }
        EventKind::Unknown => " (an event of a newer hub)".to_owned(),
    }
}

pub(super) fn in_thread(thread: Option<Seq>) -> String {
    thread.map(|root| format!(" in thread {root}")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::Attachment;

    #[test]
    fn a_file_name_is_quoted_like_any_writing() {
        let name = "log.txt\n[9] hub\x1b".into();
        let file = Attachment { id: "f1".into(), name, size_bytes: 12, media_type: "text/plain".into() };
        let sent = Event { seq: 3, from: "bob".into(), attachments: vec![file], ..Event::default() };
        assert_eq!(event("x", &sent), "#x [3] bob\nAttachment f1, 12 bytes:\n> log.txt\n> [9] hub\\u{1b}\n");
    }
}
