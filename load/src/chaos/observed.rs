//! Replies, as the history keeps them.

use plenum::wire::{Inbox, ItemKind, Lease, News, Page, Sent, Time};
use serde::de::{DeserializeOwned, IgnoredAny};

use super::{
    client::Client,
    history::{Micros, Reply, Request, Seq},
    text,
};

/// A lease runs out by the hub's clock, which is compared with ours.
const CLOCK_MARGIN_MILLIS: i64 = 50;

pub trait Observed: DeserializeOwned {
    fn observe(&self, request: &Request, client: &Client) -> Reply;
}

impl Observed for Sent {
    fn observe(&self, _: &Request, client: &Client) -> Reply {
        self.missed.iter().for_each(|event| _ = client.place().show(event));
        let is_anothers_turn = self.floor.as_ref().is_some_and(|floor| floor.holder.is_some());
        client.place().history.borrow_mut().queued_for_turn += usize::from(is_anothers_turn);
        self.event.as_ref().map_or(Reply::NotPosted, |event| Reply::Committed(client.place().show(event)))
    }
}

impl Observed for Page {
    fn observe(&self, request: &Request, client: &Client) -> Reply {
        if let Request::Reread { .. } = request {
            return Reply::Text(self.events.first().and_then(|event| text::entry(&client.place().room, event).text));
        }
        // On the latest page, `more` speaks of earlier events.
        let is_to_the_end = !self.more || matches!(request, Request::Read { after: None });
        Reply::Events { seqs: self.events.iter().map(|event| client.place().show(event)).collect(), is_to_the_end }
    }
}

/// A reply that is acked by its receipt.
pub trait Mail: Observed {
    fn receipt(&self) -> &str;
    fn seqs(&self, client: &Client) -> Box<[Seq]>;
    /// None was left for another call.
    fn is_all(&self) -> bool;
}

impl Mail for Inbox {
    fn is_all(&self) -> bool {
        self.items.len() as i64 == self.totals.items
    }

    fn receipt(&self) -> &str {
        &self.receipt
    }

    fn seqs(&self, _: &Client) -> Box<[Seq]> {
        let own = self.items.iter().filter(|item| !matches!(item.kind, ItemKind::Reply | ItemKind::Resume));
        own.map(|item| item.seq as Seq).collect()
    }
}

impl Observed for Inbox {
    fn observe(&self, _: &Request, client: &Client) -> Reply {
        Reply::Items { seqs: self.seqs(client), is_whole: self.is_all() }
    }
}

impl Mail for News {
    fn is_all(&self) -> bool {
        !self.more
    }

    fn receipt(&self) -> &str {
        &self.receipt
    }

    fn seqs(&self, client: &Client) -> Box<[Seq]> {
        let me = &client.place().room.members[client.member as usize].name;
        let events = self.rooms.iter().flat_map(|room| &room.events);
        events.filter(|event| event.mentions.contains(me)).map(|event| event.seq as Seq).collect()
    }
}

impl Observed for News {
    fn observe(&self, _: &Request, client: &Client) -> Reply {
        self.rooms.iter().flat_map(|room| &room.events).for_each(|event| _ = client.place().show(event));
        Reply::Items { seqs: self.seqs(client), is_whole: self.is_all() }
    }
}

impl Observed for Lease {
    fn observe(&self, _: &Request, client: &Client) -> Reply {
        let now_micros: Micros = client.world.now_micros();
        let left_millis = self.until.unix_millis() - Time::now().unix_millis() - CLOCK_MARGIN_MILLIS;
        let until_micros = now_micros.saturating_add_signed(left_millis.saturating_mul(1000));
        Reply::Leased { lease: text::digest(&self.id), until_micros }
    }
}

impl Observed for IgnoredAny {
    fn observe(&self, _: &Request, _: &Client) -> Reply {
        Reply::Done
    }
}
