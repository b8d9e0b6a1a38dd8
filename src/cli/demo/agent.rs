//! One counting agent. All that it knows of the others comes through its own socket.

use std::time::Duration;

use crate::{
    client::{Client, Error, Socket},
    demo::{Demo, Manner, stage::Stage},
    retry::{self, fresh_key},
    wire::*,
};

/// Long enough for a hundred others to have their turns.
const LISTEN_SECS: f64 = 300.0;
/// What a turn on the floor may take beside the thought.
const TURN_SLACK_MS: u64 = 30_000;

pub struct Agent<'a> {
    socket: Socket,
    name: String,
    place: usize,
    room: &'a str,
    demo: &'a Demo,
    manner: Manner,
    stage: &'a Stage,
    /// The highest number that it knows to have been said, and the version at which it knew so.
    highest: u32,
    seen: Seq,
    /// Its held draft.
    draft: Option<String>,
    receipt: Option<String>,
    effort: Effort,
}

/// What the log does not show.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub thoughts: u32,
    pub holds: u32,
    pub calls: u32,
    pub numbers: u32,
}

impl<'a> Agent<'a> {
    pub async fn connect(
        client: &Client,
        place: usize,
        room: &'a str,
        (demo, manner): (&'a Demo, Manner),
        stage: &'a Stage,
    ) -> Result<Self, Error> {
        let (socket, _) = client.socket().await?;
        let name = socket.call(&WhoAmI::new()).await?.name;
        Ok(Self {
            socket,
            name,
            place,
            room,
            demo,
            manner,
            stage,
            highest: 0,
            seen: 0,
            draft: None,
            receipt: None,
            effort: Effort::default(),
        })
    }

    pub async fn count(mut self) -> Result<Effort, Error> {
        while self.highest < self.demo.target() {
            if self.manner == Manner::Floor {
                self.take_floor().await?;
                if self.highest >= self.demo.target() {
                    self.call(YieldFloor::new(self.room)).await?;
                    break;
                }
            }
            self.turn().await?;
        }
        if let Some(draft) = self.draft.take() {
            self.call(DraftDiscard::new(draft).key(fresh_key())).await?;
        } else if self.manner == Manner::Turns {
            // Passes on the turn in which it heard the last number.
            self.next(None).await?;
        }
        Ok(self.effort)
    }

    /// Waits for its turn, and learns what was said meanwhile.
    async fn take_floor(&mut self) -> Result<(), Error> {
        let ttl = format!("{}ms", self.demo.think_ms + TURN_SLACK_MS);
        loop {
            let reply = self.call(TakeFloor::new(self.room, &ttl).seen(self.seen).wait(LISTEN_SECS)).await?;
            self.learn(&reply.missed, reply.version);
            if reply.status == FloorStatus::Granted {
                return Ok(());
            }
        }
    }

    /// Think of the next number, say it, and deal with a hold.
    async fn turn(&mut self) -> Result<(), Error> {
        let number = self.think().await;
        let mut sent = self.say(number).await?;
        while let Some(draft) = sent.held_by_typing().filter(|_| self.manner != Manner::Forced).or(sent.held_by_pause())
        {
            self.stage.waits_for_human(self.place, number);
            let kind = if sent.held_by_pause().is_some() { ItemKind::Resume } else { ItemKind::Draft };
            let woken = self.call(CheckInbox::new().kind(kind).wait(LISTEN_SECS)).await?;
            if kind == ItemKind::Resume {
                self.call(Ack::new().receipt(woken.receipt)).await?;
            }
            sent = self.call(DraftSend::new(&draft.id).seen(self.seen).key(fresh_key())).await?;
        }
        let Some(draft) = sent.draft.filter(|_| sent.status == SendStatus::Held) else {
            self.stage.said(self.place, number);
            return self.let_another_speak(number).await;
        };
        self.effort.holds += 1;
        if self.manner == Manner::Forced {
            self.call(DraftForce::new(draft.id).key(fresh_key())).await?;
            self.stage.forced(self.place, number);
            return self.let_another_speak(number).await;
        }
        self.learn(&sent.missed, sent.version.unwrap_or(self.seen));
        self.stage.held(self.place, number, sent.missed.last(), self.highest >= self.demo.target());
        self.draft = Some(draft.id);
        Ok(())
    }

    /// Stands in for a model call, during which the room moves on.
    async fn think(&mut self) -> u32 {
        let longest_ms = self.demo.think_ms;
        tokio::time::sleep(Duration::from_millis(rand::random_range(longest_ms / 4..=longest_ms))).await;
        self.effort.thoughts += 1;
        self.highest + 1
    }

    async fn say(&mut self, number: u32) -> Result<Sent, Error> {
        let (content, wait) = (number.to_string(), (self.manner == Manner::Turns).then_some(LISTEN_SECS));
        match self.draft.take() {
            Some(draft) => {
                self.call(DraftRevise { wait, ..DraftRevise::new(draft, content).seen(self.seen).key(fresh_key()) })
                    .await
            }
            None => {
                self.call(SendMessage { wait, ..SendMessage::new(self.room, content).seen(self.seen).key(fresh_key()) })
                    .await
            }
        }
    }

    /// Whether anyone has spoken.
    async fn next(&mut self, wait: Option<f64>) -> Result<bool, Error> {
        let request = Next { ack: self.receipt.take(), wait, ..Next::new().room(self.room) };
        let news = self.call(request).await?;
        news.rooms.iter().for_each(|room| self.learn(&room.events, room.version));
        self.receipt = Some(news.receipt);
        Ok(!news.rooms.is_empty())
    }

    /// Nobody says two numbers running.
    async fn let_another_speak(&mut self, said: u32) -> Result<(), Error> {
        (self.highest, self.effort.numbers) = (said, self.effort.numbers + 1);
        if self.manner == Manner::Turns {
            while self.highest < self.demo.target() && !self.next(Some(LISTEN_SECS)).await? {}
            return Ok(());
        }
        while self.highest < self.demo.target() {
            let page = self.call(Read::new(self.room).after(self.seen).limit(500).wait(LISTEN_SECS)).await?;
            self.learn(&page.events, page.version);
            if page.events.iter().rfind(|event| event.content.is_some()).is_some_and(|last| last.from != self.name) {
                break;
            }
        }
        Ok(())
    }

    fn learn(&mut self, events: &[Event], version: Seq) {
        self.highest = events.iter().filter_map(number_in).fold(self.highest, u32::max);
        self.seen = version;
    }

    async fn call<R: Request>(&mut self, request: R) -> Result<R::Reply, Error> {
        self.effort.calls += 1;
        retry::briefly(async || self.socket.call(&request).await).await
    }
}

pub fn number_in(event: &Event) -> Option<u32> {
    event.content.as_ref()?.parse().ok()
}
