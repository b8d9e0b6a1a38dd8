//! Listing asks, and finding those that are due.

use serde::Deserialize;
use sqlx::{QueryBuilder, types::Json};

use crate::{
    ledger::{Ledger, failed},
    rules::{Ask, PersonId, RoomId, word},
    wire::{AskFilter, Refusal, Time},
};

#[derive(Deserialize)]
pub struct StoredAsk {
    pub room: RoomId,
    pub room_name: String,
    #[serde(flatten)]
    pub ask: Ask,
    /// None where the viewer may not read the room.
    pub content: Option<String>,
    pub corrected: bool,
    pub condition: Option<String>,
    pub choices: Option<Vec<String>>,
    pub choice: Option<String>,
    pub reply: Option<String>,
    pub reply_corrected: bool,
    pub reply_retracted: bool,
    /// The debtor has acked the ask's item, or never needed one.
    pub acked: bool,
    #[serde(default)]
    pub debtor_left: bool,
}

#[derive(Clone, Copy, Default)]
pub enum Viewer {
    #[default]
    Anyone,
    Participant(PersonId),
    /// Sees only its own rooms.
    Guest(PersonId),
    /// Also sees the facts of what is pending in private rooms.
    Overseer,
}

#[derive(Default)]
pub struct AskQuery {
    pub viewer: Viewer,
    pub state: AskFilter,
    pub room: Option<RoomId>,
    /// It means nothing for a viewer who has no rooms.
    pub only_own_rooms: bool,
    pub debtor: Option<PersonId>,
    pub creditor: Option<PersonId>,
    /// Only these, each a room and a number.
    pub ids: Option<Vec<(RoomId, i64)>>,
    /// Only those later than this time, room and number.
    pub after: Option<(Time, RoomId, i64)>,
    /// Only those that came into their state since then, or are still owed. They come newest first.
    pub moved_since: Option<Time>,
    pub only_with_answer: bool,
    pub limit: i64,
    /// Each text is read up to this length.
    pub text_chars: i32,
}

/// One more than is shown, to tell whether there was more.
const REPLY_CHARS: usize = super::QUESTION_BYTES + 1;
const PENDING: &str = "state NOT IN ('answered', 'closed')";

impl Ledger {
    /// Oldest first.
    pub async fn asks(&self, query: AskQuery) -> Result<Vec<StoredAsk>, Refusal> {
        let who = if let Viewer::Participant(who) | Viewer::Guest(who) = query.viewer { Some(who) } else { None };
        // Only acked items are ever swept, so one that is missing counts as acked.
        let mut sql = QueryBuilder::new(format!(
            "SELECT to_jsonb(a) || jsonb_build_object(
                'condition', CASE WHEN readable THEN e.extra -> 'condition' END,
                'choices', CASE WHEN readable THEN e.extra -> 'choices' END, 'choice', answer.extra -> 'choice',
                'reply', CASE WHEN answer.found THEN left(coalesce(answer.content, ''), {REPLY_CHARS}) END,
                'reply_corrected', (answer.extra ? 'corrected') IS TRUE, 'reply_retracted', (answer.extra ? 'retracted') IS TRUE,
                'acked', debtor IS NOT NULL AND NOT EXISTS (
                    SELECT FROM items WHERE (who, room, seq) = (debtor, a.room, a.seq) AND kind = 'ask' AND acked_at IS NULL),
                'debtor_left', EXISTS (SELECT FROM members WHERE (room, who) = (a.room, debtor) AND standing <> 'member'),
                'corrected', (e.extra ? 'corrected') IS TRUE,
                'content', CASE WHEN readable THEN left(coalesce(e.content, ''), ",
        ));
        sql.push_bind(query.text_chars);
        sql.push(
            ") END) FROM (SELECT * FROM (
                SELECT asks.*, r.name AS room_name, r.visibility = 'public' OR EXISTS (
                    SELECT FROM members WHERE room = r.id AND standing = 'member' AND who = ",
        );
        sql.push_bind(who).push(") AS readable FROM asks JOIN rooms r ON r.id = asks.room) a WHERE ");
        match query.viewer {
            Viewer::Overseer => sql.push(format_args!("(readable OR {PENDING})")),
            _ => sql.push("readable"),
        };
        // Written out, not bound, so that the partial indexes apply.
        match query.state {
            AskFilter::All => &mut sql,
            AskFilter::Pending => sql.push(format_args!(" AND {PENDING}")),
            state => sql.push(format_args!(" AND state = '{}'", word(state))),
        };
        for (column, id) in [("room", query.room), ("debtor", query.debtor), ("creditor", query.creditor)] {
            if let Some(id) = id {
                sql.push(format_args!(" AND {column} = ")).push_bind(id);
            }
        }
        if let Some(who) = who.filter(|_| query.only_own_rooms || matches!(query.viewer, Viewer::Guest(_))) {
            sql.push(" AND room IN (SELECT room FROM members WHERE standing = 'member' AND who = ")
                .push_bind(who)
                .push(")");
        }
        if let Some(ids) = query.ids {
            let (rooms, numbers): (Vec<_>, Vec<_>) = ids.into_iter().unzip();
            sql.push(" AND (room, number) IN (SELECT * FROM unnest(").push_bind(rooms);
            sql.push(", ").push_bind(numbers).push("))");
        }
        if let Some((asked_at, room, number)) = query.after {
            sql.push(" AND (asked_at, room, number) > (").push_bind(asked_at.to_string()).push("::timestamptz, ");
            sql.push_bind(room).push(", ").push_bind(number).push(")");
        }
        if let Some(since) = query.moved_since {
            sql.push(" AND (state = 'owed' OR since >= ").push_bind(since.to_string()).push("::timestamptz)");
        }
        if query.only_with_answer {
            sql.push(" AND answer IS NOT NULL");
        }
        let order =
            if query.moved_since.is_some() { "since DESC, a.room, number DESC" } else { "asked_at, a.room, number" };
        sql.push(format_args!(" ORDER BY {order} LIMIT ")).push_bind(query.limit);
        sql.push(
            ") a CROSS JOIN LATERAL (SELECT content, extra FROM current_events WHERE (room, seq) = (a.room, a.seq) OFFSET 0) e
            LEFT JOIN LATERAL (SELECT true AS found, content, extra FROM current_events
                WHERE (room, seq) = (a.room, a.answer) AND readable OFFSET 0) answer ON true ORDER BY ",
        );
        sql.push(order);
        self.json_rows(sql.build_query_scalar::<Json<StoredAsk>>()).await
    }

    /// Of an ask, or of typing that holds a draft.
    pub async fn next_deadline(&self) -> Result<Option<Time>, Refusal> {
        self.json(sqlx::query_scalar(
            "SELECT coalesce(to_jsonb(least(
                (SELECT min(deadline) FROM asks WHERE state IN ('open', 'owed')),
                (SELECT min(until) FROM typing WHERE held <> '[]'))), 'null')",
        ))
        .await
    }

    /// The longest overdue, as each room's numbers.
    pub async fn due_asks(&self, now: Time, skip: &[RoomId], limit: i64) -> Result<Vec<(RoomId, Vec<i64>)>, Refusal> {
        sqlx::query_as(
            "SELECT room, array_remove(array_agg(number ORDER BY deadline, number), NULL) FROM (
                (SELECT room, number, deadline FROM asks
                WHERE state IN ('open', 'owed') AND deadline <= $1::timestamptz AND room <> ALL($2)
                ORDER BY deadline LIMIT $3)
                UNION ALL (SELECT room, NULL, until FROM typing
                WHERE held <> '[]' AND until <= $1::timestamptz AND room <> ALL($2) LIMIT $3)) due
             GROUP BY room ORDER BY min(deadline)",
        )
        .bind(now.to_string())
        .bind(skip)
        .bind(limit)
        .fetch_all(&self.pool)
        .await
        .map_err(failed)
    }
}
