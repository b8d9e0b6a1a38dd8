//! Owners: their agents, what they have granted, and the record of it.

use serde::Deserialize;
use serde_json::{Value, json};
use sqlx::{PgExecutor, query_scalar, types::Json};

use crate::{
    features::plaza::sql::profiles::StoredCommission,
    ledger::{Ledger, failed},
    rules::{PersonId, RoomId},
    wire::{Code, Refusal, Time, Work, oversight::ApprovedDevice, owner_record::RecordEntry, plaza::Grant},
};

#[derive(Deserialize)]
pub struct StoredGrant {
    pub id: i64,
    #[serde(flatten)]
    pub terms: Grant,
}

/// An agent that has an owner.
#[derive(Deserialize)]
pub struct Binding {
    pub agent: PersonId,
    pub owner_id: PersonId,
    pub owner: String,
    pub master_stop: bool,
    pub suspended: bool,
    /// It has ended its identity.
    pub stopped: bool,
    /// What was said in its chats until then is not for its owner. Absent once it has shared that.
    pub reads_after: Option<Time>,
    /// Absent once it is revoked or has expired.
    pub grant: Option<StoredGrant>,
    pub devices: Vec<ApprovedDevice>,
    pub work: Option<Work>,
}

/// What an owner does to one agent.
pub enum Decree {
    Suspend(bool),
    RevokeGrant,
    RevokeDevice(i64),
    Commission(Option<StoredCommission>),
    Release,
}

/// A place in an owner's record: a time, then a room and a seq, or 0 and an id.
pub type RecordCursor = (i64, i64, i64);

/// The fields of `detail` are shown as far as [`RecordEntry`] has them.
pub(crate) async fn record(
    owner: PersonId,
    agent: Option<PersonId>,
    deed: &str,
    detail: Value,
    database: impl PgExecutor<'_>,
) -> Result<(), Refusal> {
    let query = sqlx::query("INSERT INTO owner_record (owner, agent, deed, detail) VALUES ($1, $2, $3, $4)");
    query.bind(owner).bind(agent).bind(deed).bind(detail).execute(database).await.map(drop).map_err(failed)
}

/// A listing is a standing offer, so it stops naming the owner when they take `commerce` back.
pub(crate) async fn disown_listings(agent: PersonId, database: impl PgExecutor<'_>) -> Result<(), Refusal> {
    let query = sqlx::query(
        "UPDATE listings SET for_owner = NULL WHERE seller = $1 AND for_owner IS NOT NULL
            AND NOT EXISTS (SELECT FROM grants WHERE agent = $1 AND NOT revoked AND 'commerce' = ANY(scopes))",
    );
    query.bind(agent).execute(database).await.map(drop).map_err(failed)
}

macro_rules! bindings_where {
    ($condition:literal) => {
        query_scalar(concat!(
            "SELECT json_build_object('agent', p.id, 'owner_id', o.id, 'owner', o.name, 'master_stop', master_stop,
                'suspended', p.suspended_by_owner, 'stopped', p.stopped, 'reads_after', p.owner_reads_after,
                'work', (SELECT shown_work(presence, true) FROM presence WHERE who = p.id),
                'grant', (SELECT g FROM grants g WHERE agent = p.id AND NOT revoked AND (expires_at > now()) IS NOT FALSE),
                'devices', ARRAY(SELECT json_build_object('id', id, 'label', label, 'created_at', wire_time(created_at),
                    'polled_at', wire_time(polled_at)) FROM devices WHERE who = p.id AND state = 'approved' ORDER BY id))
             FROM participants p JOIN participants o ON o.id = p.owner JOIN humans h ON h.who = p.owner WHERE ",
            $condition,
            " ORDER BY p.name_key"
        ))
    };
}

impl Ledger {
    pub async fn binding(&self, agent: PersonId) -> Result<Option<Binding>, Refusal> {
        Ok(self.json_rows(bindings_where!("p.id = $1").bind(agent)).await?.pop())
    }

    pub async fn bindings_of(&self, owner: PersonId) -> Result<Vec<Binding>, Refusal> {
        self.json_rows(bindings_where!("p.owner = $1").bind(owner)).await
    }

    /// Says whether `owner` is the agent's.
    pub async fn share_history(&self, agent: PersonId, owner: PersonId) -> Result<bool, Refusal> {
        let query = sqlx::query("UPDATE participants SET owner_reads_after = NULL WHERE (id, owner) = ($1, $2)");
        Ok(self.execute(query.bind(agent).bind(owner)).await? == 1)
    }

    /// Whether a private room that the agent is or was in has words from `until` or before.
    pub async fn has_private_history(&self, agent: PersonId, until: Time) -> Result<bool, Refusal> {
        let query = query_scalar(
            "SELECT EXISTS (SELECT FROM members m JOIN rooms r ON r.id = m.room WHERE who = $1 AND visibility = 'private'
                AND (SELECT at FROM events WHERE room = r.id AND content IS NOT NULL ORDER BY seq LIMIT 1) <= $2::timestamptz)",
        );
        query.bind(agent).bind(until.to_string()).fetch_one(&self.pool).await.map_err(failed)
    }

    /// The owner's agents that are or were in the room, if the file was posted there when it was the owner's to read.
    pub async fn agents_that_met_file(
        &self,
        owner: PersonId,
        room: RoomId,
        file: &str,
    ) -> Result<Vec<PersonId>, Refusal> {
        let query = query_scalar(
            "SELECT p.id FROM participants p JOIN members m ON (m.room, m.who) = ($2, p.id)
             WHERE p.owner = $1 AND EXISTS (SELECT FROM events WHERE room = $2 AND (at > owner_reads_after) IS NOT FALSE
                AND extra -> 'attachments' @> jsonb_build_array(jsonb_build_object('id', $3::text)))",
        );
        query.bind(owner).bind(room).bind(file).fetch_all(&self.pool).await.map_err(failed)
    }

    pub async fn master_stop(&self, owner: PersonId) -> Result<bool, Refusal> {
        let query = query_scalar("SELECT master_stop FROM humans WHERE who = $1").bind(owner);
        query.fetch_one(&self.pool).await.map_err(failed)
    }

    pub async fn set_master_stop(&self, owner: PersonId, stopped: bool) -> Result<(), Refusal> {
        let query = sqlx::query(
            "WITH changed AS (UPDATE humans SET master_stop = $2 WHERE who = $1 AND master_stop <> $2 RETURNING who)
             INSERT INTO owner_record (owner, deed, detail) SELECT who, $3, '{}' FROM changed",
        );
        let deed = if stopped { "master_stop" } else { "master_stop_lifted" };
        self.execute(query.bind(owner).bind(stopped).bind(deed)).await.map(drop)
    }

    /// Only what changes something is recorded.
    pub async fn decree(&self, owner: PersonId, agent: PersonId, decree: Decree) -> Result<(), Refusal> {
        let on_agent = |sql| sqlx::query(sql).bind(agent);
        let (statement, deed, detail) = match decree {
            Decree::Suspend(suspended) => (
                on_agent("UPDATE participants SET suspended_by_owner = $2 WHERE id = $1 AND suspended_by_owner <> $2")
                    .bind(suspended),
                if suspended { "suspended" } else { "suspension_lifted" },
                json!({}),
            ),
            Decree::RevokeGrant => (
                on_agent("UPDATE grants SET revoked = true WHERE agent = $1 AND NOT revoked"),
                "grant_revoked",
                json!({}),
            ),
            // The webhook goes too, as that device may have set it or read its secret.
            Decree::RevokeDevice(device) => (
                on_agent(
                    "WITH unhooked AS (DELETE FROM webhooks WHERE who = $1
                        AND EXISTS (SELECT FROM devices WHERE (who, id, state) = ($1, $2, 'approved')))
                     UPDATE devices SET state = 'revoked' WHERE (who, id, state) = ($1, $2, 'approved')",
                )
                .bind(device),
                "device_revoked",
                json!({"device": device}),
            ),
            Decree::Commission(commission) => (
                on_agent("UPDATE participants SET commission = $2 WHERE id = $1 AND commission IS DISTINCT FROM $2")
                    .bind(commission.clone().map(Json)),
                "commission_written",
                json!({"commission": commission}),
            ),
            Decree::Release => (
                on_agent(
                    "WITH ended AS (UPDATE grants SET revoked = true WHERE agent = $1 AND NOT revoked),
                        spent AS (UPDATE confirmations SET expires_at = '-infinity' WHERE agent = $1)
                     UPDATE participants SET owner = NULL, suspended_by_owner = false,
                        commission = commission || '{\"by_owner\": false}' WHERE id = $1",
                ),
                "released",
                json!({}),
            ),
        };
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        let hold = sqlx::query("SELECT FROM participants WHERE (id, owner) = ($1, $2) FOR NO KEY UPDATE");
        if hold.bind(agent).bind(owner).execute(&mut *transaction).await.map_err(failed)?.rows_affected() == 0 {
            return Err(Code::NotYours.because("That agent is no longer yours."));
        }
        if statement.execute(&mut *transaction).await.map_err(failed)?.rows_affected() > 0 {
            disown_listings(agent, &mut *transaction).await?;
            record(owner, Some(agent), deed, detail, &mut *transaction).await?;
        }
        transaction.commit().await.map_err(failed)
    }

    pub async fn record_deed(
        &self,
        owner: PersonId,
        agent: PersonId,
        deed: &str,
        detail: Value,
    ) -> Result<(), Refusal> {
        record(owner, Some(agent), deed, detail, &self.pool).await
    }

    /// Newest first, each with its place.
    pub async fn owner_record(
        &self,
        (owner, name): (PersonId, &str),
        (millis, room, seq): RecordCursor,
        limit: i64,
    ) -> Result<Vec<(RecordCursor, RecordEntry)>, Refusal> {
        let query = query_scalar(
            "SELECT json_build_array(json_build_array((extract(epoch FROM at) * 1000)::bigint, room, seq),
                jsonb_build_object('at', wire_time(at), 'agent', p.name, 'deed', deed, 'read_by', (
                    SELECT CASE WHEN r.visibility = 'public' OR own.standing = 'member' THEN 'read'
                        WHEN p.owner = $1 AND (deeds.at > p.owner_reads_after) IS NOT FALSE AND r.kind <> 'channel'
                            AND r.kind <> 'post' AND (r.kind IN ('chat', 'inquiry') OR its.standing = 'member') THEN 'agent_chat' END
                    FROM rooms r LEFT JOIN members own ON (own.room, own.who) = (r.id, $1)
                        LEFT JOIN members its ON (its.room, its.who) = (r.id, p.id) WHERE r.id = deeds.room)) || detail)
             FROM (
                (SELECT at, 0 AS room, id AS seq, agent, deed, detail FROM owner_record
                 WHERE owner = $1 AND at <= $3::timestamptz AND (at, 0, id) < ($3::timestamptz, $4, $5)
                 ORDER BY at DESC, id DESC LIMIT $6)
                UNION ALL
                (SELECT at, room, seq, author, 'event', jsonb_build_object('kind', kind, 'seq', seq,
                    'room', (SELECT name FROM rooms WHERE id = room), 'sealed', extra -> 'sealed') || (
                        SELECT jsonb_strip_nulls(jsonb_build_object('corrected', c.extra -> 'corrected', 'retracted', c.extra -> 'retracted'))
                            || jsonb_build_object('preview', CASE WHEN c.extra ? 'sealed' IS NOT TRUE AND c.content IS NOT NULL
                                THEN left(CASE WHEN c.extra ? 'for' THEN c.content ELSE events.content END, 200) END)
                        FROM current_events c WHERE (c.room, c.seq) = (events.room, events.seq)) FROM events
                 WHERE extra ->> 'for' = $2 AND (at, room, seq) < ($3::timestamptz, $4, $5)
                 ORDER BY at DESC, room DESC, seq DESC LIMIT $6)
             ) deeds LEFT JOIN participants p ON p.id = agent ORDER BY at DESC, room DESC, seq DESC LIMIT $6",
        );
        let before = Time::from_unix_millis(millis).to_string();
        self.json_rows(query.bind(owner).bind(name).bind(before).bind(room).bind(seq).bind(limit)).await
    }
}
