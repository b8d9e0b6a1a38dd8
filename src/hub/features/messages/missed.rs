//! What others said in a line while someone was not looking.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    sql::unread::{UnreadLine, UnreadQuery},
    vouch::{self, MAX_IMPORTANT, NEWEST_EVENTS, TEXT_BYTES},
};
use crate::{
    ledger::Window,
    pipeline::{Call, call::Target},
    rules::{Lag, Line, MAIN_LINE, Reader},
    wire::{Action, Event, Read, Refusal, Seq},
    writing::{counted, shorten},
};

const NAMED_SPEAKERS: usize = 4;

#[derive(Default)]
pub struct Missed {
    /// Oldest first.
    pub events: Vec<Event>,
    pub count: i64,
    mentions: i64,
    /// How many of `events` are from the main line, for a thread.
    from_main_line: usize,
    /// How far `events` vouch for the line.
    pub version: Seq,
    /// Present if anything was left out.
    pub read_rest: Option<Action>,
}

impl Missed {
    pub(crate) async fn read(
        call: &Call,
        room: &Target,
        reader: Option<&Reader>,
        line: Line,
        Lag { seen, latest }: Lag,
    ) -> Result<Self, Refusal> {
        if latest <= seen {
            return Ok(Self { version: seen, ..Self::default() });
        }
        let me = call.me()?;
        let window = Window {
            line: Some(line),
            speech_not_by: Some(me.id),
            keep_newest: true,
            max_events: NEWEST_EVENTS,
            max_bytes: usize::MAX,
            excerpt_bytes: Some(TEXT_BYTES),
            ..Window::new(seen, latest)
        };
        let slice = room.handle.events(&window).await?;
        let mut events = excerpts(slice.entries.iter().map(|entry| entry.event.clone()).collect(), TEXT_BYTES);
        let earlier = match events.first().filter(|_| slice.more) {
            Some(first) => gap(call, room, reader, line, (seen, first.seq - 1)).await?,
            None => UnreadLine::default(),
        };
        let main_line_words = match reader.and_then(|reader| Some((reader, reader.main_line_words()?))) {
            Some((reader, last)) => vouch::main_line_words(call, room, reader, line, (seen, last.min(latest))).await?,
            None => Vec::new(),
        };
        let count = earlier.count + (events.len() + main_line_words.len()) as i64;
        let mentions_me = |event: &&Event| event.mentions.contains(&me.name);
        let mut mentions = earlier.mentions + events.iter().filter(mentions_me).count() as i64;

        // If more matters than fits, the oldest comes now, and the next hold goes on from there.
        let important = BTreeSet::from_iter(earlier.important.into_iter().chain(main_line_words));
        let cut_at = important.iter().nth(MAX_IMPORTANT - 1).filter(|_| important.len() > MAX_IMPORTANT);
        let version = cut_at.copied().unwrap_or(latest);
        events.retain(|event| event.seq <= version);
        let important = vouch::fetch(room, important.range(..=version).copied(), vouch::IMPORTANT_BYTES).await?;
        let from_main_line = important.iter().filter(|event| line != MAIN_LINE && event.thread.is_none());
        mentions += from_main_line.clone().filter(mentions_me).count() as i64;
        let from_main_line = from_main_line.count();
        events.extend(important);
        events.sort_by_key(|event| event.seq);

        if let Some(reader) = reader {
            call.record_hold(room, reader, version, line).await?;
        }
        let read_rest = (count > events.len() as i64 || events.iter().any(|event| event.cut)).then(|| {
            let rest = Read { thread: (from_main_line == 0).then_some(line), ..Read::new(&room.name.name) };
            Action::new("read_missed", "Read all that you missed, uncut", &rest.after(seen.max(line)))
        });
        Ok(Self { events, count, mentions, from_main_line, version, read_rest })
    }
}

/// What lies before a line's newest speech.
async fn gap(
    call: &Call,
    room: &Target,
    reader: Option<&Reader>,
    line: Line,
    (seen, through): (Seq, Seq),
) -> Result<UnreadLine, Refusal> {
    let me = call.me()?;
    let mut query = UnreadQuery {
        room: room.name.id,
        reader: me.id,
        name: &me.name,
        line: Some(line),
        earliest: seen,
        latest: seen,
        main_line_start: seen,
        through,
        confirmed: seen,
        shown_lines: &BTreeMap::new(),
        shown: reader.map_or(through, |reader| reader.shown.of(line).max(seen)),
        max_newest: 0,
        max_important: MAX_IMPORTANT + 1,
        max_lines: 1,
    };
    let found = call.hub.ledger.unread(&query).await?.pop().unwrap_or_default();
    if found.important.len() <= MAX_IMPORTANT {
        return Ok(found);
    }
    // What was shown once can do without being shown again.
    query.confirmed = Seq::MAX;
    Ok(call.hub.ledger.unread(&query).await?.pop().unwrap_or_default())
}

/// The events with their texts cut to share `budget_bytes`. What a short one leaves goes to the longer ones.
pub(crate) fn excerpts(mut events: Vec<Event>, budget_bytes: usize) -> Vec<Event> {
    let mut lengths: Vec<usize> = events.iter().filter_map(|event| event.content.as_ref()).map(String::len).collect();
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
    events.iter_mut().for_each(|event| shorten(event, longest));
    events
}

pub(crate) fn summary(missed: &Missed, typing: &[String], paused: bool) -> String {
    let speech = (missed.count > 0).then(|| speech_summary(missed));
    let typing = match typing {
        _ if paused => {
            Some("A human has paused this room. Your draft is kept, and you are woken when it resumes.".into())
        }
        [] if missed.count > 0 => None,
        [] => Some("The typing or the pause that held it has ended.".to_owned()),
        [only] => Some(format!("{only} is typing here. Your inbox gets a `draft` item when they stop.")),
        [first, ..] => {
            Some(format!("{first} and others are typing here. Your inbox gets a `draft` item when they stop."))
        }
    };
    Vec::from_iter(["Not posted.".to_owned()].into_iter().chain(speech).chain(typing)).join(" ")
}

fn speech_summary(missed: &Missed) -> String {
    let mut speakers: Vec<&str> = Vec::new();
    for event in &missed.events {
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
    let mentions = match missed.mentions {
        0 => String::new(),
        1 => "; 1 mentions you".to_owned(),
        several => format!("; {several} mention you"),
    };
    let messages = counted(missed.count, "message");
    let summary = match missed.events.len() {
        shown if shown as i64 == missed.count => format!("While you drafted, {who} sent {messages}{mentions}."),
        shown => format!("You have not seen {messages}{mentions}. The {shown} shown here are from {who}."),
    };
    match missed.from_main_line {
        0 => summary,
        _ => summary + " What was said in the main line bears on this thread.",
    }
}
