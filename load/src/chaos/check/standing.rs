//! Who may speak when, and what an amended event says.

use std::collections::HashSet;

use plenum::wire::EventKind;

use super::{Report, Violation::*};
use crate::chaos::history::{History, Member, Outcome, Reply, Request};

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

/// Whether the log has a reason for this refusal of this member.
pub fn explains(history: &History, member: Member, code: &str) -> bool {
    let has = |kind, author: Option<_>| {
        history.log().iter().any(|it| it.kind == kind && author.is_none_or(|who| it.author == Some(who)))
    };
    match code {
        "paused" => has(EventKind::Pause, None),
        "not_a_member" => has(EventKind::Leave, Some(member)),
        _ => false,
    }
}
