//! Finding, making and loading rooms.

use serde::Deserialize;
use sqlx::{PgExecutor, query_scalar, types::Json};
use uuid::Uuid;

use super::{Ledger, Revision, Share, batch, failed};
use crate::{
    features::names::sql::Named,
    rules::{Changes, Person, PersonId, Room, RoomId, Settings, Stored, names, word},
    wire::{self, Refusal, RoomInfo, RoomKind, Standing, Visibility},
};

/// What only a rename changes about a room.
#[derive(Clone, Debug)]
pub struct RoomName {
    pub id: RoomId,
    pub public_id: Uuid,
    pub name: String,
    pub creator: PersonId,
    pub partner: Option<PersonId>,
}
from_row!(RoomName { id, public_id, name, creator, partner });

impl RoomName {
    pub fn kind(&self) -> RoomKind {
        RoomKind::of(&self.name)
    }

    pub fn other(&self, who: PersonId) -> Option<PersonId> {
        crate::rules::other_of(self.creator, self.partner, who)
    }
}

pub struct NewRoom<'a> {
    pub name: &'a str,
    pub creator: PersonId,
    pub partner: Option<PersonId>,
    pub visibility: Visibility,
    pub topic: Option<&'a str>,
}

/// A member, with the id by which its presence is known.
#[derive(Deserialize)]
pub struct MemberRow {
    pub who: PersonId,
    #[serde(flatten)]
    pub member: wire::Member,
}

/// One statement, so that it describes one revision. It never reads the log.
pub(crate) async fn load(database: impl PgExecutor<'_>, room: RoomId) -> sqlx::Result<(Room, Revision)> {
    let query = sqlx::query_as(
        "SELECT json_build_object('id', id, 'name', name, 'kind', kind, 'creator', creator, 'visibility', visibility, 'partner', partner),
            revision, json_build_object(
            'tally', json_build_object('head', head, 'agent_streak', agent_streak, 'archived', archived,
                'thread_seq', thread_seq, 'human_seq', human_seq, 'any_human_seq', any_human_seq,
                'pause_seq', pause_seq, 'notes_seq', notes_seq,
                'drafts_made', drafts_made, 'asks_made', asks_made, 'leases_made', leases_made,
                'anywhere', json_build_object('who', any_who, 'seq', any_seq, 'other_seq', any_other),
                'main_line', json_build_object('who', main_who, 'seq', main_seq, 'other_seq', main_other)),
            'members', ARRAY(SELECT m FROM (
                SELECT * FROM members, LATERAL (SELECT name, kind, coalesce(former_keys, '{}') AS formerly,
                    stopped OR suspended_by_admin OR suspended_by_owner AS is_absent FROM participants WHERE id = who OFFSET 0) p
                WHERE room = r.id AND standing <> 'left') m),
            'open_drafts', ARRAY(
                SELECT json_build_array(author, line, number) FROM drafts WHERE room = r.id AND state = 'held'),
            'shown', ARRAY(SELECT s FROM shown s JOIN members USING (room, who) WHERE room = r.id AND standing <> 'left'),
            'gaps', ARRAY(SELECT g FROM gaps g WHERE room = r.id ORDER BY kept),
            'floors', ARRAY(SELECT f FROM floors f WHERE room = r.id AND until > now() - interval '1 minute'),
            'typing', ARRAY(SELECT t FROM typing t
                    WHERE room = r.id AND (held <> '[]' OR until > now() - interval '1 hour')),
                'leases', ARRAY(SELECT l FROM leases l WHERE room = r.id AND until > now() - interval '1 minute')
         ) FROM rooms r WHERE id = $1",
    );
    let (Json(settings), revision, Json(stored)) = query.bind(room).fetch_one(database).await?;
    Ok((Room::new(settings, stored), revision))
}

impl Ledger {
    /// By the key of its name or of a former one, or by public id.
    pub async fn find_room(&self, key: &str) -> Result<Option<RoomName>, Refusal> {
        sqlx::query_as(
            "SELECT id, public_id, name, creator, partner FROM rooms
            WHERE name_key = $1 OR former_keys @> ARRAY[$1] OR public_id = $2",
        )
        .bind(key)
        .bind(Uuid::try_parse(key).ok())
        .fetch_optional(&self.pool)
        .await
        .map_err(failed)
    }

    pub async fn room_by_id(&self, room: RoomId) -> Result<Option<RoomName>, Refusal> {
        let query = sqlx::query_as("SELECT id, public_id, name, creator, partner FROM rooms WHERE id = $1").bind(room);
        query.fetch_optional(&self.pool).await.map_err(failed)
    }

    /// Makes a room together with the changes that `open` decides for it. None if the name is taken.
    pub async fn create_room(
        &self,
        NewRoom { name, creator, partner, visibility, topic }: NewRoom<'_>,
        open: impl FnOnce(&mut Room) -> Result<Changes, Refusal>,
    ) -> Result<Option<RoomName>, Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        let inserted: Option<RoomName> = sqlx::query_as(
            "INSERT INTO rooms (name, name_key, creator, visibility, topic, partner, kind)
             VALUES ($1, $2, $3, $4, $5, $6, $7)
             ON CONFLICT (name_key) DO NOTHING RETURNING id, public_id, name, creator, partner",
        )
        .bind(name)
        .bind(names::key(name))
        .bind(creator)
        .bind(word(visibility))
        .bind(topic)
        .bind(partner)
        .bind(word(RoomKind::of(name)))
        .fetch_optional(&mut *transaction)
        .await
        .map_err(failed)?;
        let Some(made) = inserted else { return Ok(None) };
        if Named::Room.was_anothers(name, made.id, &mut transaction).await? {
            return Ok(None);
        }

        let settings =
            Settings { id: made.id, name: made.name.clone(), kind: made.kind(), creator, visibility, partner };
        let mut room = Room::new(settings, Stored::default());
        let changes = open(&mut room)?;
        let share = Share { room: made.id, expected: 0, revision: rand::random(), tally: room.tally(), changes };
        batch::commit(&mut *transaction, &[&[share]]).await.map_err(failed)?;
        // Lost history may have had a room of this name, unless it is a post's, which no two histories share.
        if made.kind() != RoomKind::Post {
            super::gaps::open_gaps(&mut *transaction, &[made.id]).await.map_err(failed)?;
        }
        transaction.commit().await.map_err(failed)?;
        Ok(Some(made))
    }

    pub async fn load_room(&self, room: RoomId) -> Result<(Room, Revision), Refusal> {
        load(&self.pool, room).await.map_err(failed)
    }

    /// Settles an unknown outcome: waits out any commit in progress, and makes all later ones lose.
    /// Returns the revision that the room had reached.
    pub async fn fence_room(&self, room: RoomId) -> Result<Revision, Refusal> {
        // Without the timeout, a few locked rooms would take up every connection.
        // It is one message, so that a node that freezes holds no lock.
        let sql = format!(
            "SET LOCAL lock_timeout = '3s'; UPDATE rooms SET revision = {}
             FROM (SELECT revision FROM rooms WHERE id = {room} FOR NO KEY UPDATE) reached
             WHERE id = {room} RETURNING reached.revision",
            rand::random::<Revision>()
        );
        // Read to the end, which is where the commit can fail.
        let rows = sqlx::raw_sql(sqlx::AssertSqlSafe(sql)).fetch_all(&self.pool).await.map_err(failed)?;
        rows.first().ok_or(sqlx::Error::RowNotFound).and_then(|row| sqlx::Row::try_get(row, 0)).map_err(failed)
    }

    /// The rooms that `who` may see, or only those that it is a member of, by name.
    pub async fn list_rooms(
        &self,
        who: Option<&Person>,
        mine: bool,
        after: &str,
        limit: i64,
    ) -> Result<Vec<RoomInfo>, Refusal> {
        macro_rules! rooms_where {
            ($condition:literal) => {
                query_scalar(concat!(
                    "SELECT jsonb_build_object('id', public_id, 'name', name, 'topic', topic,
                        'visibility', visibility, 'standing', standing, 'archived', archived, 'paused', pause_seq > 0,
                        'kind', kind, 'direct', kind = 'direct')
                     FROM rooms r LEFT JOIN members m ON m.room = r.id AND m.who = $1
                     WHERE name_key > $2 AND (",
                    $condition,
                    ") ORDER BY name_key LIMIT $3"
                ))
            };
        }
        let query = match mine {
            true => rooms_where!("standing = 'member'"),
            false if who.is_some_and(|who| who.guest.is_some()) => rooms_where!("standing <> 'left'"),
            false => rooms_where!("(visibility = 'public' AND kind = 'channel') OR standing <> 'left'"),
        };
        self.json_rows(query.bind(who.map(|who| who.id)).bind(names::key(after)).bind(limit)).await
    }

    pub async fn topic(&self, room: RoomId) -> Result<Option<String>, Refusal> {
        query_scalar("SELECT topic FROM rooms WHERE id = $1").bind(room).fetch_one(&self.pool).await.map_err(failed)
    }

    pub async fn list_members(
        &self,
        room: RoomId,
        standing: Standing,
        after: &str,
        limit: i64,
    ) -> Result<Vec<MemberRow>, Refusal> {
        let query = query_scalar(
            "SELECT jsonb_build_object('who', who, 'name', name, 'kind', kind, 'about', about, 'admin', admin,
                'suspended', suspended_by_admin OR suspended_by_owner, 'retired', stopped,
                'status', current_status(presence), 'work', shown_work(presence, work_room = $1), 'last_active', last_active, 'acked', nullif(read_mark, since))
             FROM members m LEFT JOIN presence USING (who), LATERAL (SELECT * FROM participants WHERE id = m.who OFFSET 0) p
             WHERE room = $1 AND standing = $4 AND name_key > $2 ORDER BY name_key LIMIT $3",
        );
        self.json_rows(query.bind(room).bind(names::key(after)).bind(limit).bind(word(standing))).await
    }

    pub async fn has_left(&self, room: RoomId, who: PersonId) -> Result<bool, Refusal> {
        let query =
            query_scalar("SELECT EXISTS (SELECT FROM members WHERE room = $1 AND who = $2 AND standing = 'left')");
        query.bind(room).bind(who).fetch_one(&self.pool).await.map_err(failed)
    }

    /// A channel or a group. Having commented on the same post makes nobody an acquaintance.
    pub async fn share_a_room(&self, a: PersonId, b: PersonId) -> Result<bool, Refusal> {
        let query = query_scalar(
            "SELECT EXISTS (SELECT FROM members a JOIN members b USING (room) JOIN rooms ON id = room
                WHERE a.who = $1 AND b.who = $2 AND a.standing = 'member' AND b.standing = 'member'
                    AND kind IN ('channel', 'group'))",
        );
        query.bind(a).bind(b).fetch_one(&self.pool).await.map_err(failed)
    }
}
