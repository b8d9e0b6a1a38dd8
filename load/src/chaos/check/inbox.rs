//! Each inbox against the events that were addressed to its owner. One client polls and acks for a member, and it
//! polls until the inbox is empty at the end.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use plenum::wire::EventKind;

use super::{Report, Violation::*};
use crate::chaos::history::{Entry, History, Member, Micros, Outcome, Reply, Request, Seq};

pub fn check(history: &History, report: Report) {
    let mut acknowledged_at = HashMap::new();
    for operation in &history.operations {
        if let Some((_, seq)) = operation.acknowledged() {
            acknowledged_at.entry(seq).or_insert(operation.end_micros);
        }
    }
    let mut owed = BTreeMap::<Member, BTreeSet<Seq>>::new();
    for operation in
        history.operations.iter().filter(|operation| matches!(operation.request, Request::Poll | Request::Next))
    {
        owed.entry(operation.member).or_default();
    }
    for entry in history.log() {
        if let Some(member) = addressee(history, entry) {
            owed.entry(member).or_default().insert(entry.seq);
        }
    }
    for (member, owed) in owed {
        check_one(history, member, &owed, &acknowledged_at, report);
    }
}

/// Who must get an item for this event.
fn addressee(history: &History, entry: &Entry) -> Option<Member> {
    match entry.kind {
        EventKind::Message | EventKind::Ask => entry.to,
        EventKind::Answer | EventKind::Decline | EventKind::Expire => history.entry(entry.thread)?.author,
        _ => None,
    }
}

fn check_one(
    history: &History,
    member: Member,
    owed: &BTreeSet<Seq>,
    acknowledged_at: &HashMap<Seq, Micros>,
    report: Report,
) {
    let (mut shown, mut acked, mut last_whole_poll) = (HashSet::new(), HashSet::<Seq>::new(), None);
    for operation in history.operations.iter().filter(|operation| operation.member == member) {
        match (&operation.request, &operation.outcome) {
            (Request::Ack(items), Outcome::Ok(_)) => acked.extend(items),
            (Request::Poll | Request::Next, Outcome::Ok(Reply::Items { seqs, is_whole })) => {
                if seqs.iter().collect::<HashSet<_>>().len() < seqs.len() {
                    report(Duplicate, format_args!("{operation} has an item twice: {seqs:?}"));
                }
                if let Some(seq) = seqs.iter().find(|seq| acked.contains(seq)) {
                    report(LostWrite, format_args!("{operation} has item {seq} again, after its ack"));
                }
                for seq in seqs.iter().filter(|seq| shown.insert(**seq)) {
                    if !owed.contains(seq) {
                        report(ReadOfUncommitted, format_args!("{operation} has item {seq}, which no event made"));
                    } else if let Some((poll, began)) = last_whole_poll
                        && acknowledged_at.get(seq).is_some_and(|at| *at < began)
                    {
                        report(StaleRead, format_args!("{poll} lacked item {seq}, which was acknowledged"));
                    }
                }
                if *is_whole {
                    last_whole_poll = Some((operation, operation.start_micros));
                }
            }
            _ => {}
        }
    }
    for seq in owed.iter().filter(|seq| !shown.contains(seq)) {
        report(LostInboxItem, format_args!("member {member} never got an item for event {seq}"));
    }
}
