//! Telling from a thread's events when a wait is over.

use std::collections::BTreeSet;

use crate::wire::{Event, EventKind, Seq};

pub struct Tally {
    /// The event that made the awaited asks.
    asked: Seq,
    waiter: Option<String>,
    debtors: BTreeSet<String>,
    /// One for each debtor.
    pub awaited: Vec<String>,
    /// Those of them that have no outcome yet.
    pub running: BTreeSet<String>,
    /// Later asks that the waiter has yet to deal with.
    pub asked_back: BTreeSet<String>,
}

impl Tally {
    pub fn new(asked: Seq, waiter: Option<String>) -> Self {
        let (debtors, awaited, running, asked_back) = Default::default();
        Self { asked, waiter, debtors, awaited, running, asked_back }
    }

    pub fn add(&mut self, event: &Event) {
        let is_waiter = |name: &String| self.waiter.as_ref() == Some(name);
        if event.seq == self.asked {
            self.awaited.clone_from(&event.asks);
            self.running.extend(event.asks.iter().cloned());
            self.debtors.extend(event.to.iter().cloned());
        } else if event.seq > self.asked && self.waiter.is_some() && !is_waiter(&event.from) {
            // A debtor that asks the whole room may be waiting for the waiter all the same.
            let open = (event.to.is_empty() && self.debtors.contains(&event.from)).then_some(0);
            let place = event.to.iter().position(is_waiter).or(open);
            self.asked_back.extend(place.and_then(|place| event.asks.get(place)).cloned());
        }
        let Some(id) = &event.ask else { return };
        if event.kind != EventKind::Claim {
            self.running.remove(id);
            self.asked_back.remove(id);
        } else if self.running.contains(id) {
            self.debtors.insert(event.from.clone());
        } else if !is_waiter(&event.from) {
            self.asked_back.remove(id);
        }
    }

    pub fn is_answer(&self, event: &Event) -> bool {
        event.kind == EventKind::Answer && event.ask.as_ref().is_some_and(|id| self.awaited.contains(id))
    }

    pub fn is_over(&self) -> bool {
        self.running.is_empty() || !self.asked_back.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::{EventKind::*, *};

    fn asks(from: &str, to: &[&str], ids: &[&str]) -> Event {
        let owned = |words: &[&str]| words.iter().map(|word| word.to_string()).collect();
        Event { kind: Ask, from: from.into(), to: owned(to), asks: owned(ids), ..Event::default() }
    }

    fn step(from: &str, kind: EventKind, id: &str) -> Event {
        Event { kind, from: from.into(), ask: Some(id.into()), ..Event::default() }
    }

    #[test]
    fn a_wait_ends_with_the_last_outcome_or_a_question_for_the_waiter() {
        let story = [
            (asks("bob", &["me"], &["earlier"]), true),
            (asks("me", &["bob", "cy"], &["b", "c"]), false),
            (step("bob", Claim, "b"), false),
            (asks("bob", &["cy"], &["aside"]), false),
            (asks("dee", &[], &["bystander"]), false),
            (asks("bob", &["cy", "me"], &["theirs", "mine"]), true),
            (step("cy", Answer, "theirs"), true),
            (step("me", Claim, "mine"), true),
            (step("me", Answer, "mine"), false),
            (asks("cy", &[], &["open"]), true),
            (step("dee", Claim, "open"), false),
            (step("bob", Answer, "b"), false),
            (step("hub", Expire, "c"), true),
        ];
        let mut tally = Tally::new(2, Some("me".into()));
        for (seq, (event, is_over)) in (1..).zip(story) {
            tally.add(&Event { seq, ..event });
            assert_eq!(tally.is_over(), is_over, "after event {seq}");
        }
    }
}
