//! What an inbox has, and acking it.

use serde::Deserialize;
use sqlx::{query_scalar, types::Json};

use crate::{
    ledger::{Ledger, failed},
    rules::{Ask, Line, PersonId, RoomId, receipt::Marks},
    wire::{Acked, EventKind, ItemKind, Paused, Refusal, Seq, Standing, Totals, Typist},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct InboxQuery {
    pub room: Option<RoomId>,
    pub kind: Option<ItemKind>,
    pub with_acked: bool,
    pub offset: i64,
    pub limit: i64,
}

#[derive(Clone)]
pub struct InboxRows {
    pub items: Vec<ItemRow>,
    pub rooms: Vec<UnreadRow>,
    pub pending: Vec<PendingRow>,
    pub typing: Vec<Typist>,
    pub paused: Vec<Paused>,
    /// The rooms in which the hub has given me a turn.
    pub turns: Vec<RoomId>,
    pub totals: Totals,
    /// Some room has unread speech that wakes me, by my setting there.
    pub(super) has_waking_room: bool,
}

impl InboxRows {
    /// What is acked and still pending wakes nobody.
    pub fn wakes(&self) -> bool {
        self.totals.items > 0 || self.has_waking_room
    }
}

#[derive(Clone, Deserialize)]
pub struct ItemRow {
    pub kind: ItemKind,
    pub room: RoomId,
    pub room_name: String,
    pub seq: Seq,
    pub first_seq: Seq,
    pub line: Line,
    pub sender: String,
    /// None for an item that has no event.
    pub event_kind: Option<EventKind>,
    /// The start of the event's text, if it has any.
    pub text: String,
    pub sealed: bool,
    pub speech: bool,
    pub corrected: bool,
    pub retracted: bool,
    pub acked: bool,
    pub ask: Option<Ask>,
    pub choices: Vec<String>,
    pub draft: Option<i64>,
    pub draft_seen: Option<Seq>,
    pub standing: Standing,
    pub read_mark: Seq,
    pub head: Seq,
}

#[derive(Clone, Deserialize)]
pub struct UnreadRow {
    pub room: RoomId,
    pub room_name: String,
    pub unread: i64,
    pub amended: Option<i64>,
    pub open_asks: i64,
    pub from_humans: Option<i64>,
    pub wakes: bool,
    pub read_mark: Seq,
    pub head: Seq,
}

#[derive(Clone, Deserialize)]
pub struct PendingRow {
    pub kind: ItemKind,
    pub room: RoomId,
    pub room_name: String,
    /// Which one of its kind in the room.
    pub number: i64,
    pub seen: Seq,
    pub ask: Option<Ask>,
    pub choices: Vec<String>,
    pub sender: Option<String>,
    pub text: String,
    pub corrected: bool,
    pub sealed: bool,
}

impl Ledger {
    pub async fn ack(&self, who: PersonId, marks: &Marks) -> Result<Acked, Refusal> {
        let (item_rooms, item_seqs): (Vec<_>, Vec<_>) = marks.items.iter().copied().unzip();
        let (rooms, seqs): (Vec<_>, Vec<_>) = marks.rooms.iter().copied().unzip();
        let query = query_scalar(
            "WITH shown AS (
                SELECT room, seq FROM items JOIN unnest($2, $3) AS given (room, seq) USING (room, seq)
                WHERE who = $1 AND acked_at IS NULL ORDER BY room, line FOR UPDATE OF items
             ), acked AS (
                UPDATE items SET acked_at = now() FROM shown
                WHERE who = $1 AND (items.room, items.seq) = (shown.room, shown.seq) RETURNING items.room, items.seq
             ), delivered AS (
                INSERT INTO contact_marks SELECT room, $1, max(seq), now() FROM acked
                WHERE (SELECT kind IN ('chat', 'inquiry') FROM rooms WHERE id = room) GROUP BY room ORDER BY room
                ON CONFLICT (room, who) DO UPDATE SET delivered = excluded.delivered, delivered_at = now()
                WHERE contact_marks.delivered < excluded.delivered
             ), moved AS (
                UPDATE members SET read_mark = target.seq FROM (
                    SELECT given.room, least(max(coalesce(kept, seq)), max(head)) AS seq
                    FROM unnest($4, $5) AS given (room, seq) JOIN rooms ON id = given.room
                    -- A receipt from lost history acks what is left of that.
                    LEFT JOIN gaps ON gaps.room = given.room AND kept < seq AND seq < base GROUP BY given.room) target
                WHERE who = $1 AND members.room = target.room AND standing = 'member' AND read_mark < target.seq
                RETURNING 1
             )
             SELECT jsonb_build_object('items', (SELECT count(*) FROM acked), 'rooms', (SELECT count(*) FROM moved))",
        );
        let query = query.bind(who).bind(item_rooms).bind(item_seqs).bind(rooms).bind(seqs);
        query.fetch_one(&self.inboxes).await.map(|Json(acked)| acked).map_err(failed)
    }
}
