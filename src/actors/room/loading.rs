//! Loading the room and its facts. Nothing is decided meanwhile.

use std::{
    collections::HashSet,
    mem,
    panic::AssertUnwindSafe,
    time::{Duration, Instant},
};

use actix::prelude::*;

use super::RoomActor;
use crate::{rules::Need, wire::Refusal};

/// How many queued commands one query for facts serves.
const LOOKAHEAD: usize = 64;
/// After a wrong guess that a key was new, keys are looked up for this long, so that retries cannot starve the room.
const CAUTION: Duration = Duration::from_secs(2);
const LOSSES_BEFORE_A_TURN: u32 = 2;
/// How long other nodes hold back at most. It doubles with each turn that was too short.
const FIRST_TURN: Duration = Duration::from_millis(25);
const MOST_DOUBLINGS: u32 = 5;

impl RoomActor {
    /// The room was not at the revision that a write expected, or a key was not new.
    pub(super) fn lose(&mut self) {
        self.losses += 1;
        self.has_lost = self.actors.peers.is_some();
        if !self.has_lost || self.losses > LOSSES_BEFORE_A_TURN {
            self.be_cautious();
        }
        self.start_over();
    }

    fn be_cautious(&mut self) {
        self.cautious_until = Instant::now() + CAUTION;
    }

    pub(super) fn load(&mut self, context: &mut Context<Self>) {
        if mem::take(&mut self.has_lost) {
            return self.await_turn(context);
        }
        let (ledger, id, began) = (self.actors.ledger.clone(), self.id, Instant::now());
        let needs = Vec::from_iter(self.wanted.iter().cloned());
        self.feed.take_hint();
        self.query(
            context,
            async move { ledger.load_room_knowing(id, needs).await },
            move |actor, (room, revision)| {
                let has_grown = actor.feed.grow_to(room.tally().head) && actor.decided_revision != 0;
                (actor.decided_revision, actor.durable_revision) = (revision, revision);
                (actor.room, actor.current_at) = (Some(room), began);
                // What peers commit comes with hints of its own.
                if mem::take(&mut actor.unannounced) || (has_grown && actor.actors.peers.is_none()) {
                    actor.announce_anything();
                }
            },
        );
    }

    fn await_turn(&mut self, context: &mut Context<Self>) {
        let (ledger, id, lost_on) = (self.actors.ledger.clone(), self.id, self.durable_revision);
        let turns_lost = self.losses.checked_sub(LOSSES_BEFORE_A_TURN);
        let take = turns_lost.map(|lost| FIRST_TURN * 2u32.pow(lost.min(MOST_DOUBLINGS)));
        self.query(context, async move { ledger.await_turn(id, lost_on, take).await }, |actor, was_overtaken| {
            if !was_overtaken {
                actor.be_cautious();
            }
        });
    }

    pub(super) fn find(&mut self, need: Need, context: &mut Context<Self>) {
        let Some(room) = &self.room else { return };
        let likely = self.undecided.iter().take(LOOKAHEAD).flat_map(|job| room.likely_needs(&job.command));
        let needs: Vec<Need> = likely.chain([need]).collect::<HashSet<_>>().into_iter().collect();
        if self.actors.peers.is_some() {
            self.wanted.extend(needs.iter().cloned());
        }
        let (ledger, id, began) = (self.actors.ledger.clone(), self.id, Instant::now());
        let query = async move { Ok((ledger.find_facts(id, &needs).await?, needs)) };
        self.query(context, query, move |actor, ((found, revision), needs)| match &mut actor.room {
            Some(room) if revision.is_none_or(|revision| revision == actor.durable_revision) => {
                room.learn(needs, found);
                actor.current_at = began;
            }
            // The facts are newer than the room.
            room => *room = None,
        });
    }

    /// If it fails, all who wait are told to retry.
    pub(super) fn query<T: 'static>(
        &mut self,
        context: &mut Context<Self>,
        query: impl Future<Output = Result<T, Refusal>> + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.querying = true;
        context.spawn(futures_util::FutureExt::catch_unwind(AssertUnwindSafe(query)).into_actor(self).map(
            |result, actor, context| {
                actor.querying = false;
                match result {
                    Ok(Ok(value)) => actor.step(context, |actor| then(actor, value)),
                    Ok(Err(_)) | Err(_) => {
                        actor.give_up();
                        actor.pause(context);
                    }
                }
            },
        ));
    }
}
