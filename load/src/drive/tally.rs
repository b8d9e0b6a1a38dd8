//! The replies of one round, counted and timed.

use std::{collections::BTreeMap, fmt, time::Duration};

use serde::Serialize;

use crate::{
    door::scan,
    stats::{Latencies, Percentiles},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Op {
    /// A write that committed.
    Send,
    /// A write that was held.
    Hold,
    Read,
    Inbox,
    Ack,
    Ask,
    Answer,
    Search,
    Delivery,
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

pub enum Reply {
    Done(Op),
    /// A 503.
    Shed,
    Failed(String),
    /// It contradicts what the server acknowledged before.
    Wrong(String),
}

impl Reply {
    pub fn refused(status: i64, body: &[u8]) -> Self {
        if status == 503 { Self::Shed } else { Self::Failed(scan::excerpt(body)) }
    }
}

/// All that was not done.
#[derive(Clone, Default, Serialize)]
pub struct Mishaps {
    pub shed: u64,
    pub errors: u64,
    pub wrong: u64,
    /// In an open loop: due, but still waiting for a free client when the time was up.
    pub unsent: u64,
    pub first_error: Option<String>,
}

impl Mishaps {
    pub fn absorb(&mut self, later: Mishaps) {
        self.shed += later.shed;
        self.errors += later.errors;
        self.wrong += later.wrong;
        self.unsent += later.unsent;
        self.first_error = self.first_error.take().or(later.first_error);
    }
}

impl fmt::Display for Mishaps {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { shed, errors, wrong, unsent, first_error } = self;
        write!(f, "{shed} shed with 503, {errors} errors, {wrong} wrong, {unsent} unsent")?;
        first_error.iter().try_for_each(|error| write!(f, "; the first: {error}"))
    }
}

#[derive(Default)]
pub struct Tally {
    pub done: BTreeMap<Op, (u64, Latencies)>,
    pub mishaps: Mishaps,
    /// From the first request to the last reply.
    pub took: Duration,
}

impl Tally {
    pub fn note(&mut self, reply: Reply, latency: Duration) {
        match reply {
            Reply::Done(op) => self.add(op, 1, latency),
            Reply::Shed => self.mishaps.shed += 1,
            Reply::Failed(error) => self.fail(1, error),
            Reply::Wrong(error) => {
                self.mishaps.wrong += 1;
                self.mishaps.first_error.get_or_insert(error);
            }
        }
    }

    pub fn add(&mut self, op: Op, count: u64, latency: Duration) {
        let (sum, latencies) = self.done.entry(op).or_default();
        *sum += count;
        latencies.record_many(latency, count);
    }

    pub fn add_untimed(&mut self, op: Op, count: u64) {
        self.done.entry(op).or_default().0 += count;
    }

    pub fn fail(&mut self, count: u64, error: String) {
        self.mishaps.errors += count;
        self.mishaps.first_error.get_or_insert(error);
    }

    pub fn absorb(&mut self, later: Tally) {
        for (op, (count, latencies)) in later.done {
            let total = self.done.entry(op).or_default();
            total.0 += count;
            total.1.absorb(&latencies);
        }
        self.mishaps.absorb(later.mishaps);
        self.took += later.took;
    }

    pub fn count(&self, ops: &[Op]) -> u64 {
        ops.iter().filter_map(|op| self.done.get(op)).map(|(count, _)| count).sum()
    }

    pub fn per_sec(&self, ops: &[Op]) -> f64 {
        self.count(ops) as f64 / self.took.as_secs_f64()
    }

    /// None if none of them was timed.
    pub fn latency(&self, ops: &[Op]) -> Option<Percentiles> {
        let mut all = Latencies::default();
        ops.iter().filter_map(|op| self.done.get(op)).for_each(|(_, latencies)| all.absorb(latencies));
        (!all.is_empty()).then(|| all.percentiles())
    }
}
