//! The checker of a fault test: a history goes in, and named violations come out. It does no I/O.

mod inbox;
mod reads;
mod standing;
#[cfg(test)]
mod tests;
mod turns;
mod writes;

use std::{collections::BTreeMap, fmt};

use serde::Serialize;

use super::history::{History, Operation};

const MAX_EXAMPLES: usize = 3;
/// What a correct hub may say to these clients: that they lost a race, or should retry.
const FAIR_REFUSALS: [&str; 7] =
    ["already_claimed", "ask_state", "leased", "lease_ended", "busy", "stopping", "unavailable"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Violation {
    LostWrite,
    Duplicate,
    RefusedWriteInLog,
    BrokenLog,
    StaleSend,
    BarredSpeech,
    ReadersDisagree,
    ReadOfUncommitted,
    StaleRead,
    SkipOrStepBack,
    LostInboxItem,
    TwoWinners,
    AskEndedTwiceOrNever,
    WrongRefusal,
    /// Not in the history: whoever causes the faults reports it.
    NoRecovery,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::LostWrite => "lost write",
            Self::Duplicate => "duplicate",
            Self::RefusedWriteInLog => "a refused write in the log",
            Self::BrokenLog => "a broken log",
            Self::StaleSend => "a stale send that committed unforced",
            Self::BarredSpeech => "speech in a pause, or by one who had left",
            Self::ReadersDisagree => "two readers disagreeing on a seq",
            Self::ReadOfUncommitted => "a read of something never committed",
            Self::StaleRead => "a stale read",
            Self::SkipOrStepBack => "a skip or step back in a subscription",
            Self::LostInboxItem => "a lost inbox item",
            Self::TwoWinners => "two winners of a claim or lease",
            Self::AskEndedTwiceOrNever => "an ask that ended twice or never",
            Self::WrongRefusal => "a wrong refusal",
            Self::NoRecovery => "no recovery",
        })
    }
}

#[derive(Default, Serialize)]
pub struct Findings(BTreeMap<Violation, Cases>);

#[derive(Default, Serialize)]
struct Cases {
    count: u64,
    examples: Vec<String>,
}

impl Findings {
    pub fn report(&mut self, violation: Violation, example: impl fmt::Display) {
        let cases = self.0.entry(violation).or_default();
        cases.count += 1;
        if cases.examples.len() < MAX_EXAMPLES {
            cases.examples.push(example.to_string());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|(violation, Cases { count, examples })| {
            writeln!(f, "  {violation}: {count}")?;
            examples.iter().try_for_each(|example| writeln!(f, "    {example}"))
        })
    }
}

pub fn check(history: &History, findings: &mut Findings) {
    let report: Report = &mut |violation, what| findings.report(violation, format_args!("{}: {what}", history.room));
    writes::check(history, report);
    reads::check(history, report);
    inbox::check(history, report);
    turns::check(history, report);
    standing::check(history, report);
    for operation in &history.operations {
        let is_fair = |code: &&str| FAIR_REFUSALS.contains(code) || standing::explains(history, operation, code);
        if let Some(code) = operation.refusal().filter(|code| !is_fair(code)) {
            report(Violation::WrongRefusal, format_args!("{operation} got {code:?}"));
        }
    }
}

type Report<'a> = &'a mut dyn FnMut(Violation, fmt::Arguments);

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (name, secs) = (self.request.name(), self.start_micros as f64 / 1e6);
        write!(f, "member {}'s {name} on node {} at {secs:.6} s", self.member, self.node)
    }
}
