//! Reading a query, and deciding whether a text matches it.

use std::{cmp::Reverse, ops::RangeInclusive};

use super::{
    key::{Key, PAIRED_LETTERS},
    words::{Form, Words, continues_version, plain, stands_alone},
};
use crate::{
    wire::{Code, Refusal},
    writing::quoted,
};

/// Matching takes up to this many steps for each word of a text.
const MAX_WORDS: usize = 128;
/// Any of a query's keys narrow the search, so a long one need not use them all.
const MAX_KEYS: usize = 24;
/// Without a star, a shorter word is found only whole: `go` and `CI` begin too many others.
const MIN_START_LETTERS: usize = 3;

/// Phrases that must all occur. Outside quotes, whatever stands between spaces is one. With none, every text matches.
pub struct Query {
    phrases: Vec<Phrase>,
}

struct Phrase {
    words: Words,
    /// Its last word may be the start of a longer one.
    is_open: bool,
}

impl Phrase {
    fn in_quotes(text: &str) -> Self {
        let start = text.strip_suffix('*').filter(|start| start.ends_with(char::is_alphanumeric));
        let words = Words::searched(start.unwrap_or(text));
        Self { is_open: start.is_some(), words }
    }

    fn bare(term: &str) -> Result<Self, Refusal> {
        let starred = without_prose_marks(term, "");
        let is_bold = starred.starts_with("**");
        let mut inner_stars = starred.split('*').zip(starred.split('*').skip(1));
        let is_wildcard = |(before, after): (&str, &str)| {
            after.starts_with(char::is_alphabetic)
                && (before.ends_with(char::is_alphabetic) || starred.starts_with('*'))
        };
        if !is_bold && inner_stars.any(is_wildcard) {
            return Err(Code::BadInput.because(format!(
                "A star works only at a word's end, unlike in {}. Give the word's start, or find a star itself by \
                 putting the term in double quotes.",
                quoted(term)
            )));
        }
        let words = Words::searched(without_version_mark(without_prose_marks(term, "*")));
        let is_long = |last: usize| words.whole(last).chars().count() >= MIN_START_LETTERS;
        let is_open = words.gap_before(words.count()).is_empty()
            && ((starred.ends_with('*') && !is_bold) || words.count().checked_sub(1).is_some_and(is_long));
        Ok(Self { words, is_open })
    }

    fn is_open_at(&self, word: usize) -> bool {
        self.is_open && word + 1 == self.words.count()
    }
}

impl Query {
    pub fn parse(q: &str) -> Result<Self, Refusal> {
        let mut phrases = Vec::new();
        for (number, piece) in plain(q).split(['"', '“', '”']).enumerate() {
            match number % 2 {
                0 => phrases.extend(piece.split_whitespace().map(Phrase::bare).collect::<Result<Vec<_>, _>>()?),
                _ => phrases.push(Phrase::in_quotes(piece.trim())),
            }
        }
        phrases.retain(|phrase| phrase.words.count() > 0);
        match phrases.iter().map(|phrase| phrase.words.count()).sum() {
            0 if !matches!(q.trim(), "" | "*") => Err(Code::BadInput.because(format!(
                "`q` has nothing to search for in {}. Give a word or a number; punctuation counts only beside one.",
                quoted(q)
            ))),
            0..=MAX_WORDS => Ok(Self { phrases }),
            count => Err(Code::BadInput.because(format!(
                "`q` has {count} words; the most is {MAX_WORDS}, and a Chinese or Japanese character counts as one."
            ))),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.phrases.is_empty()
    }

    /// Every text that matches has a key in each of these.
    pub fn keys(&self) -> Vec<RangeInclusive<Key>> {
        let (mut keys, mut broad) = (Vec::new(), None);
        for phrase in &self.phrases {
            for number in 0..phrase.words.count() {
                let (word, is_open) = (phrase.words.whole(number), phrase.is_open_at(number));
                if is_open && word.chars().count() < PAIRED_LETTERS && !word.starts_with(stands_alone) {
                    // Such a range is much of the index, so it is read only for want of any other.
                    broad = Some(Key::words_from(word));
                    continue;
                }
                keys.push((word.len(), if is_open { Key::words_from(word) } else { Key::word(word).alone() }));
                if let Some(earlier) = number.checked_sub(1).map(|earlier| phrase.words.whole(earlier)) {
                    keys.push((earlier.len() + word.len(), Key::pair(earlier, word).alone()));
                }
            }
        }
        if keys.is_empty() {
            return broad.into_iter().collect();
        }
        // The longest are likely the rarest.
        keys.sort_unstable_by_key(|(bytes, keys)| (Reverse(*bytes), *keys.start()));
        keys.dedup();
        keys.into_iter().take(MAX_KEYS).map(|(_, keys)| keys).collect()
    }

    /// If `text` matches, where its longest phrase first occurs, as an offset into its [`plain`] form.
    pub fn find(&self, text: &str) -> Option<usize> {
        let text = Words::searched(if self.is_empty() { "" } else { text });
        let mut best = (0, 0);
        for phrase in &self.phrases {
            let words = &phrase.words;
            let start = (0..(text.count() + 1).checked_sub(words.count())?).find(|&at| occurs(phrase, &text, at))?;
            let bytes = (0..words.count()).map(|word| words.whole(word).len()).sum();
            best = best.max((bytes, text.offset(start)));
        }
        Some(best.1)
    }
}

/// So that `v1.2.3` finds `1.2.3` too.
fn without_version_mark(term: &str) -> &str {
    let is_version = |number: &&str| {
        number.starts_with(|c: char| c.is_ascii_digit())
            && continues_version(number.trim_start_matches(|c: char| c.is_ascii_digit()))
    };
    term.strip_prefix(['v', 'V']).filter(is_version).unwrap_or(term)
}

/// Drops what belongs to the sentence around a term, and keeps the likes of `.env`, `--force` and `C++`.
fn without_prose_marks<'a>(term: &'a str, others: &str) -> &'a str {
    let is_mark = |c| ",;:!?¿¡()[]{}'‘’`。、「」『』【】《》«»".contains(c) || others.contains(c);
    term.trim_start_matches(is_mark).trim_end_matches(|c| is_mark(c) || c == '.')
}

fn occurs(wanted: &Phrase, text: &Words, at: usize) -> bool {
    let phrase = &wanted.words;
    let last = phrase.count() - 1;
    let (lead, trail) = (phrase.gap_before(0), phrase.gap_before(last + 1));
    let word_fits = |word: usize| {
        // Only a phrase's bare ends may lie inside a camelCase word.
        let fits = |form: Form| {
            (form.text == phrase.whole(word) || (wanted.is_open_at(word) && form.text.starts_with(phrase.whole(word))))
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
