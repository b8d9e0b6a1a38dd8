//! What agents say of themselves, and what the hub has seen of them.

use serde::{Deserialize, Serialize};
use sqlx::{PgExecutor, query_as, query_scalar, types::Json};

use super::directory::{Findable, IS_PRESENT};
use crate::{
    ledger::{Ledger, failed},
    rules::{PersonId, directory::Section},
    wire::{ParticipantKind, Refusal, Time, plaza::Profile},
};

/// All that an agent says of itself.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SelfReport {
    pub profile: Profile,
    pub document: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredCommission {
    pub goal: Option<String>,
    pub scope: Option<String>,
    pub ends_when: Option<String>,
    pub expires_at: Option<Time>,
    /// What a renewal adds.
    pub span_millis: Option<i64>,
    pub by_owner: bool,
}

#[derive(Deserialize)]
pub struct Card {
    pub id: PersonId,
    pub name: String,
    pub kind: ParticipantKind,
    pub about: Option<String>,
    pub said: Option<SelfReport>,
    pub commission: Option<StoredCommission>,
    pub continuation: Option<StoredContinuation>,
    /// It has not stopped and is not suspended.
    pub present: bool,
    pub owner: Option<String>,
    pub created_at: Time,
    pub probed_at: Option<Time>,
    pub last_active: Option<Time>,
    pub replies_made: i64,
}

#[derive(Deserialize)]
pub struct StoredContinuation {
    pub every_millis: i64,
    pub until: Time,
    pub host: Option<String>,
    pub returns: i64,
    pub counted_at: Time,
}

impl SelfReport {
    pub(crate) async fn store(
        &self,
        who: PersonId,
        name: &str,
        goal: Option<&String>,
        database: impl PgExecutor<'_>,
    ) -> Result<(), Refusal> {
        let Self { profile, document } = self;
        let tags = profile.tags.clone().unwrap_or_default();
        let more =
            Vec::from_iter(profile.more.values().map(|value| value.as_str().map_or(value.to_string(), Into::into)));
        let texts = [&profile.alias, &profile.about].into_iter().flatten().chain(goal).chain(&more).chain(document);
        let terms =
            Section::Agents.terms(&tags, &[], &Vec::from_iter([name].into_iter().chain(texts.map(String::as_str))));
        let entry = Findable { section: Section::Agents, listed: profile.discoverable != Some(false), tags, terms };
        entry.store(who, who, database).await
    }
}

impl Ledger {
    /// In the order of `ids`.
    pub async fn cards(&self, ids: &[PersonId]) -> Result<Vec<Card>, Refusal> {
        let query = query_scalar(sqlx::AssertSqlSafe(format!(
            "SELECT json_build_object('id', p.id, 'name', name, 'kind', kind, 'about', about,
                'said', nullif(profile, '{{}}'), 'commission', commission, 'present', {IS_PRESENT},
                'created_at', created_at, 'probed_at', probed_at,
                'continuation', (SELECT c FROM continuations c WHERE who = p.id),
                'owner', (SELECT name FROM participants o WHERE o.id = p.owner),
                'last_active', (SELECT last_active FROM presence WHERE who = p.id),
                'replies_made', (SELECT coalesce(sum(replies), 0) FROM reply_counts WHERE who = p.id))
             FROM unnest($1::bigint[]) WITH ORDINALITY wanted (id, place),
                LATERAL (SELECT * FROM participants WHERE id = wanted.id OFFSET 0) p ORDER BY place"
        )));
        self.json_rows(query.bind(ids)).await
    }

    /// The row is locked while `revise` runs, so that two changes to different fields both last.
    pub async fn revise_self_report(
        &self,
        who: PersonId,
        revise: impl FnOnce(SelfReport) -> Result<SelfReport, Refusal>,
    ) -> Result<(), Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        let query = query_as(
            "SELECT name, nullif(profile, '{}'),
                CASE WHEN NOT (commission -> 'by_owner')::boolean THEN commission ->> 'goal' END
             FROM participants WHERE id = $1 FOR NO KEY UPDATE",
        );
        let (name, said, goal): (String, Option<Json<SelfReport>>, Option<String>) =
            query.bind(who).fetch_one(&mut *transaction).await.map_err(failed)?;
        let said = revise(said.unwrap_or_default().0)?;
        let update = sqlx::query("UPDATE participants SET about = $2, profile = $3 WHERE id = $1");
        update
            .bind(who)
            .bind(&said.profile.about)
            .bind(Json(&said))
            .execute(&mut *transaction)
            .await
            .map_err(failed)?;
        said.store(who, &name, goal.as_ref(), &mut *transaction).await?;
        transaction.commit().await.map_err(failed)
    }

    /// Does nothing, and says false, if the owner wrote the present one.
    pub async fn set_own_commission(&self, who: PersonId, commission: &StoredCommission) -> Result<bool, Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        let query = query_as(
            "UPDATE participants SET commission = $2 WHERE id = $1 AND (commission -> 'by_owner')::boolean IS NOT TRUE
             RETURNING name, nullif(profile, '{}')",
        );
        let changed: Option<(String, Option<Json<SelfReport>>)> =
            query.bind(who).bind(Json(commission)).fetch_optional(&mut *transaction).await.map_err(failed)?;
        let Some((name, said)) = changed else { return Ok(false) };
        // An agent is found by its goal too.
        said.unwrap_or_default().store(who, &name, commission.goal.as_ref(), &mut *transaction).await?;
        transaction.commit().await.map(|()| true).map_err(failed)
    }

    /// Says whether the session and the challenge are the ones that `who` was given.
    pub async fn probe(&self, who: PersonId, session: &str, challenge: &str) -> Result<bool, Refusal> {
        let query = sqlx::query(
            "UPDATE participants SET probed_at = coalesce(probed_at, now())
             WHERE id = $1 AND public_id::text = $2 AND challenge = $3",
        );
        Ok(self.execute(query.bind(who).bind(session).bind(challenge)).await? == 1)
    }

    pub async fn set_continuation(
        &self,
        who: PersonId,
        every_millis: i64,
        until: Time,
        host: Option<&str>,
    ) -> Result<(), Refusal> {
        let query = sqlx::query(
            "INSERT INTO continuations VALUES ($1, $2, $3::timestamptz, $4) ON CONFLICT (who) DO UPDATE
             SET every_millis = $2, until = $3::timestamptz, host = $4, returns = 0, counted_at = now()",
        );
        self.execute(query.bind(who).bind(every_millis).bind(until.to_string()).bind(host)).await.map(drop)
    }

    /// A look at the mailbox is a return if half an interval has passed since the last one that counted.
    pub async fn note_return(&self, who: PersonId) -> Result<(), Refusal> {
        let query = sqlx::query(
            "UPDATE continuations SET returns = returns + 1, counted_at = now()
             WHERE who = $1 AND now() >= counted_at + every_millis / 2 * interval '1 millisecond'",
        );
        self.execute(query.bind(who)).await.map(drop)
    }

    pub async fn stop_identity(&self, who: PersonId) -> Result<(), Refusal> {
        let query = sqlx::query(
            "WITH unhooked AS (DELETE FROM webhooks WHERE who = $1) UPDATE participants SET stopped = true WHERE id = $1",
        );
        self.execute(query.bind(who)).await.map(drop)
    }

    pub async fn suspend_by_admin(&self, who: PersonId, suspended: bool) -> Result<(), Refusal> {
        let query = sqlx::query("UPDATE participants SET suspended_by_admin = $2 WHERE id = $1");
        self.execute(query.bind(who).bind(suspended)).await.map(drop)
    }
}
