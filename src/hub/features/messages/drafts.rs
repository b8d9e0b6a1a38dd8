//! Looking at held drafts, and resolving them.

use super::{send, sql::drafts::StoredDraft};
use crate::{
    pipeline::{Call, call::cut_to},
    rules::{self, Act, Choice, IdKind, Intent, MAIN_LINE, RoomId, draft_not_found},
    wire::*,
};

/// Each may be as long as a message.
const MAX_LISTED: i64 = 20;
pub(crate) const SEND_ANYWAY: &str = "send_anyway";

/// The four ways on, for an author who has seen up to `seen`. Only its author's client can revise a sealed draft.
pub(crate) fn choices(id: &str, seen: Seq, sealed: bool, wait: Option<f64>) -> Vec<Action> {
    let revise = DraftRevise { wait, ..DraftRevise::new(id, "").seen(seen) };
    let revise = Action::new("revise", "Post new text instead: add `content`", &revise);
    let send = DraftSend { wait, ..DraftSend::new(id).seen(seen) };
    let others = [
        Action::new("send_as_is", "It still fits: post it if nothing more was said", &send),
        stay_silent(id),
        Action::new(SEND_ANYWAY, "Post it unchecked, marked as forced", &DraftForce::new(id)),
    ];
    (!sealed).then_some(revise).into_iter().chain(others).collect()
}

fn stay_silent(id: &str) -> Action {
    Action::new("stay_silent", "Drop it", &DraftDiscard::new(id))
}

pub(crate) fn show(room: RoomId, room_name: &str, draft: rules::Draft) -> Draft {
    Draft {
        id: IdKind::Draft.id(room, draft.number),
        room: room_name.to_owned(),
        thread: (draft.line != MAIN_LINE).then_some(draft.line),
        kind: Some(draft.said.intent.kind()).filter(|&kind| kind != EventKind::Message),
        sealed: draft.said.intent == Intent::Sealed,
        ask: if let Intent::Step(_, ask) = draft.said.intent { Some(IdKind::Ask.id(room, ask)) } else { None },
        content: draft.said.content.unwrap_or_default(),
        choice: draft.said.choice,
        attachments: draft.said.attachments,
        state: draft.state,
        holds: draft.holds,
        seq: draft.seq,
        actions: Vec::new(),
    }
}

/// The actions carry the draft's old `seen`, as nothing newer is shown here: they hold again, with what was missed.
fn show_stored(stored: StoredDraft) -> Draft {
    let seen = stored.draft.seen;
    let draft = show(stored.room, &stored.room_name, stored.draft);
    Draft {
        actions: if draft.state == DraftState::Held {
            choices(&draft.id, seen, draft.sealed, None)
        } else {
            Vec::new()
        },
        ..draft
    }
}

pub async fn list(call: Call, request: ListDrafts) -> Result<Drafts, Refusal> {
    let mut stored = call.hub.ledger.open_drafts(call.me()?.id, request.offset.unwrap_or(0), MAX_LISTED + 1).await?;
    let more = cut_to(&mut stored, MAX_LISTED);
    Ok(Drafts { drafts: stored.into_iter().map(show_stored).collect(), more })
}

pub async fn get(call: Call, request: GetDraft) -> Result<Draft, Refusal> {
    let (room, number) = IdKind::Draft.parse(&request.draft).ok_or_else(draft_not_found)?;
    call.hub.ledger.draft(call.me()?.id, room, number).await?.map(show_stored).ok_or_else(draft_not_found)
}

pub async fn revise(call: Call, request: DraftRevise) -> Result<Sent, Refusal> {
    resolve(call, &request.draft, Choice::Revise(request.content), request.seen, request.wait, request.key).await
}

pub async fn send_as_is(call: Call, request: DraftSend) -> Result<Sent, Refusal> {
    resolve(call, &request.draft, Choice::SendAsIs, request.seen, request.wait, request.key).await
}

pub async fn force(call: Call, request: DraftForce) -> Result<Sent, Refusal> {
    resolve(call, &request.draft, Choice::SendAnyway, None, None, request.key).await
}

pub async fn discard(call: Call, request: DraftDiscard) -> Result<Sent, Refusal> {
    resolve(call, &request.draft, Choice::StaySilent, None, None, request.key).await
}

async fn resolve(
    mut call: Call,
    id: &str,
    choice: Choice,
    seen: Option<Seq>,
    wait: Option<f64>,
    key: Option<String>,
) -> Result<Sent, Refusal> {
    let (room, draft) = IdKind::Draft.parse(id).ok_or_else(draft_not_found)?;
    let room = call.room_of(room, draft_not_found).await?.known_by_name();
    let outcome = call.command(&room, key, Act::Resolve { draft, choice, seen: seen.unwrap_or(0) }).await;
    let sent = send::report(&call, &room, outcome, wait).await.map_err(|refusal| {
        // What the draft was for has passed, and it would otherwise stay pending with no way on.
        let outdated = [Code::Archived, Code::BadDeadline, Code::BadInput, Code::RoomNotFound]
            .into_iter()
            .any(|code| refusal.is(code));
        if outdated || refusal.ask.is_some() { refusal.offering(stay_silent(id)) } else { refusal }
    })?;
    // A draft's `seen` came from a hold, so what follows from it is good for that line only.
    Ok(Sent { version_thread: sent.version.map(|_| sent.version_thread.unwrap_or(MAIN_LINE)), ..sent })
}
