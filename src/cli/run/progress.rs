//! What a runner leaves for the next in its room, and the lock that keeps a second one out.
//!
//! The read mark stays before a message that failed, so it cannot say which later ones have had their turn.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    failure::Outcome,
    store::{self, Locked},
    wire::Seq,
};

const MAX_FAILED: usize = 1000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    /// Every event up to here is dealt with, but for those that failed.
    pub through: Seq,
    /// With the attempts made at each, so that no later one repeats a retry key.
    pub failed: BTreeMap<Seq, usize>,
}

pub struct ProgressFile(Locked);

impl ProgressFile {
    /// None if another runner has it.
    pub fn lock(key: &str) -> Outcome<Option<Self>> {
        Ok(Locked::try_open(store::home()?.join(format!("runs/{key}.json")))?.map(Self))
    }

    pub fn load(&self) -> Outcome<Progress> {
        Ok(self.0.load()?)
    }

    /// Past its bound it vouches for less, and the next runner repeats the rest.
    pub fn save(&self, progress: &Progress) -> Outcome<()> {
        let mut kept = progress.clone();
        if let Some(&first_dropped) = progress.failed.keys().nth(MAX_FAILED) {
            kept.failed.retain(|&seq, _| seq < first_dropped);
            kept.through = kept.through.min(first_dropped - 1);
        }
        Ok(self.0.save(&kept)?)
    }
}
