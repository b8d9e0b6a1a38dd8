//! What an inbox has.

use serde::Deserialize;

use crate::{
    rules::{Ask, Line, RoomId},
    wire::{EventKind, ItemKind, Paused, Seq, Standing, Totals, Typist},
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
