//! Who spoke last where: all that the Held Draft check needs, whatever the length of the log.

use serde::{Deserialize, Serialize};

use super::PersonId;
use crate::wire::{Code, Refusal, Seq};

/// A thread's first message, or [`MAIN_LINE`].
pub type Line = Seq;
pub const MAIN_LINE: Line = 0;

/// The latest speech, and the latest by anyone other than its speaker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Speakers {
    pub who: PersonId,
    pub seq: Seq,
    pub other_seq: Seq,
}

impl Speakers {
    pub fn note(&mut self, who: PersonId, seq: Seq) {
        let other_seq = self.latest_not_by(who);
        *self = Self { who, seq, other_seq };
    }

    pub fn latest_not_by(&self, who: PersonId) -> Seq {
        if self.who == who { self.other_seq } else { self.seq }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thread {
    pub root: Seq,
    /// One for each participant, starting with the first message's author.
    pub voices: Vec<Voice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Voice {
    pub who: PersonId,
    /// Their latest reply, or 0.
    pub seq: Seq,
}

impl Thread {
    pub fn new(root: Seq, opener: Option<PersonId>) -> Self {
        Self { root, voices: opener.map(|who| Voice { who, seq: 0 }).into_iter().collect() }
    }

    pub fn has_replies(&self) -> bool {
        self.voices.iter().any(|voice| voice.seq > 0)
    }

    pub fn note(&mut self, who: PersonId, seq: Seq) {
        match self.voices.iter_mut().find(|voice| voice.who == who) {
            Some(voice) => voice.seq = seq,
            None => self.voices.push(Voice { who, seq }),
        }
    }

    pub fn latest_not_by(&self, who: PersonId) -> Seq {
        self.voices.iter().filter(|voice| voice.who != who).map(|voice| voice.seq).max().unwrap_or(0)
    }
}

/// Nobody can have seen past the end of the log.
pub fn check_version(field: &str, version: Seq, head: Seq) -> Result<(), Refusal> {
    if version <= head {
        return Ok(());
    }
    // The head stays unnamed: a model would copy it as its next `seen`.
    let detail = format!("`{field}` is {version}, past the end of this room's log. Read the room for its version.");
    Err(Code::VersionAhead.because(detail))
}
