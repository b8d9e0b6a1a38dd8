//! Asks, read as A2A's tasks. Nothing is stored for one: its state follows from the chat's log.

use serde::{Deserialize, Serialize};
use sqlx::{AssertSqlSafe, query_scalar};

use crate::{
    ledger::{Ledger, events::EVENT_JSON, failed},
    rules::{Ask, PersonId, RoomId, word},
    wire::{Event, Refusal, Seq},
};

const CHANGES: &str = include_str!("task_changes.sql");
const ASIDES: &str = include_str!("task_asides.sql");
/// A list works out the state of each, so it looks no further back in a chat.
const MAX_CONSIDERED: i64 = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskState {
    Working,
    InputRequired,
    Completed,
    Rejected,
    Failed,
    Canceled,
}

impl TaskState {
    pub fn is_final(self) -> bool {
        !matches!(self, TaskState::Working | TaskState::InputRequired)
    }
}

/// A task at one of its turns.
#[derive(Deserialize)]
pub struct Task {
    pub room: RoomId,
    pub room_name: String,
    pub ask: Ask,
    pub state: TaskState,
    /// The event that left it in that state.
    pub turn: Event,
    pub invitation_pending: bool,
    /// What was said, oldest first, where that was asked for.
    #[serde(skip)]
    pub history: Vec<Event>,
}

pub struct TaskQuery {
    pub room: RoomId,
    pub creditor: PersonId,
    pub state: Option<TaskState>,
    pub changed_since_millis: i64,
    /// Only those before this time of change and number.
    pub before: (i64, i64),
    pub limit: i64,
}

#[derive(Deserialize)]
pub struct TaskCursor {
    pub millis: i64,
    pub number: i64,
    pub turn: Seq,
}

impl Ledger {
    /// As it stands, or with `after` at the first turn that follows that event.
    pub async fn task(&self, room: RoomId, number: i64, after: Option<Seq>) -> Result<Option<Task>, Refusal> {
        let order = if after.is_some() { "seq" } else { "seq DESC" };
        let (asides, never) = (ASIDES.replace("$2", "(SELECT creditor FROM a)"), Seq::MAX);
        let query = query_scalar(AssertSqlSafe(format!(
            "WITH a AS (SELECT * FROM asks WHERE (room, number) = ($1, $2) AND NOT was_open),
             asides AS ({asides} AND e.seq > (SELECT seq FROM a) AND e.seq < (
                SELECT CASE state WHEN 'owed' THEN {never}
                    ELSE (SELECT max(seq) FROM events WHERE (room, line) = ($1, a.thread) AND line <> 0) END FROM a))
             SELECT jsonb_build_object('room', a.room, 'room_name', (SELECT name FROM rooms WHERE id = a.room),
                'ask', to_jsonb(a), 'state', t.state, 'turn', {EVENT_JSON}, 'invitation_pending', EXISTS (
                    SELECT FROM members WHERE (room, who, since) = (a.room, a.debtor, a.seq - 1) AND standing = 'invited'))
             FROM a CROSS JOIN LATERAL ({CHANGES} AND seq > $3 ORDER BY {order} LIMIT 1) t
             JOIN current_events e ON (e.room, e.seq) = (a.room, t.seq)"
        )));
        Ok(self.json_rows(query.bind(room).bind(number).bind(after.unwrap_or(0))).await?.pop())
    }

    /// The creditor's answers to what the agent asked in the main line during a task, newest first.
    pub async fn answers_beside(&self, task: &Task, limit: usize) -> Result<Vec<Seq>, Refusal> {
        let query = query_scalar(AssertSqlSafe(format!(
            "SELECT seq FROM ({ASIDES}) asides WHERE line <> 0 AND seq > $3 AND seq <= $4 ORDER BY seq DESC LIMIT $5"
        )));
        let query = query.bind(task.room).bind(task.ask.creditor).bind(task.ask.seq).bind(task.turn.seq);
        query.bind(limit as i64).fetch_all(&self.pool).await.map_err(failed)
    }

    /// The last changed first, and how many match on all pages.
    pub async fn list_tasks(&self, wanted: TaskQuery) -> Result<(Vec<TaskCursor>, i64), Refusal> {
        // No aside but the newest can be a task's last turn.
        let query = query_scalar(AssertSqlSafe(format!(
            "WITH asides AS MATERIALIZED ({ASIDES} ORDER BY e.seq DESC LIMIT 1), matching AS (
                SELECT t.millis, a.number, t.seq AS turn
                FROM (SELECT * FROM asks WHERE room = $1 ORDER BY number DESC LIMIT {MAX_CONSIDERED}) a,
                    LATERAL ({CHANGES} ORDER BY seq DESC LIMIT 1) t
                WHERE a.creditor = $2 AND NOT a.was_open AND t.state = coalesce($3, t.state) AND t.millis >= $4)
             SELECT jsonb_build_array(
                ARRAY(SELECT to_jsonb(m) FROM matching m WHERE (millis, number) < ($5, $6)
                    ORDER BY millis DESC, number DESC LIMIT $7),
                (SELECT count(*) FROM matching))"
        )));
        let query = query.bind(wanted.room).bind(wanted.creditor).bind(wanted.state.map(word));
        let query = query.bind(wanted.changed_since_millis).bind(wanted.before.0).bind(wanted.before.1);
        self.json(query.bind(wanted.limit)).await
    }
}
