//! Deciding the commands in line.
//!
//! All rooms share a thread and a writer. So a room has only so much on its way to the writer, and a costly command is
//! decided on another thread and written by another writer, with nothing of its room before or after it.

use std::{
    mem,
    ops::ControlFlow::{self, Break, Continue},
    panic::{AssertUnwindSafe, catch_unwind},
    thread,
    time::Instant,
};

use actix::prelude::*;

use super::{
    Decided, RoomActor,
    answers::Aftermath,
    state::{Cache, Phase},
};
use crate::{
    actors::room_handle::Job,
    ledger::Share,
    rules::{Decision, Halt, Room},
    wire::{Code, Time},
    work,
};

/// A room with this much unanswered decides no more until some of it is durable.
const MAX_WRITING_BYTES: usize = 128 * 1024;

/// What the rules made of a command.
pub(super) struct Ruling {
    job: Job,
    at: Instant,
    result: thread::Result<Result<Decision, Halt>>,
    is_costly: bool,
}

impl Ruling {
    fn of(room: &mut Room, job: Job, at: Instant, is_costly: bool) -> Self {
        let result = catch_unwind(AssertUnwindSafe(|| room.decide(&job.command, Time::now())));
        Self { job, at, result, is_costly }
    }
}

impl RoomActor {
    /// Decides as many commands as it can without waiting.
    pub(super) fn advance(&mut self, context: &mut Context<Self>) {
        if self.phase != Phase::Deciding
            || self.ruled_aside.take().is_some_and(|it| self.take_in(it, context).is_break())
        {
            return;
        }
        if self.in_doubt.is_some() {
            return self.fence(context);
        }
        if self.deferred.reload {
            if !self.unanswered.is_empty() {
                return;
            }
            (self.deferred.reload, self.deferred.wake_everyone) = (false, true);
            self.cache.discard();
            self.feed.forget();
        }
        // Deciding on what is known to be stale would only waste a round trip.
        let is_unproven = self.undecided.front().is_some_and(|job| !self.is_current_for(job));
        if is_unproven && self.unanswered.is_empty() && self.feed.take_hint() {
            self.cache.discard();
        }
        while self.decide_next(context).is_continue() {}
    }

    fn decide_next(&mut self, context: &mut Context<Self>) -> ControlFlow<()> {
        let room = match &mut self.cache {
            Cache::Loaded(room) => room,
            Cache::Missing => {
                self.load(context);
                return Break(());
            }
            Cache::Contested => {
                self.await_precedence(context);
                return Break(());
            }
        };
        // Facts are loaded and forgotten only while the ledger has all that the room has decided.
        let (at, settled) = (Instant::now(), self.unanswered.is_empty());
        let Some(next) = self.undecided.front() else {
            if settled {
                self.contention.losses = 0;
            }
            return Break(());
        };
        let writing_bytes = self.unanswered.front().map_or(0, |first| self.decided_bytes - first.bytes_before);
        let (is_costly, forgets) = (room.is_costly(&next.command.act), self.facts.are_due_to_go(room, at));
        if !settled && (is_costly || forgets || writing_bytes >= MAX_WRITING_BYTES) {
            return Break(());
        }
        if forgets {
            self.facts.forget(room, at);
        }
        let job = self.undecided.pop_front().expect("it was first in line");
        let ruling = match self.contention.checks_keys(at).then(|| room.unchecked_key(&job.command)).flatten() {
            Some(key) => Ruling { job, at, result: Ok(Err(Halt::Needs(key))), is_costly: false },
            None if is_costly => {
                self.decide_aside(job, at, context);
                return Break(());
            }
            None => Ruling::of(room, job, at, false),
        };
        self.take_in(ruling, context)
    }

    fn decide_aside(&mut self, job: Job, at: Instant, context: &mut Context<Self>) {
        let Cache::Loaded(mut room) = mem::replace(&mut self.cache, Cache::Missing) else {
            unreachable!("it was asked")
        };
        self.phase = Phase::DecidingAside;
        let ruled = work::aside(move || (Ruling::of(&mut room, job, at, true), room));
        context.spawn(ruled.into_actor(self).map(|ruled, actor, context| {
            actor.phase = Phase::Deciding;
            actor.step(context, |actor| {
                let (ruling, room) = ruled.expect("a panic of the rules is part of the ruling");
                (actor.ruled_aside, actor.cache) = (Some(ruling), Cache::Loaded(room));
            });
        }));
    }

    fn take_in(
        &mut self,
        Ruling { job, at, result, is_costly }: Ruling,
        context: &mut Context<Self>,
    ) -> ControlFlow<()> {
        let (settled, bytes_before) = (self.unanswered.is_empty(), self.decided_bytes);
        self.facts.are_being_gathered = matches!(result, Ok(Err(Halt::Needs(_)))) && settled;
        let (answer, revision, aftermath) = match result {
            Ok(Ok(Decision { changes, outcome })) if !changes.is_empty() => {
                let (aftermath, revision) = (Aftermath::of(&changes), rand::random());
                let expected = mem::replace(&mut self.decided_revision, revision);
                let bytes = changes.size_bytes();
                let (writer, counted_bytes) = match is_costly {
                    true => (&self.actors.slow_writer, MAX_WRITING_BYTES),
                    false => (&self.actors.writer, bytes),
                };
                self.decided_bytes += counted_bytes;
                job.turn.iter().for_each(|turn| turn.charge_for_storing(bytes));
                let tally = self.cache.room().expect("it has just decided").tally();
                writer.submit(Share { room: self.id, expected, revision, tally, changes }, self.report.clone());
                (Ok(outcome), Some(revision), aftermath)
            }
            Ok(Ok(decision)) => (Ok(decision.outcome), None, Aftermath::default()),
            Ok(Err(Halt::Refused(refusal))) => (Err(refusal), None, Aftermath::default()),
            Ok(Err(Halt::Needs(need))) => {
                self.undecided.push_front(job);
                if settled {
                    self.find(need, context);
                }
                return Break(());
            }
            Ok(Err(Halt::After(first))) => {
                let first = job.prelude(*first);
                self.undecided.push_front(job);
                self.undecided.push_front(first);
                return Continue(());
            }
            Err(_panic) => {
                self.in_doubt = Some(job.room.clone());
                job.answer(Err(Code::Internal.because("The hub failed on this request. Nothing was changed.")));
                self.fence(context);
                return Break(());
            }
        };
        self.facts.wanted.clear();
        if settled && revision.is_none() && self.is_current_for(&job) {
            job.answer(answer);
        } else {
            self.unanswered.push_back(Decided { job, at, answer, revision, bytes_before, aftermath });
        }
        Continue(())
    }
}
