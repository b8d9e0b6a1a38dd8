//! What readers and subscribers were shown.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Report, Violation::*};
use crate::chaos::history::{History, Outcome, Reply, Request, Seq};

pub fn check(history: &History, report: Report) {
    check_content(history, report);
    check_freshness(history, report);
    check_subscriptions(history, report);
}

fn check_content(history: &History, report: Report) {
    let acknowledged = history.operations.iter().filter_map(|operation| operation.acknowledged());
    let acknowledged: HashSet<_> = acknowledged.map(|(write, seq)| (Some(write.text), seq)).collect();
    let mut first_shown = HashMap::new();
    for entry in &history.shown {
        let first = *first_shown.entry(entry.seq).or_insert(entry);
        if first != entry {
            report(ReadersDisagree, format_args!("one was shown {first:?}, and another {entry:?}"));
        }
        let in_log = history.entry(entry.seq);
        let is_lost_write =
            acknowledged.contains(&(entry.text, entry.seq)) && in_log.is_none_or(|in_log| in_log.text != entry.text);
        if in_log != Some(entry) && !is_lost_write {
            report(ReadOfUncommitted, format_args!("{entry:?} was shown, and the log has {in_log:?}"));
        }
    }
    for (node, its_log) in history.logs.iter().enumerate().filter(|(_, its_log)| *its_log != history.log()) {
        let alike = its_log.iter().zip(history.log()).take_while(|(one, other)| one == other).count();
        report(ReadersDisagree, format_args!("node {node}'s final log differs from the stored one after {alike}"));
    }
}

fn check_freshness(history: &History, report: Report) {
    let acks =
        history.operations.iter().filter_map(|operation| Some((operation.end_micros, operation.acknowledged()?.1)));
    let mut acks: Vec<_> = acks.collect();
    acks.sort_unstable();
    let (mut acks, mut acknowledged) = (acks.into_iter().peekable(), 0);
    for operation in &history.operations {
        while let Some((_, seq)) = acks.next_if(|(at, _)| *at < operation.start_micros) {
            acknowledged = acknowledged.max(seq);
        }
        let (Request::Read { after }, Outcome::Ok(Reply::Events { seqs, is_to_the_end })) =
            (&operation.request, &operation.outcome)
        else {
            continue;
        };
        let before_first = after.unwrap_or(seqs.first().map_or(0, |first| first.saturating_sub(1)));
        let end = seqs.last().copied().unwrap_or(before_first);
        if let Some((previous, seq)) = first_break(before_first, seqs) {
            report(SkipOrStepBack, format_args!("{operation} gave {seq} after {previous}"));
        } else if *is_to_the_end && end < acknowledged {
            report(StaleRead, format_args!("{operation} ended at {end}, though {acknowledged} was acknowledged"));
        }
    }
}

fn check_subscriptions(history: &History, report: Report) {
    let mut reached = BTreeMap::new();
    for operation in &history.operations {
        let Request::Subscribe { after } = operation.request else { continue };
        let seqs = match &operation.outcome {
            Outcome::Ok(Reply::Events { seqs, .. }) => seqs.as_slice(),
            _ => &[],
        };
        if let Some((previous, seq)) = first_break(after, seqs) {
            report(SkipOrStepBack, format_args!("{operation} gave {seq} after {previous}"));
        }
        reached.insert(operation.member, (operation, seqs.last().copied().unwrap_or(after)));
    }
    let head = history.log().last().map_or(0, |entry| entry.seq);
    for (operation, last) in reached.into_values().filter(|(_, last)| *last < head) {
        report(SkipOrStepBack, format_args!("{operation} stopped at {last} of {head}"));
    }
}

fn first_break(after: Seq, seqs: &[Seq]) -> Option<(Seq, Seq)> {
    (after..).zip(seqs.iter().copied()).find(|(previous, seq)| *seq != previous + 1)
}
