//! A member's connections to the nodes. Every attempt goes into the history.

use std::{net::SocketAddr, ops::Range, rc::Rc, time::Duration};

use anyhow::Result;
use plenum::wire::{Inbox, ItemKind, Lease, Page, Problem, Sent, Time};
use rand::{RngExt, rngs::StdRng};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use tokio::time::{sleep, timeout};

use super::{
    history::{Cause, Member, Micros, Outcome, Reply, Request, Seq},
    text,
    world::{Phase, Place, World, wait_until},
};
use crate::door::{Endpoint, Link, http, scan};

/// Often shorter than a fault, so that a request which was given up still arrives after its retry.
const PATIENCE_MILLIS: Range<u64> = 500..4000;
const FIRST_PAUSE_MILLIS: u64 = 10;
const LONGEST_PAUSE_MILLIS: u64 = 320;
/// A lease runs out by the hub's clock, which is compared with ours.
const CLOCK_MARGIN_MILLIS: i64 = 50;

#[derive(Clone, Copy)]
pub enum Routing {
    /// Before each request it draws a node with this chance. After a failure it takes the next.
    Roaming(f64),
    Pinned(usize),
}

pub struct Client {
    pub world: Rc<World>,
    pub member: Member,
    pub random: StdRng,
    pub node: usize,
    place: usize,
    third: u64,
    routing: Routing,
    links: Vec<Option<(SocketAddr, Link)>>,
}

pub struct Call {
    pub request: Request,
    pub method: &'static str,
    /// What follows `/v1/`.
    pub route: String,
    pub body: Option<Value>,
}

impl Client {
    pub fn new(world: Rc<World>, place: usize, member: Member, routing: Routing, mut random: StdRng) -> Self {
        let node = if let Routing::Pinned(node) = routing { node } else { random.random_range(0..world.nodes.len()) };
        let (links, third) = (world.nodes.iter().map(|_| None).collect(), random.random_range(0..3));
        Self { world, member, random, node, place, third, routing, links }
    }

    pub fn place(&self) -> &Place {
        &self.world.places[self.place]
    }

    pub fn token(&self) -> &str {
        &self.place().room.members[self.member as usize].token
    }

    pub fn is_running(&self) -> bool {
        self.world.phase.get() == Phase::Running
    }

    pub async fn pause(&mut self, millis: Range<u64>) {
        sleep(Duration::from_millis(self.random.random_range(millis))).await;
    }

    pub fn next_node(&mut self) {
        if let Routing::Roaming(_) = self.routing {
            self.node = (self.node + 1) % self.links.len();
        }
    }

    pub fn is_stalled(&self) -> bool {
        self.world.stalled_third.get() == Some(self.third)
    }

    pub async fn sit_out_stall(&self) {
        self.world.clients_stalled.update(|count| count + 1);
        wait_until(Duration::MAX, || !self.is_stalled()).await;
    }

    /// Retries until a node gives a reply or a final refusal, which is None.
    pub async fn call<R: Observed>(&mut self, call: &Call) -> Option<R> {
        if let Routing::Roaming(chance) = self.routing
            && self.random.random_bool(chance)
        {
            self.node = self.random.random_range(0..self.links.len());
        }
        let mut pause_millis = FIRST_PAUSE_MILLIS;
        loop {
            if let Some(settled) = self.attempt(call).await {
                return settled;
            }
            self.next_node();
            self.pause(0..pause_millis).await;
            // A pinned client times the recovery.
            if let Routing::Roaming(_) = self.routing {
                pause_millis = LONGEST_PAUSE_MILLIS.min(2 * pause_millis);
            }
        }
    }

    /// None if it should be tried again.
    async fn attempt<R: Observed>(&mut self, call: &Call) -> Option<Option<R>> {
        let patience = Duration::from_millis(self.random.random_range(PATIENCE_MILLIS));
        let number = self.world.begin(self.place(), self.member, self.node, call.request.clone());
        let (outcome, settled) = match self.link(patience).await {
            None => (Some(Outcome::Failed(Cause::NoService)), None),
            Some((address, mut link)) => match self.exchange(address, &mut link, call, patience).await {
                Err(_) => (None, None),
                Ok((status, body)) => {
                    self.links[self.node] = Some((address, link));
                    self.judge(&call.request, status, &body)
                }
            },
        };
        self.world.end(self.place(), number, outcome);
        settled
    }

    async fn link(&mut self, patience: Duration) -> Option<(SocketAddr, Link)> {
        let (address, kept) = (self.world.nodes[self.node].address.get(), self.links[self.node].take());
        // A node that drains still gets requests on the connections that it has.
        if let Some(kept) = kept.filter(|(at, _)| address.is_none_or(|address| address == *at)) {
            return Some(kept);
        }
        Some((address?, timeout(patience, Link::tcp(&address?.to_string())).await.ok()?.ok()?))
    }

    async fn exchange(
        &self,
        at: SocketAddr,
        link: &mut Link,
        call: &Call,
        patience: Duration,
    ) -> Result<(u16, Vec<u8>)> {
        Endpoint::at(at).push_head(&mut link.unsent, call.method, format_args!("{}", call.route), self.token());
        match &call.body {
            Some(body) => http::push_body(&mut link.unsent, |out| drop(serde_json::to_writer(out, body))),
            None => link.unsent.extend(b"\r\n"),
        }
        if self.is_stalled() {
            let rest = link.unsent.split_off(rand::random_range(1..link.unsent.len()));
            tokio::select! {
                exchanged = link.exchange() => exchanged?,
                () = self.sit_out_stall() => {}
            }
            link.unsent.extend(rest);
        }
        let response = link.until(|link| Ok(http::take_response(link)?.map(|(status, body)| (status, body.to_vec()))));
        timeout(patience, response).await?
    }

    fn judge<R: Observed>(&self, request: &Request, status: u16, body: &[u8]) -> (Option<Outcome>, Option<Option<R>>) {
        if status < 300
            && let Ok(reply) = serde_json::from_slice::<R>(body)
        {
            return (Some(Outcome::Ok(reply.observe(request, self))), Some(Some(reply)));
        }
        let problem = serde_json::from_slice::<Problem>(body).ok();
        let did_nothing = problem.as_ref().is_some_and(|problem| problem.detail.contains("Nothing was done"));
        let refused = Cause::Refused(problem.map_or_else(|| scan::excerpt(body), |problem| problem.code).into());
        match status {
            503 => (did_nothing.then_some(Outcome::Failed(refused)), None),
            // The client stalled for too long.
            408 => (Some(Outcome::Failed(Cause::NoService)), None),
            _ => (Some(Outcome::Failed(refused)), Some(None)),
        }
    }
}

/// A reply, as the history keeps it.
pub trait Observed: DeserializeOwned {
    fn observe(&self, request: &Request, client: &Client) -> Reply;
}

impl Observed for Sent {
    fn observe(&self, _: &Request, client: &Client) -> Reply {
        self.missed.iter().for_each(|event| _ = client.place().show(event));
        self.event.as_ref().map_or(Reply::NotPosted, |event| Reply::Committed(client.place().show(event)))
    }
}

impl Observed for Page {
    fn observe(&self, request: &Request, client: &Client) -> Reply {
        // On the latest page, `more` speaks of earlier events.
        let is_to_the_end = !self.more || matches!(request, Request::Read { after: None });
        Reply::Events { seqs: self.events.iter().map(|event| client.place().show(event)).collect(), is_to_the_end }
    }
}

pub fn item_seqs(inbox: &Inbox) -> Box<[Seq]> {
    inbox.items.iter().filter(|item| item.kind != ItemKind::Reply).map(|item| item.seq as Seq).collect()
}

impl Observed for Inbox {
    fn observe(&self, _: &Request, _: &Client) -> Reply {
        Reply::Items { seqs: item_seqs(self), is_whole: self.items.len() as i64 == self.totals.items }
    }
}

impl Observed for Lease {
    fn observe(&self, _: &Request, client: &Client) -> Reply {
        let now_micros: Micros = client.world.now_micros();
        let left_millis = self.until.unix_millis() - Time::now().unix_millis() - CLOCK_MARGIN_MILLIS;
        let until_micros = now_micros.saturating_add_signed(left_millis.saturating_mul(1000));
        Reply::Leased { lease: text::digest(&self.id), until_micros }
    }
}

impl Observed for IgnoredAny {
    fn observe(&self, _: &Request, _: &Client) -> Reply {
        Reply::Done
    }
}
