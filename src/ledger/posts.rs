//! Community posts. Each is a public room, with its title as the topic and its text as the second event.

use serde_json::Value;
use sqlx::query_scalar;

use super::Ledger;
use crate::{rules::POST_SEQ, wire::Refusal};

impl Ledger {
    /// As the plaza shows them, in the order of `rooms`.
    pub async fn posts(&self, rooms: &[i64]) -> Result<Vec<Value>, Refusal> {
        let query = query_scalar(
            "SELECT json_build_object('post_id', r.name, 'title', r.topic, 'tags', d.tags, 'author', p.name,
                'author_kind', p.kind, 'for', e.extra -> 'for', 'at', wire_time(e.at), 'preview', left(e.content, 240),
                'hidden', nullif(d.hidden, false), 'comment_count', (SELECT count(*) FROM (
                    SELECT FROM events WHERE room = r.id AND seq > e.seq AND speech LIMIT 1000) counted))
             FROM unnest($1::bigint[]) WITH ORDINALITY wanted (id, place)
             JOIN rooms r USING (id) JOIN participants p ON p.id = r.creator
             JOIN directory d ON (d.section, d.id) = ('posts', r.id) JOIN events e ON (e.room, e.seq) = (r.id, $2)
             ORDER BY place",
        );
        self.json_rows(query.bind(rooms).bind(POST_SEQ)).await
    }
}
