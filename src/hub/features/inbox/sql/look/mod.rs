//! Looking at an inbox.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::inbox::{InboxQuery, InboxRows, ItemRow, PendingRow, UnreadRow};
use crate::{
    ledger::{
        Ledger,
        gathered::{Statements, ask_alone},
    },
    rules::{PersonId, RoomId},
    wire::{ItemKind, Paused, Refusal, Totals, Typist},
};

pub static LOOK: LazyLock<Statements> = LazyLock::new(|| {
    let query = include_str!("look.sql")
        .replace("{unread}", include_str!("unread.sql"))
        .replace("{items}", include_str!("items.sql"))
        .replace("{pending}", include_str!("pending.sql"))
        .replace("{activity}", include_str!("activity.sql"));
    Statements::of(&query, include_str!("is_small.sql"))
});
/// Another text rather than a parameter, so that the usual look stays on the index of new items.
static WITH_ACKED: LazyLock<String> = LazyLock::new(|| LOOK.alone.replace("AND i.acked_at IS NULL", ""));

#[derive(Serialize)]
struct Question {
    who: PersonId,
    room: Option<RoomId>,
    kind: Option<ItemKind>,
    skip: i64,
    most: i64,
}

#[derive(Deserialize)]
struct Answer {
    rooms: Vec<RoomId>,
    unread: Listing<UnreadRow>,
    items: Listing<ItemRow>,
    pending: Listing<PendingRow>,
    activity: Activity,
}

#[derive(Deserialize)]
struct Listing<Row> {
    rows: Vec<Row>,
    total: i64,
    #[serde(default)]
    wakes: bool,
}

#[derive(Deserialize)]
struct Activity {
    typing: Vec<Typist>,
    paused: Vec<Paused>,
    turns: Vec<RoomId>,
}

impl Ledger {
    pub async fn inbox(&self, who: PersonId, query: InboxQuery) -> Result<InboxRows, Refusal> {
        self.inbox_and_rooms(who, query).await.map(|(rows, _)| rows)
    }

    /// With the rooms that it looked at.
    pub async fn inbox_and_rooms(&self, who: PersonId, query: InboxQuery) -> Result<(InboxRows, Vec<RoomId>), Refusal> {
        let question = Question { who, room: query.room, kind: query.kind, skip: query.offset, most: query.limit };
        let Answer { rooms, unread, items, pending, activity } = match query.with_acked {
            true => ask_alone(&self.planned, &WITH_ACKED, &question).await?,
            false => self.looks.ask(&question).await?,
        };
        let rows = InboxRows {
            totals: Totals { items: items.total, rooms: unread.total, pending: pending.total },
            has_waking_room: unread.wakes,
            items: items.rows,
            rooms: unread.rows,
            pending: pending.rows,
            typing: activity.typing,
            paused: activity.paused,
            turns: activity.turns,
        };
        Ok((rows, rooms))
    }
}
