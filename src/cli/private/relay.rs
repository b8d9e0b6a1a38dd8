//! One command from start to end, under the store's lock: do the work, show it, and only then record that it was shown.

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde_json::Value;
use uuid::Uuid;

use crate::{
    failure::{Failure, Outcome},
    names, output,
    private::{
        history::History,
        report::Report,
        sending::Step,
        vault::{Friend, Vault},
    },
    profiles::Profile,
    retry,
    session::Session,
    store::{self, Locked},
    text,
    wire::{
        Request, Seq,
        plaza::{PrivateAck, body},
    },
};

pub enum Task {
    Keys {
        replace: bool,
    },
    Send(String, Step),
    Read(Option<String>),
    /// With how many of the latest to skip.
    History(Option<String>, usize),
    Verify(String, Option<String>),
}

pub struct Relay<'a> {
    session: &'a Session<'a>,
    file: Locked,
    pub vault: Vault,
    pub history: History,
    pub me: String,
    pub report: Report,
    /// The friends whose messages are in the report, and how far the hub has each acked.
    pub shown: Vec<(String, Seq)>,
}

/// `show` says whether the report reached a reader.
pub async fn perform(session: &Session<'_>, task: Task, show: impl FnOnce(&Report) -> Outcome<bool>) -> Outcome {
    let mut relay = Relay::open(session)?;
    if !matches!(task, Task::History(..)) {
        relay.publish(matches!(task, Task::Keys { replace: true })).await?;
    }
    match task {
        Task::Keys { .. } => relay.report.fingerprint = Some(relay.fingerprint()),
        Task::Send(name, step) => relay.send(&names::key(&name), step).await?,
        Task::Read(Some(name)) => relay.read(&names::key(&name)).await?,
        Task::Read(None) => relay.read_all().await?,
        Task::History(name, offset) => return relay.recall(name.as_deref().map(names::key), offset, show),
        Task::Verify(name, fingerprint) => relay.verify(&names::key(&name), fingerprint).await?,
    }
    for (name, _) in &relay.shown {
        relay.history.add(name, &relay.vault.friends[name].unshown)?;
    }
    relay.report.has_only_history =
        relay.report.is_reading && relay.report.messages.is_empty() && relay.history.exists();
    if show(&relay.report)? {
        relay.record().await?;
    }
    Ok(relay.report.exit())
}

fn needs_profile() -> Failure {
    Failure::usage("Keys are kept with a profile, and PLENUM_TOKEN has none. Make one: plenum register NAME")
}

/// Where a profile's keys are.
pub fn store_of(profile: &Profile) -> Outcome<PathBuf> {
    let id = profile.id.as_ref().and_then(|id| Uuid::try_parse(id).ok()).ok_or_else(needs_profile)?;
    Ok(store::home()?.join(format!("private/{id}.json")))
}

impl<'a> Relay<'a> {
    pub fn open(session: &'a Session<'a>) -> Outcome<Self> {
        let profile = session.profile().ok_or_else(needs_profile)?;
        let path = store_of(profile)?;
        let (history, file) = (History::beside(&path), Locked::open(path)?);
        let (vault, me) = (file.load()?, profile.name.clone());
        Ok(Self { session, file, vault, history, me, report: Report::default(), shown: Vec::new() })
    }

    fn recall(&self, name: Option<String>, offset: usize, show: impl FnOnce(&Report) -> Outcome<bool>) -> Outcome {
        let (messages, has_earlier) = self.history.page(name.as_deref(), offset)?;
        let earlier_offset = has_earlier.then(|| offset + messages.len());
        let report = Report { messages, earlier_offset, is_history: true, ..Report::default() };
        show(&report)?;
        Ok(report.exit())
    }

    pub fn friend(&mut self, name: &str) -> &mut Friend {
        self.vault.friends.entry(name.to_owned()).or_default()
    }

    pub fn save(&self) -> Outcome<()> {
        Ok(self.file.save(&self.vault)?)
    }

    /// Every call to the hub. Each is safe to repeat; a repeated claim only wastes a key.
    pub async fn call<T: DeserializeOwned>(&self, request: &impl Request) -> Outcome<T> {
        let (session, body) = (self.session, Value::from(body(request)));
        let reply = retry::briefly(async || session.client.connect(&body).await).await;
        serde_json::from_value(reply.map_err(|error| session.explain(error))?).map_err(|error| {
            Failure::failed(format!("Cannot read the reply of {}: {error}.", session.client.address()))
        })
    }

    async fn record(&mut self) -> Outcome<()> {
        for delivery in &self.report.sent {
            let friend = self.vault.friends.entry(delivery.to.clone()).or_default();
            (friend.outbox, friend.draft) = (None, delivery.draft.clone());
        }
        let mut acks = Vec::new();
        for (name, acked_through) in std::mem::take(&mut self.shown) {
            let friend = self.friend(&name);
            friend.unshown.clear();
            friend.seen = friend.cursor;
            acks.extend((friend.seen > acked_through).then(|| PrivateAck::new(name, friend.seen)));
        }
        self.save()?;
        for ack in acks {
            if let Err(failure) = self.call::<Value>(&ack).await {
                let cause = text::visible(&failure.problem.detail);
                output::note(&format!("plenum: your inbox is cleared at the next read, as this ack failed: {cause}\n"));
                break;
            }
        }
        Ok(())
    }
}

/// A refusal that is the client's own.
pub fn refusal(code: &str, title: &str, detail: String) -> Failure {
    let mut failure = Failure::failed(detail);
    let problem = &mut failure.problem;
    (problem.type_uri, problem.status) = (format!("urn:plenum:problem:{code}"), 409);
    (problem.code, problem.title) = (code.into(), title.into());
    failure
}
