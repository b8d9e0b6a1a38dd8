//! A room's actor: decides commands in order, hands the changes to the writer, and answers once they are durable.
//!
//! It runs ahead of the ledger, so every answer, a refusal or a read too, waits for the decisions before it.
//! If one of those fails, the actor reloads and decides again all that it has not answered.

mod answers;
mod deciding;
mod loading;
mod recovery;
mod state;

use std::{collections::VecDeque, sync::Arc, time::Instant};

use actix::prelude::*;

use self::{
    answers::Aftermath,
    deciding::Ruling,
    state::{Cache, Contention, Deferred, Facts, Phase, Proof},
};
use super::{Actors, RoomHandle, feed::Feed, room_handle::Job};
use crate::{
    ledger::{Fate, Revision, Verdict},
    rules::{Outcome, RoomId},
    wire::{Code, Refusal},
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
    /// What all its decisions so far have given the writer to do.
    decided_bytes: usize,
    /// Back from another thread, and not yet taken in.
    ruled_aside: Option<Ruling>,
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
    /// The actor's `decided_bytes` before it.
    bytes_before: usize,
    aftermath: Aftermath,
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
            decided_bytes: 0,
            ruled_aside: None,
            proof: Proof { current_at: Instant::now(), is_being_renewed: false },
            facts: Facts::new(),
            contention: Contention::new(),
            deferred: Deferred::default(),
            in_doubt: None,
        }
    }
}
