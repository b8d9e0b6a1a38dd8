//! A room's actor: decides commands in order, hands the changes to the writer, and answers once they are durable.
//!
//! It runs ahead of the ledger, so every answer, a refusal or a read too, waits for the decisions before it.
//! If one of those fails, the actor reloads and decides again all that it has not answered.

use std::{
    collections::{HashSet, VecDeque},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::{Duration, Instant},
};

use actix::prelude::*;

use super::{Actors, RoomHandle, feed::Feed, room_handle::Job};
use crate::{
    ledger::{self, Fate, Revision, Share, Verdict},
    rules::{Decision, Entry, Halt, Need, Outcome, PersonId, Room, RoomId},
    wire::{Code, Refusal, Standing, Time, Wake},
};

/// A command that could not be committed for this long is told to retry.
const PATIENCE: Duration = Duration::from_secs(10);
/// After a wrong guess that a key was new, keys are looked up for this long, so that retries cannot starve the room.
const CAUTION: Duration = Duration::from_secs(2);
const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// How many queued commands one query for facts serves.
const LOOKAHEAD: usize = 64;

pub struct RoomActor {
    id: RoomId,
    actors: Arc<Actors>,
    feed: Arc<Feed>,
    report: Arc<dyn Fn(Verdict) + Send + Sync>,
    /// As it will be once all that is decided is durable. None while it has to be loaded.
    room: Option<Room>,
    decided_revision: Revision,
    durable_revision: Revision,
    undecided: VecDeque<Job>,
    unanswered: VecDeque<Decided>,
    querying: bool,
    /// Facts are being gathered for the first command in line. Forgetting them now could go on forever.
    awaiting_facts: bool,
    cautious_until: Instant,
    /// Someone else has changed the room. It is loaded again once all that is decided has its answer.
    outdated: bool,
    /// A batch's outcome is unknown. Holding its own handle keeps the actor alive until it has found out.
    in_doubt: Option<Arc<RoomHandle>>,
}

struct Decided {
    job: Job,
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
        self.outdated = true;
        self.advance(context);
    }
}

impl Handler<Job> for RoomActor {
    type Result = ();

    fn handle(&mut self, job: Job, context: &mut Context<Self>) {
        self.undecided.push_back(job);
        self.advance(context);
    }
}

impl Handler<Verdict> for RoomActor {
    type Result = ();

    fn handle(&mut self, verdict: Verdict, context: &mut Context<Self>) {
        // One about a share that the actor has given up on, or while a fence is settling them all, says nothing new.
        let Some(place) = self.place_of(verdict.revision).filter(|_| self.in_doubt.is_none()) else { return };
        match verdict.fate {
            Fate::Durable => self.answer_through(place),
            Fate::Lost => {
                self.cautious_until = Instant::now() + CAUTION;
                self.start_over();
            }
            Fate::Rejected => {
                if let Some(rejected) = self.unanswered.remove(place) {
                    rejected.job.answer(Err(Code::Internal.because("The database refused this write.")));
                }
                self.start_over();
            }
            Fate::Unknown => self.in_doubt = Some(self.unanswered[place].job.room.clone()),
        }
        self.advance(context);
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
            room: None,
            decided_revision: 0,
            durable_revision: 0,
            undecided: VecDeque::new(),
            unanswered: VecDeque::new(),
            querying: false,
            awaiting_facts: false,
            cautious_until: Instant::now(),
            outdated: false,
            in_doubt: None,
        }
    }

    /// Decides as many commands as it can without waiting.
    fn advance(&mut self, context: &mut Context<Self>) {
        if self.querying {
            return;
        }
        if self.in_doubt.is_some() {
            return self.fence(context);
        }
        if self.outdated {
            if !self.unanswered.is_empty() {
                return;
            }
            (self.outdated, self.room) = (false, None);
            self.feed.forget();
        }
        let Some(room) = &mut self.room else { return self.load(context) };
        while let Some(job) = self.undecided.pop_front() {
            // Facts are loaded and forgotten only while the ledger has all that the room has decided.
            let settled = self.unanswered.is_empty();
            if room.is_overfull() && !self.awaiting_facts {
                if !settled {
                    return self.undecided.push_front(job);
                }
                room.forget();
            }
            let unchecked = (Instant::now() < self.cautious_until).then(|| room.unchecked_key(&job.command)).flatten();
            let decision = match unchecked {
                Some(key) => Ok(Err(Halt::Needs(key))),
                None => catch_unwind(AssertUnwindSafe(|| room.decide(&job.command, Time::now()))),
            };
            self.awaiting_facts = matches!(decision, Ok(Err(Halt::Needs(_)))) && settled;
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
                        answer: Ok(outcome),
                        revision: Some(revision),
                        entries,
                        addressed,
                        floor_moved,
                        has_activity,
                    }
                }
                Ok(Ok(decision)) => Decided::unchanged(job, Ok(decision.outcome)),
                Ok(Err(Halt::Refused(refusal))) => Decided::unchanged(job, Err(refusal)),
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
            if settled && decided.revision.is_none() {
                decided.job.answer(decided.answer);
            } else {
                self.unanswered.push_back(decided);
            }
        }
    }

    fn place_of(&self, revision: Revision) -> Option<usize> {
        self.unanswered.iter().position(|decided| decided.revision == Some(revision))
    }

    /// The decision at `place` is durable, and so are all before it.
    fn answer_through(&mut self, place: usize) {
        self.durable_revision = self.unanswered[place].revision.unwrap_or(self.durable_revision);
        let unchanged = self.unanswered.range(place + 1..).take_while(|decided| decided.revision.is_none()).count();
        let durable: Vec<Decided> = self.unanswered.drain(..=place + unchanged).collect();
        let entries = || durable.iter().flat_map(|decided| &decided.entries);
        self.feed.publish(entries().cloned());
        self.actors.courier.pushes.stir(self.id);
        if durable.iter().any(|decided| decided.floor_moved) {
            self.feed.announce_floor_move();
        }

        if durable.iter().any(|decided| decided.has_activity) {
            self.feed.announce_activity();
        }
        durable.iter().flat_map(|decided| &decided.addressed).for_each(|&who| self.actors.wake(who));
        let mut speakers = entries().filter(|entry| entry.speech).map(|entry| entry.author);
        if let (Some(first), Some(room)) = (speakers.next(), &self.room) {
            let alone = first.filter(|_| speakers.all(|speaker| speaker == first));
            room.roll()
                .filter(|member| member.standing == Standing::Member && member.wake == Wake::Everything)
                .filter(|member| Some(member.who) != alone)
                .for_each(|member| self.actors.wake(member.who));
        }
        durable.into_iter().for_each(|decided| decided.job.answer(decided.answer));
    }

    /// Nothing unanswered was applied, nor ever will be.
    fn start_over(&mut self) {
        self.room = None;
        while let Some(Decided { job, .. }) = self.unanswered.pop_back() {
            match job.arrived.elapsed() < PATIENCE {
                true => self.undecided.push_front(job),
                false => job.answer(Err(ledger::unavailable())),
            }
        }
    }

    fn give_up(&mut self) {
        let unanswered = self.unanswered.drain(..).map(|decided| decided.job);
        unanswered.chain(self.undecided.drain(..)).for_each(|job| job.answer(Err(ledger::unavailable())));
    }

    fn fence(&mut self, context: &mut Context<Self>) {
        let (ledger, id) = (self.actors.ledger.clone(), self.id);
        self.query(context, async move { ledger.fence_room(id).await }, |actor, reached| {
            match actor.place_of(reached) {
                Some(place) => actor.answer_through(place),
                None if reached == actor.durable_revision => {}
                // Another writer has moved the room on, so there is no telling which of ours applied.
                None => actor.give_up(),
            }
            actor.start_over();
            actor.in_doubt = None;
        });
    }

    fn load(&mut self, context: &mut Context<Self>) {
        let (ledger, id) = (self.actors.ledger.clone(), self.id);
        self.query(context, async move { ledger.load_room(id).await }, |actor, (room, revision)| {
            let was_loaded = actor.decided_revision != 0;
            if actor.feed.skip_to(room.tally().head) && was_loaded {
                room.roll().for_each(|member| actor.actors.wake(member.who));
            }
            (actor.decided_revision, actor.durable_revision) = (revision, revision);
            actor.room = Some(room);
        });
    }

    fn find(&mut self, need: Need, context: &mut Context<Self>) {
        let Some(room) = &self.room else { return };
        let likely = self.undecided.iter().take(LOOKAHEAD).flat_map(|job| room.likely_needs(&job.command));
        let needs: Vec<Need> = likely.chain([need]).collect::<HashSet<_>>().into_iter().collect();
        let (ledger, id) = (self.actors.ledger.clone(), self.id);
        let query = async move { Ok((ledger.find_facts(id, &needs).await?, needs)) };
        self.query(context, query, |actor, (found, needs)| {
            if let Some(room) = &mut actor.room {
                room.learn(needs, found);
            }
        });
    }

    /// Nothing is decided while the query runs. If it fails, all who wait are told to retry.
    fn query<T: 'static>(
        &mut self,
        context: &mut Context<Self>,
        query: impl Future<Output = Result<T, Refusal>> + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.querying = true;
        context.spawn(query.into_actor(self).map(|result, actor, context| {
            let Ok(value) = result else {
                actor.give_up();
                context.run_later(RETRY_PAUSE, |actor, context| {
                    actor.querying = false;
                    actor.advance(context);
                });
                return;
            };
            actor.querying = false;
            then(actor, value);
            actor.advance(context);
        }));
    }
}

impl Decided {
    fn unchanged(job: Job, answer: Result<Outcome, Refusal>) -> Self {
        Self {
            job,
            answer,
            revision: None,
            entries: Vec::new(),
            addressed: Vec::new(),
            floor_moved: false,
            has_activity: false,
        }
    }
}
