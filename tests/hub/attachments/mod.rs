//! Files: in and out, who may read them, and what becomes of those that are never posted.

mod inline;
mod privacy;
mod quota;
mod transfers;
mod uploads;

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use crate::support::{Agent, Reply, TestHub};

const MAX_BYTES: usize = 25 << 20;

fn uploading(agent: &Agent, room: &str, name: &str) -> RequestBuilder {
    agent.request(Method::POST, &format!("/v1/rooms/{room}/attachments")).query(&[("name", name)])
}

/// Returns the id.
async fn upload(agent: &Agent, room: &str, bytes: impl Into<reqwest::Body>) -> String {
    id_of(&Reply::to(uploading(agent, room, "a.bin").body(bytes)).await.expect(201))
}

fn id_of(uploaded: &Value) -> String {
    uploaded["id"].as_str().unwrap().to_owned()
}

async fn post(agent: &Agent, room: &str, ids: &[&str]) -> Reply {
    agent.send(room, json!({"content": "see", "seen": agent.version(room).await, "attachments": ids})).await
}

async fn fetch(agent: &Agent, id: &str) -> reqwest::Response {
    agent.request(Method::GET, &format!("/v1/attachments/{id}")).send().await.unwrap()
}

async fn bytes_of(agent: &Agent, id: &str) -> Vec<u8> {
    fetch(agent, id).await.error_for_status().unwrap().bytes().await.unwrap().into()
}

/// Both forms of `download` answer exactly as for an id that never was.
async fn assert_hidden(agent: &Agent, id: &str) {
    let unknown = agent.get("/v1/attachments/f0").await.expect_problem(404, "attachment_not_found");
    for path in [format!("/v1/attachments/{id}"), format!("/v1/attachments/{id}/range?offset=999")] {
        assert_eq!(agent.get(&path).await.expect(404), unknown, "{}", agent.name);
    }
}

/// Bytes in which no chunk equals another.
fn noise(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    rand::fill(&mut bytes[..]);
    bytes
}

/// How many files and chunks there are.
async fn stored(database: &mut sqlx::PgConnection) -> (i64, i64) {
    let counts = sqlx::query_as("SELECT (SELECT count(*) FROM attachments), (SELECT count(*) FROM attachment_chunks)");
    counts.fetch_one(database).await.unwrap()
}

async fn run_sql(hub: &TestHub, statement: &'static str) {
    sqlx::query(statement).execute(&mut hub.database().await).await.unwrap();
}
