//! Many rooms' decisions as one statement. Each room's part applies whole, or not at all.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use serde_json::{Value, json};
use sqlx::{PgConnection, Postgres, QueryBuilder, types::Json};

use crate::{
    rules::{Changes, Entry, Item, RoomId, Tally},
    wire::{EventKind, ItemKind, Seq},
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

type Statement = QueryBuilder<Postgres>;

/// `IS TRUE` keeps Postgres to a hashed lookup, where a join would compare every row with every room.
const IF_WON: &str = " WHERE (room IN (SELECT id FROM won)) IS TRUE";

/// Returns the rooms whose chains applied. `chains` must be in order of room, which is the order of locking.
pub async fn commit(connection: &mut PgConnection, chains: &[Chain<'_>]) -> sqlx::Result<HashSet<RoomId>> {
    let shares: Vec<&Share> = chains.iter().flat_map(|chain| chain.iter()).collect();
    let mut sql = Statement::new("WITH ");
    swap_revisions(&mut sql, chains, &shares);
    // A part that has no rows is left out, as even an empty one costs its set-up.
    append_events(&mut sql, &shares);
    record_keys(&mut sql, &shares);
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
        "threads",
        newest(&shares, |changes| &changes.threads, |thread| thread.root),
        "*",
        "(room, root) DO UPDATE SET voices = excluded.voices",
    );
    upsert(
        &mut sql,
        "drafts",
        newest(&shares, |changes| &changes.drafts, |draft| draft.number),
        "*",
        "(room, number) DO UPDATE SET seen = excluded.seen, changed_at = excluded.changed_at, holds = excluded.holds,
            state = excluded.state, content = excluded.content, resolved_by = excluded.resolved_by,
            seq = excluded.seq, version = excluded.version",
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
        "(room, line) DO UPDATE SET until = excluded.until, holder = excluded.holder, queue = excluded.queue",
    );
    upsert(
        &mut sql,
        "leases",
        newest(&shares, |changes| &changes.leases, |lease| lease.number),
        "*",
        "(room, number) DO UPDATE SET until = excluded.until",
    );
    upsert(
        &mut sql,
        "typing",
        newest(&shares, |changes| &changes.typing, |typing| typing.line),
        "*",
        "(room, line) DO UPDATE SET until = excluded.until, typists = excluded.typists, held = excluded.held",
    );
    super::hints::append(&mut sql, &shares);
    sql.push(" SELECT id FROM won");
    Ok(sql.build_query_scalar::<RoomId>().fetch_all(connection).await?.into_iter().collect())
}

/// Pushes a subquery that has one array for each column. In a `FROM`, `unnest` would store each array's rows first.
macro_rules! unnest {
    ($sql:ident, $rows:expr, |$row:pat_param| $($column:expr),+ $(,)?) => {{
        $sql.push("(SELECT unnest(");
        let mut arrays = $sql.separated("), unnest(");
        $(
            #[allow(unused_variables)]
            arrays.push_bind($rows.iter().map(|$row| $column).collect::<Vec<_>>());
        )+
        $sql.push("))");
    }};
}

fn swap_revisions(sql: &mut Statement, chains: &[Chain<'_>], shares: &[&Share]) {
    let guesses: Vec<_> = shares
        .iter()
        .filter_map(|share| Some((share.room, share.changes.key.as_ref().filter(|used| used.guessed_new)?)))
        .collect();
    if !guesses.is_empty() {
        sql.push("misguessed AS (SELECT room FROM ");
        unnest!(sql, guesses, |(room, used)| *room, used.author, used.key.as_str());
        sql.push(
            " AS guess (room, author, key), LATERAL (SELECT FROM retry_keys k
                WHERE (k.room, k.author, k.key) = (guess.room, guess.author, guess.key) LIMIT 1) found), ",
        );
    }
    let ends: Vec<_> = chains
        .iter()
        .map(|chain| (chain[0].expected, &chain[chain.len() - 1], new_topic(chain), new_visibility(chain)))
        .collect();
    sql.push(
        "won AS (UPDATE rooms SET revision = s.revision, head = s.head, any_who = s.any_who, any_seq = s.any_seq,
            any_other = s.any_other, main_who = s.main_who, main_seq = s.main_seq, main_other = s.main_other,
            agent_streak = s.agent_streak, drafts_made = s.drafts_made, asks_made = s.asks_made,
            leases_made = s.leases_made, archived = s.archived, visibility = coalesce(s.visibility, rooms.visibility), topic = nullif(coalesce(s.topic, rooms.topic), '') FROM ",
    );
    unnest!(
        sql,
        ends,
        |(expected, last, topic, visibility)| last.room,
        *expected,
        last.revision,
        last.tally.head,
        last.tally.anywhere.who,
        last.tally.anywhere.seq,
        last.tally.anywhere.other_seq,
        last.tally.main_line.who,
        last.tally.main_line.seq,
        last.tally.main_line.other_seq,
        last.tally.agent_streak,
        last.tally.drafts_made,
        last.tally.asks_made,
        last.tally.leases_made,
        last.tally.archived,
        *topic,
        *visibility,
    );
    sql.push(
        " AS s (id, expected, revision, head, any_who, any_seq, any_other, main_who, main_seq, main_other,
            agent_streak, drafts_made, asks_made, leases_made, archived, topic, visibility)
            WHERE rooms.id = s.id AND rooms.revision = s.expected",
    );
    if !guesses.is_empty() {
        sql.push(" AND s.id NOT IN (SELECT room FROM misguessed)");
    }
    sql.push(" RETURNING rooms.id)");
}

/// Empty if it was cleared.
fn new_topic(chain: Chain<'_>) -> Option<&str> {
    let mut events = chain.iter().flat_map(|share| &share.changes.entries).map(|entry| &entry.event);
    events.rfind(|event| event.kind == EventKind::Topic).map(|event| event.topic.as_deref().unwrap_or_default())
}

fn new_visibility(chain: Chain<'_>) -> Option<&'static str> {
    chain.iter().flat_map(|share| &share.changes.entries).rev().find_map(|entry| match entry.event.kind {
        EventKind::Hide => Some("private"),
        EventKind::Unhide => Some("public"),
        _ => None,
    })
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

fn append_events(sql: &mut Statement, shares: &[&Share]) {
    let rows: Vec<_> = shares
        .iter()
        .flat_map(|share| share.changes.entries.iter().map(|entry| (share.room, entry, kind_and_extra(entry))))
        .collect();
    if rows.is_empty() {
        return;
    }
    sql.push(
        ", new_events AS (INSERT INTO events (room, seq, at, line, author, speech, kind, content, extra)
            SELECT room, seq, timestamptz 'epoch' + millis * interval '1 millisecond', line, author, speech,
                coalesce(kind, 'message'), content, extra::jsonb FROM ",
    );
    unnest!(
        sql,
        rows,
        |(room, entry, (kind, extra))| *room,
        entry.event.seq,
        entry.event.at.unix_millis(),
        entry.line(),
        entry.author,
        entry.speech,
        kind.as_deref(),
        entry.event.content.as_deref(),
        extra.as_deref(),
    );
    sql.push(" AS e (room, seq, millis, line, author, speech, kind, content, extra)").push(IF_WON).push(
        " RETURNING at, room, seq, author, CASE WHEN extra -> 'sealed' IS NULL THEN octet_length(content) END AS bytes),
        unindexed AS (INSERT INTO search_backlog (text_bytes, times, rooms, seqs, authors)
            SELECT sum(bytes), array_agg(at), array_agg(room), array_agg(seq), array_agg(author)
            FROM new_events WHERE bytes IS NOT NULL HAVING count(*) > 0)",
    );
}

/// An event's kind unless it is a message, and as JSON those of its fields that have no column, if it has any.
fn kind_and_extra(entry: &Entry) -> (Option<String>, Option<String>) {
    const COLUMNS: [&str; 7] = ["seq", "at", "kind", "from", "from_kind", "content", "thread"];
    let event = &entry.event;
    let kind = (event.kind != EventKind::Message).then(|| super::word(event.kind));
    if event.is_plain() {
        return (kind, None);
    }
    let Ok(Value::Object(mut fields)) = serde_json::to_value(event) else { unreachable!("an event is a struct") };
    fields.retain(|field, _| !COLUMNS.contains(&field.as_str()));
    (kind, Some(Value::Object(fields).to_string()))
}

fn record_keys(sql: &mut Statement, shares: &[&Share]) {
    let rows = newest(shares, |changes| changes.key.as_slice(), |used| (used.author, &used.key, used.fingerprint));
    if rows.is_empty() {
        return;
    }
    sql.push(
        ", new_keys AS (INSERT INTO retry_keys (room, author, key, fingerprint, version, seq, draft) SELECT * FROM ",
    );
    unnest!(
        sql,
        rows,
        |InRoom { room, row }| *room,
        row.author,
        row.key.as_str(),
        row.fingerprint,
        row.version,
        row.seq,
        row.draft,
    );
    sql.push(" AS k (room)").push(IF_WON).push(
        " ON CONFLICT (room, author, key, fingerprint)
            DO UPDATE SET version = excluded.version, seq = excluded.seq, draft = excluded.draft, at = excluded.at)",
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
