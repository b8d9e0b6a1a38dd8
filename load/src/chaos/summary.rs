//! The report of a fault test.

use std::{collections::BTreeMap, fmt, path::PathBuf};

use plenum::wire::EventKind;
use serde::Serialize;

use super::{
    Options,
    check::Findings,
    deployment::Blow,
    faults::Kind,
    history::{History, Outcome, Reply, Request},
};
use crate::report::{self, met, row};

const PROMISED_RECOVERY_MILLIS: u64 = 5000;
const MIN_OPERATIONS_OK: u64 = 1000;

#[derive(Serialize)]
pub struct Report {
    options: Options,
    secs: f64,
    total: Counts,
    operations: BTreeMap<&'static str, Counts>,
    /// What the checks had to work on.
    exercised: BTreeMap<&'static str, u64>,
    faults: BTreeMap<Kind, Faults>,
    slowest_recovery_millis: u64,
    violations: Findings,
    /// Why a run without violations would prove nothing.
    too_little: Vec<String>,
    saved_in: Option<PathBuf>,
    timeline: Vec<Blow>,
}

#[derive(Default, Serialize)]
struct Counts {
    ok: u64,
    failed: u64,
    unknown: u64,
}

#[derive(Serialize)]
struct Faults {
    count: usize,
    hits: u64,
    /// For each node.
    median_recovery_millis: Vec<u64>,
    slowest_recovery_millis: Vec<u64>,
}

impl Counts {
    fn note(&mut self, outcome: &Outcome) {
        *match outcome {
            Outcome::Ok(_) => &mut self.ok,
            Outcome::Failed(_) => &mut self.failed,
            Outcome::Unknown => &mut self.unknown,
        } += 1;
    }
}

impl Faults {
    fn of(kind: Kind, timeline: &[Blow], nodes: usize) -> Self {
        let blows = || timeline.iter().filter(|blow| blow.fault.kind == kind);
        let (median_recovery_millis, slowest_recovery_millis) = (0..nodes)
            .map(|node| {
                let mut times = Vec::from_iter(blows().filter_map(|blow| blow.recovery_millis[node]));
                times.sort_unstable();
                (times.get(times.len() / 2).copied().unwrap_or(0), times.last().copied().unwrap_or(0))
            })
            .unzip();
        let (count, hits) = (blows().count(), blows().map(|blow| blow.hits).sum());
        Self { count, hits, median_recovery_millis, slowest_recovery_millis }
    }
}

fn exercised(histories: &[History]) -> BTreeMap<&'static str, u64> {
    let operations = || histories.iter().flat_map(|history| &history.operations);
    let log = || histories.iter().flat_map(History::log);
    let events = |kind| log().filter(|entry| entry.kind == kind).count();
    let refusals = |code| operations().filter(|operation| operation.refusal() == Some(code)).count();
    let replies = |size: fn(&Request, &Reply) -> usize| {
        let sizes =
            operations().map(|at| if let Outcome::Ok(reply) = &at.outcome { size(&at.request, reply) } else { 0 });
        sizes.sum::<usize>()
    };
    let counts = [
        ("events", log().count()),
        ("holds", replies(|_, reply| matches!(reply, Reply::NotPosted).into())),
        ("forced", log().filter(|entry| entry.forced).count()),
        ("reads", replies(|request, _| matches!(request, Request::Read { .. }).into())),
        (
            "deliveries",
            replies(|request, reply| match (request, reply) {
                (Request::Subscribe { .. }, Reply::Events { seqs, .. }) => seqs.len(),
                _ => 0,
            }),
        ),
        ("items", replies(|_, reply| if let Reply::Items { seqs, .. } = reply { seqs.len() } else { 0 })),
        ("waits_behind_a_turn", histories.iter().map(|history| history.queued_for_turn).sum()),
        ("news", replies(|request, _| matches!(request, Request::Next).into())),
        ("socket_writes", operations().filter(|at| at.by_socket && at.acknowledged().is_some()).count()),
        ("amendments", replies(|request, _| matches!(request, Request::Reread { .. }).into())),
        ("pauses", events(EventKind::Pause)),
        ("departures", events(EventKind::Leave)),
        ("claims_won", events(EventKind::Claim)),
        ("claims_lost", refusals("already_claimed")),
        ("answers", events(EventKind::Answer)),
        ("expiries", events(EventKind::Expire)),
        ("leases_won", replies(|_, reply| matches!(reply, Reply::Leased { .. }).into())),
        ("leases_lost", refusals("leased")),
    ];
    counts.into_iter().map(|(name, count)| (name, count as u64)).collect()
}

impl Report {
    pub fn new(
        options: Options,
        secs: f64,
        histories: &[History],
        timeline: Vec<Blow>,
        violations: Findings,
        saved_in: Option<PathBuf>,
    ) -> Self {
        let (mut total, mut operations) = (Counts::default(), BTreeMap::<_, Counts>::new());
        for operation in histories.iter().flat_map(|history| &history.operations) {
            total.note(&operation.outcome);
            operations.entry(operation.request.name()).or_default().note(&operation.outcome);
        }
        let of_kind = |kind| (kind, Faults::of(kind, &timeline, options.nodes.into()));
        let faults: BTreeMap<_, _> = options.kinds().into_iter().map(of_kind).collect();
        let exercised = exercised(histories);

        let mut too_little = Vec::new();
        if total.ok < MIN_OPERATIONS_OK {
            too_little.push(format!("fewer than {MIN_OPERATIONS_OK} operations were ok"));
        }
        too_little.extend(exercised.iter().filter(|(_, count)| **count == 0).map(|(name, _)| format!("no {name}")));
        too_little.extend(faults.iter().filter(|(_, all)| all.hits == 0).map(|(kind, _)| format!("no {kind} hit")));
        let recoveries = timeline.iter().flat_map(|blow| &blow.recovery_millis).flatten();
        let slowest_recovery_millis = recoveries.copied().max().unwrap_or(0);
        Self {
            options,
            secs,
            total,
            operations,
            exercised,
            faults,
            slowest_recovery_millis,
            violations,
            too_little,
            saved_in,
            timeline,
        }
    }
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        !self.violations.is_empty()
    }

    fn proves_too_little(&self) -> bool {
        !self.too_little.is_empty()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Options { seed, nodes, .. } = self.options;
        writeln!(f, "seed {seed}, nodes {nodes}: {} faults in {:.0} s\n", self.timeline.len(), self.secs)?;
        row(f, "operation", format_args!("{:>9}{:>9}{:>9}", "ok", "failed", "unknown"))?;
        for (name, Counts { ok, failed, unknown }) in self.operations.iter().chain([(&"all", &self.total)]) {
            row(f, name, format_args!("{ok:>9}{failed:>9}{unknown:>9}"))?;
        }
        writeln!(f)?;
        row(f, "fault", format_args!("{:>9}{:>9}   ms to a write on each node: median, slowest", "count", "hits"))?;
        for (kind, Faults { count, hits, median_recovery_millis, slowest_recovery_millis }) in &self.faults {
            let times = format_args!("{median_recovery_millis:?}, {slowest_recovery_millis:?}");
            row(f, &kind.to_string(), format_args!("{count:>9}{hits:>9}   {times}"))?;
        }
        writeln!(f)?;
        let exercised = self.exercised.iter().map(|(name, count)| format!("{count} {}", name.replace('_', " ")));
        row(f, "exercised", Vec::from_iter(exercised).join(", "))?;
        let (slowest, promised) = (self.slowest_recovery_millis, PROMISED_RECOVERY_MILLIS);
        row(
            f,
            "slowest recovery",
            format_args!("{slowest} ms  target at most {promised}: {}", met(slowest <= promised)),
        )?;
        match (self.violations.is_empty(), self.too_little.is_empty()) {
            (true, true) => row(f, "check", "passed")?,
            (true, false) => row(f, "check", format_args!("TOO LITTLE to go by: {}", self.too_little.join("; ")))?,
            (false, _) => write!(f, "{:<19}FAILED\n{}", "check", self.violations)?,
        }
        self.saved_in.iter().try_for_each(|directory| row(f, "history", directory.display()))
    }
}
