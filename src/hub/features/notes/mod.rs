//! A room's standing text. Each version is an event, so the log is its history.

pub mod recap;
mod sql;

use crate::{
    pipeline::{
        Call,
        call::{Target, cut_to},
    },
    rules::{Act, MAIN_LINE, limits::NOTES_BYTES, markdown},
    wire::*,
    writing::check_size,
};

const VERSIONS_PER_PAGE: i64 = 20;

pub async fn get(call: Call, request: GetNotes) -> Result<Notes, Refusal> {
    let room = call.room(&request.room).await?;
    let notes = current(&call, &room).await?;
    Ok(Notes { html: (request.html == Some(true)).then(|| markdown::to_html(&notes.content)), ..notes })
}

async fn current(call: &Call, room: &Target) -> Result<Notes, Refusal> {
    let look = call.consult(room, Act::Look { thread: MAIN_LINE }).await?;
    let notes = call.hub.ledger.notes_at(room.name.id, look.notes_seq).await?;
    let change = SetNotes::new(&room.name.name, "").seen(notes.version);
    let change = Action::new("notes_set", "Replace them: add the whole new text as `content`", &change);
    let may_change = look.standing == Some(Standing::Member) && !look.archived;
    Ok(Notes { actions: Vec::from_iter(may_change.then_some(change)), ..notes })
}

pub async fn set(mut call: Call, request: SetNotes) -> Result<Notes, Refusal> {
    check_size("content", &request.content, NOTES_BYTES)?;
    let room = call.room(&request.room).await?;
    let act = Act::Notes { content: request.content.clone(), seen: request.seen.unwrap_or(0) };
    match call.command(&room, request.key, act).await {
        Err(mut refusal) if refusal.is(Code::NotesChanged) => {
            let mut notes = current(&call, &room).await?;
            // A retry without a key finds its own text.
            if notes.content == request.content && notes.from.as_ref() == Some(&call.me()?.name) {
                return Ok(notes);
            }
            refusal.actions = std::mem::take(&mut notes.actions);
            refusal.notes = Some(notes);
            Err(refusal)
        }
        outcome => call.hub.ledger.notes_at(room.name.id, outcome?.notes_seq).await,
    }
}

pub async fn history(call: Call, request: NotesHistory) -> Result<NotesVersions, Refusal> {
    let room = call.room(&request.room).await?;
    let newest = call.consult(&room, Act::Look { thread: MAIN_LINE }).await?.notes_seq;
    let through = request.before.map_or(newest, |before| newest.min(before - 1));
    let mut versions = call.hub.ledger.notes_through(room.name.id, through, VERSIONS_PER_PAGE + 1).await?;
    let more = cut_to(&mut versions, VERSIONS_PER_PAGE);
    let earlier = versions.last().filter(|_| more).map(|last| request.before(last.version));
    let actions = Vec::from_iter(earlier.map(|earlier| Action::new("more", "Earlier versions", &earlier)));
    Ok(NotesVersions { versions, more, actions })
}
