//! What an identity's hooks remember from one run to the next.

use std::{
    collections::BTreeSet,
    path::PathBuf,
    time::{Duration, SystemTime},
};

use anyhow::Context;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{
    commands::wait::mail::{Announced, Mail},
    failure::{Failure, Outcome},
    session::Session,
    store,
    wire::WorkState,
};

/// Claude Code stops waking for good after nine quick wakes with no tool call between them.
const QUICK_WAKES: u32 = 3;
const FIRST_SPACING: Duration = Duration::from_secs(15);
const LONGEST_SPACING: Duration = Duration::from_secs(300);
/// How long the hooks between tools leave a hub alone that did not answer.
const REST: Duration = Duration::from_secs(30);
const REPORT_INTERVAL: Duration = Duration::from_secs(30);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub waiter: Uuid,
    /// Waits beside `waiter`, for the ends of a turn that start none.
    pub backup: Uuid,
    /// The process that started the waiter.
    pub client: u32,
    /// At the last wake.
    pub announced: Announced,
    /// At the last notice of any kind. What a busy agent was told still wakes it, if its turn ends without a look.
    pub told: Announced,
    /// Since the agent last called a tool.
    pub unheeded_wakes: u32,
    pub woken_at: Option<SystemTime>,
    /// Those that refuse no more tool calls.
    pub spent_stops: BTreeSet<String>,
    reported: Option<(WorkState, SystemTime)>,
    hub_hung_at: Option<SystemTime>,
}

impl Record {
    pub fn may_wake_again(&self) -> bool {
        let Some(excess) = self.unheeded_wakes.checked_sub(QUICK_WAKES) else { return true };
        !is_within(self.woken_at, FIRST_SPACING.saturating_mul(2u32.saturating_pow(excess)).min(LONGEST_SPACING))
    }

    pub fn has_just_reported(&self, state: WorkState) -> bool {
        self.reported.is_some_and(|(reported, at)| reported == state && is_within(Some(at), REPORT_INTERVAL))
    }

    pub fn hub_has_just_hung(&self) -> bool {
        is_within(self.hub_hung_at, REST)
    }
}

fn is_within(moment: Option<SystemTime>, span: Duration) -> bool {
    moment.and_then(|moment| moment.elapsed().ok()).is_some_and(|age| age < span)
}

/// The file of one identity's record.
pub struct Wakes(PathBuf);

impl Wakes {
    pub fn of(session: &Session<'_>) -> Outcome<Self> {
        let no_profile =
            || Failure::usage("A hook needs a profile to remember its wakes. `plenum setup CLIENT` makes one.");
        let id = session.profile().ok_or_else(no_profile)?.id.as_deref().unwrap_or_default();
        let id = Uuid::try_parse(id).context("The profile has no valid id")?;
        Ok(Self(store::home()?.join(format!("wakes/{id}.json"))))
    }

    pub fn load(&self) -> Outcome<Record> {
        Ok(store::load(&self.0)?)
    }

    pub fn update<R>(&self, change: impl FnOnce(&mut Record) -> R) -> Outcome<R> {
        store::update(&self.0, |record| Ok(change(record)))
    }

    /// Writes only if it must, as most tool calls change nothing.
    pub fn note_tool_call(&self) -> Outcome<Record> {
        let record = self.load()?;
        if record.unheeded_wakes > 0 {
            self.update(|record| record.unheeded_wakes = 0)?;
        }
        Ok(record)
    }

    pub fn note_report(&self, state: WorkState) -> Outcome<()> {
        self.update(|record| record.reported = Some((state, SystemTime::now())))
    }

    pub fn note_hung_hub(&self) -> Outcome<()> {
        self.update(|record| record.hub_hung_at = Some(SystemTime::now()))
    }

    /// False if another hook has told the agent since `known`, as happens with tool calls in parallel.
    pub fn tell(&self, known: &Announced, mail: &Mail) -> Outcome<bool> {
        self.update(|record| {
            let is_first = record.told == *known;
            if is_first {
                record.told = mail.announced.clone();
            }
            is_first
        })
    }
}
