//! Loading a backup. All of it is one transaction, so a failure at any point leaves the database as it was.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use sqlx::{AssertSqlSafe, Connection, PgConnection, migrate::Migrate, query_scalar, raw_sql};

use super::{Backup, connect, endings::Endings, has_hub_tables};
use crate::ledger::{gaps, schema};

/// Far above the longest row, which is a chunk of a file.
const MAX_LINE_BYTES: u64 = 64 << 20;
const COPY_BYTES: usize = 1 << 20;

/// What an extension has put in the schema stays.
const DROP_ALL: &str = "DO $$ DECLARE statement text; BEGIN
    FOR statement IN
        SELECT format('DROP %s IF EXISTS %s CASCADE', kind, name) FROM (
            SELECT oid, relnamespace, CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END, oid::regclass::text
            FROM pg_class WHERE relkind IN ('r', 'p')
                OR (relkind = 'S' AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'i'))
            UNION ALL SELECT oid, pronamespace, 'ROUTINE', oid::regprocedure::text FROM pg_proc
        ) objects (id, namespace, kind, name)
        WHERE namespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
            AND id NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
        ORDER BY kind
    LOOP EXECUTE statement; END LOOP;
END $$";

#[derive(Clone, Copy, clap::Args)]
pub struct Restoring {
    /// Delete the hub's data that is there. What it has revoked or redacted stays so
    #[arg(long)]
    replace: bool,
    /// For a move: nothing was written after this backup was made, so no number needs to be skipped
    #[arg(long)]
    keep_numbers: bool,
}

/// Says whether it replaced a hub's data, whose revocations and redactions then still hold.
pub async fn restore(url: &str, backup: Backup, how: Restoring, progress: &ProgressBar) -> Result<bool> {
    let mut database = connect(url).await?;
    crate::ledger::check_server(&mut database).await?;
    // A hub that starts now waits for this lock, which lasts as long as the connection.
    database.lock().await?;
    let mut transaction = database.begin().await?;
    raw_sql("SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = '30s'").execute(&mut *transaction).await?;
    check_unused(&mut transaction).await?;
    let endings = make_room(&mut transaction, how).await?;

    let sql = BufReader::new(progress.wrap_read(backup.into_sql()));
    load(&mut transaction, sql).await.context("cannot load the backup, so nothing was changed")?;
    // The script has emptied the search path.
    let settings = "RESET ALL; SET statement_timeout = 0; SET synchronous_commit = on";
    raw_sql(settings).execute(&mut *transaction).await?;
    ensure!(
        has_hub_tables(&mut transaction).await?,
        "the backup is of another schema than this database's default; put that one first in its search_path"
    );
    schema::update(&mut transaction).await?;
    if !how.keep_numbers {
        gaps::skip_lost_numbers(&mut transaction).await?;
    }
    // After the jump, as a redaction adds events.
    let has_replaced = endings.is_some();
    if let Some(endings) = endings {
        endings.apply(&mut transaction).await.context("cannot revoke and redact again, so nothing was changed")?;
    }
    raw_sql("ANALYZE").execute(&mut *transaction).await?;
    // A hub that had lost its link may have come back meanwhile, with a cache of what is about to go.
    check_unused(&mut transaction).await?;
    transaction.commit().await?;
    database.close().await?;
    Ok(has_replaced)
}

async fn check_unused(database: &mut PgConnection) -> Result<()> {
    raw_sql("SELECT pg_stat_clear_snapshot()").execute(&mut *database).await?;
    let in_use = query_scalar(
        "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
            AND application_name LIKE 'plenum%' AND wait_event IS DISTINCT FROM 'advisory')",
    );
    let in_use: bool = in_use.fetch_one(database).await?;
    ensure!(!in_use, "a hub is using that database; stop every hub on it first");
    Ok(())
}

async fn make_room(database: &mut PgConnection, how: Restoring) -> Result<Option<Endings>> {
    if has_hub_tables(database).await? {
        ensure!(how.replace, "a hub's data is there already. Restore somewhere else, or pass --replace to delete it");
        let unreadable = "cannot read what the data that is there has revoked and redacted; restore somewhere else";
        let endings = Endings::remember(database).await.context(unreadable)?;
        raw_sql(DROP_ALL).execute(database).await.context("cannot delete the data that is there")?;
        return Ok(Some(endings));
    }
    let foreign = query_scalar(
        "SELECT min(relname::text) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
         WHERE nspname = current_schema() AND relkind IN ('r', 'p')
            AND c.oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')",
    );
    let foreign: Option<String> = foreign.fetch_one(database).await?;
    let Some(table) = foreign else { return Ok(None) };
    bail!("that database has tables that are no hub's, such as {table:?}; restore into an empty one")
}

/// Does for `pg_dump`'s script what `psql` would.
async fn load(database: &mut PgConnection, mut sql: impl BufRead) -> Result<()> {
    let mut statements = String::new();
    while let Some(line) = next_line(&mut sql)? {
        if line.starts_with("COPY ") && line.ends_with(" FROM stdin;\n") {
            raw_sql(AssertSqlSafe(std::mem::take(&mut statements))).execute(&mut *database).await?;
            copy(database, &line, &mut sql).await?;
        } else if let Some(name) = line.strip_prefix("CREATE SCHEMA ") {
            // Even `IF NOT EXISTS` takes a right that the hub's role may lack.
            let exists =
                query_scalar("SELECT to_regnamespace($1) IS NOT NULL").bind(name.trim_end_matches([';', '\n']));
            let exists: bool = exists.fetch_one(&mut *database).await?;
            statements += if exists { "" } else { &line };
        } else if !["\\restrict ", "\\unrestrict ", "SET transaction_timeout "].iter().any(|it| line.starts_with(it)) {
            // The first two are for psql, and the last is unknown before Postgres 17.
            statements += &line;
        }
    }
    raw_sql(AssertSqlSafe(statements)).execute(database).await?;
    Ok(())
}

async fn copy(database: &mut PgConnection, statement: &str, sql: &mut impl BufRead) -> Result<()> {
    let (mut copy, mut rows) = (database.copy_in_raw(statement).await?, Vec::new());
    loop {
        let row = next_line(sql)?.context("it ends in the middle of a table")?;
        if row == "\\.\n" {
            copy.send(rows).await?;
            copy.finish().await?;
            return Ok(());
        }
        rows.extend(row.as_bytes());
        if rows.len() >= COPY_BYTES {
            copy.send(std::mem::take(&mut rows)).await?;
        }
    }
}

fn next_line(sql: &mut impl BufRead) -> Result<Option<String>> {
    let mut line = String::new();
    let length = sql.take(MAX_LINE_BYTES).read_line(&mut line)?;
    ensure!((length as u64) < MAX_LINE_BYTES, "it has a line of over {MAX_LINE_BYTES} bytes");
    Ok((length > 0).then_some(line))
}
