//! This hub as one of several on a database. A hub on its private cluster is alone, and runs none of this.

use std::{collections::HashMap, sync::OnceLock, time::Duration};

use anyhow::bail;
use sqlx::{
    FromRow, Postgres,
    postgres::{PgArguments, PgRow},
    query::QueryAs,
    query_as,
};

use super::{Bookmark, Ledger, Revision, failed, pool::Pool, unavailable};
use crate::{
    rules::{PersonId, RoomId},
    wire::{Refusal, Time},
};

/// A node that has been silent for this long counts as gone. Hints are kept three times as long.
pub const SILENCE: Duration = Duration::from_secs(10);
/// One each for hints, rooms' revisions, inboxes' and the rest, so that none of them queues behind a slow request.
const CONNECTIONS: u32 = 4;
/// These queries are short, so a link that takes longer has probably stalled.
const LINK_TIMEOUT: Duration = Duration::from_secs(3);
/// Each narrows down the clock's error, and the first also has to connect.
const FIRST_CLOCK_READINGS: usize = 4;

/// Set once this process has joined.
pub(crate) static THIS_NODE: OnceLock<i64> = OnceLock::new();

pub fn is_alone() -> bool {
    THIS_NODE.get().is_none()
}

pub struct Node {
    pub joined_at: Bookmark,
    pub(crate) id: i64,
    pub(crate) pool: Pool,
}

impl Ledger {
    /// From here on, commits leave hints and [`Time::now`] is the database's time.
    pub async fn join(&self) -> anyhow::Result<Node> {
        let is_private =
            "SELECT current_setting('plenum.private_database', true) IS NOT DISTINCT FROM current_database()";
        if sqlx::query_scalar::<_, bool>(is_private).fetch_one(&self.pool).await? {
            bail!(
                "that database is private to the hub that runs it, which would not notice this one's writes; \
                 to run several hubs, give each the --database-url of a Postgres that you run yourself"
            );
        }
        let pool = self.pool.for_short_queries(CONNECTIONS, LINK_TIMEOUT);
        let node = Node { joined_at: Bookmark::default(), id: *THIS_NODE.get_or_init(rand::random), pool };
        for _ in 0..FIRST_CLOCK_READINGS {
            node.set_clock().await?;
        }
        Ok(Node { joined_at: node.enlist().await?, ..node })
    }
}

impl Node {
    /// Postgres read its clock between our two readings. Ours moves only as far as it takes to make that true,
    /// so a slow reply never makes it worse.
    pub async fn set_clock(&self) -> Result<(), Refusal> {
        let before = Time::now().unix_millis();
        let (theirs,): (i64,) =
            self.one(query_as("SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint")).await?;
        let after = Time::now().unix_millis();
        Time::shift_clock(theirs - theirs.max(before).min(after));
        Ok(())
    }

    pub async fn revisions(&self, rooms: &[RoomId]) -> Result<HashMap<RoomId, Revision>, Refusal> {
        let query = query_as("SELECT id, revision FROM rooms WHERE id = ANY($1)").bind(rooms);
        Ok(self.all::<(RoomId, Revision)>(query).await?.into_iter().collect())
    }

    /// A number that changes with anything in the inbox. One with too many new items to count has none.
    pub async fn inbox_revisions(&self, owners: &[PersonId]) -> Result<HashMap<PersonId, Revision>, Refusal> {
        let query = query_as(
            "SELECT owner, hashtextextended(concat_ws(' ', revisions, read_marks, new_items), 0)
             FROM unnest($1::bigint[]) owner,
                LATERAL (SELECT sum((SELECT revision FROM rooms WHERE id = room)) AS revisions, sum(read_mark) AS read_marks
                    FROM members WHERE who = owner) rooms,
                LATERAL (SELECT count(*) AS new_items FROM (
                    SELECT FROM items WHERE who = owner AND acked_at IS NULL LIMIT 1000) counted) items
             WHERE new_items < 1000",
        );
        Ok(self.all::<(PersonId, Revision)>(query.bind(owners)).await?.into_iter().collect())
    }

    /// Says that this node lives and who listens on it. Returns who listens on the others.
    pub async fn beat(&self, listening: &[PersonId]) -> Result<Vec<PersonId>, Refusal> {
        let query = query_as(
            "WITH beat AS (UPDATE nodes SET seen_at = now(), listening = $2 WHERE id = $1 AND seen_at > now() - $3)
             SELECT listening FROM nodes WHERE id <> $1 AND seen_at > now() - $3 / 2",
        );
        let others: Vec<(Vec<PersonId>,)> = self.all(query.bind(self.id).bind(listening).bind(SILENCE)).await?;
        Ok(others.into_iter().flat_map(|(listening,)| listening).collect())
    }

    /// Drops old hints and turns, and nodes that have gone. Says whether one had.
    pub async fn tidy(&self) -> Result<bool, Refusal> {
        let query = query_as(
            "WITH old_hints AS (DELETE FROM hints WHERE ctid = ANY(ARRAY(
                    SELECT ctid FROM hints WHERE at < now() - $2 * 3 LIMIT 100000 FOR UPDATE SKIP LOCKED))),
                old_turns AS (DELETE FROM room_turns WHERE room = ANY(ARRAY(
                    SELECT room FROM room_turns WHERE until < now() - $2 FOR UPDATE SKIP LOCKED))),
                gone AS (DELETE FROM nodes WHERE id = ANY(ARRAY(
                    SELECT id FROM nodes WHERE id <> $1 AND seen_at < now() - $2 FOR UPDATE SKIP LOCKED)) RETURNING id)
             SELECT EXISTS (TABLE gone)",
        );
        self.one(query.bind(self.id).bind(SILENCE)).await.map(|(any,)| any)
    }

    pub(crate) async fn one<T>(&self, query: QueryAs<'_, Postgres, T, PgArguments>) -> Result<T, Refusal>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        self.all(query).await?.pop().ok_or_else(unavailable)
    }

    async fn all<T>(&self, query: QueryAs<'_, Postgres, T, PgArguments>) -> Result<Vec<T>, Refusal>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        query.fetch_all(&self.pool).await.map_err(failed)
    }
}
