//! Clients in a closed loop: each sends, waits for the reply, notes it, and sends again.

use std::{
    fmt::Write as _,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow};
use plenum::wire::Seq;
use tokio::task::JoinSet;

use crate::{
    agents::Room,
    check::{Outcome, Write},
    door::{Connection, Endpoint, Reply},
    stats::Latencies,
};

pub const MESSAGE_BYTES: usize = 200;
const REPLY_TIMEOUT: Duration = Duration::from_secs(30);
/// Keeps a client from spinning on a hub that refuses or is down.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(50);
/// ASCII that needs no escape in JSON or SQL.
const PROSE: &str = "The build on the release branch is green again after the flaky migration test was fixed. \
    I reviewed the retry logic and left two comments about timeouts, neither of which blocks the merge. Next I will \
    compare the query plans before and after the new index, write up what changed for the operators, and hand the \
    remaining checklist to whoever picks up the deployment tomorrow morning. Tell me if the order should differ.";

/// Appends a message that no other sender or number gives, so that a run need not keep its texts.
pub fn push_message(text: &mut String, sender: usize, number: usize) {
    let end = text.len() + MESSAGE_BYTES;
    let _ = write!(text, "{sender}.{number} ");
    let prose = &PROSE[number % (PROSE.len() - MESSAGE_BYTES)..];
    text.push_str(&prose[..end - text.len()]);
}

#[derive(Default)]
pub struct Tally {
    pub committed: u64,
    pub held: u64,
    pub errors: u64,
    pub first_error: Option<String>,
    pub latencies: Latencies,
}

impl Tally {
    pub fn absorb(&mut self, later: Tally) {
        self.committed += later.committed;
        self.held += later.held;
        self.errors += later.errors;
        self.first_error = self.first_error.take().or(later.first_error);
        self.latencies.absorb(&later.latencies);
    }

    fn count(&mut self, reply: &Result<Reply>, latency: Duration) {
        let error = match reply {
            Ok(Reply::Committed { .. }) => {
                self.committed += 1;
                return self.latencies.record(latency);
            }
            Ok(Reply::Held { .. }) => return self.held += 1,
            Ok(Reply::Refused(problem)) => format!("{} {:?}", problem.status, problem.detail),
            Err(error) => format!("{error:#}"),
        };
        self.errors += 1;
        self.first_error.get_or_insert(error);
    }
}

pub struct Sender {
    id: usize,
    name: String,
    token: String,
    room: String,
    endpoint: Endpoint,
    keys: bool,
    seen: Seq,
    /// The `seen` and the outcome of each message, by its number.
    attempts: Vec<(Seq, Outcome)>,
}

impl Sender {
    /// One for each member of each room.
    pub fn for_all(rooms: &[Room], endpoint: &Endpoint, keys: bool) -> Vec<Sender> {
        let members = rooms.iter().flat_map(|room| room.members.iter().map(move |agent| (room, agent)));
        let senders = members.enumerate().map(|(id, (room, agent))| Sender {
            id,
            name: agent.name.clone(),
            token: agent.token.clone(),
            room: room.name.clone(),
            endpoint: endpoint.clone(),
            keys,
            seen: 0,
            attempts: Vec::new(),
        });
        senders.collect()
    }

    pub fn room(&self) -> &str {
        &self.room
    }

    /// All that it has sent, for the checker.
    pub fn writes(&self) -> impl Iterator<Item = Write> {
        self.attempts.iter().enumerate().map(|(number, &(seen, outcome))| {
            let mut content = String::with_capacity(MESSAGE_BYTES);
            push_message(&mut content, self.id, number);
            Write { author: self.name.clone(), content: Some(content), seen, outcome, ..Write::default() }
        })
    }

    async fn connect(&self) -> Result<Connection> {
        let connecting = self.endpoint.connect(&self.token, &self.room);
        tokio::time::timeout(REPLY_TIMEOUT, connecting).await.map_err(anyhow::Error::from).flatten()
    }

    /// A held message is not sent again: the next one, on the hold's version, replaces its draft.
    async fn run(mut self, connection: Connection, deadline: Instant, tally: Arc<Mutex<Tally>>) -> Self {
        let mut connection = Some(connection);
        let mut fields = String::new();
        while Instant::now() < deadline {
            let began = Instant::now();
            let reply = self.send_next(&mut connection, &mut fields).await;
            tally.lock().expect("counting does not panic").count(&reply, began.elapsed());
            match reply {
                Ok(Reply::Committed { version, .. } | Reply::Held { version }) => self.seen = version,
                _ => tokio::time::sleep(PAUSE_AFTER_ERROR).await,
            }
        }
        self
    }

    async fn send_next(&mut self, connection: &mut Option<Connection>, fields: &mut String) -> Result<Reply> {
        let open = match connection {
            Some(open) => open,
            None => connection.insert(self.connect().await?),
        };
        let number = self.attempts.len();
        fields.clear();
        if self.keys {
            // Random, as real keys are: keys in order would flatter the index.
            write!(fields, r#""key":"{:032x}","#, rand::random::<u128>())?;
        }
        write!(fields, r#""seen":{},"content":""#, self.seen)?;
        push_message(fields, self.id, number);
        fields.push('"');

        let reply = tokio::time::timeout(REPLY_TIMEOUT, open.send(fields)).await;
        let reply = reply.unwrap_or_else(|_| Err(anyhow!("no reply within {REPLY_TIMEOUT:?}")));
        let outcome = match &reply {
            Ok(Reply::Committed { seq, .. }) => Outcome::Committed(Some(*seq)),
            Ok(Reply::Held { .. }) => Outcome::NotPosted,
            Ok(Reply::Refused(problem)) if problem.status < 500 => Outcome::NotPosted,
            Ok(Reply::Refused(_)) | Err(_) => Outcome::Unknown,
        };
        self.attempts.push((self.seen, outcome));
        if reply.is_err() {
            *connection = None;
        }
        reply
    }
}

/// Runs them all for `duration`. The time returned runs to the last reply.
pub async fn run_all(senders: &mut Vec<Sender>, duration: Duration) -> Result<(Tally, Duration)> {
    // The hub closes idle connections, so each round makes its own before the clock starts.
    let mut connections = Vec::new();
    for sender in senders.iter() {
        let failure = || format!("cannot open connection {} of {}", connections.len() + 1, senders.len());
        let connection = sender.connect().await.with_context(failure)?;
        connections.push(connection);
    }
    let tally = Arc::new(Mutex::new(Tally::default()));
    let start = Instant::now();
    let running = senders.drain(..).zip(connections);
    let running = running.map(|(sender, connection)| sender.run(connection, start + duration, tally.clone()));
    *senders = running.collect::<JoinSet<_>>().join_all().await;
    let took = start.elapsed();
    Ok((std::mem::take(&mut *tally.lock().expect("counting does not panic")), took))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn messages_are_distinct_and_of_the_stated_size() {
        let mut messages = HashSet::new();
        for (sender, number) in (0..20).flat_map(|sender| (0..500).map(move |number| (sender, number))) {
            let mut message = String::new();
            push_message(&mut message, sender, number);
            assert_eq!(message.len(), MESSAGE_BYTES);
            assert!(messages.insert(message));
        }
    }
}
