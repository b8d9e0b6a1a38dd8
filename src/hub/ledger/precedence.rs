//! Getting a word in, in a room that another node keeps busy. Precedence is a courtesy: the revision alone keeps order.

use std::time::{Duration, Instant};

use sqlx::{AssertSqlSafe, types::Json};

use crate::{
    ledger::{Ledger, Revision, facts, failed, rooms},
    rules::{Found, Need, Room, RoomId},
    wire::Refusal,
};

const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// However many nodes take precedence ahead of this one.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

impl Ledger {
    /// After a write that expected `lost_on` has lost: waits out another node's precedence, and then may `take` it.
    /// False, with none taken, if nobody has moved the room.
    pub async fn await_precedence(
        &self,
        room: RoomId,
        lost_on: Revision,
        take: Option<Duration>,
    ) -> Result<bool, Refusal> {
        let began = Instant::now();
        loop {
            let query = sqlx::query_as(
                "SELECT revision, EXISTS (SELECT FROM room_turns t
                    WHERE (t.room, t.revision) = (r.id, r.revision) AND until > now()) FROM rooms r WHERE id = $1",
            );
            let (revision, is_taken): (Revision, bool) =
                query.bind(room).fetch_one(&self.pool).await.map_err(failed)?;
            if revision == lost_on {
                return Ok(false);
            }
            if !is_taken || began.elapsed() > LONGEST_WAIT {
                break;
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
        if let Some(span) = take {
            self.take_precedence(room, span).await?;
        }
        Ok(true)
    }

    /// The new revision makes all that other nodes have on its way lose, and they then find who has precedence.
    async fn take_precedence(&self, room: RoomId, span: Duration) -> Result<(), Refusal> {
        let (revision, millis) = (rand::random::<Revision>(), span.as_millis());
        // One message, so that a node that freezes holds no lock.
        let sql = format!(
            "SET LOCAL lock_timeout = '3s'; SET LOCAL synchronous_commit = off;
             UPDATE rooms SET revision = {revision} WHERE id = {room};
             INSERT INTO room_turns VALUES ({room}, {revision}, clock_timestamp() + interval '{millis} ms')
             ON CONFLICT (room) DO UPDATE SET revision = excluded.revision, until = excluded.until"
        );
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&self.pool).await.map(drop).map_err(failed)
    }

    /// A room and some of its facts as of one moment, which two queries would never catch in a busy room.
    pub async fn load_room_knowing(&self, room: RoomId, needs: Vec<Need>) -> Result<(Room, Revision), Refusal> {
        if needs.is_empty() {
            return self.load_room(room).await;
        }
        let mut moment =
            self.pool.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await.map_err(failed)?;
        let (mut loaded, revision) = rooms::load(&mut *moment, room).await.map_err(failed)?;
        let mut query = facts::query(room, &needs);
        let Json(found) = query.build_query_scalar::<Json<Found>>().fetch_one(&mut *moment).await.map_err(failed)?;
        moment.commit().await.map_err(failed)?;
        loaded.learn(needs, found);
        Ok((loaded, revision))
    }
}
