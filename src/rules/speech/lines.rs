//! Who spoke last where: all that the Held Draft check needs, whatever the length of the log.

use serde::{Deserialize, Serialize};

use crate::{
    PersonId,
    wire::{Code, Refusal, Seq},
};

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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Voice {
    pub who: PersonId,
    /// Their latest reply, or 0.
    pub seq: Seq,
    /// If that reply is an ask or an answer: the event that asked, and their latest reply that is neither.
    answers: Option<Seq>,
    other_seq: Seq,
    /// Their latest reply that passed the check, so that they had seen all before it.
    pub checked: Seq,
    /// Their latest amendment of the first message, which is in the main line.
    pub amended_root: Seq,
}

impl Voice {
    fn latest(&self, but_answers_to: Option<Seq>) -> Seq {
        if self.answers.is_some() && self.answers == but_answers_to { self.other_seq } else { self.seq }
    }
}

impl Thread {
    pub fn new(root: Seq, opener: Option<PersonId>) -> Self {
        Self { root, voices: Vec::from_iter(opener.map(|who| Voice { who, ..Voice::default() })) }
    }

    /// Makes `who` part of the thread, if they are not yet.
    pub fn include(&mut self, who: PersonId) -> &mut Voice {
        let place = self.voices.iter().position(|voice| voice.who == who).unwrap_or_else(|| {
            self.voices.push(Voice { who, ..Voice::default() });
            self.voices.len() - 1
        });
        &mut self.voices[place]
    }

    pub fn note(&mut self, who: PersonId, seq: Seq, answers: Option<Seq>) {
        let voice = self.include(who);
        *voice = Voice { who, seq, answers, other_seq: voice.latest(answers), ..*voice };
    }

    pub fn checked_by(&self, who: PersonId) -> Seq {
        self.voices.iter().find(|voice| voice.who == who).map_or(0, |voice| voice.checked)
    }

    pub fn latest_not_by(&self, who: PersonId, but_answers_to: Option<Seq>) -> Seq {
        self.voices.iter().filter(|voice| voice.who != who).map(|voice| voice.latest(but_answers_to)).max().unwrap_or(0)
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
