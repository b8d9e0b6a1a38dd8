//! Loading the facts that a room's rules have asked for.

use sqlx::{Postgres, QueryBuilder, types::Json};

use super::{Ledger, Revision, failed, is_alone};
use crate::{
    rules::{Found, KeyUse, Need, PersonId, RoomId, Unsettled, limits::ASKS_PER_COMMIT},
    wire::Refusal,
};

impl Ledger {
    /// With peers it also gives the revision that the facts belong to.
    pub async fn find_facts(&self, room: RoomId, needs: &[Need]) -> Result<(Found, Option<Revision>), Refusal> {
        let mut sql = query(room, needs);
        sql.push(if is_alone() { ", NULL::bigint" } else { ", (SELECT revision FROM rooms WHERE id = $1)" });
        let (Json(found), revision) = sql.build_query_as().fetch_one(&self.pool).await.map_err(failed)?;
        Ok((found, revision))
    }

    pub async fn key_uses(&self, room: RoomId, who: PersonId, key: &str) -> Result<Vec<KeyUse>, Refusal> {
        Ok(self.find_facts(room, &[Need::Key(who, key.to_owned())]).await?.0.keys)
    }
}

/// It has only the parts that are needed. Each list hides in a subquery, or Postgres would plan anew for its length,
/// which takes longer than the lookups.
pub(crate) fn query(room: RoomId, needs: &[Need]) -> QueryBuilder<Postgres> {
    let (mut events, mut drafts, mut asks, mut unsettled) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut authors, mut keys) = (Vec::new(), Vec::new());
    for need in needs {
        match need {
            Need::Event(seq) => events.push(*seq),
            Need::Draft(number) => drafts.push(*number),
            Need::Ask(number) => asks.push(*number),
            Need::Unsettled(which) => unsettled.push(*which),
            Need::Key(author, key) => {
                authors.push(*author);
                keys.push(key.as_str());
            }
        }
    }
    let mut sql = QueryBuilder::new("WITH here AS (SELECT ");
    sql.push_bind(room).push(" AS id)");
    let (mut fields, mut roots, mut ask_sources) = (Vec::new(), Vec::new(), Vec::new());
    let mut select = |name: &str, rows: &str, column: &str, values: Vec<i64>| {
        let is_needed = !values.is_empty();
        if is_needed {
            sql.push(format_args!(", {name} AS (SELECT {rows} room = $1 AND {column} = ANY((SELECT "));
            sql.push_bind(values).push(")::bigint[]))");
        }
        is_needed
    };
    if select(
        "gists",
        "seq, line, author, speech, kind, extra ? 'sealed' IS TRUE AS sealed, coalesce(extra -> 'mentions', '[]') AS mentions,
            (SELECT original FROM search_revisions r WHERE (r.room, r.seq) = (e.room, e.seq)) FROM events e WHERE",
        "seq",
        events,
    ) {
        fields.push("'events', ARRAY(SELECT gists FROM gists)".to_owned());
        roots.push("SELECT CASE line WHEN 0 THEN seq ELSE line END FROM gists");
    }
    if select("kept", "* FROM drafts WHERE", "number", drafts) {
        fields.push("'drafts', ARRAY(SELECT kept FROM kept)".to_owned());
    }
    if select("named", "* FROM asks WHERE", "number", asks) {
        roots.push("SELECT thread FROM named");
        ask_sources.push("TABLE named".to_owned());
    }
    for (place, which) in unsettled.into_iter().enumerate() {
        sql.push(format_args!(", unsettled{place} AS (SELECT * FROM asks WHERE room = $1 AND "));
        match which {
            Unsettled::All => sql.push("state <> 'closed'"),
            Unsettled::AskedBy(creditor) => sql.push("state <> 'closed' AND creditor = ").push_bind(creditor),
            Unsettled::OwedBy(debtor) => sql.push("state = 'owed' AND debtor = ").push_bind(debtor),
            Unsettled::OwedInThread(debtor, thread) => {
                sql.push("state = 'owed' AND debtor = ").push_bind(debtor).push(" AND thread = ").push_bind(thread)
            }
        };
        sql.push(format_args!(" LIMIT {})", ASKS_PER_COMMIT + 1));
        ask_sources.push(format!("TABLE unsettled{place}"));
    }
    if !keys.is_empty() {
        sql.push(", uses AS (SELECT k.* FROM unnest((SELECT ").push_bind(authors).push("), (SELECT ").push_bind(keys);
        sql.push(
            ")) AS wanted (author, key), LATERAL (SELECT * FROM retry_keys
                    WHERE room = $1 AND author = wanted.author AND key = wanted.key OFFSET 0) k)",
        );
        fields.push("'keys', ARRAY(SELECT uses FROM uses)".to_owned());
    }
    if !ask_sources.is_empty() {
        fields.push(format!("'asks', ARRAY(SELECT a FROM ({}) a)", ask_sources.join(" UNION ALL ")));
    }
    if !roots.is_empty() {
        let roots = roots.join(" UNION ALL ");
        fields.push(format!(
            "'threads', ARRAY(SELECT json_build_object('root', root, 'voices', json_agg(v ORDER BY place))
                FROM voices v WHERE room = $1 AND root = ANY(ARRAY({roots})) GROUP BY root)"
        ));
    }
    sql.push(format_args!(" SELECT json_build_object({})", fields.join(", ")));
    sql
}
