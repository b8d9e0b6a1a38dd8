//! A held draft, and the four ways on from it.

use serde::{Deserialize, Serialize};

use crate::{
    Choice, Effect, Halt, Intent, Lag, Line, PersonId, Room, Utterance,
    decide::Step,
    limits::OPEN_DRAFTS_PER_AUTHOR,
    room::facts::ROW_BYTES,
    sealed,
    speech::Hold,
    wire::{Code, DraftState, Refusal, Seq, Time},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// Counts from 1 in each room.
    pub number: i64,
    pub author: PersonId,
    pub line: Line,
    pub state: DraftState,
    pub holds: i32,
    /// What its author had seen when it was last held.
    pub seen: Seq,
    /// A pause made its last hold.
    pub by_pause: bool,
    /// Its text is dropped once it is sent: the event has it.
    #[serde(flatten)]
    pub said: Utterance,
    /// The fingerprint of the choice that resolved it.
    pub resolved_by: Option<i64>,
    /// The event that it became, and the version that its author was then given.
    pub seq: Option<Seq>,
    pub version: Option<Seq>,
    pub changed_at: Time,
}

impl Draft {
    pub(crate) fn new(number: i64, author: PersonId, line: Line, said: Utterance, now: Time) -> Self {
        Self {
            number,
            author,
            line,
            state: DraftState::Held,
            holds: 0,
            seen: 0,
            by_pause: false,
            said,
            resolved_by: None,
            seq: None,
            version: None,
            changed_at: now,
        }
    }
}

pub fn not_found() -> Refusal {
    Code::DraftNotFound.because("You have no draft with that id.")
}

impl Room {
    /// What has become of a draft, told to someone who has seen up to `seen`.
    pub(crate) fn fate(&self, draft: &Draft, seen: Seq, now: Time) -> Result<Effect, Halt> {
        Ok(match (draft.state, draft.seq.zip(draft.version)) {
            (_, Some((seq, version))) => Effect::Posted { seq, version, entry: None, unresolved: Vec::new() },
            (DraftState::Held, _) => {
                let latest = self.lag(self.line_of(draft.line)?, draft.author, seen, None).latest;
                let typing = self.typists_holding(draft, now);
                Effect::Held { draft: draft.clone(), lag: Lag { seen, latest }, typing }
            }
            _ => Effect::Dropped(draft.clone()),
        })
    }
}

impl Step<'_> {
    pub fn resolve(&mut self, number: i64, choice: &Choice, seen: Seq, fingerprint: i64) -> Result<Effect, Halt> {
        let mut draft = self.room.draft(number)?.ok_or_else(not_found)?.clone();
        if draft.resolved_by == Some(fingerprint) {
            return self.room.fate(&draft, seen, self.now);
        }
        if draft.state != DraftState::Held {
            return Err(already_resolved(&draft).into());
        }
        let forced = matches!(choice, Choice::SendAnyway);
        match choice {
            Choice::StaySilent => {
                self.note_chosen(&draft);
                self.end_turn_in(draft.line);
                let draft = Draft { state: DraftState::Discarded, resolved_by: Some(fingerprint), ..draft };
                return Ok(Effect::Dropped(self.save_draft(draft)));
            }
            Choice::Revise(_) if draft.said.intent == Intent::Sealed => return Err(sealed::stays_sealed().into()),
            Choice::Revise(content) => draft.said.content = Some(content.clone()),
            Choice::SendAnyway => self.check_not_paused()?,
            Choice::SendAsIs => {}
        }
        let plan = self.plan(&draft.said.intent, draft.line)?;
        if !forced && let Some(hold) = self.check_held(&plan, &draft.said, seen) {
            return Ok(self.hold(draft, hold));
        }
        if forced {
            self.note_chosen(&draft);
        } else {
            self.note_written_against(&plan, seen);
        }
        let said = Utterance { content: draft.said.content.take(), ..draft.said.clone() };
        let effect = self.post(said, plan, if forced { draft.seen } else { seen }, forced);
        if let Effect::Posted { seq, version, .. } = effect {
            (draft.seq, draft.version) = (Some(seq), Some(version));
        }
        self.save_draft(Draft { state: DraftState::Sent, resolved_by: Some(fingerprint), ..draft });
        Ok(effect)
    }

    pub fn recall(&self, number: i64) -> Result<Effect, Halt> {
        let draft = self.room.draft(number)?.filter(|draft| draft.author == self.who.id).ok_or_else(not_found)?;
        self.room.fate(draft, draft.seen, self.now)
    }

    pub fn open_draft(&self, line: Line) -> Result<Option<Draft>, Halt> {
        match self.room.open_drafts.get(&(self.who.id, line)) {
            Some(&number) => Ok(self.room.draft(number)?.cloned()),
            None => Ok(None),
        }
    }

    pub fn check_draft_space(&self) -> Result<(), Refusal> {
        let mine = self.room.open_drafts.range((self.who.id, Line::MIN)..=(self.who.id, Line::MAX));
        if mine.count() < OPEN_DRAFTS_PER_AUTHOR {
            return Ok(());
        }
        Err(Code::LimitReached.because(format!(
            "Not posted and not kept: it would be held, and you already have {OPEN_DRAFTS_PER_AUTHOR} \
             held drafts in this room. Resolve some, or read the thread and send again."
        )))
    }

    pub fn hold(&mut self, draft: Draft, Hold { lag, typing_in, by_pause }: Hold) -> Effect {
        let draft = self.save_draft(Draft { holds: draft.holds.saturating_add(1), seen: lag.seen, by_pause, ..draft });
        if let Some(line) = typing_in {
            self.wake_after_typing(line, &draft);
        }
        let typing = self.room.typists_holding(&draft, self.now);
        Effect::Held { draft, lag, typing }
    }

    pub fn replace(&mut self, draft: Draft) {
        self.replaced = Some(draft.number);
        self.save_draft(Draft { state: DraftState::Replaced, ..draft });
    }

    fn save_draft(&mut self, draft: Draft) -> Draft {
        let draft = Draft { changed_at: self.now, ..draft };
        match draft.state {
            DraftState::Held => self.room.open_drafts.insert((draft.author, draft.line), draft.number),
            _ => self.room.open_drafts.remove(&(draft.author, draft.line)),
        };
        self.room.facts.bytes += ROW_BYTES + draft.said.content.as_ref().map_or(0, String::len);
        self.room.facts.drafts.insert(draft.number, Some(draft.clone()));
        self.changes.drafts.push(draft.clone());
        draft
    }
}

fn already_resolved(draft: &Draft) -> Refusal {
    let how = match (draft.state, draft.seq) {
        (_, Some(seq)) => format!("posted as event {seq}"),
        (DraftState::Replaced, _) => "replaced by a later send of yours".to_owned(),
        _ => "discarded".to_owned(),
    };
    Code::DraftResolved.because(format!("That draft was already {how}. To say more, send a new message."))
}
