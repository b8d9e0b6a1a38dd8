//! A segment: an inverted index of some messages, which it numbers from oldest to newest. For each key it has the
//! numbers of the messages with that key, and its pages say which message each number is.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{
    Damaged, Key, Position, Shelf,
    shelf::{append, encode, entries, shelve},
};
use crate::PersonId;

/// A message's number in its segment.
pub type Number = u32;

pub const MESSAGES_PER_PAGE: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Listing {
    pub place: Position,
    /// Only a post's visibility changes. It is indexed as public, and a search leaves out the hidden ones.
    pub public: bool,
}

pub struct Message {
    pub listing: Listing,
    pub author: PersonId,
    pub kind: String,
    pub text: String,
}

pub struct Segment {
    pub messages: usize,
    pub oldest_millis: i64,
    pub newest_millis: i64,
    pub shelves: Vec<Shelf>,
}

impl Segment {
    pub fn build(mut messages: Vec<Message>) -> Self {
        messages.sort_unstable_by_key(|message| message.listing);
        let mut lists: HashMap<Key, Steps, foldhash::fast::RandomState> = HashMap::default();
        for (number, Message { listing, author, kind, text }) in (0..).zip(&messages) {
            let mut note = |key| lists.entry(key).or_default().push(number);
            Key::each_in(text, &mut note);
            let origin = [Key::room(listing.place.room), Key::author(*author), Key::kind(kind)];
            origin.into_iter().chain(listing.public.then_some(Key::PUBLIC)).for_each(note);
        }
        let mut lists = Vec::from_iter(lists);
        lists.sort_unstable_by_key(|&(key, _)| key);
        let mut segment = Self::listing(&messages.iter().map(|message| message.listing).collect::<Vec<_>>());
        lists.iter().for_each(|(key, steps)| shelve(&mut segment.shelves, *key, &steps.bytes));
        segment
    }

    /// Each part is the shelves of one segment, in order. They may overlap in time.
    pub fn merge(parts: &[Vec<Vec<u8>>]) -> Result<Self, Damaged> {
        let (mut listings, mut lists) = (Vec::new(), Vec::new());
        for (part, shelves) in parts.iter().enumerate() {
            for shelf in shelves {
                for (key, value) in entries(shelf)? {
                    if key >= Key::PUBLIC {
                        lists.push((key, part, value));
                    } else if key != Key::PAGE_STARTS {
                        listings.extend(page(value)?.into_iter().map(|listing| (listing, part)));
                    }
                }
            }
        }
        // The stable sort is the one that gains from runs that are already in order.
        listings.sort();
        lists.sort_by_key(|&(key, ..)| key);
        let mut renumbered = vec![Vec::new(); parts.len()];
        (0..).zip(&listings).for_each(|(number, &(_, part))| renumbered[part].push(number));

        let mut segment = Self::listing(&listings.iter().map(|&(listing, _)| listing).collect::<Vec<_>>());
        for same_key in lists.chunk_by(|a, b| a.0 == b.0) {
            let mut merged: Vec<Number> = Vec::new();
            for &(_, part, value) in same_key {
                for number in numbers(value)? {
                    merged.push(*renumbered[part].get(number as usize).ok_or(Damaged::DeserializeBadEncoding)?);
                }
            }
            merged.sort();
            let mut steps = Steps::default();
            merged.into_iter().for_each(|number| steps.push(number));
            shelve(&mut segment.shelves, same_key[0].0, &steps.bytes);
        }
        Ok(segment)
    }

    fn listing(listings: &[Listing]) -> Self {
        let time = |listing: Option<&Listing>| listing.map_or(0, |listing| listing.place.at_millis);
        let (pages, mut shelves) = (listings.chunks(MESSAGES_PER_PAGE), Vec::new());
        let starts: Vec<i64> = pages.clone().map(|page| time(page.first())).collect();
        shelve(&mut shelves, Key::PAGE_STARTS, &encode(&starts));
        pages.enumerate().for_each(|(number, page)| shelve(&mut shelves, Key::page(number), &encode(&page)));
        let (oldest_millis, newest_millis) = (time(listings.first()), time(listings.last()));
        Self { messages: listings.len(), oldest_millis, newest_millis, shelves }
    }
}

/// Ascending numbers as the steps between them, which mostly take a byte.
#[derive(Default)]
struct Steps {
    last: Number,
    bytes: Vec<u8>,
}

impl Steps {
    /// A repeat is passed over.
    fn push(&mut self, number: Number) {
        match number - std::mem::replace(&mut self.last, number) {
            0 if !self.bytes.is_empty() => {}
            step @ ..0x80 => self.bytes.push(step as u8),
            step => append(&mut self.bytes, &step),
        }
    }
}

/// The messages that have a key, oldest first.
pub fn numbers(mut value: &[u8]) -> Result<Vec<Number>, Damaged> {
    let (mut numbers, mut number) = (Vec::with_capacity(value.len()), 0 as Number);
    while !value.is_empty() {
        let (step, rest) = postcard::take_from_bytes(value)?;
        (number, value) = (number.wrapping_add(step), rest);
        numbers.push(number);
    }
    Ok(numbers)
}

pub fn page(value: &[u8]) -> Result<Vec<Listing>, Damaged> {
    postcard::from_bytes(value)
}

pub fn page_starts(value: &[u8]) -> Result<Vec<i64>, Damaged> {
    postcard::from_bytes(value)
}

/// Keeps those of `numbers` that are in `others`. Both ascend.
pub fn intersect(numbers: &mut Vec<Number>, others: &[Number]) {
    let mut others = others.iter().peekable();
    numbers.retain(|number| {
        while others.next_if(|other| *other < number).is_some() {}
        others.peek() == Some(&number)
    });
}
