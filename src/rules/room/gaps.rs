//! The numbers that a restore skipped. Whoever names one has it from history that is lost.

use serde::Deserialize;

use crate::{
    Effect, Outcome, check_version,
    wire::{Code, Refusal, Seq},
};

/// The log goes from event `kept` straight to a `restore` event at `base` + 1.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Gap {
    pub kept: Seq,
    pub base: Seq,
}

impl Gap {
    pub(crate) fn skips(&self, seq: Seq) -> bool {
        self.kept < seq && seq <= self.base
    }
}

/// `base` passes, as the way to read an event is to start one before it.
pub(crate) fn check_not_lost(gaps: &[Gap], field: &str, version: Seq) -> Result<(), Refusal> {
    let Some(gap) = gaps.iter().find(|gap| gap.skips(version) && version != gap.base) else { return Ok(()) };
    let mut refusal = Code::HistoryLost.because(format!(
        "`{field}` is {version}, from a part of this room's log that was lost when the hub was restored from a backup. \
         Nothing was done. Read the room again, and repeat whatever is missing there."
    ));
    refusal.resume_after = Some(gap.kept);
    Err(refusal)
}

impl Outcome {
    /// For the outcome of a look: whether `cursor` is a place in the log.
    pub fn check_cursor(&self, field: &str, cursor: Seq) -> Result<(), Refusal> {
        let Effect::Looked { gaps, .. } = &self.effect else { unreachable!("a look says what it saw") };
        check_version(field, cursor, self.head).and_then(|()| check_not_lost(gaps, field, cursor))
    }
}
