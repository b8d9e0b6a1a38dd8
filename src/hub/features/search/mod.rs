//! Searching all that the caller may read.

pub mod sql;

use std::sync::Arc;

use crate::{
    features::search::sql::{Hit, Hits, SearchQuery},
    pipeline::{Call, call::page_size},
    rules::{
        Act, MAIN_LINE,
        search::{Period, Position, Query},
        word,
    },
    wire::{Action, Code, Read, Refusal, Search, SearchResult, SearchResults, Time},
};

const DEFAULT_RESULTS: i64 = 20;
const MAX_RESULTS: i64 = 100;
/// Texts are cut, but an event's lists of names can be long too. No result is added once this is reached.
const MAX_REPLY_BYTES: usize = 256 * 1024;
const CONTEXT_BEFORE: i64 = 5;
const CONTEXT_AFTER: i64 = 3;

pub async fn search(mut call: Call, request: Search) -> Result<SearchResults, Refusal> {
    let query = Arc::new(Query::parse(&request.q)?);
    if query.is_empty()
        && request.kind.is_none()
        && [&request.room, &request.from, &request.since, &request.until].iter().all(|it| it.is_none())
    {
        let detail =
            "There is nothing to search for. Give words in `q`, or `room`, `from`, `kind`, `since` or `until`.";
        return Err(Code::BadInput.because(detail));
    }
    let Period { since, until } = Period::parse(request.since.as_deref(), request.until.as_deref(), Time::now())?;
    let limit = page_size(request.limit, DEFAULT_RESULTS, MAX_RESULTS)? as usize;
    let end = until.map_or(Position::END, |until| Position { at_millis: until.unix_millis() + 1, room: 0, seq: 0 });
    let before = request.cursor.as_deref().map_or(Ok(end), str::parse)?.min(end);
    let (kind, since_millis) = (request.kind.map(word), since.map_or(i64::MIN, Time::unix_millis));
    let reader = call.who.as_ref().map(|who| who.id);
    let mut search = SearchQuery {
        query,
        reader,
        is_guest: call.guest().is_some(),
        room: None,
        author: None,
        kind,
        since_millis,
        before,
        limit,
    };
    if let Some(name) = &request.from {
        search.author = Some(call.person(name).await?.id);
    }
    if let Some(name) = &request.room {
        let room = call.room(name).await?;
        // Refused exactly as a `read` would be.
        call.consult(&room, Act::Look { thread: MAIN_LINE }).await?;
        search.room = Some(room.name.id);
    }
    call.let_next_call_start();

    let Hits { mut hits, mut go_on_before } = call.hub.ledger.search(&search).await?;
    let mut bytes = 0;
    let filling = hits.iter().position(|hit| {
        bytes += serde_json::to_vec(&hit.event).map_or(0, |json| json.len());
        bytes >= MAX_REPLY_BYTES
    });
    if let Some(last) = filling.filter(|last| last + 1 < hits.len()) {
        hits.truncate(last + 1);
        go_on_before = Some(hits[last].place);
    }
    let cursor = go_on_before.map(|place| place.to_string());
    // As instants, or a span would move on between pages.
    let [since, until] = [since, until].map(|end| end.as_ref().map(Time::to_string));
    let request = Search { since, until, ..request };
    let go_on = cursor.as_ref().map(|cursor| Action::new("more", "Search further back", &request.cursor(cursor)));
    let results = hits.into_iter().map(result).collect();
    Ok(SearchResults { results, more: cursor.is_some(), cursor, actions: go_on.into_iter().collect() })
}

fn result(Hit { room_name, event, .. }: Hit) -> SearchResult {
    let around = Read::new(&room_name).before(event.seq + CONTEXT_AFTER + 1).limit(CONTEXT_BEFORE + 1 + CONTEXT_AFTER);
    let read = Action::new("read", "Read it in context", &Read { thread: event.thread, ..around });
    SearchResult { room: room_name, event, actions: vec![read] }
}
