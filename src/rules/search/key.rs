//! The keys of a segment. They are stored, so a change here or in `words` needs a migration that reindexes.

use std::ops::RangeInclusive;

use super::words::{Form, Words, continues_version, stands_alone};
use crate::{PersonId, RoomId};

/// A word's key is its letters in order, each in this many bits. So the words that begin alike are one range of keys,
/// and finding words by their start makes the index no larger.
const LETTER_BITS: [u32; 15] = [6, 6, 6, 6, 6, 4, 4, 4, 4, 3, 2, 2, 1, 1, 1];
const NUMBER_BITS: u32 = 56;
/// How much of a pair's second word counts, so that a pair is found by that word's start too.
pub(super) const PAIRED_LETTERS: usize = 3;

/// A kind in the top byte, and a number below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub i64);

impl Key {
    /// The time at which each page starts.
    pub const PAGE_STARTS: Key = Key::new(0, 0);
    /// Keys from this one on list messages.
    pub const PUBLIC: Key = Key::new(2, 0);

    const fn new(kind: i64, number: i64) -> Self {
        Self(kind << NUMBER_BITS | number)
    }

    pub fn alone(self) -> RangeInclusive<Self> {
        self..=self
    }

    pub fn page(number: usize) -> Self {
        Self::new(1, number as i64)
    }

    pub fn room(room: RoomId) -> Self {
        Self::new(3, room)
    }

    pub fn author(author: PersonId) -> Self {
        Self::new(4, author)
    }

    pub fn kind(kind: &str) -> Self {
        Self::new(7, Fnv::START.add(kind).finish().into())
    }

    pub(super) fn word(word: &str) -> Self {
        Self::of_word(word, Fnv::START.add(word))
    }

    /// The keys of all words that begin with `start`, and of few others.
    pub(super) fn words_from(start: &str) -> RangeInclusive<Self> {
        if start.starts_with(stands_alone) {
            return Self::word(start)..=Self::word(start);
        }
        let (letters, bits_left) = letters(start);
        Self::new(5, letters)..=Self::new(5, letters | ((1 << bits_left) - 1))
    }

    /// Nearly every pair is unique, so pairs share few keys. They only have to thin out what has both words.
    pub(super) fn pair(first: &str, second: &str) -> Self {
        Self::of_pair(Fnv::START.add(first), second)
    }

    /// One for each form of each word, and for each two neighbours, with repeats. In Chinese the latter are bigrams.
    pub fn each_in(text: &str, mut visit: impl FnMut(Key)) {
        let (mut endings, mut own_endings) = (Vec::new(), Vec::new());
        let mut take = |forms: &mut dyn Iterator<Item = Form>| {
            for form in forms {
                let hash = Fnv::START.add(form.text);
                visit(Self::of_word(form.text, hash));
                if form.starts_word {
                    endings.iter().for_each(|&earlier| visit(Self::of_pair(earlier, form.text)));
                }
                if form.ends_word {
                    own_endings.push(hash);
                }
            }
            std::mem::swap(&mut endings, &mut own_endings);
            own_endings.clear();
        };
        if !text.is_ascii() || text.contains('\x1b') {
            let words = Words::searched(text);
            return (0..words.count()).for_each(|word| take(&mut words.forms(word)));
        }
        // Most words are ASCII and have one part, and need none of the work that `Words` does.
        let (folded, mut start) = (text.to_ascii_lowercase(), 0);
        for word in text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()) {
            let span = start..start + word.len();
            start = span.end + 1;
            match word {
                [] => {}
                [.., b'0'..=b'9'] if continues_version(&text[span.end..]) => {
                    take(&mut Words::of(&text[span.start..span.end + ".0".len()]).forms(0));
                }
                [_, rest @ ..] if rest.iter().any(u8::is_ascii_uppercase) => take(&mut Words::of(&text[span]).forms(0)),
                _ => take(&mut std::iter::once(Form { text: &folded[span], starts_word: true, ends_word: true })),
            }
        }
    }

    /// The bits that a short word leaves over tell it from others with the same letters' bits.
    fn of_word(word: &str, hash: Fnv) -> Self {
        if word.starts_with(stands_alone) {
            return Self::new(8, hash.finish().into());
        }
        let (letters, bits_left) = letters(word);
        Self::new(5, letters | (i64::from(hash.finish()) & ((1 << bits_left) - 1)))
    }

    fn of_pair(first: Fnv, second: &str) -> Self {
        let start = second.char_indices().nth(PAIRED_LETTERS).map_or(second, |(end, _)| &second[..end]);
        Self::new(6, (first.add(" ").add(start).finish() >> 18).into())
    }
}

/// The top bits of a word's number, and how many are left below them.
fn letters(word: &str) -> (i64, u32) {
    word.chars().zip(LETTER_BITS).fold((0, NUMBER_BITS), |(number, bits_left), (letter, bits)| {
        let code = i64::from(letter.to_digit(36).unwrap_or(letter.into())) & ((1 << bits) - 1);
        (number | code << (bits_left - bits), bits_left - bits)
    })
}

/// FNV-1a, as it must never change.
#[derive(Clone, Copy)]
struct Fnv(u64);

impl Fnv {
    const START: Fnv = Fnv(0xCBF2_9CE4_8422_2325);

    fn add(self, text: &str) -> Self {
        Self(text.bytes().fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)))
    }

    /// The multiplication carries the last byte into the top bits.
    fn finish(self) -> u32 {
        (self.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
    }
}
