//! Many agents doing many things over a few HTTP connections. Each connection has its rooms to itself and does one
//! thing at a time, so it knows what every reply must say.

use std::{io::Write, sync::Arc};

use anyhow::{Context, Result};
use plenum::wire::Seq;
use rand::seq::IndexedRandom;

use crate::{
    agents::Room,
    door::{Endpoint, Link, http, scan},
    drive::{Answer, Caller, Op, Reply},
    journal::{Journal, Speech, push_key},
};

pub const ROOM_MEMBERS: u32 = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Deed {
    Send,
    Mention,
    /// A send that has not seen the latest message.
    Hold,
    /// The latest 20 events.
    Read,
    Poll,
    /// A poll, then an ack of what it showed.
    Triage,
    Ack,
    /// Its answer comes next.
    Ask,
    Answer,
    Search,
}

/// Deeds and their weights.
pub type Menu = &'static [(Deed, u32)];

/// A room of at least two, and what its log and inboxes must hold.
pub struct Place {
    pub room: Arc<Room>,
    pub journal: Journal,
    head: Seq,
    /// The member and `seq` of the main line's last speech.
    last_said: Option<(usize, Seq)>,
    unacked_items: Vec<i64>,
    /// Once a write's fate is unknown, so is all of the above.
    is_in_doubt: bool,
}

impl Place {
    /// The room's first member has sent `messages` since the set-up.
    pub fn new(room: Arc<Room>, messages: u64) -> Self {
        let (head, unacked_items) = (room.set_up_head() + messages as Seq, vec![0; room.members.len()]);
        let last_said = (messages > 0).then_some((0, head));
        Self { room, journal: Journal::new(), head, last_said, unacked_items, is_in_doubt: false }
    }

    fn other_than(&self, member: usize) -> usize {
        (member + rand::random_range(1..self.room.members.len())) % self.room.members.len()
    }
}

#[derive(Clone, Copy)]
struct Step {
    deed: Deed,
    place: usize,
    actor: usize,
    addressee: usize,
}

pub struct Crowd {
    pub places: Vec<Place>,
    endpoint: Endpoint,
    pub menu: Menu,
    unanswered: Option<Step>,
    follow_up: Option<Step>,
    /// The receipt or the ask that the follow-up is about.
    subject: String,
}

impl Crowd {
    /// Shares the places among at most `clients`.
    pub fn deal(endpoint: &Endpoint, places: Vec<Place>, clients: u32, menu: Menu) -> Vec<Crowd> {
        let empty = |_| {
            let (places, unanswered, follow_up, subject) = Default::default();
            Crowd { places, endpoint: endpoint.clone(), menu, unanswered, follow_up, subject }
        };
        let mut crowds: Vec<_> = (0..places.len().min(clients as usize)).map(empty).collect();
        for (number, place) in places.into_iter().enumerate() {
            crowds[number % clients as usize].places.push(place);
        }
        crowds
    }

    pub fn journals(crowds: &[Crowd]) -> impl Iterator<Item = (&Room, &Journal)> {
        crowds.iter().flat_map(|crowd| &crowd.places).map(|place| (&*place.room, &place.journal))
    }

    fn choose(&self) -> Step {
        let (deed, _) = *self.menu.choose_weighted(&mut rand::rng(), |(_, weight)| *weight).expect("a menu has deeds");
        let number = rand::random_range(0..self.places.len());
        let place = &self.places[number];
        let anyone = rand::random_range(0..place.room.members.len());
        let (deed, actor) = match (deed, place.last_said) {
            (Deed::Hold, Some((speaker, _))) => (deed, place.other_than(speaker)),
            (Deed::Hold, None) => (Deed::Send, anyone),
            _ => (deed, anyone),
        };
        Step { deed, place: number, actor, addressee: place.other_than(actor) }
    }

    fn push_request(&mut self, out: &mut Vec<u8>, Step { deed, place, actor, addressee }: Step) {
        let Place { room, journal, head, last_said, .. } = &mut self.places[place];
        let (name, subject) = (&room.name, &self.subject);
        let (method, route) = match deed {
            Deed::Send | Deed::Mention | Deed::Hold => ("POST", format_args!("rooms/{name}/messages")),
            Deed::Ask => ("POST", format_args!("rooms/{name}/asks")),
            Deed::Answer => ("POST", format_args!("asks/{subject}/answer")),
            Deed::Ack => ("POST", format_args!("inbox/ack")),
            Deed::Read => ("GET", format_args!("rooms/{name}/events?limit=20")),
            Deed::Poll | Deed::Triage => ("GET", format_args!("inbox")),
            Deed::Search => ("GET", format_args!("search?q=timeouts&room={name}")),
        };
        self.endpoint.push_head(out, method, route, &room.members[actor].token);
        if method == "GET" {
            return out.extend_from_slice(b"\r\n");
        }
        http::push_body(out, |out| {
            out.push(b'{');
            let (seen, speech) = match deed {
                Deed::Ack => return drop(write!(out, r#""receipt":"{subject}"}}"#)),
                Deed::Ask => {
                    let _ = write!(out, r#""deadline":"1 day","to":["{}"],"#, room.members[addressee].name);
                    (*head, Speech::Ask)
                }
                Deed::Answer => (*head, Speech::Answer { thread: *head as u32 }),
                Deed::Mention => (*head, Speech::Mention { member: addressee as u32 }),
                Deed::Hold => (last_said.map_or(0, |(_, seq)| seq - 1), Speech::Message),
                _ => (*head, Speech::Message),
            };
            push_key(out);
            journal.push_write(out, room, actor, seen, speech);
            out.push(b'}');
        });
    }

    fn settle_write(&mut self, step: Step, is_ok: bool, body: &[u8]) -> Result<Reply> {
        let place = &mut self.places[step.place];
        let op = match place.journal.settle(place.journal.next_number() - 1, is_ok, body)? {
            Reply::Done(Op::Hold) if step.deed == Deed::Hold || place.is_in_doubt => {
                place.head = place.head.max(place.journal.version);
                return Ok(Reply::Done(Op::Hold));
            }
            Reply::Done(Op::Hold) => {
                return Ok(Reply::Wrong(format!("a send to {} was held for nothing", place.room.name)));
            }
            Reply::Done(_) => match step.deed {
                Deed::Ask => Op::Ask,
                Deed::Answer => Op::Answer,
                _ => Op::Send,
            },
            refused => return Ok(refused),
        };
        place.head = scan::first_number(body, r#""seq":"#)?;
        if step.deed != Deed::Answer {
            place.last_said = Some((step.actor, place.head));
        }
        place.unacked_items[step.addressee] += i64::from(matches!(step.deed, Deed::Mention | Deed::Ask | Deed::Answer));
        if step.deed == Deed::Ask {
            let answer = Step { deed: Deed::Answer, actor: step.addressee, addressee: step.actor, ..step };
            self.follow(answer, scan::after(body, r#""asks":[""#))?;
        }
        Ok(Reply::Done(op))
    }

    fn settle(&mut self, step: Step, status: u16, body: &[u8]) -> Result<Reply> {
        let place = &mut self.places[step.place];
        place.is_in_doubt |= status >= 500;
        let (op, found, expected) = match step.deed {
            Deed::Send | Deed::Mention | Deed::Hold | Deed::Ask | Deed::Answer => {
                return self.settle_write(step, status < 300, body);
            }
            _ if status >= 300 => return Ok(Reply::refused(status.into(), body)),
            Deed::Search => return Ok(Reply::Done(Op::Search)),
            Deed::Ack => {
                place.unacked_items[step.actor] -= scan::first_number(body, r#""items":"#)?;
                return Ok(Reply::Done(Op::Ack));
            }
            Deed::Read => (Op::Read, scan::last_number(body, r#""version":"#)?, place.head),
            Deed::Poll | Deed::Triage => {
                (Op::Inbox, scan::last_number(body, r#""totals":{"items":"#)?, place.unacked_items[step.actor])
            }
        };
        if found != expected && !place.is_in_doubt {
            let name = &place.room.members[step.actor].name;
            return Ok(Reply::Wrong(format!("{name}'s {op} came to {found}, not {expected}")));
        }
        if step.deed == Deed::Triage && found > 0 {
            self.follow(Step { deed: Deed::Ack, ..step }, scan::after_last(body, r#""receipt":""#))?;
        }
        Ok(Reply::Done(op))
    }

    /// The subject runs to the next quote.
    fn follow(&mut self, step: Step, subject: Option<&[u8]>) -> Result<()> {
        let subject = subject.and_then(|rest| rest.split(|byte| *byte == b'"').next());
        str::from_utf8(subject.context("a reply lacks its receipt or its ask")?)?.clone_into(&mut self.subject);
        self.follow_up = Some(step);
        Ok(())
    }
}

impl Caller for Crowd {
    async fn connect(&mut self) -> Result<Link> {
        if let Some(lost) = self.unanswered.take() {
            self.places[lost.place].is_in_doubt = true;
        }
        self.endpoint.http().await
    }

    fn request(&mut self, out: &mut Vec<u8>) {
        let step = self.follow_up.take().unwrap_or_else(|| self.choose());
        self.unanswered = Some(step);
        self.push_request(out, step);
    }

    fn reply(&mut self, link: &mut Link) -> Result<Option<Answer>> {
        let Some((status, body)) = http::take_response(link)? else { return Ok(None) };
        let reply = self.settle(self.unanswered.context("a reply came to no request")?, status, body)?;
        self.unanswered = None;
        Ok(Answer::in_order(reply))
    }
}
