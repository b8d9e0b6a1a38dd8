//! What waits on a human, and dismissing what only someone else can end.

pub mod sql;

use self::sql::List;
use super::{asks, plaza};
use crate::{
    pipeline::{Call, call::page_size},
    rules::{IdKind, directory::Section},
    wire::{Code, Refusal, RoomKind, account::Done, waiting::*},
    writing::quoted,
};

const DEFAULT_LISTED: i64 = 50;
const MAX_LISTED: i64 = 200;

pub async fn list(call: Call, request: GetWaiting) -> Result<Waiting, Refusal> {
    let (me, ledger) = (call.me()?.id, &call.hub.ledger);
    let lists = ledger.waiting_lists(me, page_size(request.limit, DEFAULT_LISTED, MAX_LISTED)?).await?;
    let ids = lists.iter().flat_map(|row| row.ids.clone()).collect();
    let stored = asks::by_ids(&call, ids, asks::QUESTION_BYTES).await?;
    let shown = |list: List| {
        let Some(row) = lists.iter().find(|row| row.list == list) else { return WaitingAsks::default() };
        let found = row.ids.iter().filter_map(|&id| stored.iter().find(|it| (it.room, it.ask.number) == id));
        WaitingAsks { asks: found.map(|it| asks::show(it, asks::QUESTION_BYTES)).collect(), total: row.total }
    };
    Ok(Waiting {
        owed: shown(List::Owed),
        missed: shown(List::Missed),
        returned: shown(List::Returned),
        awaited: shown(List::Awaited),
        hidden: ledger.hidden_of(me).await?,
    })
}

/// What is not the caller's to dismiss is passed over, so that the reply says nothing of it.
pub async fn dismiss(call: Call, request: Dismiss) -> Result<Done, Refusal> {
    let (me, ledger) = (call.me()?.id, &call.hub.ledger);
    let (ids, all) = (request.ids.unwrap_or_default(), request.all_expired == Some(true));
    if ids.is_empty() && !all {
        return Err(Code::MissingField.because("`dismiss` needs `ids` or `all_expired`."));
    }
    if ids.len() > MAX_LISTED as usize {
        return Err(Code::BadInput.because(format!("`ids` has at most {MAX_LISTED} entries.")));
    }
    let (mut expired, mut hidden) = (Vec::new(), Vec::new());
    for id in ids.iter().map(|id| id.trim()) {
        if let Some(ask) = IdKind::Ask.parse(id) {
            expired.push(ask);
        } else if let Some(number) = plaza::listing_number(id) {
            hidden.push((Section::Listings, number));
        } else if RoomKind::of(id) == RoomKind::Post {
            hidden.extend(call.hub.find_room(id).await?.map(|room| (Section::Posts, room.id)));
        } else {
            return Err(Code::BadInput.because(format!("`ids` has {}, which is no ask, post or listing.", quoted(id))));
        }
    }
    let dismissed = request.undo != Some(true);
    let (own, expired) = (ledger.clone(), (!all).then_some(expired));
    call.mailbox()?.acked_by(async move { own.dismiss_expired(me, expired, dismissed).await }).await?;
    ledger.dismiss_hidden(me, hidden, dismissed).await.map(|()| Done {})
}
