//! Removing secrets from what is no event, draft or file: profiles, statuses, leases, listings and the like.

use anyhow::Result;
use sqlx::{AssertSqlSafe, PgConnection, query, query_as, query_scalar, raw_sql, types::Json};

use crate::{
    features::plaza::sql::{listings::ListingText, profiles::SelfReport},
    rules::{Person, PersonId, RoomId},
};

/// Tables, with the columns in which a secret becomes `[redacted]`.
const REWRITTEN: [(&str, &[&str]); 9] = [
    ("participants", &["about", "profile"]),
    ("presence", &["status", "work_note"]),
    ("leases", &["resource"]),
    ("listings", &["title", "description", "price", "tags"]),
    ("directory", &["tags"]),
    ("continuations", &["host"]),
    ("devices", &["label"]),
    ("tokens", &["label"]),
    ("owner_record", &["detail"]),
];

/// What would be of no use with a part missing, or has fields that are not its author's. $1 is the secrets.
const OTHERS: [(&str, &str); 6] = [
    (
        "participants",
        "UPDATE participants SET commission = commission || (SELECT jsonb_object_agg(key, redacted(commission -> key, $1))
            FROM unnest('{goal, scope, ends_when}'::text[]) key)
         WHERE has_any(concat_ws(' ', commission ->> 'goal', commission ->> 'scope', commission ->> 'ends_when'), $1)",
    ),
    ("listings", "UPDATE listings SET key = NULL WHERE has_any(key, $1)"),
    ("attachments", "UPDATE attachments SET key = NULL WHERE has_any(key, $1)"),
    ("retry_keys", "DELETE FROM retry_keys WHERE has_any(key, $1)"),
    ("webhooks", "DELETE FROM webhooks WHERE has_any(concat_ws(' ', url, secret, last_error), $1)"),
    ("task_pushes", "DELETE FROM task_pushes WHERE has_any(concat_ws(' ', id, url, token, scheme, credentials), $1)"),
];

/// The rooms whose leases, or whose tags as posts, have a secret.
pub async fn rooms_with(database: &mut PgConnection, secrets: &[String]) -> sqlx::Result<Vec<RoomId>> {
    let rooms = query_scalar(
        "SELECT room FROM leases WHERE has_any(resource, $1)
         UNION SELECT id FROM directory WHERE section = 'posts' AND redacted(tags, $1) <> tags",
    );
    rooms.bind(secrets).fetch_all(database).await
}

pub async fn rewrite(database: &mut PgConnection, secrets: &[String]) -> Result<()> {
    let agents = query_scalar(
        "SELECT id FROM participants WHERE has_any(about, $1) OR redacted(profile, $1) <> profile
            OR has_any(commission ->> 'goal', $1) ORDER BY id FOR NO KEY UPDATE",
    );
    let agents: Vec<PersonId> = agents.bind(secrets).fetch_all(&mut *database).await?;
    let listings = query_scalar(
        "SELECT id FROM listings WHERE has_any(concat_ws(' ', title, description), $1) OR redacted(tags, $1) <> tags
         ORDER BY id FOR NO KEY UPDATE",
    );
    let listings: Vec<i64> = listings.bind(secrets).fetch_all(&mut *database).await?;
    // An owner's record takes a change only beside this.
    raw_sql(
        "INSERT INTO redactions (room, seq) VALUES (0, 0) ON CONFLICT (room, seq) DO UPDATE SET xid = excluded.xid",
    )
    .execute(&mut *database)
    .await?;
    let updates = REWRITTEN.iter().flat_map(|&(table, columns)| {
        let update = move |it| format!("UPDATE {table} SET {it} = redacted({it}, $1) WHERE redacted({it}, $1) <> {it}");
        columns.iter().map(move |column| (table, update(column)))
    });
    let mut changed = std::collections::BTreeSet::new();
    for (table, sql) in Vec::from_iter(updates.chain(OTHERS.map(|(table, sql)| (table, sql.to_owned())))) {
        let done = query(AssertSqlSafe(sql)).bind(secrets).execute(&mut *database).await?;
        changed.extend((done.rows_affected() > 0).then_some(table));
    }
    list_agents_anew(database, &agents).await?;
    list_listings_anew(database, &listings).await?;
    // The planner's statistics hold copies of values.
    for table in changed {
        raw_sql(AssertSqlSafe(format!("ANALYZE {table}"))).execute(&mut *database).await?;
    }
    Ok(())
}

async fn list_agents_anew(database: &mut PgConnection, ids: &[PersonId]) -> Result<()> {
    let agents = query_as(
        "SELECT id, name, nullif(profile, '{}'),
            CASE WHEN NOT (commission -> 'by_owner')::boolean THEN commission ->> 'goal' END
         FROM participants JOIN directory USING (id) WHERE section = 'agents' AND id = ANY($1)",
    );
    type Agent = (PersonId, String, Option<Json<SelfReport>>, Option<String>);
    let agents: Vec<Agent> = agents.bind(ids).fetch_all(&mut *database).await?;
    for (id, name, said, goal) in agents {
        said.unwrap_or_default().store(id, &name, goal.as_ref(), &mut *database).await?;
    }
    Ok(())
}

async fn list_listings_anew(database: &mut PgConnection, ids: &[i64]) -> Result<()> {
    let listings = query_as(
        "SELECT l.id, to_jsonb(l), jsonb_build_object('id', p.id, 'name', name, 'kind', p.kind), withdrawn
         FROM listings l JOIN participants p ON p.id = seller WHERE l.id = ANY($1)",
    );
    let listings: Vec<(i64, Json<ListingText>, Json<Person>, bool)> =
        listings.bind(ids).fetch_all(&mut *database).await?;
    for (id, text, author, withdrawn) in listings {
        text.index(id, &author, !withdrawn, &mut *database).await?;
    }
    Ok(())
}
