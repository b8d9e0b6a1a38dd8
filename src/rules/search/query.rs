//! Reading a query, and deciding whether a text matches it.

use std::cmp::Reverse;

use super::{
    Key,
    words::{Form, Words, normalise, stands_alone},
};
use crate::{
    rules::text::quoted,
    wire::{Code, Refusal},
};

/// Matching takes up to this many steps for each word of a text.
const MOST_WORDS: usize = 128;
/// Any of a query's keys narrow the search, so a long one need not use them all.
const MOST_KEYS: usize = 24;

/// Phrases that must all occur. Outside quotes, whatever stands between spaces is one.
pub struct Query {
    phrases: Vec<Words>,
}

impl Query {
    pub fn parse(q: &str) -> Result<Self, Refusal> {
        let mut phrases = Vec::new();
        for (number, piece) in normalise(q).split(['"', '“', '”']).enumerate() {
            match number % 2 {
                0 => phrases.extend(piece.split_whitespace().map(|term| Words::of(without_prose_marks(term)))),
                _ => phrases.push(Words::of(piece.trim())),
            }
        }
        phrases.retain(|phrase| phrase.count() > 0);
        match phrases.iter().map(Words::count).sum() {
            0 => Err(Code::BadInput.because(format!(
                "`q` has nothing to search for in {}. Give a word or a number; punctuation counts only beside one.",
                quoted(q)
            ))),
            1..=MOST_WORDS => Ok(Self { phrases }),
            count => Err(Code::BadInput.because(format!(
                "`q` has {count} words; the most is {MOST_WORDS}, and a Chinese or Japanese character counts as one."
            ))),
        }
    }

    /// Every text that matches has all of these.
    pub fn keys(&self) -> Vec<Key> {
        let mut keys = Vec::new();
        for phrase in &self.phrases {
            for number in 0..phrase.count() {
                let word = phrase.whole(number);
                keys.push((word.len(), Key::word(word)));
                if let Some(earlier) = number.checked_sub(1).map(|earlier| phrase.whole(earlier)) {
                    keys.push((earlier.len() + word.len(), Key::pair(earlier, word)));
                }
            }
        }
        // The longest are likely the rarest.
        keys.sort_unstable_by_key(|&(bytes, key)| (Reverse(bytes), key));
        keys.dedup();
        keys.into_iter().take(MOST_KEYS).map(|(_, key)| key).collect()
    }

    /// If `text` matches, where its longest phrase first occurs, as an offset into the normalised text.
    pub fn find(&self, text: &str) -> Option<usize> {
        let text = Words::of(text);
        let mut best = (0, 0);
        for phrase in &self.phrases {
            let start = (0..(text.count() + 1).checked_sub(phrase.count())?).find(|&at| occurs(phrase, &text, at))?;
            let bytes = (0..phrase.count()).map(|word| phrase.whole(word).len()).sum();
            best = best.max((bytes, text.offset(start)));
        }
        Some(best.1)
    }
}

/// Drops what belongs to the sentence around a term, and keeps the likes of `.env`, `--force` and `C++`.
fn without_prose_marks(term: &str) -> &str {
    let is_mark = |c| ",;:!?¿¡()[]{}'‘’`*。、「」『』【】《》«»".contains(c);
    term.trim_start_matches(is_mark).trim_end_matches(|c| is_mark(c) || c == '.')
}

fn occurs(phrase: &Words, text: &Words, at: usize) -> bool {
    let last = phrase.count() - 1;
    let (lead, trail) = (phrase.gap_before(0), phrase.gap_before(last + 1));
    let word_fits = |word: usize| {
        // Only a phrase's bare ends may lie inside a camelCase word.
        let fits = |form: Form| {
            form.text == phrase.whole(word)
                && (form.starts_word || (word == 0 && lead.is_empty()))
                && (form.ends_word || (word == last && trail.is_empty()))
        };
        text.forms(at + word).any(fits)
    };
    let gap_fits = |word: usize| match (phrase.gap_before(word), text.gap_before(at + word)) {
        // Some put spaces around Latin words in Chinese, and some do not.
        ("", " ") => ![word - 1, word].iter().all(|&side| phrase.whole(side).starts_with(stands_alone)),
        (wanted, gap) => fills(wanted, gap),
    };
    (0..=last).all(|word| word_fits(word) && (word == 0 || gap_fits(word)))
        && (lead.is_empty() || fills(&format!(" {lead}"), text.gap_before(at)))
        && (trail.is_empty() || fills(&format!("{trail} "), text.gap_before(at + last + 1)))
}

/// Punctuation must be as typed. A space stands for any spaces and punctuation.
fn fills(wanted: &str, gap: &str) -> bool {
    let mut pieces = wanted.split(char::is_whitespace);
    let (first, Some(last)) = (pieces.next().unwrap_or_default(), pieces.next_back()) else { return wanted == gap };
    let middle = gap.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle.and_then(|middle| pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}
