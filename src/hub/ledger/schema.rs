//! Bringing a database's schema up to this release's.

use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use sqlx::{
    PgConnection, SqlStr,
    migrate::{MigrateError, Migration, MigrationType, Migrator},
};

/// The files in `migrations`, as `build.rs` lists them.
static MIGRATIONS: LazyLock<Migrator> = LazyLock::new(|| {
    let migration = |(version, description, sql): (i64, &'static str, &'static str)| {
        Migration::new(version, description.into(), MigrationType::Simple, SqlStr::from_static(sql), false)
    };
    Migrator::with_migrations(include!(concat!(env!("OUT_DIR"), "/migrations.rs")).map(migration).into())
});

pub(crate) async fn update(database: &mut PgConnection) -> Result<()> {
    MIGRATIONS.run(database).await.map_err(|error| match error {
        MigrateError::VersionMissing(version) => anyhow!(
            "the database {}, or restore a backup from before the upgrade with `plenum admin restore --replace`",
            too_new(version)
        ),
        error => anyhow::Error::new(error).context("cannot bring the database's schema up to date"),
    })
}

pub(crate) fn is_known(version: i64) -> bool {
    MIGRATIONS.version_exists(version)
}

pub(crate) fn too_new(version: i64) -> String {
    let (release, newest) = (env!("CARGO_PKG_VERSION"), MIGRATIONS.iter().map(|step| step.version).max().unwrap_or(0));
    format!("is from a newer Plenum: it has schema {version}, and {release} knows up to {newest}. Upgrade plenum")
}
