//! Telling in advance which commands take long to decide, or write many rows.

use crate::{Act, Intent, Room, mentions};

/// Its Markdown is parsed for mentions.
const LONG_TEXT_BYTES: usize = 16 * 1024;
/// Each gets an item.
const MANY_PEOPLE: usize = 32;
/// Two paths take up to the product of their lengths to compare, and this much more for each byte that is read.
const STEPS_PER_BYTE: usize = 100;
const MANY_STEPS: usize = 400_000;

impl Act {
    /// In some room.
    pub fn may_be_costly(&self) -> bool {
        matches!(self, Act::TakeLease { .. }) || self.is_costly_among(usize::MAX, self.content())
    }

    fn is_costly_among(&self, members: usize, text: Option<&str>) -> bool {
        let asks_many = matches!(self, Act::Say { said, .. } if matches!(&said.intent, Intent::Ask(ask) if ask.to.len() > MANY_PEOPLE));
        let is_costly =
            |text: &str| text.len() > LONG_TEXT_BYTES || mentions::at_most_in(text).min(members) > MANY_PEOPLE;
        asks_many || text.is_some_and(is_costly)
    }
}

impl Room {
    /// As far as the facts that are loaded tell.
    pub fn is_costly(&self, act: &Act) -> bool {
        let text = match act {
            Act::TakeLease { resource, .. } => {
                let held_bytes: usize = self.leases.values().map(|lease| lease.resource.len()).sum();
                return held_bytes * (resource.len() + STEPS_PER_BYTE) > MANY_STEPS;
            }
            Act::Pause(false) => return self.members.len() > MANY_PEOPLE,
            Act::Say { thread, .. }
                if self.facts.threads.get(thread).is_some_and(|it| it.voices.len() > MANY_PEOPLE) =>
            {
                return true;
            }
            Act::Resolve { draft, .. } => act.content().or_else(|| self.draft(*draft).ok()??.said.content.as_deref()),
            _ => act.content(),
        };
        act.is_costly_among(self.members.len(), text)
    }
}
