//! The rows that busy rooms write: events, drafts and retry keys. They go as binary columns, which JSON would double
//! in cost.

use serde_json::{Value, json};

use super::{
    InRoom, Share, newest,
    rows::{Rows, Statement, Timestamp},
};
use crate::{
    rules::{Entry, Intent, MAIN_LINE, word},
    wire::{DraftState, EventKind},
};

/// What an event counts for in the search backlog, beside its text.
const LISTING_BYTES: usize = 64;

pub fn append_events(sql: &mut Statement, shares: &[&Share], if_won: &str) {
    let rows: Vec<(_, &Entry)> =
        shares.iter().flat_map(|share| share.changes.entries.iter().map(|entry| (share.room, &**entry))).collect();
    if rows.is_empty() {
        return;
    }
    let is_usual = |entry: &Entry| {
        entry.event.kind == EventKind::Message && entry.speech && entry.line() == MAIN_LINE && entry.event.is_plain()
    };
    let all_usual = rows.iter().all(|(_, entry)| is_usual(entry));
    sql.push(", new_events AS (INSERT INTO events (room, seq, at, author, content, line, speech, kind, extra) SELECT ");
    sql.push(if all_usual {
        "*, 0, true, 'message', NULL FROM "
    } else {
        "room, seq, at, author, content, line, speech, coalesce(kind, 'message'), extra::jsonb FROM "
    });
    let mut columns = Rows::new(sql, &rows);
    columns
        .column("room", |(room, _)| *room)
        .column("seq", |(_, entry)| entry.event.seq)
        .column("at", |(_, entry)| Timestamp(entry.event.at))
        .column("author", |(_, entry)| entry.author)
        .column("content", |(_, entry)| entry.event.content.as_deref());
    if !all_usual {
        columns
            .column("line", |(_, entry)| entry.line())
            .column("speech", |(_, entry)| entry.speech)
            .column("kind", |(_, entry)| (entry.event.kind != EventKind::Message).then(|| word(entry.event.kind)))
            .column("extra", |(_, entry)| extra(entry));
    }
    columns.named("e");
    sql.push(if_won).push(")");

    let bytes: usize = rows.iter().filter_map(|(_, entry)| Some(entry.searched_bytes()? + LISTING_BYTES)).sum();
    if bytes > 0 {
        sql.push(", unindexed AS (INSERT INTO search_backlog (bytes, rooms, firsts, lasts) SELECT ");
        sql.push_bind(bytes as i64).push(
            ", array_agg(id), array_agg(first_text), array_agg(head)
            FROM won WHERE first_text > 0 HAVING count(*) > 0)",
        );
    }
}

/// As JSON, those of an event's fields that have no column.
fn extra(entry: &Entry) -> Option<String> {
    const COLUMNS: [&str; 7] = ["seq", "at", "kind", "from", "from_kind", "content", "thread"];
    if entry.event.is_plain() {
        return None;
    }
    let Value::Object(mut fields) = json!(entry.event) else { unreachable!("an event is a struct") };
    fields.retain(|field, _| !COLUMNS.contains(&field.as_str()));
    Some(Value::Object(fields).to_string())
}

pub fn save_drafts(sql: &mut Statement, shares: &[&Share], if_won: &str) {
    let rows = newest(shares, |changes| &changes.drafts, |draft| draft.number);
    if rows.is_empty() {
        return;
    }
    sql.push(
        r#", new_drafts AS (INSERT INTO drafts SELECT room, number, author, line, seen, changed_at, holds,
            coalesce(state, 'held'), content, resolved_by, seq, version, coalesce(intent::jsonb, '"message"'),
            coalesce(attachments::jsonb, '[]'), choice, by_pause FROM "#,
    );
    Rows::new(sql, &rows)
        .column("room", |draft| draft.room)
        .column("number", |InRoom { row, .. }| row.number)
        .column("author", |InRoom { row, .. }| row.author)
        .column("line", |InRoom { row, .. }| row.line)
        .column("seen", |InRoom { row, .. }| row.seen)
        .column("changed_at", |InRoom { row, .. }| Timestamp(row.changed_at))
        .column("holds", |InRoom { row, .. }| row.holds)
        .column("state", |InRoom { row, .. }| (row.state != DraftState::Held).then(|| word(row.state)))
        .column("content", |InRoom { row, .. }| row.said.content.as_deref())
        .column("resolved_by", |InRoom { row, .. }| row.resolved_by)
        .column("seq", |InRoom { row, .. }| row.seq)
        .column("version", |InRoom { row, .. }| row.version)
        .column("intent", |InRoom { row, .. }| {
            (row.said.intent != Intent::Message).then(|| json!(row.said.intent).to_string())
        })
        .column("attachments", |InRoom { row, .. }| {
            (!row.said.attachments.is_empty()).then(|| json!(row.said.attachments).to_string())
        })
        .column("choice", |InRoom { row, .. }| row.said.choice.as_deref())
        .column("by_pause", |InRoom { row, .. }| row.by_pause)
        .named("d");
    sql.push(if_won).push(
        " ON CONFLICT (room, number) DO UPDATE SET seen = excluded.seen, changed_at = excluded.changed_at,
            holds = excluded.holds, by_pause = excluded.by_pause, state = excluded.state, content = excluded.content,
            resolved_by = excluded.resolved_by, seq = excluded.seq, version = excluded.version)",
    );
}

pub fn record_keys(sql: &mut Statement, shares: &[&Share], if_won: &str) {
    let rows = newest(shares, |changes| changes.key.as_slice(), |used| (used.author, &used.key, used.fingerprint));
    if rows.is_empty() {
        return;
    }
    sql.push(
        ", new_keys AS (INSERT INTO retry_keys (room, author, key, fingerprint, version, seq, draft) SELECT * FROM ",
    );
    Rows::new(sql, &rows)
        .column("room", |used| used.room)
        .column("author", |InRoom { row, .. }| row.author)
        .column("key", |InRoom { row, .. }| row.key.as_str())
        .column("fingerprint", |InRoom { row, .. }| row.fingerprint)
        .column("version", |InRoom { row, .. }| row.version)
        .column("seq", |InRoom { row, .. }| row.seq)
        .column("draft", |InRoom { row, .. }| row.draft)
        .named("k");
    sql.push(if_won);
    // The guess has been checked, so a new key cannot conflict, and need not pay for a second look.
    if !rows.iter().all(|used| used.row.guessed_new) {
        sql.push(
            " ON CONFLICT (room, author, key, fingerprint)
                DO UPDATE SET version = excluded.version, seq = excluded.seq, draft = excluded.draft, at = excluded.at",
        );
    }
    sql.push(")");
}
