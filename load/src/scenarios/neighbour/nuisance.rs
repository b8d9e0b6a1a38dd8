//! The costliest things that one participant can do, and the rooms that they need.

use std::{cell::Cell, fmt, io::Cursor, time::Duration};

use anyhow::{Context, Result};
use clap::ValueEnum;
use futures_util::future::try_join_all;
use plenum::{
    client::{Client, Error, Socket},
    wire::{CheckInbox, Code, Decline, PostAsk, Read, ReleaseLease, SendMessage, Seq, TakeLease, Upload},
};
use serde::Serialize;
use tokio::sync::oneshot;

use crate::agents::{Agent, Room, call};

const LONG_TEXT_BYTES: usize = 250_000;
/// A hold, a snapshot and an inbox each show this many.
const PAGE: usize = 20;
const FILE_BYTES: usize = 8 << 20;
/// It pays no heed to `Retry-After`.
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Stale sends in a room of long messages
    Holds,
    /// Looks at an inbox of returned balls, whose thread has long messages
    Balls,
    /// Taking, renewing and releasing a lease among intricate globs
    Leases,
    /// Pipelined messages that each mention every member of a large room
    Mentions,
    /// Pipelined replies in a thread in which every member has spoken
    RollCall,
    /// Long messages that have to be parsed for mentions
    LongTexts,
    /// Reading a huge table as HTML, with no token
    Tables,
    /// Uploading files and posting them
    Files,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.to_possible_value().expect("no kind is hidden").get_name())
    }
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Deeds {
    pub done: u64,
    /// For a limit, or for want of space.
    pub refused: u64,
}

pub struct Nuisance {
    pub kind: Kind,
    /// Its first member is the neighbour.
    room: Room,
    at_once: u32,
    text: String,
    thread: Option<Seq>,
    seen: Seq,
}

fn prose(bytes: usize) -> String {
    (0..bytes / 10).map(|_| format!("*{:06x}* ", rand::random_range(0..1 << 24))).collect()
}

impl Nuisance {
    pub async fn set_up(kind: Kind, hub: &Client, size: u32) -> Result<Self> {
        let members = if matches!(kind, Kind::Mentions | Kind::RollCall) { size + 1 } else { 2 };
        let room = Room::fill(hub, 1, members).await?.remove(0);
        let at_once = match kind {
            Kind::Holds | Kind::Mentions | Kind::RollCall => size,
            Kind::Balls | Kind::Leases | Kind::LongTexts => size.min(64),
            Kind::Tables | Kind::Files => size.min(16),
        };
        let (name, [me, other]) = (&room.name, [&room.members[0], &room.members[1]]);
        let (seen, mut thread, mut text) = (Cell::new(room.set_up_head()), None, "Here.".to_owned());
        let say = async |speaker: &Agent, text: &str, thread: Option<Seq>| {
            let send = SendMessage { thread, ..SendMessage::new(name, text).seen(seen.get()) };
            seen.set(call(&speaker.client, &send).await?.event.context("the set-up was held")?.seq);
            anyhow::Ok(seen.get())
        };
        match kind {
            Kind::Holds | Kind::Balls => {
                if kind == Kind::Balls {
                    thread = Some(say(me, "Questions", None).await?);
                    for _ in 0..PAGE {
                        let ask = PostAsk { thread, ..PostAsk::new(name, "Will you?", "1h").to([other.name.clone()]) };
                        let asked =
                            call(&me.client, &ask.seen(seen.get())).await?.asks.pop().context("the ask was held")?;
                        call(&other.client, &Decline::new(asked.id)).await?;
                        seen.set(asked.seq + 1);
                    }
                }
                for _ in 0..PAGE.min(size as usize) {
                    say(other, &prose(LONG_TEXT_BYTES), thread).await?;
                }
            }
            Kind::Leases => {
                for number in 0..(size / 2).min(500 - at_once) {
                    call(&other.client, &TakeLease::new(name, format!("x/{}{number}.rs", "a".repeat(220)), "1h"))
                        .await?;
                }
            }
            Kind::Mentions => text = room.members[1..].iter().map(|member| format!("@{} ", member.name)).collect(),
            Kind::RollCall => {
                thread = Some(say(me, "Who is here?", None).await?);
                for member in &room.members[1..] {
                    say(member, &text, thread).await?;
                }
            }
            Kind::LongTexts => text = format!("@{} {}", other.name, prose(LONG_TEXT_BYTES)),
            Kind::Tables => {
                let rows = format!("{}|\n", "|a".repeat(100)).repeat(size as usize * 5 / 4);
                say(other, &format!("{}|\n{}|\n{rows}", "|h".repeat(100), "|-".repeat(100)), None).await?;
            }
            Kind::Files => {}
        }
        Ok(Self { kind, at_once, text, thread, seen: seen.get(), room })
    }

    pub async fn keep_up(self, stopped: oneshot::Receiver<()>) -> Result<Deeds> {
        // A new client, as connections belong to the thread that made them.
        let nobody = Client::new(self.room.members[0].client.address())?;
        let me = nobody.with_token(&self.room.members[0].token);
        let ((socket, _pushes), deeds) = (me.socket().await?, Cell::new(Deeds::default()));
        let persist = async |number| -> Result<()> {
            loop {
                match self.once(number, &me, &nobody, &socket).await {
                    Ok(()) => deeds.update(|deeds| Deeds { done: deeds.done + 1, ..deeds }),
                    // The hub may hang up on an upload that it has refused.
                    Err(error)
                        if error.is_transient()
                            || matches!(&error, Error::Refused(it) if it.is(Code::LimitReached)) =>
                    {
                        deeds.update(|deeds| Deeds { refused: deeds.refused + 1, ..deeds });
                        tokio::time::sleep(PAUSE_AFTER_REFUSAL).await;
                    }
                    Err(error) => return Err(error).context(format!("the neighbour failed at {}", self.kind)),
                }
            }
        };
        tokio::select! {
            ended = try_join_all((0..self.at_once).map(persist)) => ended.map(|_| deeds.get()),
            _ = stopped => Ok(deeds.get()),
        }
    }

    async fn once(&self, number: u32, me: &Client, nobody: &Client, socket: &Socket) -> Result<(), Error> {
        let room = &self.room.name;
        let send = SendMessage { thread: self.thread, ..SendMessage::new(room, &self.text) };
        match self.kind {
            Kind::Holds => me.call(&send).await.map(drop),
            Kind::Balls => me.call(&CheckInbox::new()).await.map(drop),
            Kind::Leases => {
                let take = TakeLease::new(room, format!("x/*{}b{number}.rs", "a".repeat(220)), "1m");
                me.call(&take).await?;
                let renewed = me.call(&take).await?;
                me.call(&ReleaseLease::new(room, renewed.id)).await.map(drop)
            }
            Kind::Mentions | Kind::RollCall => socket.call(&send.seen(self.seen)).await.map(drop),
            Kind::LongTexts => me.call(&send.seen(self.seen)).await.map(drop),
            Kind::Tables => nobody.call(&Read::new(room).html(true)).await.map(drop),
            Kind::Files => {
                let (upload, bytes) = (Upload::new(room, "data.bin"), Cursor::new(vec![number as u8; FILE_BYTES]));
                let file = me.upload(&upload, bytes, Some(FILE_BYTES as u64)).await?.attachment;
                me.call(&send.attachments([file.id])).await.map(drop)
            }
        }
    }
}
