//! What a member has yet to hear in a room.

use serde::Deserialize;
use sqlx::query_scalar;

use crate::{
    ledger::Ledger,
    rules::{Line, Person, RoomId},
    wire::{ItemKind, Refusal, Seq, Wake},
};

/// One call looks no further past the read mark, nor further back from it.
pub const MAX_EVENTS: usize = 10_000;
/// Each is named in the receipt.
pub const MAX_ITEMS: usize = 300;

#[derive(Deserialize)]
pub struct BacklogRows {
    pub read_mark: Seq,
    pub wake: Wake,
    pub items: Vec<NewItem>,
    /// Oldest first.
    pub events: Vec<Logged>,
}

#[derive(Deserialize)]
pub struct NewItem {
    pub seq: Seq,
    /// Below `seq` if it stands for several replies.
    pub first_seq: Seq,
    pub line: Line,
    pub kind: ItemKind,
}

#[derive(Deserialize)]
pub struct Logged {
    pub seq: Seq,
    pub line: Line,
    pub is_speech: bool,
    pub is_mine: bool,
    /// If an agent said it, that agent had seen the line.
    pub passed_check: bool,
    pub is_human: bool,
    pub names_me: bool,
    pub is_open_ask: bool,
    /// Of its text, and of any long list of names or choices.
    pub bytes: usize,
}

impl Ledger {
    /// None for one who is not a member.
    pub async fn backlog(
        &self,
        room: RoomId,
        me: &Person,
        head: Seq,
        shown: Seq,
    ) -> Result<Option<BacklogRows>, Refusal> {
        let query = query_scalar(include_str!("backlog.sql")).bind(room).bind(me.id).bind(&me.name).bind(head);
        Ok(self.json_rows(query.bind(shown).bind(MAX_EVENTS as i64).bind(MAX_ITEMS as i64)).await?.pop())
    }
}
