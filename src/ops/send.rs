//! Sending, and telling the sender what became of it.

use std::sync::Arc;

use super::{
    Call,
    call::Target,
    drafts,
    ids::{self, IdKind},
};
use crate::{
    ledger::{self, Window},
    rules::{
        self, Act, Effect, Entry, MAIN_LINE, Outcome,
        text::{counted, excerpt},
    },
    wire::{Action, DraftState, Event, Read, Refusal, SendMessage, SendStatus, Sent, Seq},
};

const MISSED_EVENTS: usize = 20;
const MISSED_TEXT_BYTES: usize = 8 * 1024;
const NAMED_SPEAKERS: usize = 4;

pub async fn send(mut call: Call, request: SendMessage) -> Result<Sent, Refusal> {
    let me = call.me()?;
    let marks = request.ack.map(|receipt| ids::read_receipt(me.id, &receipt)).transpose()?;
    let room = call.room(&request.room).await?;
    let (thread, seen) = (request.thread.unwrap_or(MAIN_LINE), request.seen.unwrap_or(0));
    let outcome = call.command(&room, request.key, Act::Say { content: request.content, thread, seen }).await?;
    if let Some(marks) = marks {
        call.mailbox()?.ack(marks).await?;
    }
    report(&call, &room, outcome).await
}

pub(super) async fn report(call: &Call, room: &Target, outcome: Outcome) -> Result<Sent, Refusal> {
    let replaced = outcome.replaced.map(|number| IdKind::Draft.id(room.name.id, number));
    let sent = match outcome.effect {
        Effect::Posted { seq, version, entry, unresolved } => {
            let event = posted_event(room, seq, entry).await?;
            Sent {
                version: Some(version),
                version_thread: event.thread,
                event: Some(event),
                unresolved,
                ..Sent::default()
            }
        }
        Effect::Held { draft, seen, latest } => hold(call, room, draft, seen, latest).await?,
        Effect::Dropped(draft) => {
            let status = if draft.state == DraftState::Replaced { SendStatus::Replaced } else { SendStatus::Discarded };
            Sent { status, draft: Some(drafts::show(room.name.id, &room.name.name, draft)), ..Sent::default() }
        }
        other => unreachable!("saying something cannot end in {:?}", std::mem::discriminant(&other)),
    };
    Ok(Sent { replaced, ..sent })
}

async fn posted_event(room: &Target, seq: Seq, entry: Option<Arc<Entry>>) -> Result<Event, Refusal> {
    let entry = match entry {
        Some(entry) => entry,
        None => room.handle.events(&Window::new(seq - 1, seq)).await?.entries.pop().ok_or_else(ledger::unavailable)?,
    };
    Ok(entry.event.clone())
}

async fn hold(call: &Call, room: &Target, draft: rules::Draft, seen: Seq, latest: Seq) -> Result<Sent, Refusal> {
    let (me, line) = (call.me()?, draft.line);
    let window = Window {
        line: Some(line),
        speech_not_by: Some(me.id),
        keep_newest: true,
        most_events: MISSED_EVENTS,
        most_bytes: usize::MAX,
        ..Window::new(seen, latest)
    };
    let slice = room.handle.events(&window).await?;
    let missed_count = room.handle.count(&window, &slice).await?;
    let missed = excerpts(&slice.entries, MISSED_TEXT_BYTES);

    let draft = drafts::show(room.name.id, &room.name.name, draft);
    let mut actions = drafts::choices(&draft.id, latest);
    if slice.more || missed.iter().any(|event| event.cut) {
        let rest = Read::new(&room.name.name).after(seen).thread(line);
        actions.push(Action::new("read_missed", "Read all that you missed, uncut", &rest));
    }
    Ok(Sent {
        status: SendStatus::Held,
        reason: Some("room_changed".into()),
        draft: Some(draft),
        summary: Some(summary(&missed, missed_count, &me.name)),
        missed,
        missed_count: Some(missed_count),
        version: Some(latest),
        version_thread: Some(line),
        actions,
        ..Sent::default()
    })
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
    let shorten = |entry: &Arc<Entry>| {
        let mut event = entry.event.clone();
        if let Some(content) = event.content.as_mut().filter(|content| content.len() > longest) {
            (*content, event.cut) = (excerpt(content, longest), true);
        }
        event
    };
    entries.iter().map(shorten).collect()
}

fn summary(missed: &[Event], count: i64, me: &str) -> String {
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
        shown if shown as i64 == count => format!("Not posted. While you drafted, {who} sent {messages}{mentions}."),
        shown => format!("Not posted. You have not seen {messages}. The newest {shown} are from {who}{mentions}."),
    }
}
