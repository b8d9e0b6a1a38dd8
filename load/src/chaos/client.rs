//! A member's connections to the nodes. Every attempt goes into the history.

use std::{net::SocketAddr, ops::Range, rc::Rc, time::Duration};

use anyhow::Result;
use plenum::wire::Problem;
use rand::{RngExt, rngs::StdRng};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use super::{
    history::{Cause, Member, Outcome, Request},
    observed::Observed,
    world::{Phase, Place, World, wait_until},
};
use crate::door::{Endpoint, Link, http, scan, ws};

/// Often shorter than a fault, so that a request which was given up still arrives after its retry.
const PATIENCE_MILLIS: Range<u64> = 500..4000;
const FIRST_PAUSE_MILLIS: u64 = 10;
const LONGEST_PAUSE_MILLIS: u64 = 320;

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
    /// It sends its messages over a socket, and all else over HTTP.
    pub has_socket: bool,
    place: usize,
    third: u64,
    routing: Routing,
    /// For each node, one for HTTP and a socket.
    links: Vec<[Option<(SocketAddr, Link)>; 2]>,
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
        let (links, third) = (world.nodes.iter().map(|_| [None, None]).collect(), random.random_range(0..3));
        Self { world, member, random, node, has_socket: false, place, third, routing, links }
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
        let by_socket = self.has_socket && call.route.ends_with("/messages");
        let number = self.world.begin(self.place(), self.member, self.node, by_socket, call.request.clone());
        let (outcome, settled) = match self.link(by_socket, patience).await {
            None => (Some(Outcome::Failed(Cause::NoService)), None),
            Some((address, mut link)) => {
                let reply = match by_socket {
                    true => self.send_frame(&mut link, call, patience).await,
                    false => self.exchange(address, &mut link, call, patience).await,
                };
                reply.map_or((None, None), |(status, body)| {
                    self.links[self.node][usize::from(by_socket)] = Some((address, link));
                    self.judge(&call.request, status, &body)
                })
            }
        };
        self.world.end(self.place(), number, outcome);
        settled
    }

    async fn link(&mut self, is_socket: bool, patience: Duration) -> Option<(SocketAddr, Link)> {
        let (address, kept) =
            (self.world.nodes[self.node].address.get(), self.links[self.node][usize::from(is_socket)].take());
        // A node that drains still gets requests on the connections that it has.
        if let Some(kept) = kept.filter(|(at, _)| address.is_none_or(|address| address == *at)) {
            return Some(kept);
        }
        let endpoint = Endpoint::at(address?);
        let connect = async { if is_socket { endpoint.socket(self.token()).await } else { endpoint.http().await } };
        Some((address?, timeout(patience, connect).await.ok()?.ok()?))
    }

    /// A `send`, whose reply is given as HTTP would give it.
    async fn send_frame(&self, link: &mut Link, call: &Call, patience: Duration) -> Result<(u16, Vec<u8>)> {
        let mut frame = call.body.clone().unwrap_or_default();
        (frame["id"], frame["op"], frame["room"]) = (json!(1), json!("send"), json!(self.place().room.name));
        ws::push_frame(&mut link.unsent, ws::TEXT, |out| drop(serde_json::to_writer(out, &frame)));
        let reply = link.until(|link| {
            while let Some(message) = ws::take_message(link)? {
                let frame: Value = serde_json::from_slice(message)?;
                if frame["id"] == 1 {
                    let (status, body) =
                        frame["error"]["status"].as_u64().map_or((200, "data"), |status| (status, "error"));
                    return Ok(Some((status as u16, frame[body].to_string().into_bytes())));
                }
            }
            Ok(None)
        });
        timeout(patience, reply).await?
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
