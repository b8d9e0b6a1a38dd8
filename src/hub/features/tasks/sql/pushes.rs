//! Where tasks' changes are pushed to, and how far each has been told.

use sqlx::query_scalar;

use crate::{
    ledger::{Ledger, failed},
    pipeline::sql::credentials::SecretHash,
    rules::{PersonId, RoomId},
    wire::{Refusal, Seq},
};

#[derive(Clone)]
pub struct PushTarget {
    pub id: String,
    pub url: String,
    pub token: Option<String>,
    pub scheme: Option<String>,
    pub credentials: Option<String>,
}
from_row!(PushTarget { id, url, token, scheme, credentials });

pub struct NewPush<'a> {
    pub room: RoomId,
    pub number: i64,
    pub who: PersonId,
    pub set_with: SecretHash,
    pub target: &'a PushTarget,
    /// Turns after this event are pushed.
    pub told: Seq,
    pub most_for_task: i64,
    pub most_for_caller: i64,
}

/// Taken from the outbox for one attempt.
pub struct DuePush {
    pub room: RoomId,
    pub number: i64,
    pub set_with: SecretHash,
    pub target: PushTarget,
    pub told: Seq,
    pub failures: i32,
    serial: i64,
    /// How often it had been queued when it was taken. If the column has moved on, more came during the attempt.
    times_queued: i64,
}
from_row!(DuePush { room, number, set_with, told, failures, serial, times_queued } with target);

pub enum PushFate {
    NothingToTell,
    Told(Seq),
    RetryInSecs(i32),
    /// It has done its work, or never will.
    Ended,
}

impl Ledger {
    /// Says whether there was space. One that is set again keeps its place in the log.
    pub async fn set_push(&self, new: NewPush<'_>) -> Result<bool, Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        // One at a time for a caller, or the counts could be outrun.
        let lock = sqlx::query("SELECT pg_advisory_xact_lock(hashtextextended('task_pushes', $1))").bind(new.who);
        lock.execute(&mut *transaction).await.map_err(failed)?;
        let PushTarget { id, url, token, scheme, credentials } = new.target;
        let query = sqlx::query(
            "INSERT INTO task_pushes AS p (room, number, id, who, set_with, url, token, scheme, credentials, told, due_at)
             SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, now() FROM task_pushes
             WHERE who = $4 AND (room, number, id) <> ($1, $2, $3)
             HAVING count(*) FILTER (WHERE (room, number) = ($1, $2)) < $11 AND count(*) < $12
             ON CONFLICT (room, number, id) DO UPDATE
             SET set_with = $5, url = $6, token = $7, scheme = $8, credentials = $9, stirs = p.stirs + 1, failures = 0,
                due_at = CASE WHEN p.failures > 0 THEN now() ELSE coalesce(p.due_at, now()) END",
        );
        let query = query.bind(new.room).bind(new.number).bind(id).bind(new.who).bind(new.set_with);
        let query = query.bind(url).bind(token).bind(scheme).bind(credentials).bind(new.told);
        let query = query.bind(new.most_for_task).bind(new.most_for_caller);
        let stored = query.execute(&mut *transaction).await.map_err(failed)?.rows_affected() == 1;
        transaction.commit().await.map_err(failed)?;
        Ok(stored)
    }

    /// How many others than `id` the caller has: for this task, and in all.
    pub async fn count_pushes(&self, who: PersonId, task: (RoomId, i64), id: &str) -> Result<(i64, i64), Refusal> {
        let query = sqlx::query_as(
            "SELECT count(*) FILTER (WHERE (room, number) = ($2, $3)), count(*) FROM task_pushes
             WHERE who = $1 AND (room, number, id) <> ($2, $3, $4)",
        );
        query.bind(who).bind(task.0).bind(task.1).bind(id).fetch_one(&self.pool).await.map_err(failed)
    }

    /// By id.
    pub async fn pushes(&self, room: RoomId, number: i64) -> Result<Vec<PushTarget>, Refusal> {
        let query = sqlx::query_as("SELECT * FROM task_pushes WHERE (room, number) = ($1, $2) ORDER BY id");
        query.bind(room).bind(number).fetch_all(&self.pool).await.map_err(failed)
    }

    pub async fn delete_push(&self, room: RoomId, number: i64, id: &str) -> Result<(), Refusal> {
        let query = sqlx::query("DELETE FROM task_pushes WHERE (room, number, id) = ($1, $2, $3)");
        self.execute(query.bind(room).bind(number).bind(id)).await.map(drop)
    }

    pub async fn rooms_with_pushes(&self) -> Result<Vec<RoomId>, Refusal> {
        query_scalar("SELECT DISTINCT room FROM task_pushes").fetch_all(&self.pool).await.map_err(failed)
    }

    /// One that is already waiting keeps its time, so news never cuts a back-off short.
    pub async fn queue_pushes(&self, rooms: &[RoomId]) -> Result<(), Refusal> {
        let query = sqlx::query(
            "UPDATE task_pushes SET stirs = stirs + 1, due_at = coalesce(due_at, now()) WHERE room = ANY($1)",
        );
        self.execute(query.bind(rooms)).await.map(drop)
    }

    /// Each falls due again after `lease_secs`, in case the hub dies before it records the attempt.
    pub async fn take_due_pushes(&self, limit: usize, lease_secs: i32) -> Result<Vec<DuePush>, Refusal> {
        let query = sqlx::query_as(
            "UPDATE task_pushes SET due_at = now() + $2 * interval '1 second' WHERE serial = ANY(ARRAY(
                SELECT serial FROM task_pushes WHERE due_at <= now() ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED))
             RETURNING *, stirs AS times_queued",
        );
        query.bind(limit as i64).bind(lease_secs).fetch_all(&self.pool).await.map_err(failed)
    }

    pub async fn record_push(&self, push: &DuePush, fate: PushFate) -> Result<(), Refusal> {
        let of_push = |sql: &'static str| sqlx::query(sql).bind(push.serial);
        let query = match fate {
            PushFate::NothingToTell => {
                of_push("UPDATE task_pushes SET due_at = CASE WHEN stirs <> $2 THEN now() END WHERE serial = $1")
                    .bind(push.times_queued)
            }
            PushFate::Told(seq) => {
                of_push("UPDATE task_pushes SET told = $2, failures = 0, due_at = now() WHERE serial = $1").bind(seq)
            }
            PushFate::RetryInSecs(secs) => of_push(
                "UPDATE task_pushes SET failures = failures + 1, due_at = now() + $2 * interval '1 second'
                 WHERE serial = $1",
            )
            .bind(secs),
            PushFate::Ended => of_push("DELETE FROM task_pushes WHERE serial = $1"),
        };
        self.execute(query).await.map(drop)
    }
}
