//! Carrying revocations and redactions over a restore, from the database that it replaces.

use anyhow::Result;
use sqlx::{PgConnection, query_as, query_scalar, raw_sql};

use crate::ledger::{redact, schema};

/// Stands for temporary tables, which outlast the schema's own.
pub struct Endings(());

impl Endings {
    pub async fn remember(database: &mut PgConnection) -> Result<Self> {
        let is_older = query_scalar("SELECT to_regclass('ended_credentials') IS NULL");
        if is_older.fetch_one(&mut *database).await? {
            schema::update(database).await?;
        }
        raw_sql(include_str!("remember.sql")).execute(database).await?;
        Ok(Self(()))
    }

    pub async fn apply(self, database: &mut PgConnection) -> Result<()> {
        raw_sql(include_str!("end_again.sql")).execute(&mut *database).await?;
        let drafts = query_as("SELECT id, number FROM old_drafts JOIN rooms USING (public_id)");
        let drafts = drafts.fetch_all(&mut *database).await?;
        redact::redact_again(database, drafts).await
    }
}
