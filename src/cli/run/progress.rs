//! What a runner leaves for the next in its room, and the lock that keeps a second one out.
//!
//! The read mark stays before a message that failed, so it cannot say which later ones have had their turn.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    failure::{Failure, Outcome},
    names,
    store::{self, Locked},
    wire::{Me, Seq},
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
    pub fn lock(me: &Me, room: &str) -> Outcome<Self> {
        let hash = Sha256::digest(format!("{} {room}", me.id));
        let path = store::home()?.join(format!("runs/{}.json", names::word_from(&hash)));
        Locked::try_open(path)?.map(Self).ok_or_else(|| {
            Failure::failed(format!(
                "Another runner already serves #{room} as {}, and each message would start both. Stop that one, or \
                 give this one a profile of its own.",
                me.name
            ))
        })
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
