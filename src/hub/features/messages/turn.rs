//! A hold that waits for its author's turn, so that the author thinks again only once.

use tokio::time::Instant;

use crate::{
    features::rooms::floor::{Hangup, when_to_ask_again},
    ledger::Window,
    pipeline::{
        Call,
        call::{Target, wait_span},
    },
    rules::{Act, Effect, Line, Outcome, Reader},
    wire::{Floor, ParticipantKind, Refusal, Seq},
};

/// The outcome as it stands at the caller's turn. If the wait ends before that, it comes with the floor.
pub async fn await_turn(
    call: &Call,
    room: &Target,
    outcome: Outcome,
    wait_secs: Option<f64>,
) -> Result<(Outcome, Option<Floor>), Refusal> {
    let wait = wait_span(wait_secs);
    let (number, line, mut checked) = match &outcome.effect {
        // In a room for two there is nobody to take turns with.
        _ if wait.is_zero() || outcome.paused || room.name.partner.is_some() => return Ok((outcome, None)),
        Effect::Held { draft, lag, typing } if typing.is_empty() && lag.latest > lag.seen => {
            (draft.number, draft.line, lag.seen)
        }
        _ => return Ok((outcome, None)),
    };
    let (deadline, feed) = (Instant::now() + wait, &room.handle.feed);
    let hangup = Hangup::new(call, room, Act::StepAside(Some(line)));
    let (mut moves, mut lapse) = (feed.floor_moves(), Box::pin(call.lapse()));
    let behind = loop {
        // One who cannot queue gets its hold at once.
        let Ok(Outcome { effect: Effect::Floor(turn), head, reader, .. }) =
            call.consult(room, Act::AwaitTurn { line, draft: Some(number) }).await
        else {
            break None;
        };
        if turn.place.is_none() {
            break None;
        }
        let is_over = Instant::now() >= deadline || call.hub_is_stopping();
        if is_over || has_urgent_words(call, room, reader.as_ref(), line, (checked, head)).await? {
            break Some(turn.floor);
        }
        checked = head;
        tokio::select! {
            refusal = &mut lapse => return Err(refusal),
            _ = feed.grown_past(head) => {}
            _ = call.wait_until(deadline.min(when_to_ask_again(&turn)), moves.changed()) => {}
        }
    };
    let now = call.consult(room, Act::Recall(number)).await?;
    if behind.is_none() && matches!(now.effect, Effect::Held { .. }) {
        hangup.disarm();
    }
    Ok((Outcome { replaced: outcome.replaced, ..now }, behind))
}

/// A human's words, and what names the caller, are never delayed.
async fn has_urgent_words(
    call: &Call,
    room: &Target,
    reader: Option<&Reader>,
    line: Line,
    (after, through): (Seq, Seq),
) -> Result<bool, Refusal> {
    if reader.and_then(Reader::main_line_words).is_some_and(|words| words > after) {
        return Ok(true);
    }
    let me = call.me()?;
    let window =
        Window { line: Some(line), speech_not_by: Some(me.id), keep_newest: true, ..Window::history(after, through) };
    Ok(room.handle.events(&window).await?.entries.iter().map(|entry| &entry.event).any(|event| {
        event.from_kind == ParticipantKind::Human || event.mentions.contains(&me.name) || event.to.contains(&me.name)
    }))
}
