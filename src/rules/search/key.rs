//! The keys of a segment. They are stored, so a change here or in `words` needs a migration that reindexes.

use super::words::{Form, Words};
use crate::rules::{PersonId, RoomId};

/// A kind in the top byte, and a number below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub i64);

impl Key {
    /// The time at which each page starts.
    pub const PAGE_STARTS: Key = Key::new(0, 0);
    /// Keys from this one on list messages.
    pub const PUBLIC: Key = Key::new(2, 0);

    const fn new(kind: i64, number: i64) -> Self {
        Self(kind << 56 | number)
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

    /// Hashed, so that no word is too long.
    pub(super) fn word(word: &str) -> Self {
        Self::of_word(Fnv::START.add(word))
    }

    /// Nearly every pair is unique, so pairs share few keys. They only have to thin out what has both words.
    pub(super) fn pair(first: &str, second: &str) -> Self {
        Self::of_pair(Fnv::START.add(first), second)
    }

    /// One for each form of each word, and for each two neighbours, with repeats. In Chinese the latter are bigrams.
    pub(super) fn each_in(text: &str, mut visit: impl FnMut(Key)) {
        let (mut endings, mut own_endings) = (Vec::new(), Vec::new());
        let mut take = |forms: &mut dyn Iterator<Item = Form>| {
            for form in forms {
                let hash = Fnv::START.add(form.text);
                visit(Self::of_word(hash));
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
        if !text.is_ascii() {
            let words = Words::of(text);
            return (0..words.count()).for_each(|word| take(&mut words.forms(word)));
        }
        // Most words are ASCII and have one part, and need none of the work that `Words` does.
        let (folded, mut start) = (text.to_ascii_lowercase(), 0);
        for word in text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()) {
            let span = start..start + word.len();
            start = span.end + 1;
            match word {
                [] => {}
                [_, rest @ ..] if rest.iter().any(u8::is_ascii_uppercase) => take(&mut Words::of(&text[span]).forms(0)),
                _ => take(&mut std::iter::once(Form { text: &folded[span], starts_word: true, ends_word: true })),
            }
        }
    }

    fn of_word(word: Fnv) -> Self {
        Self::new(5, word.finish().into())
    }

    fn of_pair(first: Fnv, second: &str) -> Self {
        Self::new(6, (first.add(" ").add(second).finish() >> 18).into())
    }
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
