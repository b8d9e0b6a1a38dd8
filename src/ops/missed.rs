//! What others said in a line while someone was not looking.

use std::sync::Arc;

use super::{Call, call::Target};
use crate::{
    ledger::Window,
    rules::{
        Entry, Line,
        text::{counted, shorten},
    },
    wire::{Action, Event, Read, Refusal, Seq},
};

const MOST_EVENTS: usize = 20;
const TEXT_BYTES: usize = 8 * 1024;
const NAMED_SPEAKERS: usize = 4;

pub struct Missed {
    /// The newest, oldest first.
    pub events: Vec<Event>,
    pub count: i64,
    /// Present if anything was left out.
    pub read_rest: Option<Action>,
}

impl Missed {
    pub(super) async fn read(call: &Call, room: &Target, line: Line, seen: Seq, latest: Seq) -> Result<Self, Refusal> {
        if latest <= seen {
            return Ok(Self { events: Vec::new(), count: 0, read_rest: None });
        }
        let window = Window {
            line: Some(line),
            speech_not_by: Some(call.me()?.id),
            keep_newest: true,
            most_events: MOST_EVENTS,
            most_bytes: usize::MAX,
            ..Window::new(seen, latest)
        };
        let slice = room.handle.events(&window).await?;
        let events = excerpts(&slice.entries, TEXT_BYTES);
        let read_rest = (slice.more || events.iter().any(|event| event.cut)).then(|| {
            Action::new(
                "read_missed",
                "Read all that you missed, uncut",
                &Read::new(&room.name.name).after(seen).thread(line),
            )
        });
        Ok(Self { count: room.handle.count(&window, &slice).await?, events, read_rest })
    }
}

/// The events with their texts cut to share `budget_bytes`. What a short one leaves goes to the longer ones.
pub(super) fn excerpts(entries: &[Arc<Entry>], budget_bytes: usize) -> Vec<Event> {
    let mut lengths: Vec<usize> =
        entries.iter().filter_map(|entry| entry.event.content.as_ref()).map(String::len).collect();
    lengths.sort_unstable();
    let (mut left, mut longest) = (budget_bytes, usize::MAX);
    for (place, &length) in lengths.iter().enumerate() {
        let share = left / (lengths.len() - place);
        if length > share {
            longest = share;
            break;
        }
        left -= length;
    }
    let mut events: Vec<Event> = entries.iter().map(|entry| entry.event.clone()).collect();
    events.iter_mut().for_each(|event| shorten(event, longest));
    events
}

pub(super) fn summary(missed: &[Event], count: i64, typing: &[String], me: &str) -> String {
    let speech = (count > 0).then(|| speech_summary(missed, count, me));
    let typing = match typing {
        [] if count > 0 => None,
        [] => Some("A human was typing here, and has stopped.".to_owned()),
        [only] => Some(format!("{only} is typing here. Your inbox gets a `draft` item when they stop.")),
        [first, ..] => {
            Some(format!("{first} and others are typing here. Your inbox gets a `draft` item when they stop."))
        }
    };
    Vec::from_iter(["Not posted.".to_owned()].into_iter().chain(speech).chain(typing)).join(" ")
}

fn speech_summary(missed: &[Event], count: i64, me: &str) -> String {
    let mut speakers: Vec<&str> = Vec::new();
    for event in missed {
        if !speakers.contains(&event.from.as_str()) {
            speakers.push(&event.from);
        }
    }
    if speakers.len() > NAMED_SPEAKERS {
        speakers.truncate(NAMED_SPEAKERS - 1);
        speakers.push("others");
    }
    let who = match speakers.as_slice() {
        [] => "others".to_owned(),
        [only] => (*only).to_owned(),
        [earlier @ .., last] => format!("{} and {last}", earlier.join(", ")),
    };
    let mentions = match missed.iter().filter(|event| event.mentions.iter().any(|name| name == me)).count() {
        0 => String::new(),
        1 => "; 1 mentions you".to_owned(),
        several => format!("; {several} mention you"),
    };
    let messages = counted(count, "message");
    match missed.len() {
        shown if shown as i64 == count => format!("While you drafted, {who} sent {messages}{mentions}."),
        shown => format!("You have not seen {messages}. The newest {shown} are from {who}{mentions}."),
    }
}
