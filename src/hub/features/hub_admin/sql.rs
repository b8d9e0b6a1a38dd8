//! The admin's lists.

use sqlx::{AssertSqlSafe, query_scalar};

use crate::{
    features::names::sql::PARTICIPANT_JSON,
    ledger::Ledger,
    rules::{PersonId, names},
    wire::{
        Participant, Refusal,
        hub_admin::{RoomFacts, StorageUse},
    },
};

/// One page of a list by name.
pub struct Listing {
    containing: String,
    with_ended: bool,
    after: String,
    limit: i64,
}

impl Listing {
    pub fn new(containing: &Option<String>, all: Option<bool>, after: &Option<String>, limit: i64) -> Self {
        let [containing, after] = [containing, after].map(|name| names::key(name.as_deref().unwrap_or_default()));
        Self { containing, with_ended: all == Some(true), after, limit }
    }
}

impl Ledger {
    pub(super) async fn all_participants(&self, list: Listing) -> Result<Vec<Participant>, Refusal> {
        let query = query_scalar(AssertSqlSafe(format!(
            "SELECT {PARTICIPANT_JSON} FROM participants p
             WHERE name_key > $1 AND strpos(name_key, $2) > 0 AND ($3 OR retired_at IS NULL) ORDER BY name_key LIMIT $4"
        )));
        self.json_rows(query.bind(list.after).bind(list.containing).bind(list.with_ended).bind(list.limit)).await
    }

    pub(super) async fn all_rooms(&self, admin: PersonId, list: Listing) -> Result<Vec<RoomFacts>, Refusal> {
        let query = query_scalar(
            "WITH page AS (SELECT * FROM rooms WHERE kind IN ('channel', 'group')
                    AND name_key > $1 AND strpos(name_key, $2) > 0 AND ($3 OR NOT archived) ORDER BY name_key LIMIT $4),
                files AS (SELECT room, sum(size_bytes) AS bytes FROM attachments WHERE room IN (SELECT id FROM page) GROUP BY room)
             SELECT jsonb_build_object('name', name, 'kind', kind, 'visibility', visibility, 'archived', archived,
                'paused', pause_seq > 0, 'creator', (SELECT name FROM participants WHERE id = creator),
                'readable', visibility = 'public' OR EXISTS (SELECT FROM members WHERE (room, who, standing) = (r.id, $5, 'member')),
                'members', (SELECT count(*) FROM members WHERE room = r.id AND standing = 'member'),
                'events', head - (SELECT coalesce(sum(base - kept), 0) FROM gaps WHERE room = r.id),
                'file_bytes', coalesce(files.bytes, 0), 'last_event_at', (SELECT at FROM events WHERE (room, seq) = (r.id, head)))
             FROM page r LEFT JOIN files ON files.room = r.id ORDER BY name_key",
        );
        let query = query.bind(list.after).bind(list.containing).bind(list.with_ended).bind(list.limit);
        self.json_rows(query.bind(admin)).await
    }

    pub(super) async fn storage(&self) -> Result<StorageUse, Refusal> {
        self.json(query_scalar(
            "SELECT jsonb_build_object('total_bytes', pg_database_size(current_database()),
                'log_bytes', pg_total_relation_size('events'), 'file_bytes', pg_total_relation_size('attachment_chunks'),
                'search_bytes', pg_total_relation_size('search_shelves'))",
        ))
        .await
    }
}
