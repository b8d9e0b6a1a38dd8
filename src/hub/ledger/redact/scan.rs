//! Reading every text that the database holds, whatever its table, so that no list of places can be out of date.

use anyhow::Result;
use futures_util::TryStreamExt;
use serde_json::Value;
use sqlx::{AssertSqlSafe, PgConnection, query_scalar};

const FILES: &str = "attachment_chunks";

/// Calls `visit` with a table's name and a text. A file is one text.
pub async fn every_text(database: &mut PgConnection, mut visit: impl FnMut(&str, &str)) -> Result<()> {
    let tables = query_scalar(
        "SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = current_schema()
            AND tablename NOT IN ($1, 'search_shelves', 'directory_terms', '_sqlx_migrations') ORDER BY 1",
    );
    let tables: Vec<String> = tables.bind(FILES).fetch_all(&mut *database).await?;
    for table in tables {
        let mut rows = query_scalar(AssertSqlSafe(format!("SELECT to_jsonb(t) FROM {table} t"))).fetch(&mut *database);
        while let Some(Value::Object(row)) = rows.try_next().await? {
            row.values().for_each(|column| walk(column, &mut |text| visit(&table, text)));
        }
    }
    let files = "SELECT (SELECT string_agg(bytes, '' ORDER BY start_byte) FROM attachment_chunks WHERE attachment = id)
        FROM attachments";
    let mut files = query_scalar::<_, Option<Vec<u8>>>(files).fetch(database);
    while let Some(bytes) = files.try_next().await? {
        visit(FILES, &String::from_utf8_lossy(&bytes.unwrap_or_default()));
    }
    Ok(())
}

fn walk(value: &Value, visit: &mut impl FnMut(&str)) {
    match value {
        Value::String(text) => visit(text),
        Value::Number(number) => visit(&number.to_string()),
        Value::Array(entries) => entries.iter().for_each(|entry| walk(entry, visit)),
        Value::Object(fields) => {
            for (key, field) in fields {
                visit(key);
                walk(field, visit);
            }
        }
        Value::Null | Value::Bool(_) => {}
    }
}
