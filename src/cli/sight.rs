//! What a reply has put before a model. Its version is remembered, and its words are no longer unread.

use std::time::Duration;

use crate::{
    client::Client,
    failure::{Failure, Outcome},
    output,
    seen::Memory,
    text, variable,
    wire::*,
};

/// The reply itself must not be kept waiting for long.
const ACK_PATIENCE: Duration = Duration::from_secs(3);

pub struct Sight {
    room: String,
    /// None for all lines.
    line: Option<Seq>,
    version: Seq,
    /// The events that were shown whole.
    events: Vec<String>,
}

impl Sight {
    pub fn new<'e>(room: &str, line: Option<Seq>, version: Seq, events: impl IntoIterator<Item = &'e Event>) -> Self {
        let whole = events.into_iter().filter(|event| !event.cut && !event.sealed);
        Self { room: room.to_owned(), line, version, events: whole.map(|event| event.seq.to_string()).collect() }
    }

    pub fn of_page(page: &Page) -> Self {
        Self::new(&page.room, page.version_thread, page.version, page.events.iter().chain(&page.missed))
    }

    pub fn of_floor(reply: &FloorReply) -> Self {
        Self::new(&reply.room, Some(reply.version_thread), reply.version, &reply.missed)
    }

    pub fn of_hold(sent: &Sent) -> Option<Self> {
        Some(Self::new(&sent.draft.as_ref()?.room, sent.version_thread, sent.version?, &sent.missed))
    }

    pub fn of_ask(ask: &Ask) -> Option<Self> {
        let events = ask.snapshot.as_ref().map(|snapshot| snapshot.thread.iter().chain(&snapshot.missed))?;
        let version = events.clone().map(|event| event.seq).fold(ask.seq, Seq::max);
        let mut sight = Self::new(&ask.room, Some(ask.thread), version, events);
        sight.events.extend((!ask.cut).then(|| ask.seq.to_string()));
        Some(sight)
    }

    pub async fn take_in(self, client: &Client, memory: Option<&Memory>) {
        if let Some(memory) = memory {
            memory.revise(&self.room, |seen| seen.advance(self.line, self.version));
        }
        if !self.events.is_empty() && !is_under_runner() {
            ack(client, Ack::new().room(self.room).events(self.events)).await;
        }
    }
}

pub async fn take_in_news(news: &News, client: &Client, memory: Option<&Memory>) {
    for room in &news.rooms {
        memory.iter().for_each(|memory| memory.revise(&room.room, |seen| seen.advance(None, room.version)));
    }
    ack(client, Ack::new().receipt(&news.receipt)).await;
}

/// A failure costs only that the same is shown again. One who may not ack, such as an onlooker, has nothing unread.
async fn ack(client: &Client, request: Ack) {
    let fault = match tokio::time::timeout(ACK_PATIENCE, client.call(&request)).await {
        Ok(Err(error)) if error.is_transient() => error.to_string(),
        Err(_) => "the hub gave no answer".to_owned(),
        Ok(_) => return,
    };
    output::note(&format!("plenum: this stays unread, and will be shown again: {}\n", text::visible(&fault)));
}

/// The inbox gives it only as the point from which to read on.
pub fn read_mark(room: &UnreadRoom) -> Option<Seq> {
    room.actions.iter().find_map(|action| action.operation()?.1.get("after")?.as_i64())
}

/// A runner's command may look around, but the mail is the runner's to deal with.
pub fn is_under_runner() -> bool {
    variable("PLENUM_ME").is_some()
}

pub fn check_may_take_news() -> Outcome<()> {
    match is_under_runner() {
        true => Err(Failure::usage("A runner brings you your news. End your turn, and you are woken by the next.")),
        false => Ok(()),
    }
}
