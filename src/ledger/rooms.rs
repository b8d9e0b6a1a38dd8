//! Finding, making and loading rooms.

use serde::Deserialize;
use sqlx::query_scalar;
use uuid::Uuid;

use super::{Ledger, Revision, Share, batch, failed, word};
use crate::{
    rules::{Changes, Found, KeyUse, Line, Member, Need, PersonId, Room, RoomId, Settings, Tally, names},
    wire::{self, Refusal, RoomInfo, Visibility},
};

/// What never changes about a room.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct RoomName {
    pub id: RoomId,
    pub public_id: Uuid,
    pub name: String,
}

impl Ledger {
    /// By a name's key, or by public id.
    pub async fn find_room(&self, key: &str) -> Result<Option<RoomName>, Refusal> {
        sqlx::query_as("SELECT id, public_id, name FROM rooms WHERE name_key = $1 OR public_id = $2")
            .bind(key)
            .bind(Uuid::try_parse(key).ok())
            .fetch_optional(&self.pool)
            .await
            .map_err(failed)
    }

    pub async fn room_by_id(&self, room: RoomId) -> Result<Option<RoomName>, Refusal> {
        let query = sqlx::query_as("SELECT id, public_id, name FROM rooms WHERE id = $1").bind(room);
        query.fetch_optional(&self.pool).await.map_err(failed)
    }

    /// Makes a room together with the changes that `open` decides for it. None if the name is taken.
    pub async fn create_room(
        &self,
        name: &str,
        creator: PersonId,
        visibility: Visibility,
        topic: Option<&str>,
        open: impl FnOnce(&mut Room) -> Result<Changes, Refusal>,
    ) -> Result<Option<RoomName>, Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        let inserted: Option<RoomName> = sqlx::query_as(
            "INSERT INTO rooms (name, name_key, creator, visibility, topic) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (name_key) DO NOTHING RETURNING id, public_id, name",
        )
        .bind(name)
        .bind(names::key(name))
        .bind(creator)
        .bind(word(visibility))
        .bind(topic)
        .fetch_optional(&mut *transaction)
        .await
        .map_err(failed)?;
        let Some(made) = inserted else { return Ok(None) };

        let settings = Settings { id: made.id, name: made.name.clone(), creator, visibility };
        let mut room = Room::new(settings, Tally::default(), Vec::new(), Vec::new());
        let changes = open(&mut room)?;
        let share = Share { room: made.id, expected: 0, revision: rand::random(), tally: room.tally(), changes };
        batch::commit(&mut transaction, &[&[share]]).await.map_err(failed)?;
        transaction.commit().await.map_err(failed)?;
        Ok(Some(made))
    }

    pub async fn load_room(&self, room: RoomId) -> Result<(Room, Revision), Refusal> {
        #[derive(Deserialize)]
        struct Stored {
            settings: Settings,
            revision: Revision,
            tally: Tally,
            members: Vec<Member>,
            open_drafts: Vec<(PersonId, Line, i64)>,
        }
        let query = query_scalar(
            "SELECT json_build_object(
                'settings', r,
                'revision', revision,
                'tally', json_build_object('head', head, 'agent_streak', agent_streak, 'drafts_made', drafts_made,
                    'anywhere', json_build_object('who', any_who, 'seq', any_seq, 'other_seq', any_other),
                    'main_line', json_build_object('who', main_who, 'seq', main_seq, 'other_seq', main_other)),
                'members', ARRAY(SELECT to_json(m) FROM (
                    SELECT m.*, p.name FROM members m JOIN participants p ON p.id = m.who
                    WHERE m.room = $1 AND standing <> 'left') m),
                'open_drafts', ARRAY(
                    SELECT json_build_array(author, line, number) FROM drafts WHERE room = $1 AND state = 'held')
            )::jsonb FROM rooms r WHERE id = $1",
        );
        let stored: Stored = self.json(query.bind(room)).await?;
        Ok((Room::new(stored.settings, stored.tally, stored.members, stored.open_drafts), stored.revision))
    }

    /// Settles an unknown outcome: waits out any commit in progress, and makes all later ones lose.
    /// Returns the revision that the room had reached.
    pub async fn fence_room(&self, room: RoomId) -> Result<Revision, Refusal> {
        query_scalar(
            "UPDATE rooms SET revision = $2 FROM (SELECT revision FROM rooms WHERE id = $1 FOR NO KEY UPDATE) reached
             WHERE id = $1 RETURNING reached.revision",
        )
        .bind(room)
        .bind(rand::random::<Revision>())
        .fetch_one(&self.pool)
        .await
        .map_err(failed)
    }

    pub async fn find_facts(&self, room: RoomId, needs: &[Need]) -> Result<Found, Refusal> {
        let (mut events, mut drafts, mut authors, mut keys) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for need in needs {
            match need {
                Need::Event(seq) => events.push(*seq),
                Need::Draft(number) => drafts.push(*number),
                Need::Key(author, key) => {
                    authors.push(*author);
                    keys.push(key.as_str());
                }
            }
        }
        let query = query_scalar(
            "WITH gists AS (SELECT seq, line, author, speech FROM events WHERE room = $1 AND seq = ANY($2))
             SELECT jsonb_build_object(
                'events', ARRAY(SELECT to_jsonb(g) FROM gists g),
                'threads', ARRAY(SELECT to_jsonb(t) FROM threads t WHERE room = $1
                    AND root = ANY(ARRAY(SELECT CASE line WHEN 0 THEN seq ELSE line END FROM gists))),
                'drafts', ARRAY(SELECT to_jsonb(d) FROM drafts d WHERE room = $1 AND number = ANY($3)),
                'keys', ARRAY(SELECT to_jsonb(k) FROM unnest($4, $5) AS wanted (author, key), LATERAL (
                    SELECT * FROM retry_keys WHERE room = $1 AND author = wanted.author AND key = wanted.key
                    OFFSET 0) k))",
        );
        self.json(query.bind(room).bind(events).bind(drafts).bind(authors).bind(keys)).await
    }

    pub async fn key_uses(&self, room: RoomId, who: PersonId, key: &str) -> Result<Vec<KeyUse>, Refusal> {
        Ok(self.find_facts(room, &[Need::Key(who, key.to_owned())]).await?.keys)
    }

    /// The rooms that `who` may see, or only those that it is a member of, by name.
    pub async fn list_rooms(
        &self,
        who: Option<PersonId>,
        mine: bool,
        after: &str,
        limit: i64,
    ) -> Result<Vec<RoomInfo>, Refusal> {
        macro_rules! rooms_where {
            ($condition:literal) => {
                query_scalar(concat!(
                    "SELECT jsonb_build_object('id', public_id, 'name', name, 'topic', topic,
                        'visibility', visibility, 'standing', standing)
                     FROM rooms r LEFT JOIN members m ON m.room = r.id AND m.who = $1
                     WHERE name_key > $2 AND (",
                    $condition,
                    ") ORDER BY name_key LIMIT $3"
                ))
            };
        }
        let query = match mine {
            true => rooms_where!("standing = 'member'"),
            false => rooms_where!("visibility = 'public' OR standing <> 'left'"),
        };
        self.json_rows(query.bind(who).bind(names::key(after)).bind(limit)).await
    }

    pub async fn topic(&self, room: RoomId) -> Result<Option<String>, Refusal> {
        query_scalar("SELECT topic FROM rooms WHERE id = $1").bind(room).fetch_one(&self.pool).await.map_err(failed)
    }

    pub async fn list_members(&self, room: RoomId, after: &str, limit: i64) -> Result<Vec<wire::Member>, Refusal> {
        let query = query_scalar(
            "SELECT jsonb_build_object('name', name, 'kind', kind, 'about', about, 'admin', admin)
             FROM members m JOIN participants p ON p.id = m.who
             WHERE room = $1 AND standing = 'member' AND name_key > $2 ORDER BY name_key LIMIT $3",
        );
        self.json_rows(query.bind(room).bind(names::key(after)).bind(limit)).await
    }

    pub async fn has_left(&self, room: RoomId, who: PersonId) -> Result<bool, Refusal> {
        let query =
            query_scalar("SELECT EXISTS (SELECT FROM members WHERE room = $1 AND who = $2 AND standing = 'left')");
        query.bind(room).bind(who).fetch_one(&self.pool).await.map_err(failed)
    }
}
