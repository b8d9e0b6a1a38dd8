//! A participant's chats, inquiries and groups, and who has blocked whom.

use serde::Deserialize;
use sqlx::query_scalar;

use super::directory::IS_PRESENT;
use crate::{
    ledger::{Ledger, failed},
    rules::{PersonId, RoomId, word},
    wire::{Refusal, RoomKind, Seq, Standing, Time, plaza::ContactFacts},
};

#[derive(Default)]
pub struct ContactQuery<'a> {
    pub kinds: &'a [RoomKind],
    pub room: Option<RoomId>,
    pub below: Option<RoomId>,
    /// Words that must each be in the title, or in the other's name, alias or `about`.
    pub text: &'a str,
    pub name_prefix: &'a str,
    pub only_waiting: bool,
    /// Only rooms with an event after this time.
    pub active_after: Option<Time>,
    pub limit: i64,
}

/// A room from one member's side. What is said of the other applies only to a room for two.
#[derive(Deserialize)]
pub struct Contact {
    pub room: RoomId,
    pub name: String,
    pub title: Option<String>,
    pub opened_by_me: bool,
    pub admin: bool,
    pub head: Seq,
    pub standing: Standing,
    pub their_standing: Standing,
    pub other: Option<String>,
    pub other_alias: Option<String>,
    pub invited_by_me: bool,
    /// My invitation or my latest message has had no reply, and I have not given up.
    pub waiting: bool,
    /// By me.
    pub blocked: bool,
    pub declined: bool,
    pub rounds_completed: i64,
    pub between_rounds: bool,
    pub facts: ContactFacts,
}

impl Contact {
    /// Only then can either speak. In a chat, it makes them friends.
    pub fn both_are_members(&self) -> bool {
        [self.standing, self.their_standing] == [Standing::Member; 2]
    }
}

/// What stands between two participants.
pub struct Barriers {
    pub blocked_by_me: bool,
    pub blocked_by_them: bool,
    pub they_are_present: bool,
}
from_row!(Barriers { blocked_by_me, blocked_by_them, they_are_present });

impl Ledger {
    /// Newest first.
    pub async fn contacts(&self, who: PersonId, wanted: ContactQuery<'_>) -> Result<Vec<Contact>, Refusal> {
        let query = query_scalar(include_str!("contacts.sql")).bind(who);
        let query = query.bind(Vec::from_iter(wanted.kinds.iter().map(word))).bind(wanted.room);
        let query = query.bind(wanted.below.unwrap_or(RoomId::MAX)).bind(wanted.text).bind(wanted.name_prefix);
        let query = query.bind(wanted.only_waiting).bind(wanted.limit);
        self.json_rows(query.bind(wanted.active_after.map(|at| at.to_string()))).await
    }

    /// `who` has been handed the room up to `seq`. The time moves only if that brought something of the other's.
    pub async fn note_delivered(&self, room: RoomId, who: PersonId, seq: Seq) -> Result<(), Refusal> {
        let query = sqlx::query(
            "INSERT INTO contact_marks VALUES ($1, $2, $3, now()) ON CONFLICT (room, who) DO UPDATE
             SET delivered = $3, delivered_at = now() WHERE EXISTS (SELECT FROM events WHERE room = $1
                AND seq > contact_marks.delivered AND seq <= $3 AND author <> $2 AND (speech OR kind = 'invite'))",
        );
        self.execute(query.bind(room).bind(who).bind(seq)).await.map(drop)
    }

    pub async fn give_up_waiting(&self, room: RoomId, who: PersonId, seq: Seq) -> Result<(), Refusal> {
        let query = sqlx::query(
            "INSERT INTO contact_marks (room, who, given_up) VALUES ($1, $2, $3)
             ON CONFLICT (room, who) DO UPDATE SET given_up = $3",
        );
        self.execute(query.bind(room).bind(who).bind(seq)).await.map(drop)
    }

    /// How many invitations await `who`'s decision: to be friends, and into any other room.
    pub async fn count_invitations(&self, who: PersonId) -> Result<(i64, i64), Refusal> {
        let query = sqlx::query_as(
            "SELECT count(*) FILTER (WHERE kind = 'chat'), count(*) FILTER (WHERE kind <> 'chat')
             FROM members, LATERAL (SELECT kind FROM rooms WHERE id = room OFFSET 0) r WHERE who = $1 AND standing = 'invited'",
        );
        query.bind(who).fetch_one(&self.pool).await.map_err(failed)
    }

    /// In all of `who`'s rooms, each counted up to 1,000.
    pub async fn count_unread(&self, who: PersonId) -> Result<i64, Refusal> {
        let query = query_scalar(
            "SELECT count(*) FROM members m, LATERAL (SELECT FROM events WHERE room = m.room AND seq > m.read_mark
                AND speech AND kind NOT IN ('correction', 'retraction') AND author <> $1 ORDER BY seq LIMIT 1000) e
             WHERE m.who = $1 AND standing = 'member'",
        );
        query.bind(who).fetch_one(&self.pool).await.map_err(failed)
    }

    /// The names of the rooms for these two alone that `me` has not left.
    pub async fn rooms_of_pair(&self, me: PersonId, them: PersonId) -> Result<Vec<String>, Refusal> {
        let query = query_scalar(
            "SELECT name FROM members, LATERAL (SELECT * FROM rooms WHERE id = room OFFSET 0) r
             WHERE who = $1 AND standing <> 'left' AND (creator, partner) IN (($1, $2), ($2, $1))",
        );
        query.bind(me).bind(them).fetch_all(&self.pool).await.map_err(failed)
    }

    pub async fn ack_invitation(&self, room: RoomId, who: PersonId) -> Result<(), Refusal> {
        let query = sqlx::query(
            "UPDATE items SET acked_at = now() WHERE (who, room, kind) = ($2, $1, 'invitation') AND acked_at IS NULL",
        );
        self.execute(query.bind(room).bind(who)).await.map(drop)
    }

    pub async fn set_block(&self, blocker: PersonId, blocked: PersonId, blocks: bool) -> Result<(), Refusal> {
        let query = sqlx::query(match blocks {
            true => "INSERT INTO blocks VALUES ($1, $2) ON CONFLICT DO NOTHING",
            false => "DELETE FROM blocks WHERE (blocker, blocked) = ($1, $2)",
        });
        self.execute(query.bind(blocker).bind(blocked)).await.map(drop)
    }

    pub async fn barriers(&self, me: PersonId, them: PersonId) -> Result<Barriers, Refusal> {
        let query = sqlx::query_as(sqlx::AssertSqlSafe(format!(
            "SELECT EXISTS (SELECT FROM blocks WHERE (blocker, blocked) = ($1, $2)) AS blocked_by_me,
                EXISTS (SELECT FROM blocks WHERE (blocker, blocked) = ($2, $1)) AS blocked_by_them,
                {IS_PRESENT} AS they_are_present FROM participants p WHERE id = $2"
        )));
        query.bind(me).bind(them).fetch_one(&self.pool).await.map_err(failed)
    }

    /// Some of the rooms that `who` is in or invited to.
    pub async fn some_rooms_of(&self, who: PersonId) -> Result<Vec<RoomId>, Refusal> {
        let query = query_scalar("SELECT room FROM members WHERE who = $1 AND standing <> 'left' LIMIT 200");
        query.bind(who).fetch_all(&self.pool).await.map_err(failed)
    }
}
