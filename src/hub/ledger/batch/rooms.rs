//! The compare-and-swap that begins a batch. It defines `won`, the rooms whose parts apply.

use super::{
    Chain, Share, last,
    rows::{Rows, Statement},
};
use crate::{
    rules::Entry,
    wire::{EventKind, Seq},
};

/// `won` has each room's `id`, its new `head`, and as `first_text` its first new event that has a text, or 0.
pub fn swap_revisions(sql: &mut Statement, chains: &[Chain<'_>], shares: &[&Share]) {
    let has_guesses = check_guesses(sql, shares);
    // Agents' talk in the main line changes none of the other columns.
    let is_only_speech = shares.iter().all(|share| share.changes.is_only_messages());
    sql.push(
        "won AS (UPDATE rooms SET revision = s.revision, head = s.head, any_who = s.any_who, any_seq = s.any_seq,
            any_other = s.any_other, main_who = s.main_who, main_seq = s.main_seq, main_other = s.main_other,
            agent_streak = s.agent_streak",
    );
    if !is_only_speech {
        sql.push(
            ", thread_seq = s.thread_seq, human_seq = s.human_seq, any_human_seq = s.any_human_seq,
            drafts_made = s.drafts_made, asks_made = s.asks_made, leases_made = s.leases_made,
            pause_seq = s.pause_seq, notes_seq = s.notes_seq, archived = s.archived, visibility = coalesce(s.visibility, rooms.visibility),
            topic = nullif(coalesce(s.topic, rooms.topic), '')",
        );
    }
    let mut rows = Rows::new(sql.push(" FROM "), chains);
    rows.column("id", |chain| chain[0].room)
        .column("expected", |chain| chain[0].expected)
        .column("revision", |chain| last(chain).revision)
        .column("head", |chain| last(chain).tally.head)
        .column("first_text", |chain| first_text(chain))
        .column("any_who", |chain| last(chain).tally.anywhere.who)
        .column("any_seq", |chain| last(chain).tally.anywhere.seq)
        .column("any_other", |chain| last(chain).tally.anywhere.other_seq)
        .column("main_who", |chain| last(chain).tally.main_line.who)
        .column("main_seq", |chain| last(chain).tally.main_line.seq)
        .column("main_other", |chain| last(chain).tally.main_line.other_seq)
        .column("agent_streak", |chain| last(chain).tally.agent_streak);
    if !is_only_speech {
        rows.column("thread_seq", |chain| last(chain).tally.thread_seq)
            .column("human_seq", |chain| last(chain).tally.human_seq)
            .column("any_human_seq", |chain| last(chain).tally.any_human_seq)
            .column("drafts_made", |chain| last(chain).tally.drafts_made)
            .column("asks_made", |chain| last(chain).tally.asks_made)
            .column("leases_made", |chain| last(chain).tally.leases_made)
            .column("pause_seq", |chain| last(chain).tally.pause_seq)
            .column("notes_seq", |chain| last(chain).tally.notes_seq)
            .column("archived", |chain| last(chain).tally.archived)
            .column("topic", |chain| new_topic(chain))
            .column("visibility", |chain| new_visibility(chain));
    }
    rows.named("s");
    sql.push(" WHERE rooms.id = s.id AND rooms.revision = s.expected");
    if has_guesses {
        sql.push(" AND s.id NOT IN (SELECT room FROM misguessed)");
    }
    sql.push(" RETURNING s.id, s.head, s.first_text)");
}

/// Defines `misguessed`, the rooms that took a used key for a new one. False if no room guessed.
fn check_guesses(sql: &mut Statement, shares: &[&Share]) -> bool {
    let guesses: Vec<_> = shares
        .iter()
        .filter_map(|share| Some((share.room, share.changes.key.as_ref().filter(|used| used.guessed_new)?)))
        .collect();
    if guesses.is_empty() {
        return false;
    }
    Rows::new(sql.push("misguessed AS (SELECT room FROM "), &guesses)
        .column("room", |(room, _)| *room)
        .column("author", |(_, used)| used.author)
        .column("key", |(_, used)| used.key.as_str())
        .named("guess");
    sql.push(
        ", LATERAL (SELECT FROM retry_keys k
            WHERE (k.room, k.author, k.key) = (guess.room, guess.author, guess.key) LIMIT 1) found), ",
    );
    true
}

fn entries(chain: Chain<'_>) -> impl DoubleEndedIterator<Item = &Entry> {
    chain.iter().flat_map(|share| &share.changes.entries).map(|entry| &**entry)
}

fn first_text(chain: Chain<'_>) -> Seq {
    entries(chain).find(|entry| entry.searched_bytes().is_some()).map_or(0, |entry| entry.event.seq)
}

/// Empty if it was cleared.
fn new_topic(chain: Chain<'_>) -> Option<&str> {
    let newest = entries(chain).rfind(|entry| entry.event.kind == EventKind::Topic);
    newest.map(|entry| entry.event.topic.as_deref().unwrap_or_default())
}

fn new_visibility(chain: Chain<'_>) -> Option<&'static str> {
    entries(chain).rev().find_map(|entry| match entry.event.kind {
        EventKind::Hide => Some("private"),
        EventKind::Unhide => Some("public"),
        _ => None,
    })
}
