//! When an answer may be given, and who hears of a commit.
//!
//! With peers, an answer that changed nothing needs proof that the room was current at some moment after its command
//! arrived. A write that wins is such proof, and so is a load. Failing those, the revision is read.

use std::{sync::Arc, time::Instant};

use actix::prelude::*;

use super::{Decided, RoomActor};
use crate::{
    actors::room_handle::Job,
    ledger::{self, Revision},
    rules::{Changes, Entry, PersonId},
    wire::{Standing, Wake},
};

/// What others are told of a decision once it is durable.
#[derive(Default)]
pub(super) struct Aftermath {
    entries: Vec<Arc<Entry>>,
    addressed: Vec<PersonId>,
    /// Those whose standing or drafts it changes.
    concerned: Vec<PersonId>,
    shows_in_inboxes: bool,
    may_set_deadline: bool,
    floor_moved: bool,
    has_activity: bool,
}

impl Aftermath {
    pub fn of(changes: &Changes) -> Self {
        let Changes { entries, members, drafts, asks, typing, floors, .. } = changes;
        Self {
            entries: entries.clone(),
            addressed: changes.addressed().collect(),
            concerned: members.iter().map(|member| member.who).chain(drafts.iter().map(|draft| draft.author)).collect(),
            shows_in_inboxes: entries.len() + typing.len() + floors.len() > 0,
            may_set_deadline: asks.iter().any(|ask| ask.state.is_running()) || !typing.is_empty(),
            floor_moved: changes.floor_moved,
            has_activity: changes.has_activity(),
        }
    }
}

impl RoomActor {
    pub(super) fn place_of(&self, revision: Revision) -> Option<usize> {
        self.unanswered.iter().position(|decided| decided.revision == Some(revision))
    }

    /// The decision at `place` is durable, and so are all before it.
    pub(super) fn answer_through(&mut self, place: usize) {
        self.durable_revision = self.unanswered[place].revision.unwrap_or(self.durable_revision);
        (self.proof.current_at, self.contention.losses) = (self.unanswered[place].at, 0);
        let durable: Vec<Decided> = self.unanswered.drain(..=place).collect();
        self.announce(&durable);
        durable.into_iter().for_each(|decided| decided.job.answer(decided.answer));
        self.answer_unchanged();
    }

    pub(super) fn is_current_for(&self, job: &Job) -> bool {
        self.actors.peers.is_none() || job.arrived < self.proof.current_at
    }

    fn answer_unchanged(&mut self) {
        while self.unanswered.front().is_some_and(|next| next.revision.is_none() && self.is_current_for(&next.job))
            && let Some(decided) = self.unanswered.pop_front()
        {
            decided.job.answer(decided.answer);
        }
    }

    /// Reads the revision, if answers wait and no write is on its way to settle them.
    pub(super) fn confirm(&mut self, context: &mut Context<Self>) {
        let Some(peers) = &self.actors.peers else { return };
        if self.proof.is_being_renewed || self.unanswered.is_empty() || self.is_writing() {
            return;
        }
        self.proof.is_being_renewed = true;
        let (believed, asked_at) = (self.durable_revision, Instant::now());
        context.spawn(peers.revisions.read(self.id).into_actor(self).map(move |found, actor, context| {
            actor.proof.is_being_renewed = false;
            actor.step(context, |actor| match found {
                _ if actor.durable_revision != believed => {}
                Some(found) if found == believed => {
                    actor.proof.current_at = actor.proof.current_at.max(asked_at);
                    actor.answer_unchanged();
                }
                // A write decided since may be what moved it, and must not be decided twice. Its verdict will tell.
                _ if actor.is_writing() => {}
                Some(_) => actor.start_over(),
                None => actor.unanswered.drain(..).for_each(|decided| decided.job.answer(Err(ledger::unavailable()))),
            });
        }));
    }

    fn is_writing(&self) -> bool {
        self.decided_revision != self.durable_revision || self.in_doubt.is_some()
    }

    fn announce(&self, durable: &[Decided]) {
        let (all, changes) = (|| durable.iter().map(|decided| &decided.aftermath), &self.actors.looks.changes);
        all().flat_map(|it| it.addressed.iter().chain(&it.concerned)).for_each(|&who| changes.note_person(who));
        if all().any(|it| it.shows_in_inboxes) {
            changes.note_room(self.id);
        }
        if all().any(|it| it.may_set_deadline) {
            self.actors.deadlines.notify_one();
        }
        let entries = || all().flat_map(|it| &it.entries);
        #[cfg(debug_assertions)]
        entries().for_each(|entry| super::recovery::panic_if_told_to(entry));
        self.feed.publish(entries().cloned());
        self.actors.outbox.pushes.mark_changed(self.id);
        self.actors.peers.iter().for_each(|peers| peers.ring());
        if all().any(|it| it.floor_moved) {
            self.feed.announce_floor_move();
        }
        if all().any(|it| it.has_activity) {
            self.feed.announce_activity();
        }
        // Each only once, or one message could earn two calls of a webhook.
        let addressed: foldhash::HashSet<_> = all().flat_map(|it| &it.addressed).collect();
        addressed.iter().for_each(|&&who| self.actors.wake(who));
        let mut speakers = entries().filter(|entry| entry.speech).map(|entry| entry.author);
        if let (Some(first), Some(room)) = (speakers.next(), self.cache.room()) {
            let alone = first.filter(|_| speakers.all(|speaker| speaker == first));
            let is_important = entries().any(|entry| entry.is_important());
            let is_woken = |wake| wake == Wake::Everything || (wake == Wake::Important && is_important);
            room.roll()
                .filter(|member| member.standing == Standing::Member && is_woken(member.wake))
                .filter(|member| Some(member.who) != alone && !addressed.contains(&member.who))
                .for_each(|member| self.actors.wake(member.who));
        }
    }

    /// The room has changed, and there is no telling how.
    pub(super) fn announce_anything(&self) {
        self.actors.looks.changes.note_everything();
        self.actors.deadlines.notify_one();
        self.actors.outbox.pushes.mark_changed(self.id);
        self.feed.announce_floor_move();
        self.feed.announce_activity();
        self.cache.room().into_iter().flat_map(|room| room.roll()).for_each(|member| self.actors.wake(member.who));
    }
}
