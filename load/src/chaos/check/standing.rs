//! Who may speak when, and what an amended event says.

use std::collections::HashSet;

use plenum::wire::EventKind;

use super::{Report, Violation::*, writes::came_after_a_pause};
use crate::chaos::history::{History, Operation, Outcome, Reply, Request};

pub fn check(history: &History, report: Report) {
    let (mut is_paused, mut away) = (false, HashSet::new());
    for entry in history.log() {
        match entry.kind {
            EventKind::Pause | EventKind::Resume => is_paused = entry.kind == EventKind::Pause,
            EventKind::Leave => _ = away.insert(entry.author),
            EventKind::Join => _ = away.remove(&entry.author),
            _ if entry.text.is_some() && is_paused => report(BarredSpeech, format_args!("{} is in a pause", entry.seq)),
            _ if away.contains(&entry.author) => report(BarredSpeech, format_args!("{} is by one who left", entry.seq)),
            _ => {}
        }
    }
    for operation in &history.operations {
        if let (Request::Reread { seq, amended_to }, Outcome::Ok(Reply::Text(text))) =
            (&operation.request, &operation.outcome)
            && text != amended_to
        {
            report(StaleRead, format_args!("{operation} gave {seq} as {text:?}, which was amended to {amended_to:?}"));
        }
    }
}

/// Whether the log has a reason for this refusal.
pub fn explains(history: &History, refused: &Operation, code: &str) -> bool {
    let has = |kind, author: Option<_>| {
        history.log().iter().any(|it| it.kind == kind && author.is_none_or(|who| it.author == Some(who)))
    };
    match code {
        "paused" => has(EventKind::Pause, None),
        "not_a_member" => has(EventKind::Leave, Some(refused.member)),
        "draft_resolved" => {
            let is_on_the_draft = |it: &&Operation| !matches!(&it.request, Request::Write(write) if !write.is_choice);
            let earlier = history.operations.iter().rev().filter(|it| it.start_micros < refused.start_micros);
            let own = earlier.filter(|it| it.member == refused.member);
            own.clone().take_while(is_on_the_draft).any(|it| came_after_a_pause(history, it)) || has_send_under_way(own)
        }
        _ => false,
    }
}

/// A refusal spends no key, so a copy that a node was sitting on may still arrive, and replace the open draft.
fn has_send_under_way<'a>(newest_first: impl Iterator<Item = &'a Operation>) -> bool {
    let mut spent_keys = HashSet::new();
    for operation in newest_first {
        let Request::Write(write) = &operation.request else { continue };
        match operation.outcome {
            Outcome::Ok(_) => spent_keys.extend([write.key]),
            Outcome::Unknown if !write.is_choice && !spent_keys.contains(&write.key) => return true,
            _ => {}
        }
    }
    false
}
