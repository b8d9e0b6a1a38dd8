//! After a write that lost, an outcome that is unknown, or a panic. Nothing that may have committed is decided again.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::Duration,
};

use actix::prelude::*;

use super::{
    Decided, RoomActor,
    state::{Phase, Query},
};
use crate::{ledger, wire::Refusal};

/// A command that could not be committed for this long is told to retry.
const PATIENCE: Duration = Duration::from_secs(10);
const RETRY_PAUSE: Duration = Duration::from_millis(500);

impl RoomActor {
    /// Takes in something that has happened, and goes on from there. All the actor's work runs in here, so it
    /// outlives a panic: the commands that were in hand are dropped, which tells their callers to retry.
    pub(super) fn step(&mut self, context: &mut Context<Self>, take_in: impl FnOnce(&mut Self)) {
        let work = AssertUnwindSafe(|| {
            take_in(self);
            self.advance(context);
            self.confirm(context);
        });
        if catch_unwind(work).is_err() {
            (self.in_doubt, self.deferred.wake_everyone) = (Some(self.actors.room(self.id)), true);
            // One of them may be the cause.
            self.undecided.retain(|job| job.arrived.elapsed() < PATIENCE);
            self.back_off(context);
        }
    }

    pub(super) fn back_off(&mut self, context: &mut Context<Self>) {
        // In any other phase the actor is waiting already, and goes on when that wait ends.
        if self.phase == Phase::Deciding {
            self.phase = Phase::BackingOff;
            context.run_later(RETRY_PAUSE, |actor, context| actor.step(context, |actor| actor.phase = Phase::Deciding));
        }
    }

    /// Nothing unanswered was applied, nor ever will be.
    pub(super) fn start_over(&mut self) {
        self.cache.discard();
        while let Some(Decided { job, .. }) = self.unanswered.pop_back() {
            match job.arrived.elapsed() < PATIENCE && self.actors.ledger.trouble().is_none() {
                true => self.undecided.push_front(job),
                false => job.answer(Err(ledger::unavailable())),
            }
        }
        // What called for one may no longer hold. If it does, the command asks for it again.
        self.undecided.retain(|job| !job.is_prelude());
    }

    /// Facts are for the first caller in line, and the other queries for all.
    pub(super) fn refuse_those_who_need(&mut self, query: Query, refusal: &Refusal) {
        while let Some(job) = self.undecided.pop_front() {
            let is_last = query == Query::Facts && !job.is_prelude();
            job.answer(Err(refusal.clone()));
            if is_last {
                break;
            }
        }
    }

    pub(super) fn give_up(&mut self) {
        self.give_up_decided();
        self.facts.wanted.clear();
        self.undecided.drain(..).for_each(|job| job.answer(Err(ledger::unavailable())));
    }

    fn give_up_decided(&mut self) {
        self.deferred.wake_everyone |= self.unanswered.iter().any(|decided| decided.revision.is_some());
        self.unanswered.drain(..).for_each(|decided| decided.job.answer(Err(ledger::unavailable())));
    }

    pub(super) fn fence(&mut self, context: &mut Context<Self>) {
        let (ledger, id) = (self.actors.ledger.clone(), self.id);
        self.query(context, Query::Fence, async move { ledger.fence_room(id).await }, |actor, reached| {
            match actor.place_of(reached) {
                Some(place) => actor.answer_through(place),
                None if reached == actor.durable_revision => {}
                // Another writer has moved the room on, so there is no telling which of ours applied.
                None => actor.give_up_decided(),
            }
            actor.start_over();
            actor.in_doubt = None;
        });
    }
}

/// For tests: a panic between a commit and its answer.
#[cfg(debug_assertions)]
pub(super) fn panic_if_told_to(entry: &crate::rules::Entry) {
    static TEXT: std::sync::LazyLock<Option<String>> =
        std::sync::LazyLock::new(|| std::env::var("PLENUM_PANIC_ON").ok());
    assert!(TEXT.is_none() || entry.event.content != *TEXT, "told to by PLENUM_PANIC_ON");
}
