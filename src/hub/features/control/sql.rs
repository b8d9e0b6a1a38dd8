//! An agent's work, in its row of `presence`.

use sqlx::query_scalar;

use crate::{
    ledger::{Ledger, failed},
    rules::{PersonId, RoomId, word},
    wire::{Refusal, Seq, Time, Work, WorkState, Worker},
};

pub struct NewWork<'a> {
    pub state: WorkState,
    pub room: Option<RoomId>,
    pub seq: Option<Seq>,
    pub note: Option<&'a str>,
    pub until: Time,
}

impl Ledger {
    /// The same work keeps its start. None if it has lapsed already.
    pub async fn set_work(&self, who: PersonId, work: NewWork<'_>) -> Result<Option<Work>, Refusal> {
        let query = query_scalar(
            "INSERT INTO presence VALUES ($1, now(), NULL, $2, $3, $4, $5, now(), $6::timestamptz)
             ON CONFLICT (who) DO UPDATE SET last_active = now(), status = current_status(presence),
                work_state = $2, work_room = $3, work_seq = $4, work_note = $5, work_until = excluded.work_until,
                work_since = CASE WHEN presence.work_until > now()
                    AND (presence.work_state, presence.work_room, presence.work_seq) IS NOT DISTINCT FROM ($2, $3, $4)
                    THEN presence.work_since ELSE now() END
             RETURNING coalesce(shown_work(presence, true), 'null')",
        );
        let query = query.bind(who).bind(word(work.state)).bind(work.room).bind(work.seq).bind(work.note);
        self.json(query.bind(work.until.to_string())).await
    }

    pub async fn end_work(&self, who: PersonId) -> Result<(), Refusal> {
        let end = sqlx::query(
            "UPDATE presence SET work_until = NULL, work_note = NULL WHERE who = $1 AND work_until IS NOT NULL",
        );
        self.execute(end.bind(who)).await.map(drop)
    }

    pub async fn work_seq(&self, who: PersonId, room: RoomId) -> Result<Option<Seq>, Refusal> {
        let query =
            query_scalar("SELECT max(work_seq) FROM presence WHERE (who, work_room) = ($1, $2) AND work_until > now()");
        query.bind(who).bind(room).fetch_one(&self.pool).await.map_err(failed)
    }

    /// Having commented on the same post does not count as sharing a room.
    pub async fn workers(&self, viewer: PersonId, limit: i64) -> Result<Vec<Worker>, Refusal> {
        let query = query_scalar(
            "WITH mine AS (SELECT room FROM members JOIN rooms ON id = room
                WHERE who = $1 AND standing = 'member' AND kind <> 'post' AND NOT archived)
             SELECT jsonb_build_object('name', name, 'work', shown_work(presence, owner = $1 OR work_room IN (TABLE mine)))
             FROM presence JOIN participants ON id = who WHERE work_until > now() AND (owner = $1 OR EXISTS (
                SELECT FROM members m WHERE m.who = id AND standing = 'member' AND room IN (TABLE mine)))
             ORDER BY name_key LIMIT $2",
        );
        self.json_rows(query.bind(viewer).bind(limit)).await
    }
}
