//! Following a room. A follower is only a cursor into the durable log, so it cannot skip or repeat,
//! and one that is slow costs the room nothing.

use std::sync::{Arc, LazyLock};

use super::{Call, Input, call::Target, catalogue::Access, shape::Shape};
use crate::{
    ledger::Window,
    rules::{Act, Entry, MAIN_LINE, Person, check_version, names},
    wire::{Code, EventKind, Refusal, Seq, Subscribe, Unsubscribe},
};

static SUBSCRIBE: LazyLock<Shape> = LazyLock::new(Shape::of::<Subscribe>);
static UNSUBSCRIBE: LazyLock<Shape> = LazyLock::new(Shape::of::<Unsubscribe>);

pub struct Follower {
    room: Target,
    who: Arc<Person>,
    cursor: Seq,
    /// The head when permission was checked. A departure of the follower after that ends it.
    admitted_at: Seq,
    departed: bool,
}

impl Follower {
    pub async fn start(call: &Call, input: Input) -> Result<Self, Refusal> {
        call.admit(Access::Participant)?;
        let request: Subscribe = SUBSCRIBE.read(input)?;
        let room = call.room(&request.room).await?;
        let head = call.consult(&room, Act::Look { thread: MAIN_LINE }).await?.head;
        let cursor = request.after.unwrap_or(head);
        check_version("after", cursor, head)?;
        Ok(Self { room, who: call.me()?, cursor, admitted_at: head, departed: false })
    }

    /// The room that an `unsubscribe` names, as it was given.
    pub fn named_by(call: &Call, input: Input) -> Result<String, Refusal> {
        call.admit(Access::Participant)?;
        Ok(UNSUBSCRIBE.read::<Unsubscribe>(input)?.room)
    }

    pub fn room_name(&self) -> &str {
        &self.room.name.name
    }

    /// The keys of the room's name and id.
    pub fn room_keys(&self) -> [String; 2] {
        [names::key(self.room_name()), self.room.name.public_id.to_string()]
    }

    /// Waits until there is something for [`Follower::take`], and returns the head.
    pub async fn news(&self) -> Result<Seq, Refusal> {
        if self.departed {
            return Err(Code::NotAMember.because(format!("You are no longer a member of #{}.", self.room_name())));
        }
        Ok(self.room.handle.feed.grown_past(self.cursor).await)
    }

    /// The next events, up to `head`.
    pub async fn take(&mut self, head: Seq) -> Result<Vec<Arc<Entry>>, Refusal> {
        let window = Window { most_bytes: 128 * 1024, ..Window::new(self.cursor, head) };
        let mut entries = self.room.handle.events(&window).await?.entries;
        if let Some(place) = entries.iter().position(|entry| self.is_own_departure(entry)) {
            entries.truncate(place + 1);
            self.departed = true;
        }
        self.cursor = entries.last().map_or(self.cursor, |entry| entry.event.seq);
        Ok(entries)
    }

    fn is_own_departure(&self, entry: &Entry) -> bool {
        let departs = match entry.event.kind {
            EventKind::Leave => entry.author == Some(self.who.id),
            EventKind::Remove => entry.event.member.as_ref() == Some(&self.who.name),
            _ => false,
        };
        departs && entry.event.seq > self.admitted_at
    }
}
