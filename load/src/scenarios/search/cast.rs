//! The rooms and agents of the search scenario, and filling the rooms.

use anyhow::{Context, Result};
use futures_util::{StreamExt, TryStreamExt, future::try_join_all, stream};
use plenum::{
    client::Client,
    wire::{CreateRoom, Invite, Join, SendMessage, Visibility},
};
use rand::{RngExt, SeedableRng, rngs::StdRng};

use super::corpus::{Message, Vocabulary, spell};
use crate::{agents::Agent, report::Progress};

pub const ROOMS: usize = 200;
pub const AUTHORS: usize = 8;
const SENDS_IN_FLIGHT: usize = 128;
const PUBLIC_ROOM: usize = 0;
const OUTSIDERS_ROOM: usize = ROOMS / 2;

pub struct Cast {
    /// Each is the only speaker in its rooms, so no send is held.
    pub authors: Vec<Agent>,
    /// A member of every room.
    pub insider: Agent,
    pub outsider: Agent,
}

pub fn room_name(room: usize) -> String {
    format!("room-{room}")
}

pub fn author_in(room: usize) -> usize {
    room % AUTHORS
}

pub fn outsider_may_read(room: usize) -> bool {
    room == PUBLIC_ROOM || room == OUTSIDERS_ROOM
}

impl Cast {
    pub async fn set_up(hub: &Client) -> Result<Self> {
        let register = |name: String| Agent::register(hub, name);
        let cast = Self {
            authors: try_join_all((0..AUTHORS).map(|number| register(format!("author-{number}")))).await?,
            insider: register("insider".into()).await?,
            outsider: register("outsider".into()).await?,
        };
        for room in 0..ROOMS {
            let (name, author) = (room_name(room), &cast.authors[author_in(room)].client);
            let visibility = if room == PUBLIC_ROOM { Visibility::Public } else { Visibility::Private };
            author.call(&CreateRoom::new(&name).visibility(visibility)).await?;
            for guest in [&cast.insider].into_iter().chain((room == OUTSIDERS_ROOM).then_some(&cast.outsider)) {
                author.call(&Invite::new(&name, &guest.name)).await?;
                guest.client.call(&Join::new(&name)).await?;
            }
        }
        Ok(cast)
    }

    /// Returns the messages oldest first.
    pub async fn fill(&self, count: usize, progress: &Progress) -> Result<Vec<Message>> {
        let vocabulary = &Vocabulary::new();
        let speak = async |(author, agent): (usize, &Agent)| {
            let (socket, _) = agent.client.socket().await?;
            let (socket, mut random) = (&socket, StdRng::seed_from_u64(author as u64));
            let sends = (author..count).step_by(AUTHORS).map(|number| {
                let room = author + AUTHORS * random.random_range(0..ROOMS / AUTHORS);
                let words = vocabulary.message(number, &mut random);
                async move {
                    let sent = socket.call(&SendMessage::new(room_name(room), spell(&words))).await?;
                    let event = sent.event.context("a send was held")?;
                    progress.step();
                    anyhow::Ok(Message { at_millis: event.at.unix_millis(), room, seq: event.seq, words })
                }
            });
            stream::iter(sends).buffer_unordered(SENDS_IN_FLIGHT).try_collect::<Vec<_>>().await
        };
        let by_author = try_join_all(self.authors.iter().enumerate().map(speak)).await?;
        let mut messages: Vec<_> = by_author.into_iter().flatten().collect();
        messages.sort_unstable();
        Ok(messages)
    }
}
