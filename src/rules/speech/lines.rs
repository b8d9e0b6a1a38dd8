//! Who spoke last where: all that the Held Draft check needs, whatever the length of the log.

use serde::{Deserialize, Serialize};

use crate::{
    Line, PersonId, Room,
    decide::Step,
    limits::FOLLOWERS_PER_THREAD,
    wire::{Code, ParticipantKind, Refusal, Seq},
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

#[derive(Clone, Debug, PartialEq, Deserialize)]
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

/// A row of its own, so that a reply writes as little in a thread of a thousand as in one of two.
#[derive(Clone, Debug, Serialize)]
pub struct VoiceChange {
    pub root: Seq,
    /// Among the thread's voices.
    pub place: usize,
    #[serde(flatten)]
    pub voice: Voice,
}

impl Voice {
    pub fn note(&mut self, seq: Seq, answers: Option<Seq>) {
        *self = Voice { seq, answers, other_seq: self.latest(answers), ..*self };
    }

    fn latest(&self, but_answers_to: Option<Seq>) -> Seq {
        if self.answers.is_some() && self.answers == but_answers_to { self.other_seq } else { self.seq }
    }
}

impl Thread {
    pub fn new(root: Seq, opener: Option<PersonId>) -> Self {
        Self { root, voices: Vec::from_iter(opener.map(|who| Voice { who, ..Voice::default() })) }
    }

    pub fn checked_by(&self, who: PersonId) -> Seq {
        self.voices.iter().find(|voice| voice.who == who).map_or(0, |voice| voice.checked)
    }

    pub fn latest_not_by(&self, who: PersonId, but_answers_to: Option<Seq>) -> Seq {
        self.voices.iter().filter(|voice| voice.who != who).map(|voice| voice.latest(but_answers_to)).max().unwrap_or(0)
    }
}

impl Room {
    /// Who hears of a reply. One by an agent passes over the agents who spoke long ago in a crowded thread, or a roll
    /// call would make an item for every pair.
    pub(crate) fn followers(&self, root: Line, speaker: ParticipantKind) -> Vec<PersonId> {
        let voices = &self.facts.threads[&root].voices;
        let mut replies = Vec::from_iter(voices.iter().map(|voice| voice.seq));
        let oldest = match replies.len().checked_sub(FOLLOWERS_PER_THREAD + 1) {
            Some(place) if speaker != ParticipantKind::Human => *replies.select_nth_unstable(place).1,
            _ => 0,
        };
        let is_human = |who| self.member(who).is_some_and(|member| member.kind == ParticipantKind::Human);
        let follows = |&(place, voice): &(usize, &Voice)| {
            place == 0 || voice.seq == 0 || voice.seq >= oldest || is_human(voice.who)
        };
        voices.iter().enumerate().filter(follows).map(|(_, voice)| voice.who).collect()
    }
}

impl Step<'_> {
    /// Makes `who` part of a loaded thread, if they are not yet.
    pub fn change_voice(&mut self, root: Line, who: PersonId, change: impl FnOnce(&mut Voice)) {
        let voices = &mut self.room.facts.threads.get_mut(&root).expect("the plan loaded the line").voices;
        // A thread that has only its opener may not be stored yet.
        let opener = (voices.len() == 1).then_some(0);
        let place = voices.iter().position(|voice| voice.who == who).unwrap_or_else(|| {
            voices.push(Voice { who, ..Voice::default() });
            voices.len() - 1
        });
        change(&mut voices[place]);
        let changed = opener.into_iter().chain([place]);
        self.changes.voices.extend(changed.map(|place| VoiceChange { root, place, voice: voices[place].clone() }));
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
