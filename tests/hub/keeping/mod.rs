//! Backups, restores and redactions.

mod backup;
mod lost_history;
mod redact;
mod revoked;
mod stored;

use serde_json::{Value, json};

use crate::support::*;

/// The same caller with no connection left over from before a restart.
fn afresh<const N: usize>(hub: &TestHub, agents: [&Agent; N]) -> [Agent; N] {
    agents.map(|agent| Agent::new(&hub.url, &agent.name, agent.token.as_deref()))
}

async fn upload(agent: &Agent, room: &str, name: &str, text: &str) -> Value {
    let path = format!("/v1/rooms/{room}/attachments/inline");
    agent.post(&path, json!({"name": name, "text": text})).await.expect(201)["id"].take()
}

#[track_caller]
fn assert_refused(outcome: Result<String, String>, words: &str) {
    assert!(outcome.as_ref().is_err_and(|error| error.contains(words)), "no {words:?} in {outcome:?}");
}
