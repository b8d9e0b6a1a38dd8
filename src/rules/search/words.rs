//! Splitting text into words, and the forms under which each can be found.

use std::{borrow::Cow, iter::once, ops::Range};

use caseless::Caseless;
use unicode_normalization::{IsNormalized, UnicodeNormalization, char::is_combining_mark, is_nfkc_quick};

use crate::writing::{is_invisible, without_escapes};

/// How many neighbouring parts of a camelCase word can be found together, short of the whole.
const MAX_PARTS_IN_A_RUN: usize = 4;
/// A word with more is a blob, such as base64, and is found only whole.
const MAX_PARTS: usize = 16;

/// NFKC, without what draws nothing.
fn normalise(text: &str) -> Cow<'_, str> {
    let is_normal = || !text.contains(is_invisible) && is_nfkc_quick(text.chars()) == IsNormalized::Yes;
    match text.is_ascii() || is_normal() {
        true => Cow::Borrowed(text),
        false => text.chars().filter(|&c| !is_invisible(c)).nfkc().collect(),
    }
}

/// As a search compares it, case aside: NFKC, without colour codes, accents or what draws nothing.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.contains('\x1b') {
        return plain(&without_escapes(text)).into_owned().into();
    }
    if text.chars().all(|c| c.is_ascii() || matches!(c, '、' | '。' | '\u{4E00}'..='\u{9FFF}')) {
        return Cow::Borrowed(text);
    }
    text.nfkd().filter(|&c| !is_invisible(c) && !is_accent(c)).map(without_stroke).nfc().collect()
}

/// The marks that people leave out when they type: not those of kana, Thai or Indic scripts, nor the slash of ≠.
fn is_accent(c: char) -> bool {
    let is_in_block = matches!(c, '\u{300}'..='\u{337}' | '\u{339}'..='\u{6FF}' | '\u{1AB0}'..='\u{1AFF}'
        | '\u{1DC0}'..='\u{1DFF}' | '\u{20D0}'..='\u{20FF}' | '\u{FE20}'..='\u{FE2F}');
    is_in_block && is_combining_mark(c)
}

/// Unicode does not take these apart.
fn without_stroke(c: char) -> char {
    match c {
        'ø' => 'o',
        'Ø' => 'O',
        'ł' => 'l',
        'Ł' => 'L',
        'đ' => 'd',
        'Đ' => 'D',
        'ħ' => 'h',
        'Ħ' => 'H',
        'ı' => 'i',
        _ => c,
    }
}

/// A text with its case folded, as words and the gaps between them.
pub struct Words {
    folded: String,
    words: Vec<Word>,
    /// The start and end of every word, and between them the start of each later part: of camelCase, or a version.
    cuts: Vec<usize>,
}

struct Word {
    cuts: Range<usize>,
    /// Its offset in the normalised text.
    offset: usize,
}

/// A whole word, or a run of its parts.
#[derive(Clone, Copy)]
pub struct Form<'a> {
    pub text: &'a str,
    pub starts_word: bool,
    pub ends_word: bool,
}

impl Words {
    /// With their accents, as the plaza's directory stores them.
    pub fn of(text: &str) -> Self {
        Self::split(&normalise(text))
    }

    pub fn searched(text: &str) -> Self {
        Self::split(&plain(text))
    }

    fn split(text: &str) -> Self {
        let mut all = Self { folded: String::with_capacity(text.len()), words: Vec::new(), cuts: Vec::new() };
        let mut chars = text.char_indices().peekable();
        while let Some((offset, first)) = chars.next() {
            let start = all.folded.len();
            all.push_folded(first);
            if !first.is_alphanumeric() && !stands_alone(first) {
                continue;
            }
            let (first_cut, mut previous) = (all.cuts.len(), first);
            all.cuts.push(start);
            while let Some((at, c)) = chars.next_if(|&(_, c)| !stands_alone(first) && continues_word(c)) {
                let lower_follows = chars.peek().is_some_and(|(_, next)| next.is_lowercase());
                let begins_version = c.is_ascii_digit()
                    && previous.is_alphabetic()
                    && continues_version(text[at..].trim_start_matches(|c: char| c.is_ascii_digit()));
                if begins_version || (c.is_uppercase() && (!previous.is_uppercase() || lower_follows)) {
                    all.cuts.push(all.folded.len());
                }
                all.push_folded(c);
                previous = c;
            }
            if all.cuts.len() - first_cut > MAX_PARTS {
                all.cuts.truncate(first_cut + 1);
            }
            all.cuts.push(all.folded.len());
            all.words.push(Word { cuts: first_cut..all.cuts.len(), offset });
        }
        all
    }

    fn push_folded(&mut self, c: char) {
        match c {
            _ if c.is_ascii() => self.folded.push(c.to_ascii_lowercase()),
            '‘' | '’' => self.folded.push('\''),
            _ if stands_alone(c) => self.folded.push(c),
            _ => self.folded.extend(once(c).default_case_fold()),
        }
    }

    pub fn count(&self) -> usize {
        self.words.len()
    }

    pub fn offset(&self, word: usize) -> usize {
        self.words[word].offset
    }

    fn span(&self, word: usize) -> Range<usize> {
        let cuts = &self.words[word].cuts;
        self.cuts[cuts.start]..self.cuts[cuts.end - 1]
    }

    pub fn whole(&self, word: usize) -> &str {
        &self.folded[self.span(word)]
    }

    /// The spaces and punctuation before a word or, given [`Words::count`], after the last.
    pub fn gap_before(&self, word: usize) -> &str {
        let start = word.checked_sub(1).map_or(0, |earlier| self.span(earlier).end);
        let end = if word == self.count() { self.folded.len() } else { self.span(word).start };
        &self.folded[start..end]
    }

    pub fn forms(&self, word: usize) -> impl Iterator<Item = Form<'_>> {
        let cuts = &self.cuts[self.words[word].cuts.clone()];
        let parts = cuts.len() - 1;
        let runs = (0..parts)
            .flat_map(move |from| (from + 1..=parts.min(from + MAX_PARTS_IN_A_RUN)).map(move |to| (from, to)));
        runs.chain((parts > MAX_PARTS_IN_A_RUN).then_some((0, parts))).map(move |(from, to)| Form {
            text: &self.folded[cuts[from]..cuts[to]],
            starts_word: from == 0,
            ends_word: to == parts,
        })
    }
}

/// Whether this, after a number, makes it a version, like that in `v1.2` or `python3.12`.
pub fn continues_version(rest: &str) -> bool {
    matches!(rest.as_bytes(), [b'.', b'0'..=b'9', ..])
}

fn continues_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || (!c.is_ascii() && !stands_alone(c) && (c.is_alphanumeric() || is_combining_mark(c)))
}

/// Where spaces do not mark the words, each character counts as one: Thai and Lao, Myanmar, Khmer, kana, Han and
/// Hangul. So does an emoji.
pub fn stands_alone(c: char) -> bool {
    matches!(c, '\u{E01}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17D3}'
        | '\u{3005}'..='\u{3007}' | '\u{3041}'..='\u{30FA}' | '\u{30FC}'..='\u{312F}' | '\u{31F0}'..='\u{31FF}'
        | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}' | '\u{AC00}'..='\u{D7A3}'
        | '\u{2600}'..='\u{27BF}' | '\u{2B00}'..='\u{2BFF}' | '\u{1F000}'..='\u{1FAFF}')
}
