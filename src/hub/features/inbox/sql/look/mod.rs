//! Looking at an inbox.
//!
//! Postgres sets up all of a statement's plan, and that takes longer than running it. So the statement has only the
//! parts that have something to list. For each of the others it has a cheap test, and is run again if one holds.

use std::sync::LazyLock;

use serde::Deserialize;
use sqlx::{query_scalar, types::Json};

use super::inbox::{InboxQuery, InboxRows, ItemRow, PendingRow, UnreadRow};
use crate::{
    ledger::{Ledger, failed},
    rules::{PersonId, RoomId, word},
    wire::{Paused, Refusal, Totals, Typist},
};

struct Part {
    /// Its place in `look.sql`.
    slot: &'static str,
    listing: &'static str,
    /// It must hold whenever the listing would have anything.
    may_have_rows: &'static str,
}

const PARTS: [Part; 4] = [
    Part {
        slot: "{unread}",
        listing: include_str!("unread.sql"),
        may_have_rows: "EXISTS (SELECT FROM mine WHERE has_unread)",
    },
    Part {
        slot: "{items}",
        listing: include_str!("items.sql"),
        may_have_rows: "EXISTS (SELECT FROM items i WHERE who = $1 AND i.acked_at IS NULL)",
    },
    Part {
        slot: "{pending}",
        listing: include_str!("pending.sql"),
        may_have_rows: "EXISTS (SELECT FROM mine WHERE standing = 'invited')
            OR EXISTS (SELECT FROM drafts WHERE author = $1 AND state = 'held')
            OR EXISTS (SELECT FROM asks WHERE debtor = $1 AND state = 'owed')
            OR EXISTS (SELECT FROM asks WHERE creditor = $1 AND state IN ('declined', 'failed', 'expired'))",
    },
    Part {
        slot: "{activity}",
        listing: include_str!("activity.sql"),
        may_have_rows: "EXISTS (SELECT FROM mine WHERE pause_seq > 0
            OR (SELECT true FROM typing WHERE room = mine.room AND until > now() LIMIT 1)
            OR (SELECT true FROM floors WHERE room = mine.room AND until > now() LIMIT 1))",
    },
];

/// A bit for each of [`PARTS`], and then one for showing acked items too.
type Variant = usize;
/// Unread speech is what most looks find.
const FIRST_TRY: Variant = 1;
const PENDING: Variant = 1 << 2;
const WITH_ACKED: Variant = 1 << PARTS.len();

static STATEMENTS: LazyLock<Vec<String>> = LazyLock::new(|| (0..2 * WITH_ACKED).map(statement).collect());

fn statement(variant: Variant) -> String {
    let mut sql = include_str!("look.sql").to_owned();
    for (bit, Part { slot, listing, may_have_rows }) in PARTS.iter().enumerate() {
        let test = format!("SELECT CASE WHEN {may_have_rows} THEN NULL ELSE '{{}}'::json END");
        sql = sql.replace(slot, if variant & (1 << bit) == 0 { &test } else { listing });
    }
    // Another text rather than a parameter, so that the usual look stays on the index of new items.
    if variant & WITH_ACKED == 0 { sql } else { sql.replace("AND i.acked_at IS NULL", "") }
}

/// A part is None if it was left out, and is needed.
#[derive(Deserialize)]
struct Parts {
    rooms: Vec<RoomId>,
    unread: Option<Listing<UnreadRow>>,
    items: Option<Listing<ItemRow>>,
    pending: Option<Listing<PendingRow>>,
    activity: Option<Activity>,
}

#[derive(Deserialize)]
struct Listing<Row> {
    #[serde(default = "Vec::new")]
    rows: Vec<Row>,
    #[serde(default)]
    total: i64,
    #[serde(default)]
    wakes: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Activity {
    typing: Vec<Typist>,
    paused: Vec<Paused>,
    turns: Vec<RoomId>,
}

impl Ledger {
    pub async fn inbox(&self, who: PersonId, query: InboxQuery) -> Result<InboxRows, Refusal> {
        self.inbox_and_rooms(who, query, false).await.map(|(rows, _)| rows)
    }

    /// With the rooms that it looked at. What was pending at the last look mostly still is, so `had_pending` saves a try.
    pub async fn inbox_and_rooms(
        &self,
        who: PersonId,
        query: InboxQuery,
        had_pending: bool,
    ) -> Result<(InboxRows, Vec<RoomId>), Refusal> {
        let mut variant =
            FIRST_TRY | if had_pending { PENDING } else { 0 } | if query.with_acked { WITH_ACKED } else { 0 };
        loop {
            let look = query_scalar(STATEMENTS[variant].as_str()).bind(who).bind(query.room).bind(query.kind.map(word));
            let Json(parts) =
                look.bind(query.offset).bind(query.limit).fetch_one(&self.inboxes).await.map_err(failed)?;
            let needed = match parts {
                Parts {
                    rooms,
                    unread: Some(unread),
                    items: Some(items),
                    pending: Some(pending),
                    activity: Some(now),
                } => {
                    let rows = InboxRows {
                        totals: Totals { items: items.total, rooms: unread.total, pending: pending.total },
                        has_waking_room: unread.wakes,
                        items: items.rows,
                        rooms: unread.rows,
                        pending: pending.rows,
                        typing: now.typing,
                        paused: now.paused,
                        turns: now.turns,
                    };
                    return Ok((rows, rooms));
                }
                Parts { unread, items, pending, activity, .. } => {
                    [unread.is_none(), items.is_none(), pending.is_none(), activity.is_none()]
                }
            };
            variant =
                needed.iter().enumerate().fold(variant, |all, (bit, &is_needed)| all | Variant::from(is_needed) << bit);
        }
    }
}
