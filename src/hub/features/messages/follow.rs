//! Following a room. A follower is only a cursor into the durable log, so it cannot skip or repeat,
//! and one that is slow costs the room nothing.

use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

use bytestring::ByteString;
use serde_json::json;
use tokio::{sync::watch, time::Instant};

use super::read;
use crate::{
    actors::Delivery,
    catalogue::{Access, Input, Shape},
    ledger::Window,
    pipeline::{Call, call::Target},
    rules::{Act, Entry, MAIN_LINE, Person, names},
    wire::{Code, EventKind, Refusal, Seq, Subscribe, Unsubscribe},
    work::{self, Share},
};

static SUBSCRIBE: LazyLock<Shape> = LazyLock::new(Shape::of::<Subscribe>);
static UNSUBSCRIBE: LazyLock<Shape> = LazyLock::new(Shape::of::<Unsubscribe>);

/// Changes of activity that fall within this span are merged into one hint.
const HINT_SPACING: Duration = Duration::from_millis(250);

pub enum News {
    /// The log has grown to this head.
    Events(Seq),
    Activity,
}

pub struct Follower {
    room: Target,
    who: Option<Arc<Person>>,
    cursor: Seq,
    /// The head when permission was checked. A departure of the follower after that ends it.
    admitted_at: Seq,
    departed: bool,
    share: Option<Arc<Share>>,
    html: bool,
    history: bool,
    /// With when the next hint may go out.
    activity: Option<(watch::Receiver<()>, Instant)>,
}

impl Follower {
    pub async fn start(call: &mut Call, input: Input) -> Result<Self, Refusal> {
        call.admit(Access::Reader).await?;
        let request: Subscribe = SUBSCRIBE.read(input)?;
        let room = call.room(&request.room).await?;
        let look = call.consult(&room, Act::Look { thread: MAIN_LINE }).await?;
        let (head, cursor) = (look.head, request.after.unwrap_or(look.head));
        room.check_cursor(&look, "after", cursor)?;
        let activity = (request.activity == Some(true)).then(|| (room.handle.feed.activity(), Instant::now()));
        let (html, history) = (request.html == Some(true), request.history == Some(true));
        let (who, share) = (call.who.clone(), call.share());
        Ok(Self { room, who, cursor, admitted_at: head, departed: false, share, html, history, activity })
    }

    /// The room that an `unsubscribe` names, as it was given.
    pub async fn named_by(call: &mut Call, input: Input) -> Result<String, Refusal> {
        call.admit(Access::Reader).await?;
        Ok(UNSUBSCRIBE.read::<Unsubscribe>(input)?.room)
    }

    pub fn room_name(&self) -> &str {
        &self.room.name.name
    }

    /// The keys of the room's name and id.
    pub fn room_keys(&self) -> [String; 2] {
        [names::key(self.room_name()), self.room.name.public_id.to_string()]
    }

    /// Waits until there is something to tell.
    pub async fn news(&mut self) -> Result<News, Refusal> {
        if self.departed {
            return Err(Code::NotAMember.because(format!("You are no longer a member of #{}.", self.room_name())));
        }
        let grown = self.room.handle.feed.grown_past(self.cursor);
        let Some((changes, next_hint_at)) = &mut self.activity else { return Ok(News::Events(grown.await)) };
        let activity = async {
            tokio::time::sleep_until(*next_hint_at).await;
            let _ = changes.changed().await;
            *next_hint_at = Instant::now() + HINT_SPACING;
        };
        Ok(tokio::select! {
            head = grown => News::Events(head),
            () = activity => News::Activity,
        })
    }

    /// The next events as the JSON of their push, with any that have come since the log was at `head`.
    pub async fn take(&mut self, head: Seq) -> Result<ByteString, Refusal> {
        let head = head.max(self.room.handle.feed.head());
        let shared = self.room.handle.feed.last_delivery().clone();
        match shared.filter(|shared| shared.after == self.cursor && shared.head >= head && !self.html && !self.history)
        {
            Some(Delivery { through, json, .. }) => {
                self.cursor = through;
                Ok(json)
            }
            None => Box::pin(work::charged_to(self.share.clone(), self.read(head))).await,
        }
    }

    async fn read(&mut self, head: Seq) -> Result<ByteString, Refusal> {
        let after = self.cursor;
        let window = Window {
            max_bytes: 128 * 1024,
            history: self.history,
            counts_replies: false,
            ..Window::new(self.cursor, head)
        };
        let mut entries = self.room.handle.events(&window).await?.entries;
        if let Some(place) = entries.iter().position(|entry| self.is_own_departure(entry)) {
            entries.truncate(place + 1);
            self.departed = true;
        }
        self.cursor = entries.last().map_or(self.cursor, |entry| entry.event.seq);
        if self.html {
            let events = read::with_html(entries).await?;
            return Ok(self.push(&Vec::from_iter(events.iter().map(|event| json!(event).to_string())).join(",")));
        }
        let json = self.push(&Vec::from_iter(entries.iter().map(|entry| entry.json())).join(","));
        let may_end_someone =
            |entry: &Arc<Entry>| matches!(entry.event.kind, EventKind::Leave | EventKind::Remove | EventKind::Hide);
        if !self.history && !entries.iter().any(may_end_someone) {
            *self.room.handle.feed.last_delivery() =
                Some(Delivery { after, through: self.cursor, head, json: json.clone() });
        }
        Ok(json)
    }

    fn push(&self, events: &str) -> ByteString {
        format!(r#"{{"type":"events","room":{},"events":[{events}]}}"#, json!(self.room_name())).into()
    }

    fn is_own_departure(&self, entry: &Entry) -> bool {
        let departs = match (entry.event.kind, &self.who) {
            (EventKind::Leave, Some(me)) => entry.author == Some(me.id),
            (EventKind::Remove, Some(me)) => entry.event.member.as_ref() == Some(&me.name),
            // Whoever may still read it can subscribe again.
            (EventKind::Hide, _) => true,
            _ => false,
        };
        departs && entry.event.seq > self.admitted_at
    }
}
