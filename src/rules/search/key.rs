//! The keys of a segment. They are stored, so a change here or in `words` needs a migration that reindexes.

use super::words::Words;
use crate::rules::{PersonId, RoomId};

/// A kind in the top byte, and a number below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
        Self::new(5, hash(&[word]).into())
    }

    /// Nearly every pair is unique, so pairs share few keys. They only have to thin out what has both words.
    pub(super) fn pair(first: &str, second: &str) -> Self {
        Self::new(6, (hash(&[first, " ", second]) >> 18).into())
    }

    /// One for each form of each word, and for each two neighbours. In Chinese the latter are bigrams.
    pub(super) fn all_in(text: &str) -> Vec<Key> {
        let (words, mut keys) = (Words::of(text), Vec::new());
        for word in 0..words.count() {
            for form in words.forms(word) {
                keys.push(Key::word(form.text));
                if form.starts_word && word > 0 {
                    let endings = words.forms(word - 1).filter(|earlier| earlier.ends_word);
                    keys.extend(endings.map(|earlier| Key::pair(earlier.text, form.text)));
                }
            }
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}

/// FNV-1a, as it must never change. The last multiplication carries the last byte into the top bits.
fn hash(texts: &[&str]) -> u32 {
    let bytes = texts.iter().flat_map(|text| text.bytes());
    let hash = bytes.fold(0xCBF2_9CE4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    (hash.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
}
