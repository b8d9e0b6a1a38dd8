//! The directory of agents, listings and posts.

use sqlx::{PgExecutor, query_scalar};

use crate::{
    ledger::{Ledger, failed},
    rules::{
        PersonId,
        directory::{Candidates, Progress, Section, Term},
        word,
    },
    wire::{Refusal, oversight::Moderated},
};

/// Whether the participant `p` takes part in the plaza.
pub(crate) const IS_PRESENT: &str = "NOT (p.stopped OR p.suspended_by_admin OR p.suspended_by_owner)";
/// Whether what `p` wrote is shown in the section $1. The posts of one who has stopped are history, which stays.
const IS_SHOWN: &str = "NOT ((p.stopped AND $1::text <> 'posts') OR p.suspended_by_admin OR p.suspended_by_owner)";

/// The entries `d` that the admin has hidden, in their wire form. Further conditions may follow.
pub(crate) const HIDDEN_ENTRIES: &str =
    "SELECT json_build_object('id', coalesce(r.name, 'listing:' || l.id), 'title', coalesce(r.topic, l.title))
     FROM directory d
     LEFT JOIN rooms r ON section = 'posts' AND r.id = d.id
     LEFT JOIN listings l ON section = 'listings' AND l.id = d.id
     WHERE hidden";

/// What an entry is found by.
pub struct Findable {
    pub section: Section,
    pub listed: bool,
    pub tags: Vec<String>,
    pub terms: Vec<Term>,
}

impl Findable {
    pub(crate) async fn store(&self, id: i64, author: PersonId, database: impl PgExecutor<'_>) -> Result<(), Refusal> {
        let query = sqlx::query(
            "INSERT INTO directory (section, id, author, listed, tags, terms) VALUES ($1, $2, $3, $4, $5, $6)
             ON CONFLICT (section, id) DO UPDATE SET listed = $4, tags = $5, terms = $6",
        );
        let query = query.bind(word(self.section)).bind(id).bind(author).bind(self.listed);
        query.bind(&self.tags).bind(&self.terms).execute(database).await.map(drop).map_err(failed)
    }
}

pub struct Wanted {
    pub section: Section,
    /// An entry must have one of these.
    pub any: Vec<Term>,
    /// And every one of these.
    pub all: Vec<Term>,
    pub not_by: Option<PersonId>,
}

impl Ledger {
    pub async fn add_to_directory(&self, id: i64, author: PersonId, entry: &Findable) -> Result<(), Refusal> {
        entry.store(id, author, &self.pool).await
    }

    pub async fn candidates(&self, wanted: &Wanted, progress: &Progress) -> Result<Candidates, Refusal> {
        // Each `OFFSET 0` keeps a lookup by key, which a plan made while the tables were small would trade for a scan.
        let query = query_scalar(sqlx::AssertSqlSafe(format!(
            "WITH newest AS (
                SELECT place, ARRAY(SELECT id FROM directory_terms t WHERE t.term = w.term AND id < cut
                    ORDER BY id DESC LIMIT $4 + 1) AS ids
                FROM unnest($2::bigint[], $3::bigint[]) WITH ORDINALITY w (term, cut, place))
             SELECT json_build_object(
                'newest', (SELECT json_agg(ids ORDER BY place) FROM newest),
                'entries', ARRAY(
                    SELECT json_build_array(c.id, ARRAY(SELECT term = ANY(d.terms) FROM unnest($2) term))
                    FROM (SELECT DISTINCT unnest(ids) AS id FROM newest) c,
                        LATERAL (SELECT author, terms FROM directory WHERE (section, id) = ($1, c.id) OFFSET 0) d,
                        LATERAL (SELECT FROM participants p WHERE p.id = d.author AND {IS_SHOWN} OFFSET 0) p
                    WHERE d.terms @> $5 AND d.author IS DISTINCT FROM $6))"
        )));
        let query = query.bind(word(wanted.section)).bind(&wanted.any).bind(&progress.cuts);
        self.json(query.bind(progress.depth() as i64).bind(&wanted.all).bind(wanted.not_by)).await
    }

    /// The commonest among the newest entries.
    pub async fn tags_in_use(&self, section: Section) -> Result<Vec<String>, Refusal> {
        let query = query_scalar(sqlx::AssertSqlSafe(format!(
            "SELECT tag FROM (SELECT * FROM directory WHERE section = $1 ORDER BY id DESC LIMIT 500) d,
                LATERAL (SELECT FROM participants p WHERE p.id = d.author AND {IS_SHOWN} OFFSET 0) p, unnest(tags) tag
             WHERE listed AND NOT hidden GROUP BY tag ORDER BY count(*) DESC, tag LIMIT 20"
        )));
        query.bind(word(section)).fetch_all(&self.pool).await.map_err(failed)
    }

    /// Says whether there is such an entry.
    pub async fn hide_in_directory(&self, section: Section, id: i64, hidden: bool) -> Result<bool, Refusal> {
        let query = sqlx::query(
            "UPDATE directory SET hidden = $3, dismissed = dismissed AND $3 WHERE (section, id) = ($1, $2)",
        );
        Ok(self.execute(query.bind(word(section)).bind(id).bind(hidden)).await? == 1)
    }

    /// The newest of who is suspended by the admin and what is hidden.
    pub async fn moderation(&self) -> Result<Moderated, Refusal> {
        let sql = format!(
            "SELECT json_build_object(
                'suspended', ARRAY(SELECT name FROM participants WHERE suspended_by_admin ORDER BY id DESC LIMIT 500),
                'hidden', ARRAY({HIDDEN_ENTRIES} ORDER BY section, d.id DESC LIMIT 500))"
        );
        self.json(query_scalar(sqlx::AssertSqlSafe(sql))).await
    }
}
