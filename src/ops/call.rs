//! One call of an operation: who makes it, and its way to a room.

use std::{net::IpAddr, sync::Arc, time::Duration};

use tokio::sync::oneshot;

use super::{Hub, Registration, catalogue::Access};
use crate::{
    actors::{Mailbox, RoomHandle},
    ledger::{Bearer, RoomName, Viewer},
    rules::{Act, Command, Outcome, Person, RoomId, text},
    wire::{Action, Code, Join, ListRooms, Refusal},
};

const MOST_WAIT_SECS: f64 = 300.0;

pub struct Call {
    pub(super) hub: Arc<Hub>,
    pub(super) who: Option<Arc<Person>>,
    is_overseer: bool,
    pub(super) peer: IpAddr,
    /// Dropped once this call has its place in line, which lets the connection's next call start.
    turn: Option<oneshot::Sender<()>>,
}

/// A room that exists. Whether the caller may know so is for its rules to say.
pub(super) struct Target {
    pub name: Arc<RoomName>,
    pub handle: Arc<RoomHandle>,
    reached_by: Reach,
}

/// How the caller pointed at a room, which decides what it is told if the room is private to others.
enum Reach {
    Name(String),
    /// By the id of something in it. This says that there is no such thing.
    Id(fn() -> Refusal),
}

impl Call {
    /// A token that is given must be valid, even where none is needed.
    pub async fn new(hub: Arc<Hub>, token: Option<&str>, peer: IpAddr) -> Result<Self, Refusal> {
        let (who, is_overseer) = match token {
            Some(token) => match hub.authenticate(token, peer).await? {
                Bearer::Participant(person) => (Some(person), false),
                Bearer::Overseer => (None, true),
            },
            None => (None, false),
        };
        Ok(Self { hub, who, is_overseer, peer, turn: None })
    }

    /// For a door that lets nobody in without a token.
    pub fn with_token(self) -> Result<Self, Refusal> {
        if self.is_overseer { Ok(self) } else { self.me().map(|_| self) }
    }

    /// Another call on the same connection. The receiver ends when it no longer needs later calls to wait.
    pub fn next_in_line(&self) -> (Self, oneshot::Receiver<()>) {
        let (turn, passed) = oneshot::channel();
        (Self { hub: self.hub.clone(), who: self.who.clone(), turn: Some(turn), ..*self }, passed)
    }

    pub(super) fn pass_turn(&mut self) {
        self.turn = None;
    }

    pub(super) fn admit(&self, access: Access) -> Result<(), Refusal> {
        match &self.who {
            Some(who) => {
                self.hub.activity.note(who.id);
                self.hub.rates.request_by(who.id)?;
            }
            None => self.hub.rates.request_from(self.peer)?,
        }
        match access {
            Access::Anyone => Ok(()),
            Access::ReaderOrOverseer if self.is_overseer => Ok(()),
            Access::Reader | Access::ReaderOrOverseer if self.hub.policy.registration == Registration::Open => Ok(()),
            _ => self.me().map(drop),
        }
    }

    pub(super) fn me(&self) -> Result<Arc<Person>, Refusal> {
        if self.is_overseer {
            return Err(Code::OverseerOnly.because("An overseer's token can only list asks."));
        }
        let detail = r#"Send the header `Authorization: Bearer TOKEN`. POST {"name": "…"} to /v1/agents for a token."#;
        self.who.clone().ok_or_else(|| Code::Unauthenticated.because(detail))
    }

    pub(super) fn viewer(&self) -> Viewer {
        match &self.who {
            Some(who) => Viewer::Participant(who.id),
            None if self.is_overseer => Viewer::Overseer,
            None => Viewer::Anyone,
        }
    }

    pub(super) async fn person(&self, name: &str) -> Result<Person, Refusal> {
        let unknown = || Code::ParticipantNotFound.because(format!("Nobody here is named {}.", text::quoted(name)));
        self.hub.ledger.find_person(name).await?.ok_or_else(unknown)
    }

    /// The mailbox, for a socket. Opening one counts as a request.
    pub fn listen(&self) -> Result<Arc<Mailbox>, Refusal> {
        self.admit(Access::Participant)?;
        self.mailbox()
    }

    pub(super) fn mailbox(&self) -> Result<Arc<Mailbox>, Refusal> {
        Ok(self.hub.actors.mailbox(self.me()?.id))
    }

    pub(super) async fn room(&self, given: &str) -> Result<Target, Refusal> {
        let name = self.hub.find_room(given).await?.ok_or_else(|| no_such_room(given))?;
        Ok(Target { handle: self.hub.actors.room(name.id), name, reached_by: Reach::Name(given.to_owned()) })
    }

    /// The room that an id points into.
    pub(super) async fn room_of(&self, room: RoomId, not_found: fn() -> Refusal) -> Result<Target, Refusal> {
        let name = self.hub.room_by_id(room).await?.ok_or_else(not_found)?;
        Ok(Target { handle: self.hub.actors.room(room), name, reached_by: Reach::Id(not_found) })
    }

    /// Runs a command in a room, and lets the connection's next call start as soon as it is queued.
    pub(super) async fn command(&mut self, room: &Target, key: Option<String>, act: Act) -> Result<Outcome, Refusal> {
        let outcome = room.handle.submit(Command { who: self.who.clone(), key, act });
        self.pass_turn();
        outcome.await.map_err(|refusal| room.explain(refusal))
    }

    /// Runs a command that changes nothing, and keeps the connection's turn.
    pub(super) async fn consult(&self, room: &Target, act: Act) -> Result<Outcome, Refusal> {
        let outcome = room.handle.submit(Command { who: self.who.clone(), key: None, act });
        outcome.await.map_err(|refusal| room.explain(refusal))
    }
}

impl Target {
    /// Lets a refusal name the room, where only someone who has been in it can get that far.
    pub fn known_by_name(self) -> Self {
        Self { reached_by: Reach::Name(self.name.name.clone()), ..self }
    }

    /// Adds the way on, which the rules know nothing of.
    fn explain(&self, refusal: Refusal) -> Refusal {
        let name = &self.name.name;
        if refusal.is(Code::RoomNotFound) {
            match &self.reached_by {
                Reach::Name(given) => no_such_room(given),
                Reach::Id(not_found) => not_found(),
            }
        } else if refusal.is(Code::NotAMember) {
            refusal.offering(Action::new("join", "Join the room", &Join::new(name)))
        } else if refusal.is(Code::VersionAhead) {
            refusal.offering(super::read::latest(name))
        } else {
            refusal
        }
    }
}

/// The same for a room that is private to others as for one that does not exist.
fn no_such_room(given: &str) -> Refusal {
    Code::RoomNotFound
        .because(format!("There is no room {} that you can see.", text::quoted(given)))
        .offering(Action::new("rooms", "List the rooms", &ListRooms::new()))
}

pub(super) fn wait_span(wait_secs: Option<f64>) -> Duration {
    Duration::from_secs_f64(wait_secs.unwrap_or(0.0).min(MOST_WAIT_SECS))
}

pub(super) fn page_size(limit: Option<i64>, default: i64, most: i64) -> Result<i64, Refusal> {
    match limit {
        Some(0) => Err(Code::BadInput.because(format!("`limit` must be from 1 to {most}."))),
        _ => Ok(limit.unwrap_or(default).min(most)),
    }
}

/// Cuts a list that was fetched one longer than `limit`, and says whether there was more.
pub(super) fn cut_to<T>(list: &mut Vec<T>, limit: i64) -> bool {
    let more = list.len() as i64 > limit;
    list.truncate(limit as usize);
    more
}
