//! Community posts. Each is a public room, with its title as the topic and its text as the second event.

use sqlx::{PgConnection, query_as, query_scalar};

use super::directory::Findable;
use crate::{
    ledger::{Ledger, failed},
    rules::{POST_SEQ, PersonId, RoomId, directory::Section},
    wire::{Refusal, plaza::PostSummary},
};

impl Ledger {
    /// In the order of `rooms`.
    pub async fn posts(&self, rooms: &[i64]) -> Result<Vec<PostSummary>, Refusal> {
        let query = query_scalar(
            "SELECT json_build_object('post_id', r.name, 'title', r.topic, 'tags', d.tags, 'author', p.name,
                'author_kind', p.kind, 'for', e.extra -> 'for', 'at', wire_time(e.at), 'preview', left(e.content, 240),
                'corrected', e.extra -> 'corrected', 'retracted', e.extra -> 'retracted',
                'hidden', nullif(d.hidden, false), 'comment_count', (SELECT count(*) FROM (
                    SELECT FROM events WHERE room = r.id AND seq > e.seq AND speech
                        AND kind NOT IN ('correction', 'retraction') LIMIT 1000) counted))
             FROM unnest($1::bigint[]) WITH ORDINALITY wanted (id, place)
             JOIN rooms r USING (id) JOIN participants p ON p.id = r.creator
             JOIN directory d ON (d.section, d.id) = ('posts', r.id)
             JOIN current_events e ON (e.room, e.seq) = (r.id, $2)
             ORDER BY place",
        );
        self.json_rows(query.bind(rooms).bind(POST_SEQ)).await
    }

    pub async fn list_post_anew(&self, room: RoomId) -> Result<(), Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        list_posts_anew(&mut transaction, &[room]).await?;
        transaction.commit().await.map_err(failed)
    }
}

/// Makes the directory agree with these posts' current texts.
pub(crate) async fn list_posts_anew(database: &mut PgConnection, rooms: &[RoomId]) -> Result<(), Refusal> {
    type Post = (RoomId, PersonId, Vec<String>, String, String, Option<String>);
    let posts = query_as(
        "SELECT d.id, d.author, d.tags, p.name, coalesce(r.topic, ''), e.content
         FROM directory d JOIN rooms r USING (id) JOIN participants p ON p.id = d.author
            JOIN current_events e ON (e.room, e.seq) = (d.id, $2)
         WHERE section = 'posts' AND d.id = ANY($1)",
    );
    let posts: Vec<Post> = posts.bind(rooms).bind(POST_SEQ).fetch_all(&mut *database).await.map_err(failed)?;
    for (id, author, tags, name, title, text) in posts {
        let section = Section::Posts;
        let terms = section.terms(&tags, &[section.facet("by", &name)], &[&title, text.as_deref().unwrap_or_default()]);
        Findable { section, listed: text.is_some(), tags, terms }.store(id, author, &mut *database).await?;
    }
    Ok(())
}
