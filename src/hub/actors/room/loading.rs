//! Loading the room and its facts. Nothing is decided meanwhile.

use std::{collections::HashSet, mem, panic::AssertUnwindSafe, time::Instant};

use actix::prelude::*;

use super::{
    RoomActor,
    state::{Cache, Phase, Query},
};
use crate::{
    rules::Need,
    wire::{Code, Refusal},
};

/// How many queued commands one query for facts serves.
const LOOKAHEAD: usize = 64;

impl RoomActor {
    /// The room was not at the revision that a write expected, or a key was not new.
    pub(super) fn lose(&mut self) {
        let has_peers = self.actors.peers.is_some();
        self.contention.losses += 1;
        if !has_peers || self.contention.has_lost_despite_precedence() {
            self.contention.start_checking_keys();
        }
        self.cache = if has_peers { Cache::Contested } else { Cache::Missing };
        self.start_over();
    }

    pub(super) fn load(&mut self, context: &mut Context<Self>) {
        let (ledger, id, began) = (self.actors.ledger.clone(), self.id, Instant::now());
        let needs = Vec::from_iter(self.facts.wanted.iter().cloned());
        self.feed.take_hint();
        self.query(
            context,
            Query::Room,
            async move { ledger.load_room_knowing(id, needs).await },
            move |actor, (room, revision)| {
                // A room is made outside its actor, so looks from before may not know of it.
                if room.tally().anywhere.seq == 0 {
                    room.roll().for_each(|member| actor.actors.looks.changes.note_person(member.who));
                }
                let has_grown = actor.feed.grow_to(room.tally().head) && actor.decided_revision != 0;
                (actor.decided_revision, actor.durable_revision) = (revision, revision);
                (actor.cache, actor.proof.current_at) = (Cache::Loaded(room), began);
                // What peers commit comes with hints of its own.
                if mem::take(&mut actor.deferred.wake_everyone) || (has_grown && actor.actors.peers.is_none()) {
                    actor.announce_anything();
                }
            },
        );
    }

    pub(super) fn await_precedence(&mut self, context: &mut Context<Self>) {
        self.cache = Cache::Missing;
        let (ledger, id, lost_on) = (self.actors.ledger.clone(), self.id, self.durable_revision);
        let take = self.contention.precedence_to_take();
        self.query(
            context,
            Query::Precedence,
            async move { ledger.await_precedence(id, lost_on, take).await },
            |actor, was_overtaken| {
                if !was_overtaken {
                    actor.contention.start_checking_keys();
                }
            },
        );
    }

    pub(super) fn find(&mut self, need: Need, context: &mut Context<Self>) {
        let Some(room) = self.cache.room() else { return };
        let likely = self.undecided.iter().take(LOOKAHEAD).flat_map(|job| room.likely_needs(&job.command));
        let needs: Vec<Need> = likely.chain([need.clone()]).collect::<HashSet<_>>().into_iter().collect();
        let (ledger, id, began) = (self.actors.ledger.clone(), self.id, Instant::now());
        let query = async move {
            match ledger.find_facts(id, &needs).await {
                // The fact that cannot be decoded may be one that only a later command needs.
                Err(refusal) if refusal.is(Code::Internal) && needs.len() > 1 => {
                    let needs = vec![need];
                    Ok((ledger.find_facts(id, &needs).await?, needs))
                }
                found => Ok((found?, needs)),
            }
        };
        self.query(context, Query::Facts, query, move |actor, ((found, revision), needs)| {
            if actor.actors.peers.is_some() {
                actor.facts.wanted.extend(needs.iter().cloned());
            }
            match &mut actor.cache {
                Cache::Loaded(room) if revision.is_none_or(|revision| revision == actor.durable_revision) => {
                    room.learn(needs, found);
                    actor.proof.current_at = began;
                }
                // The facts are newer than the room.
                cache => cache.discard(),
            }
        });
    }

    /// If it fails, all who wait are told to retry, but for those whom a retry would not help.
    pub(super) fn query<T: 'static>(
        &mut self,
        context: &mut Context<Self>,
        kind: Query,
        query: impl Future<Output = Result<T, Refusal>> + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.phase = Phase::Querying(kind);
        context.spawn(futures_util::FutureExt::catch_unwind(AssertUnwindSafe(query)).into_actor(self).map(
            move |result, actor, context| {
                actor.phase = Phase::Deciding;
                match result {
                    Ok(Ok(value)) => actor.step(context, |actor| then(actor, value)),
                    failure => {
                        if let Ok(Err(refusal)) = failure
                            && refusal.is(Code::Internal)
                        {
                            actor.refuse_those_who_need(kind, &refusal);
                        }
                        actor.give_up();
                        actor.back_off(context);
                    }
                }
            },
        ));
    }
}
