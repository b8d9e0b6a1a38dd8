//! How a node learns what the others have committed. Hints only end waits: no answer depends on one.
//!
//! A batch's own statement writes its hint, so a node that dies right after a commit loses none.
//! `NOTIFY` is only a doorbell, rung afterwards, as inside the transaction it would make all commits take turns.

use sqlx::query_as;
use tokio::sync::Notify;

use super::{
    batch::{Chain, Rows, Statement, last},
    log_failure,
    nodes::{Node, SILENCE, THIS_NODE},
};
use crate::{
    rules::{PersonId, RoomId},
    wire::{Refusal, Seq},
};

const DOORBELL: &str = "plenum_hints";

/// What an entry of a hint says about its room. `hints.sql` has the same numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// The subject is the log's head.
    Changed = 0,
    Activity = 1,
    FloorMoved = 2,
    /// The subject has a new item.
    Addressed = 3,
    /// The subject spoke.
    Speech = 4,
    /// The same, and it was a human's words or an open ask.
    ImportantSpeech = 5,
}

/// What other nodes have committed since the last read.
pub struct Hints {
    pub bookmark: Bookmark,
    /// False if Postgres has crashed or this node has been silent, so that some may be missing.
    pub is_whole: bool,
    pub rooms: Vec<RoomId>,
    /// One for each of `rooms`.
    pub heads: Vec<Seq>,
    pub activity: Vec<RoomId>,
    pub floor_moves: Vec<RoomId>,
    pub addressed: Vec<PersonId>,
    /// By speech in one of `rooms`.
    pub woken: Vec<PersonId>,
}
from_row!(Hints { bookmark, is_whole, rooms, heads, activity, floor_moves, addressed, woken });

/// A snapshot. Comparing with it misses nothing, in whatever order transactions commit.
#[derive(Clone, Default)]
pub struct Bookmark(String);
stored_as!(Bookmark(String));

/// Adds the hint to a batch's statement, for the rooms in its `won`.
pub(crate) fn append(sql: &mut Statement, chains: &[Chain<'_>], if_won: &str) {
    let Some(&node) = THIS_NODE.get() else { return };
    let mut entries = Vec::new();
    for chain in chains {
        let last = last(chain);
        let mut note = |kind, subject| entries.push((last.room, kind, subject));
        note(Kind::Changed, last.tally.head);
        for changes in chain.iter().map(|share| &share.changes) {
            if changes.has_activity() {
                note(Kind::Activity, 0);
            }
            if changes.floor_moved {
                note(Kind::FloorMoved, 0);
            }
            changes.addressed().for_each(|who| note(Kind::Addressed, who));
            for entry in changes.entries.iter().filter(|entry| entry.speech) {
                let kind = if entry.is_important() { Kind::ImportantSpeech } else { Kind::Speech };
                note(kind, entry.author.unwrap_or_default());
            }
        }
    }
    entries.sort_unstable();
    entries.dedup();
    sql.push(", hinted AS (INSERT INTO hints (node, rooms, kinds, subjects) SELECT ").push_bind(node);
    Rows::new(sql.push(", array_agg(room), array_agg(kind), array_agg(subject) FROM "), &entries)
        .column("room", |&(room, ..)| room)
        .column("kind", |&(_, kind, _)| kind as i16)
        .column("subject", |&(.., subject)| subject)
        .named("h");
    sql.push(if_won).push(" HAVING count(*) > 0)");
}

impl Node {
    /// Hints are whole from the bookmark that this gives.
    pub async fn enlist(&self) -> Result<Bookmark, Refusal> {
        let query = query_as(
            "INSERT INTO nodes (id) VALUES ($1) ON CONFLICT (id) DO UPDATE SET seen_at = now()
             RETURNING pg_current_snapshot()::text",
        );
        self.one(query.bind(self.id)).await.map(|(bookmark,)| bookmark)
    }

    pub async fn hints(&self, since: &Bookmark) -> Result<Hints, Refusal> {
        self.one(query_as(include_str!("hints.sql")).bind(self.id).bind(since).bind(SILENCE)).await
    }

    pub async fn ring(&self) -> Result<(), Refusal> {
        self.one::<()>(query_as("SELECT pg_notify($1, $2)").bind(DOORBELL).bind(self.id.to_string())).await
    }

    /// Passes on the other nodes' rings, until the connection is lost.
    pub async fn listen(&self, rung: &Notify) {
        let me = self.id.to_string();
        let pass_on = |ringer: &str| {
            if ringer != me {
                rung.notify_one();
            }
        };
        if let Err(error) = self.pool.listen(DOORBELL, pass_on).await {
            log_failure(&error);
        }
    }
}
