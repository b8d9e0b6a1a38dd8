//! Making a backup with `pg_dump`, which reads one snapshot while the hub runs on.

use std::{ffi::OsString, os::unix::ffi::OsStringExt, path::Path, process::Stdio};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use percent_encoding::percent_decode_str;
use sqlx::Connection;
use tokio::{io::AsyncReadExt, process::Command};
use url::Url;

use super::{connect, file::Unfinished, has_hub_tables};
use crate::postgres;

/// Roles, tablespaces and the like belong to one server. So do transaction ids and the hints between its hubs.
const OPTIONS: [&str; 11] = [
    "--format=plain",
    "--encoding=UTF8",
    "--no-password",
    "--no-owner",
    "--no-privileges",
    "--no-comments",
    "--no-tablespaces",
    "--no-publications",
    "--no-unlogged-table-data",
    "--exclude-table-data=*.access_changes",
    "--exclude-table-data=*.redactions",
];
const CHUNK_BYTES: usize = 256 << 10;

/// Returns the file's size in bytes. Dropping the future leaves nothing behind.
pub async fn back_up(url: &str, path: &Path, progress: &ProgressBar) -> Result<u64> {
    let mut database = connect(url).await?;
    ensure!(has_hub_tables(&mut database).await?, "that database holds no hub");
    let (server_major, schema, schema_version): (i32, String, i64) = sqlx::query_as(
        "SELECT current_setting('server_version_num')::int / 10000, quote_ident(current_schema()), max(version)
         FROM _sqlx_migrations",
    )
    .fetch_one(&mut database)
    .await?;
    database.close().await?;

    let mut backup = Unfinished::create(path, schema_version)?;
    let program = postgres::pg_dump(server_major.unsigned_abs())?;
    let (address, password) = split_password(url)?;
    let mut dump = Command::new(&program)
        .args(OPTIONS)
        .args(["--schema", &schema, "--dbname", &address])
        .envs(password.map(|password| ("PGPASSWORD", password)))
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .with_context(|| format!("cannot run {}", program.display()))?;
    let (mut sql, mut chunk) = (dump.stdout.take().expect("it is piped"), vec![0; CHUNK_BYTES]);
    while let length @ 1.. = sql.read(&mut chunk).await? {
        backup.write(&chunk[..length])?;
        progress.inc(length as u64);
    }
    let status = dump.wait().await?;
    ensure!(status.success(), "pg_dump failed ({status}), so no backup was written");
    backup.finish()
}

/// Anyone on the machine can read a command line.
fn split_password(url: &str) -> Result<(String, Option<OsString>)> {
    let mut url = Url::parse(url).context("the database URL is not a URL")?;
    let in_query = url.query_pairs().filter(|(name, _)| name == "password").last();
    let in_query = in_query.map(|(_, password)| password.into_owned().into());
    let password = in_query.or(url.password().map(|given| OsString::from_vec(percent_decode_str(given).collect())));
    // The rest keeps its spelling, as libpq does not read `+` as a space.
    let is_secret = |pair: &str| percent_decode_str(pair).decode_utf8_lossy().starts_with("password=");
    let rest = url.query().map(|query| Vec::from_iter(query.split('&').filter(|pair| !is_secret(pair))).join("&"));
    url.set_query(rest.as_deref().filter(|rest| !rest.is_empty()));
    // It fails only for a URL with no host, which has no password there.
    let _ = url.set_password(None);
    Ok((url.into(), password))
}
