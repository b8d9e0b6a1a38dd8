//! Saying something, and telling the speaker what became of it.
//!
//! What a plain send never needs is boxed. A future is as large as its largest branch, and is copied several times.

use std::sync::Arc;

use super::{
    drafts,
    missed::{self, Missed},
    turn,
};
use crate::{
    features::{
        asks::{self, QUESTION_BYTES},
        attachments,
    },
    ledger::{self, Window},
    pipeline::{Call, call::Target},
    rules::{self, Act, Effect, Entry, IdKind, Intent, MAIN_LINE, Outcome, Utterance},
    wire::*,
};

pub(crate) struct Saying {
    pub said: Utterance,
    pub thread: Option<Seq>,
    pub seen: Option<Seq>,
    pub key: Option<String>,
    /// How long a hold may wait for the speaker's turn.
    pub wait: Option<f64>,
}

pub async fn send(call: Call, request: SendMessage) -> Result<Sent, Refusal> {
    let room = call.room(&request.room).await?;
    let attachments = match request.attachments {
        None => Vec::new(),
        files => Box::pin(attachments::resolve(&call, &room, files)).await?,
    };
    let said = Utterance { content: Some(request.content), attachments, ..Utterance::default() };
    say(call, &room, Saying { said, thread: request.thread, seen: request.seen, key: request.key, wait: request.wait })
        .await
}

pub async fn correct(call: Call, request: Correct) -> Result<Sent, Refusal> {
    let room = call.room(&request.room).await?;
    let said =
        Utterance { content: Some(request.content), intent: Intent::Correction(request.seq), ..Utterance::default() };
    say(call, &room, Saying { said, thread: None, seen: request.seen, key: request.key, wait: None }).await
}

pub async fn retract(call: Call, request: Retract) -> Result<Sent, Refusal> {
    let room = call.room(&request.room).await?;
    let said = Utterance { intent: Intent::Retraction(request.seq), ..Utterance::default() };
    say(call, &room, Saying { said, thread: None, seen: request.seen, key: request.key, wait: None }).await
}

pub(crate) async fn say(mut call: Call, room: &Target, saying: Saying) -> Result<Sent, Refusal> {
    let act =
        Act::Say { said: saying.said, thread: saying.thread.unwrap_or(MAIN_LINE), seen: saying.seen.unwrap_or(0) };
    let outcome = call.command(room, saying.key, act).await;
    let finish = match outcome {
        Ok(Outcome {
            effect: Effect::Posted { version, entry: Some(entry), unresolved, .. },
            replaced: None,
            asks,
            ..
        }) if asks.is_empty() && !entry.event.kind.is_amendment() => {
            return Ok(posted(entry.event.clone(), version, unresolved));
        }
        outcome => Box::pin(report(&call, room, outcome, saying.wait)),
    };
    finish.await
}

fn posted(event: Event, version: Seq, unresolved: Vec<String>) -> Sent {
    Sent { version: Some(version), version_thread: event.thread, event: Some(event), unresolved, ..Sent::default() }
}

pub(crate) async fn report(
    call: &Call,
    room: &Target,
    outcome: Result<Outcome, Refusal>,
    wait: Option<f64>,
) -> Result<Sent, Refusal> {
    let (outcome, floor) = match outcome {
        Ok(outcome) => turn::await_turn(call, room, outcome, wait).await?,
        Err(mut refusal) => {
            if let Some(ask) = refusal.ask.take() {
                let ask = with_question(room, ask).await?;
                (refusal.actions, refusal.ask) = (asks::choices(&ask, &call.me()?.name, None), Some(ask));
            }
            return Err(refusal);
        }
    };
    let sent = match outcome.effect {
        Effect::Posted { seq, version, entry, unresolved } => {
            let (event, unresolved) = match entry {
                Some(entry) => (entry.event.clone(), unresolved),
                None => {
                    let event = &entry_at(room, seq).await?.event;
                    (event.clone(), rules::mentions::unresolved_in(event))
                }
            };
            if event.kind.is_amendment() && room.name.kind() == RoomKind::Post {
                call.hub.ledger.list_post_anew(room.name.id).await?;
            }
            let mut asks = asks_of(call, room, &event, outcome.asks).await?;
            let ask = asks.pop_if(|_| event.ask.is_some());
            Sent { asks, ask, ..posted(event, version, unresolved) }
        }
        Effect::Held { draft, lag, typing } => {
            let missed = Missed::read(call, room, outcome.reader.as_ref(), draft.line, lag).await?;
            Sent { floor, ..hold(room, draft, missed, (&typing, outcome.paused), wait) }
        }
        Effect::Dropped(draft) => {
            let status = if draft.state == DraftState::Replaced { SendStatus::Replaced } else { SendStatus::Discarded };
            Sent { status, draft: Some(drafts::show(room.name.id, &room.name.name, draft)), ..Sent::default() }
        }
        _ => unreachable!("what is said is posted, held or dropped"),
    };
    Ok(Sent { replaced: outcome.replaced.map(|number| IdKind::Draft.id(room.name.id, number)), ..sent })
}

pub(crate) async fn entry_at(room: &Target, seq: Seq) -> Result<Arc<Entry>, Refusal> {
    room.handle
        .events(&Window { counts_replies: false, ..Window::new(seq - 1, seq) })
        .await?
        .entries
        .pop()
        .ok_or_else(ledger::unavailable)
}

/// The asks that an event made or moved: as `changed` has them, or for a retry as they now stand.
async fn asks_of(call: &Call, room: &Target, event: &Event, changed: Vec<rules::Ask>) -> Result<Vec<Ask>, Refusal> {
    let ids: Vec<_> = event.asks.iter().chain(&event.ask).filter_map(|id| IdKind::Ask.parse(id)).collect();
    if changed.is_empty() {
        let stored = asks::by_ids(call, ids, QUESTION_BYTES).await?;
        return Ok(stored.iter().map(|stored| asks::show(stored, QUESTION_BYTES)).collect());
    }
    let mut shown = Vec::new();
    for ask in changed.iter().filter(|ask| ids.contains(&(room.name.id, ask.number))) {
        let ask = with_question(room, ask.show(room.name.id, &room.name.name)).await?;
        shown.push(Ask { choice: event.choice.clone(), ..ask });
    }
    Ok(shown)
}

async fn with_question(room: &Target, ask: Ask) -> Result<Ask, Refusal> {
    let asked = &entry_at(room, ask.seq).await?.event;
    Ok(asks::with_text(
        Ask { corrected: asked.corrected, choices: asked.choices.clone(), ..ask },
        asked.content.as_deref(),
        asked.condition.clone(),
        QUESTION_BYTES,
    ))
}

fn hold(
    room: &Target,
    draft: rules::Draft,
    missed: Missed,
    (typing, paused): (&[String], bool),
    wait: Option<f64>,
) -> Sent {
    crate::metrics::METRICS.holds.inc();
    let (line, version) = (draft.line, missed.version);
    let reason = match typing {
        _ if paused => "paused",
        [] if missed.count > 0 => "room_changed",
        // This repeats a request whose hold has ended. The reason tells its author which item came: `resume` or `draft`.
        [] if draft.by_pause => "paused",
        _ => "human_typing",
    };
    let draft = drafts::show(room.name.id, &room.name.name, draft);
    let mut actions = drafts::choices(&draft.id, version, draft.sealed, wait);
    if paused {
        actions.retain(|action| action.name != drafts::SEND_ANYWAY);
        actions.push(Action::new("next", "Wait for the pause to end", &Next::new().wait(USUAL_WAIT_SECS)));
    }
    actions.extend(missed.read_rest.clone());
    Sent {
        status: SendStatus::Held,
        reason: Some(reason.into()),
        summary: Some(missed::summary(&missed, typing, paused)),
        missed: missed.events,
        missed_count: Some(missed.count),
        version: Some(version),
        version_thread: Some(line),
        actions,
        draft: Some(draft),
        ..Sent::default()
    }
}
