//! What an agent has dealt with, acked or not: speech that it wrote against, or that a hold showed it before it chose.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    Draft, Line, MAIN_LINE, MAX_SHOWN_LINES,
    decide::Step,
    speech::Plan,
    wire::{EventKind, ParticipantKind, Seq},
};

/// It may fall short of the truth, which costs only that something is shown again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Dealt {
    all_lines: Seq,
    /// Those that are further on than that.
    lines: BTreeMap<Line, Seq>,
    /// The line and the version of the last hold that it was shown.
    pub last_hold: Option<(Line, Seq)>,
}

impl Dealt {
    pub fn of(&self, line: Line) -> Seq {
        self.lines.get(&line).copied().unwrap_or(self.all_lines)
    }

    fn note(&mut self, everywhere: Seq, lines: &[(Line, Seq)]) {
        for &(line, seq) in lines {
            self.lines.insert(line, self.of(line).max(seq));
        }
        self.all_lines = self.all_lines.max(everywhere);
        self.lines.retain(|_, seq| *seq > self.all_lines);
        while self.lines.len() > MAX_SHOWN_LINES {
            self.lines.pop_first();
        }
    }
}

impl Step<'_> {
    /// Before the commit of what was written against `seen`.
    pub fn note_written_against(&mut self, plan: &Plan, seen: Seq) {
        let me = self.who.id;
        let dealt_everywhere = self.room.shown.get(&me).map_or(0, |shown| shown.dealt.all_lines);
        // The log itself says that a message in the main line passed the check, so the usual send writes nothing here.
        let is_in_log = plan.line == MAIN_LINE && matches!(plan.event.kind, EventKind::Message | EventKind::Ask);
        if is_in_log && self.room.tally.thread_seq <= dealt_everywhere {
            return;
        }
        let shown = self.room.shown_to(me);
        let own_line = (!is_in_log).then(|| (plan.line, shown.credit(plan.line, seen)));
        self.note_dealt(seen.min(shown.everywhere()), own_line.as_slice());
    }

    /// Its author has chosen to drop it, or to post it unchecked.
    pub fn note_chosen(&mut self, draft: &Draft) {
        let shown = self.room.shown_to(self.who.id);
        let held = shown.dealt.last_hold.filter(|&(line, _)| line == draft.line);
        let in_line = held.map_or(0, |(_, version)| version).max(draft.seen);
        self.note_dealt(draft.seen.min(shown.everywhere()), &[(draft.line, in_line)]);
    }

    pub fn note_dealt(&mut self, everywhere: Seq, lines: &[(Line, Seq)]) {
        if self.who.kind == ParticipantKind::Agent {
            self.change_shown(self.who.id, |shown| shown.dealt.note(everywhere, lines));
        }
    }
}
