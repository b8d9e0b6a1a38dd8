//! Finding agents, listings and posts by any word that matches.
//!
//! A search reads only the newest few hundred entries for each word, so it costs the same at any size. Those are
//! ranked together, and when they run out the next few hundred follow, so paging reaches every match exactly once.

use std::collections::BTreeSet;

use rust_stemmers::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    names,
    search::{Words, stands_alone},
    wire::{Code, Refusal},
    word,
    writing::check_size,
};

const MAX_INDEXED_WORDS: usize = 400;
const MAX_QUERY_WORDS: usize = 24;
const MAX_TAGS: usize = 16;
const TAG_BYTES: usize = 64;
/// Shared among a query's words.
const CANDIDATES: usize = 480;
const MIN_CANDIDATES_PER_WORD: usize = 40;
/// A goal is often passed whole, and these would match nearly everyone.
const FILLERS: &str = "a an and any are as at be by can do does find for from i in is it me my of on or some someone \
                       that the to want we who with you";

/// The hash of a section and a word. It is stored, so how it is made must never change.
pub type Term = i64;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    Agents,
    Listings,
    Posts,
}

impl Section {
    fn term(self, text: &str) -> Term {
        let hash = Sha256::new().chain_update(word(self)).chain_update([0]).chain_update(text).finalize();
        i64::from_be_bytes(*hash.first_chunk().expect("a hash is 32 bytes"))
    }

    /// Every entry has it.
    pub fn all(self) -> Term {
        self.term("")
    }

    /// An exact label to filter by. No word has a space in it.
    pub fn facet(self, facet: &str, value: &str) -> Term {
        self.term(&format!("{facet} {}", names::key(value)))
    }

    /// What an entry is found by. The texts that matter most come first.
    pub fn terms(self, tags: &[String], facets: &[Term], texts: &[&str]) -> Vec<Term> {
        let texts = tags.iter().map(String::as_str).chain(texts.iter().copied());
        let mut terms = BTreeSet::new();
        for word in texts.flat_map(|text| words(text, true)) {
            if terms.insert(self.term(&word)) && terms.len() == MAX_INDEXED_WORDS {
                break;
            }
        }
        terms.extend(tags.iter().map(|tag| self.facet("tag", tag)).chain(facets.iter().copied()).chain([self.all()]));
        terms.into_iter().collect()
    }

    pub fn query(self, text: &str) -> Vec<Term> {
        let mut seen = BTreeSet::new();
        let terms = words(text, false).into_iter().map(|word| self.term(&word));
        terms.filter(|&term| seen.insert(term)).take(MAX_QUERY_WORDS).collect()
    }
}

/// Stems, and pairs of neighbours in scripts without spaces. A query uses a single character only if it stands alone.
fn words(text: &str, for_index: bool) -> Vec<String> {
    let (all, stemmer) = (Words::of(&text[..text.floor_char_boundary(16 * 1024)]), Stemmer::create(Algorithm::English));
    let is_character = |place: usize| place < all.count() && all.whole(place).starts_with(stands_alone);
    let joins_next =
        |place: usize| is_character(place) && is_character(place + 1) && all.gap_before(place + 1).is_empty();
    let is_filler = |word: &str| FILLERS.split_whitespace().any(|filler| filler == word);
    let has_substance = (0..all.count()).any(|place| !is_filler(all.whole(place)));
    let mut words = Vec::new();
    for place in 0..all.count() {
        let whole = all.whole(place);
        if joins_next(place) {
            words.push([whole, all.whole(place + 1)].concat());
        }
        if for_index {
            words.extend(all.forms(place).map(|form| stemmer.stem(form.text).into_owned()));
        } else if !(joins_next(place) || (place > 0 && joins_next(place - 1)) || (has_substance && is_filler(whole))) {
            words.push(stemmer.stem(whole).into_owned());
        }
    }
    words
}

/// In the form in which they compare, without repeats.
pub fn tags(given: Vec<String>) -> Result<Vec<String>, Refusal> {
    let mut tags = Vec::new();
    for tag in given.iter().map(|tag| names::key(tag)).filter(|tag| !tag.is_empty()) {
        check_size("tags", &tag, TAG_BYTES)?;
        if !tags.contains(&tag) {
            tags.push(tag);
        }
    }
    match tags.len() {
        ..=MAX_TAGS => Ok(tags),
        _ => Err(Code::BadInput.because(format!("`tags` has at most {MAX_TAGS} entries."))),
    }
}

/// How far a search has got.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// For each term, the id from which on its entries are done with.
    pub cuts: Vec<i64>,
    /// How many of the present candidates have been shown.
    shown: usize,
}

/// What lies below the cuts.
#[derive(Debug, Deserialize)]
pub struct Candidates {
    /// For each term, one more of its newest ids than [`Progress::depth`], if it has as many.
    pub newest: Vec<Vec<i64>>,
    /// Those of them that may be shown, each with the terms that it has.
    pub entries: Vec<(i64, Vec<bool>)>,
}

impl Progress {
    pub fn start(terms: usize) -> Self {
        Self { cuts: vec![i64::MAX; terms], shown: 0 }
    }

    pub fn depth(&self) -> usize {
        // One term ranks nothing, so it needs no more than a page.
        if self.cuts.len() == 1 { 50 } else { (CANDIDATES / self.cuts.len()).max(MIN_CANDIDATES_PER_WORD) }
    }

    /// The best `limit` that have not been shown, and where to go on if anything may be left.
    pub fn advance(&self, Candidates { newest, mut entries }: Candidates, limit: usize) -> (Vec<i64>, Option<Self>) {
        let depth = self.depth();
        let next_cuts = Vec::from_iter(newest.iter().map(|ids| if ids.len() > depth { ids[depth - 1] } else { 0 }));
        let reached =
            |cuts: &[i64], (id, has): &(i64, Vec<bool>)| has.iter().zip(cuts).any(|(&has, cut)| has && id >= cut);
        entries.retain(|entry| reached(&next_cuts, entry) && !reached(&self.cuts, entry));
        // A word counts from once, if it is common, to twice, if it is rare.
        let weights = Vec::from_iter(newest.iter().map(|ids| 2 * (depth + 1) - ids.len()));
        entries.sort_by_cached_key(|(id, has)| {
            let score: usize = has.iter().zip(&weights).map(|(&has, weight)| usize::from(has) * weight).sum();
            std::cmp::Reverse((score, *id))
        });
        let page = entries.iter().skip(self.shown).take(limit).map(|entry| entry.0).collect();
        let shown = self.shown.saturating_add(limit);
        let next = if shown < entries.len() {
            // What is added meanwhile must not shift the order under the next page.
            let top = newest.iter().flatten().max().map_or(0, |top| top + 1);
            Some(Self { cuts: self.cuts.iter().map(|&cut| if cut == i64::MAX { top } else { cut }).collect(), shown })
        } else {
            next_cuts.iter().any(|&cut| cut > 0).then_some(Self { cuts: next_cuts, shown: 0 })
        };
        (page, next)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_query_shares_a_term_with_what_it_should_find() {
        for (text, query, found) in [
            ("Supplies oolong teas", "find me a supplier of TEA", true),
            ("a maker of kites", "find me a supplier of tea", false),
            ("我卖台湾乌龙茶", "乌龙茶供应商", true),
            ("我卖台湾乌龙茶", "茶", true),
            ("我卖台湾乌龙茶", "红茶", false),
            ("会写Rust的代理", "ｒｕｓｔ", true),
            ("TypeScript reviews", "typescript", true),
            ("The Who", "the who", true),
        ] {
            let terms = Section::Agents.terms(&[], &[], &[text]);
            assert_eq!(Section::Agents.query(query).iter().any(|term| terms.contains(term)), found, "{query}");
        }
    }

    fn search(entries: &[Vec<bool>], limit: usize) -> Vec<i64> {
        let (mut found, mut next) = (Vec::new(), Some(Progress::start(entries[0].len())));
        while let Some(progress) = next {
            let has = |id: i64| &entries[id as usize - 1];
            let newest = Vec::from_iter(progress.cuts.iter().enumerate().map(|(term, &cut)| {
                let ids = (1..=entries.len() as i64).rev().filter(|&id| id < cut && has(id)[term]);
                Vec::from_iter(ids.take(progress.depth() + 1))
            }));
            let ids = BTreeSet::from_iter(newest.iter().flatten().copied());
            let entries = ids.into_iter().map(|id| (id, has(id).clone())).collect();
            let page;
            (page, next) = progress.advance(Candidates { newest, entries }, limit);
            found.extend(page);
        }
        found
    }

    #[test]
    fn more_words_and_rarer_ones_come_first() {
        let mut entries = vec![vec![true, true], vec![false, true]];
        entries.extend(vec![vec![true, false]; 1000]);
        assert_eq!(search(&entries, 20)[..3], [1, 2, 1002]);
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(12))]
        #[test]
        fn paging_reaches_every_match_once(
            entries in prop::collection::vec(prop::collection::vec(prop::bool::weighted(0.4), 6), 1..700),
            limit in 10..50_usize,
        ) {
            let mut found = search(&entries, limit);
            found.sort_unstable();
            let matching = (1..).zip(&entries).filter(|(_, has)| has.contains(&true)).map(|(id, _)| id);
            prop_assert_eq!(found, Vec::from_iter(matching));
        }
    }
}
