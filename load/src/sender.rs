//! Agents that only send, each to its own room over its own connection.

use std::{io::Write, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use plenum::client::Client;

use crate::{
    agents::Room,
    check::Verdict,
    door::{Door, Endpoint, Link, http, scan, ws},
    drive::{self, Answer, Caller, Pace, Tally},
    journal::{self, Journal, Speech, push_key},
};

pub struct Sender {
    pub room: Arc<Room>,
    pub journal: Journal,
    member: usize,
    endpoint: Endpoint,
    door: Door,
    keys: bool,
    /// What every request starts with.
    opening: Vec<u8>,
}

impl Sender {
    pub fn new(endpoint: &Endpoint, room: Arc<Room>, member: usize, door: Door, keys: bool) -> Self {
        let (mut opening, name) = (Vec::new(), &room.name);
        match door {
            Door::Http => {
                let token = &room.members[member].token;
                endpoint.push_head(&mut opening, "POST", format_args!("rooms/{name}/messages"), token);
            }
            Door::Ws => opening.extend(format!(r#"{{"op":"send","room":"{name}","id":"#).bytes()),
        }
        Self { room, journal: Journal::new(), member, endpoint: endpoint.clone(), door, keys, opening }
    }

    fn push_fields(&mut self, out: &mut Vec<u8>) {
        if self.keys {
            push_key(out);
        }
        self.journal.push_write(out, &self.room, self.member, self.journal.version, Speech::Message);
        out.push(b'}');
    }

    fn socket_reply(&mut self, link: &mut Link) -> Result<Option<Answer>> {
        loop {
            let Some(frame) = ws::take_message(link)? else { return Ok(None) };
            // A push, such as an inbox hint.
            if frame.starts_with(br#"{"type":"#) {
                continue;
            }
            let number = scan::first_number(frame, r#""id":"#)? as usize;
            let is_ok = scan::after(frame, r#""ok":"#).is_some_and(|value| value.starts_with(b"true"));
            let reply = self.journal.settle(number, is_ok, frame)?;
            return Ok(Some(Answer { requests_since: Some(self.journal.next_number() - 1 - number), reply }));
        }
    }
}

impl Caller for Sender {
    async fn connect(&mut self) -> Result<Link> {
        match self.door {
            Door::Http => self.endpoint.http().await,
            Door::Ws => self.endpoint.socket(&self.room.members[self.member].token).await,
        }
    }

    fn request(&mut self, out: &mut Vec<u8>) {
        match self.door {
            Door::Http => {
                out.extend_from_slice(&self.opening);
                http::push_body(out, |out| {
                    out.push(b'{');
                    self.push_fields(out);
                });
            }
            Door::Ws => ws::push_frame(out, ws::TEXT, |out| {
                out.extend_from_slice(&self.opening);
                let _ = write!(out, "{},", self.journal.next_number());
                self.push_fields(out);
            }),
        }
    }

    /// Over HTTP only one send may be in flight.
    fn reply(&mut self, link: &mut Link) -> Result<Option<Answer>> {
        if let Door::Ws = self.door {
            return self.socket_reply(link);
        }
        let Some((status, body)) = http::take_response(link)? else { return Ok(None) };
        let number = self.journal.next_number().checked_sub(1).context("a reply came before any request")?;
        Ok(Answer::in_order(self.journal.settle(number, status < 300, body)?))
    }
}

/// A sender for each member of some new rooms.
pub struct Senders(Vec<Sender>);

impl Senders {
    pub async fn gather(hub: &Client, rooms: u32, clients: u32, door: Door, keys: bool) -> Result<Self> {
        let (endpoint, mut senders) = (Endpoint::new(hub.address())?, Vec::new());
        for room in Room::fill(hub, rooms, clients).await?.into_iter().map(Arc::new) {
            senders.extend((0..room.members.len()).map(|at| Sender::new(&endpoint, room.clone(), at, door, keys)));
        }
        Ok(Self(senders))
    }

    pub async fn run(&mut self, pace: Pace, duration: Duration) -> Result<Tally> {
        drive::run(&mut self.0, pace, duration).await
    }

    pub async fn check(&self) -> Result<Verdict> {
        journal::check(self.0.iter().map(|sender| (&*sender.room, &sender.journal))).await
    }
}
