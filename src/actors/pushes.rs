//! Pushes a task's turns to its creditor, in order, with the courier's client and back-off.
//!
//! As with webhooks, a commit only stirs the outbox, just after. At start-up every push is looked at.

use std::sync::Arc;

use dashmap::DashSet;
use ipnet::IpNet;
use reqwest::{
    StatusCode,
    header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue},
};
use tokio::sync::{Notify, Semaphore};

use super::courier::{ATTEMPT_SECS, ATTEMPTS_AT_ONCE, BACK_OFF_SECS, PAUSE, TICK};
use crate::{
    ledger::{Bar, DuePush, Ledger, PushFate, PushTarget, Task},
    rules::{RoomId, address},
    wire::{Refusal, Time},
};

/// A turn as a request's body. The door knows the format.
pub type Render = fn(&Task) -> String;

pub struct Pushes {
    ledger: Ledger,
    http: reqwest::Client,
    allowed: Arc<[IpNet]>,
    render: Render,
    /// Any room may then have been given a push on another node, so `rooms` rules none out.
    has_peers: bool,
    rooms: DashSet<RoomId>,
    stirred: DashSet<RoomId>,
    news: Notify,
}

impl Pushes {
    pub(super) async fn start(
        ledger: Ledger,
        has_peers: bool,
        http: reqwest::Client,
        allowed: Arc<[IpNet]>,
        render: Render,
    ) -> Result<Arc<Self>, Refusal> {
        let rooms = DashSet::from_iter(ledger.rooms_with_pushes().await?);
        let stirred = rooms.clone();
        let pushes = Arc::new(Self { ledger, http, allowed, render, has_peers, rooms, stirred, news: Notify::new() });
        tokio::spawn(pushes.clone().deliver_forever());
        Ok(pushes)
    }

    /// A task in this room has a push.
    pub fn adopt(&self, room: RoomId) {
        self.rooms.insert(room);
        self.stir(room);
    }

    pub(super) fn stir(&self, room: RoomId) {
        if (self.has_peers || self.rooms.contains(&room)) && self.stirred.insert(room) {
            self.news.notify_one();
        }
    }

    async fn deliver_forever(self: Arc<Self>) {
        let places = Arc::new(Semaphore::new(ATTEMPTS_AT_ONCE));
        loop {
            if self.rooms.is_empty() && !self.has_peers {
                self.news.notified().await;
            }
            self.queue_stirred().await;
            let due = self.ledger.take_due_pushes(places.available_permits(), ATTEMPT_SECS * 2).await;
            for push in due.unwrap_or_default() {
                let (pushes, place) = (self.clone(), places.clone().try_acquire_owned());
                tokio::spawn(async move {
                    // If the ledger is away, the push falls due again by itself.
                    if let Ok(fate) = pushes.attempt(&push).await {
                        let _ = pushes.ledger.record_push(&push, fate).await;
                    }
                    drop(place);
                    pushes.news.notify_one();
                });
            }
            tokio::time::sleep(PAUSE).await;
            let _ = tokio::time::timeout(TICK, self.news.notified()).await;
        }
    }

    async fn queue_stirred(&self) {
        let mut stirred = Vec::new();
        self.stirred.retain(|&room| {
            stirred.push(room);
            false
        });
        if !stirred.is_empty() && self.ledger.queue_pushes(&stirred).await.is_err() {
            stirred.into_iter().for_each(|room| self.stir(room));
        }
    }

    async fn attempt(&self, push: &DuePush) -> Result<PushFate, Refusal> {
        let Some(task) = self.ledger.task(push.room, push.number, Some(push.told)).await? else {
            return Ok(PushFate::NothingToTell);
        };
        let retry = BACK_OFF_SECS.get(push.failures as usize).map_or(PushFate::Ended, |&it| PushFate::RetryInSecs(it));
        // A push has text in it, so it ends with the rights that set it. A token that only aged has lost none.
        let Some(credential) = self.ledger.credential(push.set_with).await? else { return Ok(PushFate::Ended) };
        match credential.bar {
            Some(Bar::Stopped | Bar::GrantRevoked) => return Ok(PushFate::Ended),
            _ if credential.grant_ends.is_some_and(|end| end <= Time::now()) => return Ok(PushFate::Ended),
            Some(_) => return Ok(retry),
            None => {}
        }
        Ok(match self.post(&push.target, &task).await {
            Ok(status) if status.is_success() && !task.state.is_final() => PushFate::Told(task.turn.seq),
            Ok(status) if status.is_success() || status == StatusCode::GONE => PushFate::Ended,
            _ => retry,
        })
    }

    async fn post(&self, target: &PushTarget, task: &Task) -> anyhow::Result<StatusCode> {
        // An address in the URL is dialled without the resolver, and the operator's list may have changed.
        let url = address::check_url(&target.url, &self.allowed)?;
        let mut request = self.http.post(url).header(CONTENT_TYPE, "application/a2a+json").body((self.render)(task));
        if let Some(token) = &target.token {
            request = request.header("x-a2a-notification-token", secret(token)?);
        }
        if let (Some(scheme), Some(credentials)) = (&target.scheme, &target.credentials) {
            request = request.header(AUTHORIZATION, secret(&format!("{scheme} {credentials}"))?);
        }
        Ok(request.send().await?.status())
    }
}

fn secret(text: &str) -> anyhow::Result<HeaderValue> {
    let mut value = HeaderValue::from_str(text)?;
    value.set_sensitive(true);
    Ok(value)
}
