//! Sharing one reply's size among the rooms that have news.

use std::collections::BTreeSet;

use super::backlog::{Backlog, Unheard, Weight};
use crate::wire::Seq;

/// A reply has an event for every so many bytes of its size, as even an empty one takes space.
const BYTES_PER_EVENT: usize = 80;
const MIN_EVENTS: usize = 20;
const MAX_EVENTS: usize = 300;

/// What a reply has of one room. With nothing `shown`, the room is left for the next call.
pub struct Portion {
    pub shown: BTreeSet<Seq>,
    /// All news up to here is shown or counted.
    pub through: Seq,
}

struct Budget {
    bytes: usize,
    events: usize,
    is_untouched: bool,
}

impl Budget {
    /// The first event always fits, cut short if need be, so that every call gets on.
    fn take(&mut self, event: &Unheard) -> bool {
        let fits = self.is_untouched || (self.events > 0 && event.bytes <= self.bytes);
        if fits {
            *self =
                Self { bytes: self.bytes.saturating_sub(event.bytes), events: self.events - 1, is_untouched: false };
        }
        fits
    }
}

/// First all that is never left out, oldest first. Then the other speech, newest first and a room at a time.
pub fn share(backlogs: &[Backlog], size_bytes: usize) -> Vec<Portion> {
    let events = (size_bytes / BYTES_PER_EVENT).clamp(MIN_EVENTS, MAX_EVENTS);
    let mut budget = Budget { bytes: size_bytes, events, is_untouched: true };
    let (mut portions, mut others) = (Vec::new(), Vec::new());
    for (place, backlog) in backlogs.iter().enumerate() {
        let mut portion = Portion { shown: BTreeSet::new(), through: backlog.through };
        for event in backlog.news.iter().filter(|event| event.weight > Weight::Other) {
            if !budget.take(event) {
                // It ends with something shown, so that its version is good for a send.
                portion.through = portion.shown.last().copied().unwrap_or(event.seq - 1);
                break;
            }
            portion.shown.insert(event.seq);
        }
        let through = portion.through;
        if through == backlog.through || !portion.shown.is_empty() {
            others.push((
                place,
                backlog.news.iter().rev().filter(move |it| it.weight == Weight::Other && it.seq <= through),
            ));
        }
        portions.push(portion);
    }
    while !others.is_empty() {
        others.retain_mut(|(place, newest_first)| {
            let taken = newest_first.next().filter(|event| budget.take(event));
            taken.is_some_and(|event| portions[*place].shown.insert(event.seq))
        });
    }
    portions
}
