//! Who may move an ask, and who hears of it.

use serde::{Deserialize, Serialize};

use crate::{
    Ask, Command, Deadline, Effect, Entry, Halt, IdKind, Intent, Line, PersonId, Thread, Utterance,
    asks::ask,
    decide::Step,
    limits::DEBTORS_PER_ASK,
    names,
    room::facts::ROW_BYTES,
    wire::{AskState, Code, Event, EventKind, ItemKind, Refusal},
    writing::quoted,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// Names as given. Empty for an ask that is open to the room.
    pub to: Vec<String>,
    pub deadline: Deadline,
    pub condition: Option<String>,
    pub follows: Option<i64>,
    /// Left out when empty, so that the fingerprints of stored retry keys still match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
}

impl Question {
    /// Open to the room, with nothing but a deadline.
    pub fn due(deadline: Deadline) -> Self {
        Self { to: Vec::new(), deadline, condition: None, follows: None, choices: Vec::new() }
    }
}

/// What a participant can do to an ask.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Move {
    Claim,
    Answer,
    Decline,
    Fail,
    Close,
}

impl Move {
    pub fn kind(self) -> EventKind {
        match self {
            Move::Claim => EventKind::Claim,
            Move::Answer => EventKind::Answer,
            Move::Decline => EventKind::Decline,
            Move::Fail => EventKind::Fail,
            Move::Close => EventKind::Close,
        }
    }

    /// The state table. State comes before person, so that the loser of a race hears that it came too late.
    pub fn check(self, ask: &Ask, who: PersonId, is_admin: bool) -> Result<(), (Code, String)> {
        let (creditor, debtor) = (&ask.creditor_name, ask.debtor_name.as_deref().unwrap_or_default());
        let taken = ask.debtor.is_some_and(|debtor| debtor != who);
        let state_allows = match self {
            Move::Claim if taken && ask.was_open && who != ask.creditor => {
                return Err((Code::AlreadyClaimed, format!("{debtor} took this ask first.")));
            }
            Move::Claim => ask.state.is_running(),
            Move::Answer => ask.state.is_running() || ask.state == AskState::Expired,
            Move::Decline | Move::Fail => ask.state == AskState::Owed,
            Move::Close => ask.state != AskState::Closed,
        };
        match self {
            _ if !state_allows => Err(too_late(ask, self)),
            Move::Close if who == ask.creditor || is_admin => Ok(()),
            Move::Close => Err((Code::NotYours, format!("Only {creditor}, who asked, or an admin may close it."))),
            _ if taken => Err((Code::NotYours, format!("{debtor} owes this answer, not you."))),
            _ if who == ask.creditor => Err((Code::NotYours, "This is your own ask. To end it, close it.".into())),
            _ => Ok(()),
        }
    }
}

fn too_late(ask: &Ask, step: impl Serialize) -> (Code, String) {
    (Code::AskState, format!("The ask is {}, which allows no {}.", crate::word(ask.state), crate::word(step)))
}

impl Step<'_> {
    /// An ask as it stands now. One whose deadline has passed must expire before anything else touches it.
    pub fn current_ask(&self, number: i64) -> Result<&Ask, Halt> {
        let ask = self.room.ask(number)?;
        if ask.is_overdue(self.now) { Err(Halt::After(Box::new(Command::expire(vec![number])))) } else { Ok(ask) }
    }

    pub fn check_move(&self, step: Move, ask: &Ask) -> Result<(), Refusal> {
        step.check(ask, self.who.id, self.is_admin()).map_err(|fault| self.refuse_about(ask, fault))
    }

    pub fn check_choice(&self, said: &Utterance) -> Result<(), Halt> {
        let Intent::Step(Move::Answer, number) = said.intent else { return Ok(()) };
        match self.room.ask(number)? {
            ask if ask.has_choices && said.choice.is_none() => {
                let detail = "This ask has `choices`, so an answer needs one of them as `choice`.".to_owned();
                Err(self.refuse_about(ask, (Code::MissingField, detail)).into())
            }
            _ => Ok(()),
        }
    }

    pub fn refuse_about(&self, ask: &Ask, (code, detail): (Code, String)) -> Refusal {
        let mut refusal = code.because(detail);
        refusal.ask = Some(ask.show(self.room.settings.id, &self.room.settings.name));
        refusal
    }

    /// Checks a new ask, and fills in what its event says of it.
    pub fn prepare_question(&self, question: &Question, event: &mut Event) -> Result<(), Halt> {
        let room = &self.room;
        for name in &question.to {
            let not_here = || format!("`to` names {}, who is not a member of #{}.", quoted(name), room.settings.name);
            let member = room.member_by_key(&names::key(name)).ok_or_else(|| Code::BadInput.because(not_here()))?;
            if member.who == self.who.id {
                return Err(Code::BadInput.because("`to` names you. You cannot owe yourself an answer.").into());
            }
            if member.is_absent {
                let detail =
                    format!("{} is suspended or retired, and could not answer. Ask someone else.", member.name);
                return Err(Code::Absent.because(detail).into());
            }
            if !event.to.contains(&member.name) {
                event.to.push(member.name.clone());
            }
        }
        if event.to.len() > DEBTORS_PER_ASK {
            return Err(Code::BadInput.because(format!("`to` names at most {DEBTORS_PER_ASK} members.")).into());
        }
        if let Some(number) = question.follows {
            let earlier = self.current_ask(number)?;
            match earlier.state {
                AskState::Closed => {
                    return Err(self.refuse_about(earlier, too_late(earlier, "ask that follows it")).into());
                }
                state if state.is_returned() || earlier.creditor == self.who.id => {}
                state => {
                    let (creditor, state) = (&earlier.creditor_name, crate::word(state));
                    let detail = format!("Only {creditor}, who asked, may follow an ask that is {state}.");
                    return Err(self.refuse_about(earlier, (Code::NotYours, detail)).into());
                }
            }
        }
        let id = |number| IdKind::Ask.id(room.settings.id, number);
        event.deadline = Some(question.deadline.resolve("deadline", self.now)?);
        event.condition = question.condition.clone();
        event.choices = question.choices.clone();
        event.follows = question.follows.map(id);
        event.asks = (1..=event.to.len().max(1) as i64).map(|nth| id(room.tally.asks_made + nth)).collect();
        Ok(())
    }

    /// After an event that asks.
    pub fn open_asks(&mut self, entry: &Entry) {
        let asks = Ask::made_by(entry, |name| self.room.by_name.get(&names::key(name)).copied());
        let root = entry.event.thread.unwrap_or(entry.event.seq);
        self.room.facts.threads.entry(root).or_insert_with(|| Thread::new(root, entry.author));
        self.draw_into_thread(root, entry.author.into_iter().chain(asks.iter().filter_map(|ask| ask.debtor)));
        for ask in asks {
            self.room.tally.asks_made = ask.number;
            if let Some(debtor) = ask.debtor {
                self.notify_about(debtor, ItemKind::Ask, entry, Some(ask.number));
            }
            self.save_ask(ask);
        }
    }

    fn draw_into_thread(&mut self, root: Line, people: impl IntoIterator<Item = PersonId>) {
        people.into_iter().for_each(|who| self.change_voice(root, who, |_| ()));
    }

    /// After an event that is a step of this ask.
    pub fn advance_ask(&mut self, number: i64, entry: &Entry) {
        let mut ask = self.room.facts.asks[&number].clone();
        let was_owed = ask.state == AskState::Owed;
        ask.apply(entry);
        match (entry.event.kind, ask.debtor) {
            // Even one who claims without a word must hear what is said of the ask from now on.
            (EventKind::Claim, Some(debtor)) if !was_owed => self.draw_into_thread(ask.thread, [debtor]),
            (EventKind::Answer, _) => self.notify_about(ask.creditor, ItemKind::Answer, entry, Some(number)),
            (EventKind::Decline | EventKind::Fail | EventKind::Expire, _) => {
                self.notify_about(ask.creditor, ItemKind::Ball, entry, Some(number));
            }
            // A debtor at work should hear that it can stop, even if nothing was said.
            (EventKind::Close, Some(debtor)) if was_owed && !entry.speech => {
                self.notify(debtor, ItemKind::Reply, entry)
            }
            _ => {}
        }
        if !ask.state.is_running() {
            self.end_leases(|lease| lease.ask == Some(number));
        }
        self.save_ask(ask);
    }

    /// A step without words. `event` says whose it is.
    pub fn silent_step(&mut self, number: i64, event: Event) {
        let (thread, ask) = (self.room.facts.asks[&number].thread, IdKind::Ask.id(self.room.settings.id, number));
        let entry = self.append(Event { thread: Some(thread), ask: Some(ask), ..event }, false);
        self.advance_ask(number, &entry);
    }

    /// Those that have ended meanwhile are passed over, so an ask expires once however often it is named.
    pub fn expire(&mut self, numbers: &[i64]) -> Result<Effect, Halt> {
        numbers.iter().try_for_each(|&number| self.room.ask(number).map(drop))?;
        for &number in numbers {
            if self.room.facts.asks[&number].is_overdue(self.now) {
                self.silent_step(number, self.hub_event(EventKind::Expire));
            }
        }
        Ok(Effect::Done)
    }

    fn save_ask(&mut self, ask: Ask) {
        self.room.facts.bytes += ROW_BYTES;
        self.room.facts.asks.insert(ask.number, ask.clone());
        self.changes.asks.push(ask);
    }
}

impl crate::Room {
    pub(crate) fn ask(&self, number: i64) -> Result<&Ask, Halt> {
        if !(1..=self.tally.asks_made).contains(&number) {
            return Err(ask::not_found().into());
        }
        self.facts.asks.get(&number).ok_or_else(|| match self.facts.sought_asks.contains(&number) {
            true => ask::not_found().into(),
            false => Halt::Needs(crate::Need::Ask(number)),
        })
    }
}
