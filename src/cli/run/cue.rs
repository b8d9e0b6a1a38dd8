//! Which events may start the command.

use std::collections::BTreeMap;

use crate::{Line, MAIN_LINE, names, run::budget::Urgency, wire::*};

/// An event that calls for a turn.
pub struct Cue {
    pub event: Event,
    /// The ask that it puts to me, or to the room.
    pub ask: Option<String>,
    pub urgency: Urgency,
}

impl Cue {
    /// Where the reply goes.
    pub fn line(&self) -> Line {
        self.event.thread.unwrap_or(if self.ask.is_some() { self.event.seq } else { MAIN_LINE })
    }
}

/// Their ids, by their names as [`names::key`] gives them.
pub type Senders = BTreeMap<String, String>;

/// The owner's choices.
pub struct Gate {
    pub me: String,
    pub owner: Option<String>,
    /// None lets anyone in.
    pub senders: Option<Senders>,
    pub wake: Wake,
}

impl Gate {
    pub fn admits(&self, sender: &str) -> bool {
        self.senders.is_none() || self.names_as_sender(sender)
    }

    pub fn names_as_sender(&self, name: &str) -> bool {
        self.senders.as_ref().is_some_and(|senders| senders.contains_key(&names::key(name)))
    }

    /// Whose stop or pause ends the command.
    pub fn obeys(&self, human: &str) -> bool {
        self.admits(human) || self.owner.as_deref() == Some(human)
    }

    /// Such an item stays unacked, for whoever else reads this inbox.
    pub fn passes_over(&self, item: &Item) -> bool {
        match item.kind {
            ItemKind::Resume => false,
            ItemKind::Interrupt => !self.obeys(&item.from),
            _ => has_event(item) && item.from != names::HUB && item.from != self.me && !self.admits(&item.from),
        }
    }

    pub fn is_stop_for_me(&self, event: &Event) -> bool {
        event.kind == EventKind::Interrupt && event.member.as_ref() == Some(&self.me) && self.obeys(&event.from)
    }

    pub fn ask_for_me(&self, event: &Event) -> Option<String> {
        let place = if event.to.is_empty() { 0 } else { event.to.iter().position(|name| *name == self.me)? };
        event.asks.get(place).cloned()
    }

    /// `items` are the unacked ones. An event that is no longer unread counts only by an item of its own.
    /// One that `has_failed` was a cue before, and may have shared its item with a later reply.
    pub fn cue(&self, event: &Event, items: &[Item], is_unread: bool, has_failed: bool) -> Option<Cue> {
        let ask = self.ask_for_me(event);
        let has_item = |kind| items.iter().any(|item| item.seq == event.seq && item.kind == kind);
        let is_ball = has_item(ItemKind::Ball);
        let is_addressed =
            has_failed || items.iter().any(|item| stands_for(item, event) && (is_unread || item.seq == event.seq));
        let is_for_others = match event.kind {
            EventKind::Ask => ask.is_none(),
            EventKind::Interrupt => !self.is_stop_for_me(event),
            _ => false,
        };
        let has_words = event.content.is_some() && !matches!(event.kind, EventKind::Notes | EventKind::Release);
        let is_human = event.from_kind == ParticipantKind::Human;
        let wakes = self.wake == Wake::Everything || (self.wake == Wake::Important && (is_human || ask.is_some()));
        let is_overheard = is_unread && wakes && !is_for_others;
        let urgency = match ask.is_some() || is_ball || has_item(ItemKind::Answer) {
            _ if is_human => Urgency::Human,
            true => Urgency::Ask,
            false => Urgency::Talk,
        };

        let matters = is_ball || (has_words && (is_addressed || is_overheard));
        // All that the hub itself can cause is the return of my own ask.
        let is_allowed =
            event.from_kind == ParticipantKind::Hub || self.admits(&event.from) || self.is_stop_for_me(event);
        (matters && is_allowed && event.from != self.me).then(|| Cue { event: event.clone(), ask, urgency })
    }
}

/// One `reply` item stands for all of a thread's new replies, and names only the last.
pub fn stands_for(item: &Item, event: &Event) -> bool {
    let is_earlier_reply = item.kind == ItemKind::Reply && item.thread == event.thread && event.seq < item.seq;
    is_earlier_reply || (has_event(item) && item.seq == event.seq)
}

/// A `draft` item's `seq` is only what its author had seen.
pub fn has_event(item: &Item) -> bool {
    item.kind != ItemKind::Draft
}
