//! Saying something: the Held Draft check, and what a commit sets in motion.

pub mod dealt;
pub mod drafts;
pub mod lines;
pub mod markdown;
pub mod mentions;
pub mod shown;

use serde::{Deserialize, Serialize};

use crate::{
    Draft, Effect, Entry, Halt, IdKind, Line, MAIN_LINE, Move, PersonId, Question, Room,
    decide::Step,
    sealed,
    wire::{AskState, Attachment, Code, Event, EventKind, ItemKind, ParticipantKind, RoomKind, Seq},
};

/// What someone wants on the record. It is all kept if it is held.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Utterance {
    pub content: Option<String>,
    pub intent: Intent,
    pub attachments: Vec<Attachment>,
    /// For an answer: one of its ask's choices.
    pub choice: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Intent {
    #[default]
    Message,
    /// A message whose content is an envelope of ciphertext.
    Sealed,
    Correction(Seq),
    Retraction(Seq),
    Ask(Question),
    Step(Move, i64),
}

impl Utterance {
    pub(crate) fn has_words(&self) -> bool {
        self.content.is_some() || self.choice.is_some()
    }

    pub(crate) fn only_closes(&self) -> bool {
        self.content.is_none() && matches!(self.intent, Intent::Step(Move::Close, _))
    }
}

impl Intent {
    pub fn kind(&self) -> EventKind {
        match self {
            Intent::Message | Intent::Sealed => EventKind::Message,
            Intent::Correction(_) => EventKind::Correction,
            Intent::Retraction(_) => EventKind::Retraction,
            Intent::Ask(_) => EventKind::Ask,
            Intent::Step(step, _) => step.kind(),
        }
    }
}

/// An utterance that state and permission allow.
pub(crate) struct Plan {
    pub line: Line,
    /// Whether Held Draft applies.
    checked: bool,
    /// For a named debtor's answer, the event that asked: co-debtors' answers to it hold nobody.
    answers: Option<Seq>,
    /// For a step of an ask, the event that asked. Whoever names an ask knows of it.
    step_of: Option<Seq>,
    /// For a claim, the line in which it was asked: a human there may still be adding to the question.
    asked_in: Option<Line>,
    pub event: Event,
}

/// Why an utterance is held.
#[derive(Clone, Copy)]
pub(crate) struct Hold {
    pub lag: Lag,
    pub typing_in: Option<Line>,
    pub by_pause: bool,
}

/// Where a speaker stands in a line.
#[derive(Clone, Copy, Debug)]
pub struct Lag {
    /// How far its `seen` counts there.
    pub seen: Seq,
    /// The latest speech by others that bears on the line.
    pub latest: Seq,
}

impl Room {
    /// The line must be loaded.
    pub(crate) fn lag(&self, line: Line, who: PersonId, given: Seq, step_of: Option<Seq>) -> Lag {
        let shown = self.shown_to(who);
        if line == MAIN_LINE {
            return Lag { seen: shown.credit(line, given), latest: self.tally.main_line.latest_not_by(who) };
        }
        let thread = &self.facts.threads[&line];
        // An inbox item offers an ask's steps with no `seen`.
        let spoke = if step_of.is_some() { thread.checked_by(who) } else { thread.checked_by(who).min(given) };
        let words = self.main_line_words_over(line, who);
        let is_unseen = words > shown.credit(MAIN_LINE, given);
        let latest = thread.latest_not_by(who, step_of).max(if is_unseen { words } else { 0 });
        Lag { seen: shown.credit(line, given).max(spoke), latest }
    }
}

impl Step<'_> {
    pub fn say(&mut self, said: &Utterance, thread: Seq, seen: Seq) -> Result<Effect, Halt> {
        let plan = self.plan(&said.intent, thread)?;
        self.check_choice(said)?;
        let hold = self.check_held(&plan, said, seen);
        let earlier = if plan.checked || hold.is_some() { self.open_draft(plan.line)? } else { None };
        if hold.is_some() && earlier.is_none() {
            self.check_draft_space()?;
        }
        if let Some(earlier) = earlier {
            self.replace(earlier);
        }
        Ok(match hold {
            None => {
                self.note_written_against(&plan, seen);
                self.post(said.clone(), plan, seen, false)
            }
            Some(hold) => {
                self.room.tally.drafts_made += 1;
                let draft = Draft::new(self.room.tally.drafts_made, self.who.id, plan.line, said.clone(), self.now);
                self.hold(draft, hold)
            }
        })
    }

    /// All that could refuse an utterance, so that nothing is held only to be refused.
    pub fn plan(&self, intent: &Intent, thread: Seq) -> Result<Plan, Halt> {
        self.check_someone_listens(intent)?;
        let mut plan = Plan {
            line: MAIN_LINE,
            checked: true,
            answers: None,
            step_of: None,
            asked_in: None,
            event: self.event(intent.kind()),
        };
        let thread = match *intent {
            Intent::Message => thread,
            Intent::Sealed => {
                plan.event.sealed = true;
                thread
            }
            Intent::Ask(ref question) => {
                self.prepare_question(question, &mut plan.event)?;
                thread
            }
            Intent::Correction(of) | Intent::Retraction(of) => {
                plan.checked = matches!(intent, Intent::Correction(_));
                plan.event.of = Some(of);
                self.line_of_own_speech(of, intent)?
            }
            Intent::Step(step, number) => {
                let ask = self.current_ask(number)?;
                self.check_move(step, ask)?;
                plan.checked = step == Move::Answer || (step == Move::Claim && ask.state == AskState::Open);
                plan.answers = (step == Move::Answer && !ask.was_open).then_some(ask.seq);
                plan.step_of = Some(ask.seq);
                plan.asked_in = (step == Move::Claim && ask.thread == ask.seq).then_some(MAIN_LINE);
                plan.event.ask = Some(IdKind::Ask.id(self.room.settings.id, number));
                plan.event.late = step == Move::Answer && ask.state == AskState::Expired;
                ask.thread
            }
        };
        plan.line = self.room.line_of(thread)?;
        Ok(plan)
    }

    fn line_of_own_speech(&self, seq: Seq, intent: &Intent) -> Result<Line, Halt> {
        let gist = self.room.gist(seq)?;
        if !gist.speech || matches!(gist.kind, EventKind::Retraction | EventKind::Interrupt) {
            return Err(Code::BadInput.because(format!("Event {seq} has no text to correct or retract.")).into());
        }
        if gist.author != Some(self.who.id) {
            return Err(Code::NotYours.because(format!("Event {seq} is not yours. Reply to it instead.")).into());
        }
        if gist.sealed && matches!(intent, Intent::Correction(_)) {
            return Err(sealed::stays_sealed().into());
        }
        let gist = gist.original.map_or(Ok(gist), |original| self.room.gist(original))?;
        if gist.kind == EventKind::Ask && matches!(intent, Intent::Retraction(_)) {
            return Err(Code::BadInput
                .because("An ask stays on the record. To withdraw it, close it; to change its words, correct it.")
                .into());
        }
        // A changed question goes where the answer is checked, and where its debtors hear of it.
        Ok(if gist.kind == EventKind::Ask { gist.root() } else { gist.line })
    }

    /// The Held Draft check.
    pub fn check_held(&self, plan: &Plan, said: &Utterance, seen: Seq) -> Option<Hold> {
        let is_paused = self.is_held_by_pause() && (plan.checked || said.has_words());
        if !(plan.checked || is_paused) || self.who.kind == ParticipantKind::Human {
            return None;
        }
        let lag = self.room.lag(plan.line, self.who.id, seen, plan.step_of);
        let typing_in =
            [plan.line].into_iter().chain(plan.asked_in).find(|&line| self.room.is_typed_in(line, self.now));
        let typing_in = typing_in.filter(|_| !is_paused);
        (is_paused || typing_in.is_some() || lag.latest > lag.seen).then(|| {
            let latest = self.room.lag(plan.line, self.who.id, seen, None).latest;
            Hold { lag: Lag { latest, ..lag }, typing_in, by_pause: is_paused }
        })
    }

    pub fn post(&mut self, said: Utterance, plan: Plan, seen: Seq, forced: bool) -> Effect {
        if let Intent::Ask(Question { follows: Some(earlier), .. }) = said.intent {
            self.carry_leases_over(earlier, &plan.event);
            self.silent_step(earlier, self.event(EventKind::Close));
        }
        let text = said.content.as_deref().filter(|_| !plan.event.sealed).unwrap_or_default();
        let mentioned = self.room.mentioned_in(text, self.who.id);
        let speech = said.has_words() || matches!(said.intent, Intent::Retraction(_));
        let event = Event {
            content: said.content.or_else(|| said.choice.clone()),
            choice: said.choice,
            attachments: said.attachments,
            thread: (plan.line != MAIN_LINE).then_some(plan.line),
            mentions: mentioned.members.iter().map(|who| self.room.members[who].name.clone()).collect(),
            forced,
            ..plan.event
        };
        let overtaken_anywhere = self.room.tally.anywhere.latest_not_by(self.who.id) > seen;
        let entry = self.append(event, speech);
        match said.intent {
            Intent::Ask(_) => self.open_asks(&entry),
            Intent::Step(_, number) => self.advance_ask(number, &entry),
            _ => {}
        }
        if speech {
            let about = if entry.event.kind == EventKind::Ask { Some(entry.event.seq) } else { plan.answers };
            let has_seen_all = plan.checked && !forced && plan.step_of.is_none();
            self.note_speech(&entry, &mentioned.members, about, has_seen_all);
        }
        self.pass_floor_on(plan.line);
        self.stop_typing(plan.line, self.who.id);
        let seq = entry.event.seq;
        // The caller's next `seen` must not step over speech that it has not been shown, in any line.
        let version = if overtaken_anywhere { seen } else { seq };
        self.pass_version_on(seen, version, seq);
        Effect::Posted { seq, version, entry: Some(entry), unresolved: mentioned.unresolved }
    }

    /// It concerns whom the first text named, and the thread that this began.
    fn note_amendment(&mut self, entry: &Entry) {
        let Some(of) = entry.event.of.filter(|_| entry.event.kind.is_amendment()) else { return };
        let amended = self.room.facts.events[&of].clone();
        let original = amended.original.map_or(amended.clone(), |seq| self.room.facts.events[&seq].clone());
        for name in amended.mentions.iter().chain(&original.mentions) {
            if let Some(member) = self.room.member_by_key(&crate::names::key(name)) {
                self.notify(member.who, ItemKind::Mention, entry);
            }
        }
        if entry.line() == MAIN_LINE && self.room.facts.threads.contains_key(&original.seq) {
            self.change_voice(original.seq, self.who.id, |voice| voice.amended_root = entry.event.seq);
        }
    }

    pub fn note_speech(&mut self, entry: &Entry, mentioned: &[PersonId], answers: Option<Seq>, has_seen_all: bool) {
        if let Some(partner) = self.room.settings.partner {
            self.notify(self.room.settings.creator, ItemKind::Direct, entry);
            self.notify(partner, ItemKind::Direct, entry);
        }
        mentioned.iter().for_each(|&who| self.notify(who, ItemKind::Mention, entry));
        let (settings, previous) = (&self.room.settings, self.room.tally.anywhere.who);
        if settings.kind.is_contact() && ![0, self.who.id].contains(&previous) {
            self.changes.replier = Some(self.who.id);
        }
        if settings.kind == RoomKind::Post && entry.line() == MAIN_LINE {
            self.notify(settings.creator, ItemKind::Reply, entry);
        }
        self.note_amendment(entry);
        self.room.tally.note_speech(entry);
        self.note_who_is_called(entry);
        if entry.line() == MAIN_LINE {
            if has_seen_all && matches!(entry.event.kind, EventKind::Message | EventKind::Ask) {
                self.room.passed.insert(self.who.id, entry.event.seq);
            }
            return;
        }
        self.change_voice(entry.line(), self.who.id, |voice| {
            voice.note(entry.event.seq, answers);
            if has_seen_all {
                voice.checked = entry.event.seq;
            }
        });
        for who in self.room.followers(entry.line(), self.who.kind) {
            self.notify(who, ItemKind::Reply, entry);
        }
    }
}
