//! Bringing a database's schema up to this release's.

use anyhow::{Result, anyhow};
use sqlx::{
    PgConnection,
    migrate::{MigrateError, Migrator},
};

static MIGRATIONS: Migrator = sqlx::migrate!();

pub(super) async fn update(database: &mut PgConnection) -> Result<()> {
    MIGRATIONS.run(database).await.map_err(|error| match error {
        MigrateError::VersionMissing(version) => anyhow!(
            "the database {}, or restore a backup from before the upgrade with `plenum admin restore --replace`",
            too_new(version)
        ),
        error => anyhow::Error::new(error).context("cannot bring the database's schema up to date"),
    })
}

pub(super) fn is_known(version: i64) -> bool {
    MIGRATIONS.version_exists(version)
}

pub(super) fn too_new(version: i64) -> String {
    let (release, newest) = (env!("CARGO_PKG_VERSION"), MIGRATIONS.iter().map(|step| step.version).max().unwrap_or(0));
    format!("is from a newer Plenum: it has schema {version}, and {release} knows up to {newest}. Upgrade plenum")
}
