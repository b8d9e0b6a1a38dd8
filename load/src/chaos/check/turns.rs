//! What only one may have or may happen only once: claims, the ends of asks, and leases.

use std::collections::{BTreeMap, HashMap};

use plenum::wire::EventKind;

use super::{Report, Violation::*};
use crate::chaos::history::{Entry, History, Member, Micros, Operation, Outcome, Reply, Request, Seq};

pub fn check(history: &History, report: Report) {
    check_claims(history, report);
    check_ends(history, report);
    check_leases(history, report);
}

/// Whoever owes an ask, or was told or recorded as taking a debtor's step in it, has won it.
fn check_claims(history: &History, report: Report) {
    let is_debtors = |kind| matches!(kind, EventKind::Claim | EventKind::Answer | EventKind::Decline);
    let recorded = history.log().iter().filter_map(|entry| match entry.kind {
        EventKind::Ask => Some((entry.seq, entry.to?)),
        kind => is_debtors(kind).then_some((entry.thread, entry.author?)),
    });
    let told = history.operations.iter().filter_map(|operation| {
        let (write, _) = operation.acknowledged()?;
        is_debtors(write.kind).then_some((write.thread, operation.member))
    });
    let mut winners: Vec<(Seq, Member)> = recorded.chain(told).collect();
    winners.sort_unstable();
    winners.dedup();
    for same_ask in winners.chunk_by(|one, other| one.0 == other.0) {
        if let [(ask, one), (_, other), ..] = same_ask {
            report(TwoWinners, format_args!("members {one} and {other} both took the ask at {ask}"));
        }
    }
}

fn check_ends(history: &History, report: Report) {
    let mut ends = BTreeMap::<Seq, Option<&Entry>>::new();
    for entry in history.log() {
        if entry.kind == EventKind::Ask {
            ends.insert(entry.seq, None);
        }
        if !matches!(entry.kind, EventKind::Answer | EventKind::Decline | EventKind::Expire | EventKind::Close) {
            continue;
        }
        let Some(earlier) = ends.get_mut(&entry.thread).and_then(|end| end.replace(entry)) else { continue };
        let may_follow = match entry.kind {
            EventKind::Close => earlier.kind != EventKind::Close,
            EventKind::Answer => entry.late && earlier.kind == EventKind::Expire,
            _ => false,
        };
        if !may_follow {
            let (ask, first, second) = (entry.thread, (earlier.kind, earlier.seq), (entry.kind, entry.seq));
            report(AskEndedTwiceOrNever, format_args!("the ask at {ask} ended with {first:?} and with {second:?}"));
        }
    }
    for (ask, _) in ends.iter().filter(|(ask, end)| end.is_none() || history.running_asks.contains(ask)) {
        report(AskEndedTwiceOrNever, format_args!("the ask at {ask} never ended"));
    }
}

/// A lease is certainly held from the reply that grants it until it may have run out, or its release is first sent.
fn check_leases(history: &History, report: Report) {
    let mut released_at = HashMap::new();
    for operation in &history.operations {
        if let Request::Release { lease } = operation.request {
            released_at.entry((lease, operation.member)).or_insert(operation.start_micros);
        }
    }
    let held = history.operations.iter().filter_map(|operation| {
        let Outcome::Ok(Reply::Leased { lease, until_micros }) = operation.outcome else { return None };
        let end = until_micros.min(released_at.get(&(lease, operation.member)).copied().unwrap_or(Micros::MAX));
        (operation.end_micros < end).then_some((operation, end))
    });
    let mut held: Vec<_> = held.collect();
    held.sort_by_key(|(grant, _)| grant.end_micros);
    let mut in_force: Vec<(&Operation, Micros)> = Vec::new();
    for (grant, end) in held {
        in_force.retain(|(_, end)| *end > grant.end_micros);
        if let Some((other, _)) = in_force.iter().find(|(other, _)| other.member != grant.member) {
            report(TwoWinners, format_args!("{grant} was granted while {other} was in force"));
        }
        in_force.push((grant, end));
    }
}
