//! For one who comes back: what was decided, what was asked of them, and what changed in the notes.

use std::time::Duration;

use similar::TextDiff;

use crate::{
    features::asks::{self, QUESTION_BYTES, sql::AskQuery},
    pipeline::{
        Call,
        call::{cut_to, page_size},
    },
    rules::{Act, search::Period},
    wire::{GetRecap, NotesChange, Recap, Refusal, Time},
};

const DEFAULT_SINCE: &str = "7d";
const DEFAULT_ASKS: i64 = 50;
const MAX_ASKS: i64 = 500;
const MAX_NOTES: i64 = 20;
/// After this a diff is still right, but no longer the shortest.
const DIFF_PATIENCE: Duration = Duration::from_millis(2);

pub async fn recap(call: Call, request: GetRecap) -> Result<Recap, Refusal> {
    let (me, limit) = (call.me()?.id, page_size(request.limit, DEFAULT_ASKS, MAX_ASKS)?);
    let period = Period::parse(request.since.as_deref().or(Some(DEFAULT_SINCE)), None, Time::now())?;
    let (since, mut room) = (period.since.unwrap_or_default(), None);
    if let Some(name) = &request.room {
        let named = call.room(name).await?;
        call.consult(&named, Act::Peek).await?;
        room = Some(named.name.id);
    }
    let query = || AskQuery {
        room,
        only_own_rooms: room.is_none(),
        moved_since: Some(since),
        limit: limit + 1,
        ..asks::query(&call, QUESTION_BYTES)
    };
    let mut decided = call.hub.ledger.asks(AskQuery { only_with_answer: true, ..query() }).await?;
    let mut asked = call.hub.ledger.asks(AskQuery { debtor: Some(me), ..query() }).await?;
    let mut notes = call.hub.ledger.notes_changed_since(me, room, since, MAX_NOTES + 1).await?;
    let more = cut_to(&mut decided, limit) | cut_to(&mut asked, limit) | cut_to(&mut notes, MAX_NOTES);
    let [decided, asked] = [decided, asked].map(|list| list.iter().map(|it| asks::show(it, QUESTION_BYTES)).collect());
    let notes = notes.into_iter().map(|row| NotesChange {
        diff: diff(&row.earlier, &row.notes.content),
        room: row.room,
        notes: row.notes,
    });
    Ok(Recap { since, decided, asked, notes: notes.collect(), more })
}

fn diff(earlier: &str, later: &str) -> String {
    let [earlier, later] = [earlier, later].map(|text| Vec::from_iter(text.lines()));
    let diff = TextDiff::configure().timeout(DIFF_PATIENCE).diff_slices(&earlier, &later);
    diff.unified_diff().context_radius(1).to_string()
}
