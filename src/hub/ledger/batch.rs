//! Many rooms' decisions as one statement. Each room's part applies whole, or not at all.

mod rooms;
mod rows;
mod speech;

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;
use sqlx::{PgExecutor, types::Json};

pub(crate) use self::rows::{Rows, Statement};
use crate::{
    rules::{Changes, Item, RoomId, Tally},
    wire::{ItemKind, Seq},
};

/// Names one state of a room. Every change swaps it for a new random one.
pub type Revision = i64;

/// One decision, to be applied only if the room is still at `expected`.
pub struct Share {
    pub room: RoomId,
    pub expected: Revision,
    pub revision: Revision,
    pub tally: Tally,
    pub changes: Changes,
}

/// One room's consecutive shares. Never empty.
pub type Chain<'a> = &'a [Share];

pub fn last(chain: Chain<'_>) -> &Share {
    &chain[chain.len() - 1]
}

/// `IS TRUE` keeps Postgres to a hashed lookup, where a join would compare every row with every room.
const IF_WON: &str = " WHERE (room IN (SELECT id FROM won)) IS TRUE";
/// Saves setting up the hash table.
const IF_THE_ONE_WON: &str = " WHERE EXISTS (SELECT FROM won)";

/// Returns the rooms whose chains applied, sorted. `chains` must be in order of room, which is the order of locking.
pub async fn commit(database: impl PgExecutor<'_>, chains: &[Chain<'_>]) -> sqlx::Result<Vec<RoomId>> {
    let shares: Vec<&Share> = chains.iter().flat_map(|chain| chain.iter()).collect();
    let mut sql = Statement::new("WITH ");
    let if_won = if chains.len() == 1 { IF_THE_ONE_WON } else { IF_WON };
    rooms::swap_revisions(&mut sql, chains, &shares);
    // A part that has no rows is left out, as even an empty one costs its set-up.
    speech::append_events(&mut sql, &shares, if_won);
    speech::save_drafts(&mut sql, &shares, if_won);
    speech::record_keys(&mut sql, &shares, if_won);
    add_items(&mut sql, &shares);
    count_replies(&mut sql, &shares);
    upsert(
        &mut sql,
        "members",
        newest(&shares, |changes| &changes.members, |member| member.who),
        "room, who, standing, since, admin, wake, since AS read_mark",
        "(room, who) DO UPDATE SET standing = excluded.standing, since = excluded.since, admin = excluded.admin,
            wake = excluded.wake, read_mark = greatest(members.read_mark, excluded.since)",
    );
    upsert(
        &mut sql,
        "voices",
        newest(&shares, |changes| &changes.voices, |change| (change.root, change.voice.who)),
        "*",
        "(room, root, who) DO UPDATE SET seq = excluded.seq, answers = excluded.answers, other_seq = excluded.other_seq,
            checked = excluded.checked, amended_root = excluded.amended_root",
    );
    upsert(
        &mut sql,
        "asks",
        newest(&shares, |changes| &changes.asks, |ask| ask.number),
        "*",
        "(room, number) DO UPDATE SET state = excluded.state, since = excluded.since, answer = excluded.answer,
            debtor = excluded.debtor, debtor_name = excluded.debtor_name",
    );
    upsert(
        &mut sql,
        "floors",
        newest(&shares, |changes| &changes.floors, |floor| floor.line),
        "*",
        "(room, line) DO UPDATE SET until = excluded.until, holder = excluded.holder, queue = excluded.queue,
            contended_until = excluded.contended_until",
    );
    upsert(
        &mut sql,
        "leases",
        newest(&shares, |changes| &changes.leases, |lease| lease.number),
        "*",
        "(room, number) DO UPDATE SET until = excluded.until, ask = excluded.ask",
    );
    upsert(
        &mut sql,
        "typing",
        newest(&shares, |changes| &changes.typing, |typing| typing.line),
        "*",
        "(room, line) DO UPDATE SET until = excluded.until, typists = excluded.typists, held = excluded.held",
    );
    upsert(
        &mut sql,
        "shown",
        newest(&shares, |changes| &changes.shown, |shown| shown.who),
        "*",
        "(room, who) DO UPDATE SET given = excluded.given, all_lines = excluded.all_lines,
            forgotten = excluded.forgotten, called = excluded.called, lines = excluded.lines, dealt = excluded.dealt",
    );
    crate::pipeline::sql::last_calls::forget_in_batch(&mut sql, &shares);
    super::hints::append(&mut sql, chains, if_won);
    sql.push(" SELECT ARRAY(SELECT id FROM won)");
    let mut won = sql.build_query_scalar::<Vec<RoomId>>().fetch_one(database).await?;
    won.sort_unstable();
    Ok(won)
}

fn count_replies(sql: &mut Statement, shares: &[&Share]) {
    let mut counts = BTreeMap::new();
    for replier in shares.iter().filter_map(|share| Some((share.room, share.changes.replier?))) {
        *counts.entry(replier).or_insert(0) += 1;
    }
    let rows = counts.into_iter().map(|((room, who), replies)| json!({"room": room, "who": who, "replies": replies}));
    upsert(
        sql,
        "reply_counts",
        rows.collect(),
        "*",
        "(who, room) DO UPDATE SET replies = reply_counts.replies + excluded.replies",
    );
}

/// A thread's unacked replies share one item, which moves on to the newest and so gets a new identity.
fn add_items(sql: &mut Statement, shares: &[&Share]) {
    #[derive(Serialize)]
    struct Row<'a> {
        room: RoomId,
        first_seq: Seq,
        #[serde(flatten)]
        item: &'a Item,
    }
    // Sorted as an ack locks them, so that the two cannot deadlock.
    let mut rows = BTreeMap::new();
    for share in shares {
        for item in &share.changes.items {
            let own_row = (item.kind != ItemKind::Reply).then_some(item.seq);
            let row = Row { room: share.room, first_seq: item.seq, item };
            rows.entry((item.who, share.room, item.line, own_row)).or_insert(row).item = item;
        }
    }
    upsert(
        sql,
        "items",
        rows.into_values().collect(),
        "who, room, seq, first_seq, line, now() AS at, acked_at, kind, ask, draft, holds",
        "(who, room, line) WHERE kind = 'reply' AND acked_at IS NULL DO UPDATE SET seq = excluded.seq",
    );
}

#[derive(Serialize)]
struct InRoom<'a, T> {
    room: RoomId,
    #[serde(flatten)]
    row: &'a T,
}

/// The last state of each row, as one statement cannot change a row twice.
fn newest<'a, T, K: Ord>(
    shares: &[&'a Share],
    rows: impl Fn(&'a Changes) -> &'a [T],
    key: impl Fn(&'a T) -> K,
) -> Vec<InRoom<'a, T>> {
    let mut newest = BTreeMap::new();
    for share in shares {
        for row in rows(&share.changes) {
            newest.insert((share.room, key(row)), InRoom { room: share.room, row });
        }
    }
    newest.into_values().collect()
}

/// `columns` selects, in the table's order, from rows whose fields are named as the table's.
fn upsert<T: Serialize>(sql: &mut Statement, table: &str, rows: Vec<T>, columns: &str, on_conflict: &str) {
    if rows.is_empty() {
        return;
    }
    sql.push(format_args!(
        ", new_{table} AS (INSERT INTO {table} SELECT {columns} FROM jsonb_populate_recordset(NULL::{table}, "
    ));
    sql.push_bind(Json(rows)).push(format_args!("){IF_WON} ON CONFLICT {on_conflict})"));
}
