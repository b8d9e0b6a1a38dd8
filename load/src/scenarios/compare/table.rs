//! Each row's figure, its peer's, their ratio and its target.

use std::fmt;

use serde::Serialize;

use super::{
    Options, Row,
    contests::{BATCH_ROWS, Contest, Outcome},
};
use crate::{
    chart::{Chart, figure},
    check::Verdict,
    journal::MESSAGE_BYTES,
    meter::{Figures, Timing},
    report::{self, row},
    scenarios::contended,
    stats::Spread,
};

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    timing: Timing,
    rows: Vec<Line>,
    missing: Vec<Missing>,
}

#[derive(Serialize)]
struct Line {
    row: Row,
    work: String,
    beside: String,
    /// The hub's median over the peer's.
    ratio: f64,
    target: f64,
    met: bool,
    hub: Figures,
    peer: Figures,
    check: Verdict,
}

#[derive(Serialize)]
struct Missing {
    row: Row,
    advice: String,
}

impl Row {
    /// The work, what it is measured beside, and the ratio to reach.
    fn terms(self, options: &Options) -> (String, String, f64) {
        let Options { clients, door, in_flight, fanout, .. } = options;
        match self {
            Row::Http => (format!("HTTP, {clients} clients, sends/s"), "pgbench, one-row INSERT".into(), 2.0),
            Row::Ws => (format!("WebSocket, {clients} clients, sends/s"), "Redis Streams, fsync always".into(), 0.8),
            Row::Pipelined => {
                (format!("{in_flight} in flight, sends/s"), format!("unnest INSERTs of {BATCH_ROWS}"), 0.6)
            }
            Row::Single => (format!("One client, {door}, p50 ms"), "a bare INSERT".into(), 1.6),
            Row::Contended => (
                format!("{clients} in one room, decisions/s"),
                format!("Plenum, {clients} rooms"),
                contended::MIN_RATIO,
            ),
            Row::Fanout => (format!("{} sockets, deliveries/s", fanout.sockets), "NATS core, WebSocket".into(), 1.0),
        }
    }

    fn is_latency(self) -> bool {
        self == Row::Single
    }

    fn spread(self, figures: &Figures) -> &Spread {
        figures.p50_millis.as_ref().filter(|_| self.is_latency()).unwrap_or(&figures.per_sec)
    }
}

impl Report {
    pub(super) fn new(timing: Timing) -> Self {
        Self { timing, rows: Vec::new(), missing: Vec::new() }
    }

    pub(super) fn add(&mut self, row: Row, options: &Options, outcome: Outcome) {
        let Contest { hub, peer, check } = match outcome {
            Ok(contest) => contest,
            Err(advice) => return self.missing.push(Missing { row, advice }),
        };
        let (work, beside, target) = row.terms(options);
        let ratio = row.spread(&hub).median / row.spread(&peer).median;
        let met = if row.is_latency() { ratio <= target } else { ratio >= target };
        self.rows.push(Line { row, work, beside, ratio, target, met, hub, peer, check });
    }
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        self.rows.iter().any(|line| line.check.violations + line.hub.mishaps.wrong > 0)
    }

    fn charts(&self) -> Vec<Chart> {
        let groups = self.rows.iter().map(|line| {
            let bars = [("Plenum", &line.hub), (&line.beside, &line.peer)];
            let bars = bars.map(|(label, figures)| (label.to_owned(), line.row.spread(figures).median));
            let hint = if line.row.is_latency() { " (less is better)" } else { "" };
            (format!("{}{hint}: {:.2}×", line.work, line.ratio), bars.into())
        });
        vec![Chart::bars("compare", "Plenum beside its peers, in one run", groups.collect())]
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Line { row: kind, work, beside, hub, peer, check, .. } in &self.rows {
            writeln!(f, "{work}")?;
            hub.show(f, "a second")?;
            let digits = if kind.is_latency() { 3 } else { 0 };
            row(f, "peer", format_args!("{:.digits$}: {beside}", kind.spread(peer)))?;
            row(f, "check", format_args!("{check}\n"))?;
        }
        writeln!(f, "{MESSAGE_BYTES}-byte messages, medians of {} by turns\n", self.timing)?;
        writeln!(f, "{:<32}{:>10}{:>11}  {:<28}{:>6}  target", "work", "Plenum", "peer", "", "ratio")?;
        for Line { row, work, beside, ratio, target, met, hub, peer, .. } in &self.rows {
            let [ours, theirs] = [hub, peer].map(|figures| figure(row.spread(figures).median));
            let (bound, verdict) = (if row.is_latency() { '≤' } else { '≥' }, if *met { "met" } else { "short" });
            writeln!(f, "{work:<32}{ours:>10}{theirs:>11}  {beside:<28}{ratio:>6.2}  {bound} {target:.1}  {verdict}")?;
        }
        self.missing.iter().try_for_each(|missing| writeln!(f, "not run: {}", missing.advice))
    }
}
