//! A room's actor: decides commands in order, hands the changes to the writer, and answers once they are durable.
//!
//! It runs ahead of the ledger, so every answer, a refusal or a read too, waits for the decisions before it.
//! If one of those fails, the actor reloads and decides again all that it has not answered.

mod answers;
mod loading;
mod recovery;
mod state;

use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::Instant,
};

use actix::prelude::*;

use self::state::{Cache, Contention, Deferred, Facts, Phase, Proof};
use super::{Actors, RoomHandle, feed::Feed, room_handle::Job};
use crate::{
    ledger::{Fate, Revision, Share, Verdict},
    rules::{Decision, Entry, Halt, Outcome, PersonId, RoomId},
    wire::{Code, Refusal, Time},
};

pub struct RoomActor {
    id: RoomId,
    actors: Arc<Actors>,
    feed: Arc<Feed>,
    report: Arc<dyn Fn(Verdict) + Send + Sync>,
    phase: Phase,
    cache: Cache,
    decided_revision: Revision,
    durable_revision: Revision,
    undecided: VecDeque<Job>,
    unanswered: VecDeque<Decided>,
    proof: Proof,
    facts: Facts,
    contention: Contention,
    deferred: Deferred,
    /// A batch's outcome is unknown. Holding its own handle keeps the actor alive until it has found out.
    in_doubt: Option<Arc<RoomHandle>>,
}

struct Decided {
    job: Job,
    at: Instant,
    answer: Result<Outcome, Refusal>,
    /// None if it changed nothing.
    revision: Option<Revision>,
    entries: Vec<Arc<Entry>>,
    addressed: Vec<PersonId>,
    floor_moved: bool,
    has_activity: bool,
}

impl Actor for RoomActor {
    type Context = Context<Self>;
}

impl Message for Verdict {
    type Result = ();
}

pub(super) struct Outdated;

impl Message for Outdated {
    type Result = ();
}

impl Handler<Outdated> for RoomActor {
    type Result = ();

    fn handle(&mut self, _: Outdated, context: &mut Context<Self>) {
        self.step(context, |actor| actor.deferred.reload = true);
    }
}

impl Handler<Job> for RoomActor {
    type Result = ();

    fn handle(&mut self, job: Job, context: &mut Context<Self>) {
        self.step(context, |actor| actor.undecided.push_back(job));
    }
}

impl Handler<Verdict> for RoomActor {
    type Result = ();

    fn handle(&mut self, verdict: Verdict, context: &mut Context<Self>) {
        // One about a share that the actor has given up on, or while a fence is settling them all, says nothing new.
        let Some(place) = self.place_of(verdict.revision).filter(|_| self.in_doubt.is_none()) else { return };
        self.step(context, |actor| match verdict.fate {
            Fate::Durable => actor.answer_through(place),
            Fate::Lost => actor.lose(),
            Fate::Rejected => {
                if let Some(rejected) = actor.unanswered.remove(place) {
                    rejected.job.answer(Err(Code::Internal.because("The database refused this write.")));
                }
                actor.start_over();
            }
            Fate::Unknown => actor.in_doubt = Some(actor.unanswered[place].job.room.clone()),
        });
    }
}

impl RoomActor {
    pub(super) fn new(id: RoomId, actors: Arc<Actors>, feed: Arc<Feed>, context: &mut Context<Self>) -> Self {
        let address = context.address().downgrade();
        Self {
            id,
            actors,
            feed,
            report: Arc::new(move |verdict| address.upgrade().into_iter().for_each(|actor| actor.do_send(verdict))),
            phase: Phase::Deciding,
            cache: Cache::Missing,
            decided_revision: 0,
            durable_revision: 0,
            undecided: VecDeque::new(),
            unanswered: VecDeque::new(),
            proof: Proof { current_at: Instant::now(), is_being_renewed: false },
            facts: Facts::new(),
            contention: Contention::new(),
            deferred: Deferred::default(),
            in_doubt: None,
        }
    }

    /// Decides as many commands as it can without waiting.
    fn advance(&mut self, context: &mut Context<Self>) {
        if self.phase != Phase::Deciding {
            return;
        }
        if self.in_doubt.is_some() {
            return self.fence(context);
        }
        if self.deferred.reload {
            if !self.unanswered.is_empty() {
                return;
            }
            self.deferred = Deferred { reload: false, wake_everyone: true };
            self.cache.discard();
            self.feed.forget();
        }
        // Deciding on what is known to be stale would only waste a round trip.
        let is_unproven = self.undecided.front().is_some_and(|job| !self.is_current_for(job));
        if is_unproven && self.unanswered.is_empty() && self.feed.take_hint() {
            self.cache.discard();
        }
        loop {
            let room = match &mut self.cache {
                Cache::Loaded(room) => room,
                Cache::Missing => return self.load(context),
                Cache::Contested => return self.await_precedence(context),
            };
            let Some(job) = self.undecided.pop_front() else { break };
            // Facts are loaded and forgotten only while the ledger has all that the room has decided.
            let settled = self.unanswered.is_empty();
            let at = Instant::now();
            if self.facts.are_due_to_go(room, at) {
                if !settled {
                    return self.undecided.push_front(job);
                }
                self.facts.forget(room, at);
            }
            let unchecked = self.contention.checks_keys(at).then(|| room.unchecked_key(&job.command)).flatten();
            let decision = match unchecked {
                Some(key) => Ok(Err(Halt::Needs(key))),
                None => catch_unwind(AssertUnwindSafe(|| room.decide(&job.command, Time::now()))),
            };
            self.facts.are_being_gathered = matches!(decision, Ok(Err(Halt::Needs(_)))) && settled;
            let decided = match decision {
                Ok(Ok(Decision { changes, outcome })) if !changes.is_empty() => {
                    let (expected, revision) = (self.decided_revision, rand::random());
                    self.decided_revision = revision;
                    let addressed = changes.addressed().collect();
                    let (entries, floor_moved) = (changes.entries.clone(), changes.floor_moved);
                    let has_activity = changes.has_activity();
                    let share = Share { room: self.id, expected, revision, tally: room.tally(), changes };
                    self.actors.writer.submit(share, self.report.clone());
                    Decided {
                        job,
                        at,
                        answer: Ok(outcome),
                        revision: Some(revision),
                        entries,
                        addressed,
                        floor_moved,
                        has_activity,
                    }
                }
                Ok(Ok(decision)) => Decided::unchanged(job, at, Ok(decision.outcome)),
                Ok(Err(Halt::Refused(refusal))) => Decided::unchanged(job, at, Err(refusal)),
                Ok(Err(Halt::Needs(need))) => {
                    self.undecided.push_front(job);
                    if settled {
                        self.find(need, context);
                    }
                    return;
                }
                Ok(Err(Halt::After(first))) => {
                    let first = job.prelude(*first);
                    self.undecided.push_front(job);
                    self.undecided.push_front(first);
                    continue;
                }
                Err(_panic) => {
                    self.in_doubt = Some(job.room.clone());
                    job.answer(Err(Code::Internal.because("The hub failed on this request. Nothing was changed.")));
                    return self.fence(context);
                }
            };
            self.facts.wanted.clear();
            if settled && decided.revision.is_none() && self.is_current_for(&decided.job) {
                decided.job.answer(decided.answer);
            } else {
                self.unanswered.push_back(decided);
            }
        }
        if self.unanswered.is_empty() {
            self.contention.losses = 0;
        }
    }
}

impl Decided {
    fn unchanged(job: Job, at: Instant, answer: Result<Outcome, Refusal>) -> Self {
        Self {
            job,
            at,
            answer,
            revision: None,
            entries: Vec::new(),
            addressed: Vec::new(),
            floor_moved: false,
            has_activity: false,
        }
    }
}
