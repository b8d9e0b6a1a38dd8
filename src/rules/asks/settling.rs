//! Ending the asks whose debtor, creditor or room has gone. There can be any number, so it is done in rounds.

use std::sync::Arc;

use crate::{
    Act, Ask, Command, Effect, Halt, Line, Need, Person, PersonId, Room,
    decide::Step,
    limits::ASKS_PER_COMMIT,
    wire::{AskState, EventKind},
};

/// Some of a room's asks that are not closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unsettled {
    All,
    AskedBy(PersonId),
    OwedBy(PersonId),
    OwedInThread(PersonId, Line),
}

impl Unsettled {
    pub(crate) fn covers(self, ask: &Ask) -> bool {
        let is_owed_by = |debtor| ask.state == AskState::Owed && ask.debtor == Some(debtor);
        match self {
            Unsettled::All => ask.state != AskState::Closed,
            Unsettled::AskedBy(creditor) => ask.state != AskState::Closed && ask.creditor == creditor,
            Unsettled::OwedBy(debtor) => is_owed_by(debtor),
            Unsettled::OwedInThread(debtor, thread) => is_owed_by(debtor) && ask.thread == thread,
        }
    }
}

impl Room {
    /// All of them, unless it gives more than [`ASKS_PER_COMMIT`].
    pub(crate) fn unsettled(&self, which: Unsettled) -> Result<Vec<i64>, Halt> {
        let numbers = self.loaded_of(which);
        let are_all = self.tally.asks_made == 0 || self.facts.all_unsettled.contains(&which);
        if are_all || numbers.len() > ASKS_PER_COMMIT { Ok(numbers) } else { Err(Halt::Needs(Need::Unsettled(which))) }
    }

    pub(crate) fn loaded_of(&self, which: Unsettled) -> Vec<i64> {
        let asks = self.facts.asks.values().filter(|ask| which.covers(ask));
        asks.map(|ask| ask.number).take(ASKS_PER_COMMIT + 1).collect()
    }

    /// Those that a command is about to end. While they are too many for its commit, the hub ends some first.
    pub(crate) fn last_unsettled(&self, which: Unsettled, ending: EventKind) -> Result<Vec<i64>, Halt> {
        let numbers = self.unsettled(which)?;
        if numbers.len() <= ASKS_PER_COMMIT {
            return Ok(numbers);
        }
        let round = Command { who: Some(Arc::new(Person::hub())), key: None, act: Act::Settle(which, ending) };
        Err(Halt::After(Box::new(round)))
    }
}

impl Step<'_> {
    pub fn settle(&mut self, which: Unsettled, ending: EventKind) -> Result<Effect, Halt> {
        let mut numbers = self.room.unsettled(which)?;
        numbers.truncate(ASKS_PER_COMMIT);
        self.end_asks(numbers, ending);
        Ok(Effect::Done)
    }

    /// One already past its deadline expires first.
    pub fn end_asks(&mut self, numbers: Vec<i64>, kind: EventKind) {
        for number in numbers {
            let overdue = self.room.facts.asks[&number].is_overdue(self.now);
            if overdue {
                self.silent_step(number, self.hub_event(EventKind::Expire));
            }
            if !overdue || kind == EventKind::Close {
                self.silent_step(number, self.hub_event(kind));
            }
        }
    }
}
