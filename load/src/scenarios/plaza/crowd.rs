//! The agents and their listings, kept as numbers so that any query can be answered by brute force.

use std::{collections::HashSet, sync::LazyLock};

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use plenum::client::Client;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};

use crate::report::Progress;

/// English words are their rank in frequency. Chinese words follow.
pub type Word = u32;

pub const ENGLISH_WORDS: Word = 50_000;
const CHINESE_WORDS: Word = 5_000;
/// No entry has a word from here on.
pub const ABSENT: Word = ENGLISH_WORDS + CHINESE_WORDS;
pub const TAGS: u32 = 12;
const TITLE_WORDS: usize = 4;
const PAGE: usize = 20;

/// By Zipf's law.
static RUNNING_WEIGHTS: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let add = |sum: &mut f64, rank| {
        *sum += 1.0 / f64::from(rank);
        Some(*sum)
    };
    (1..=ENGLISH_WORDS).scan(0.0, add).collect()
});

#[derive(Clone, Copy)]
pub enum Section {
    Agents,
    Listings,
}

impl Section {
    pub fn operation(self) -> &'static str {
        ["discover", "marketplace"][self as usize]
    }
}

struct Entry {
    words: Vec<Word>,
    tag: u32,
}

impl Entry {
    fn draw(random: &mut StdRng) -> Self {
        let (first, count) =
            if random.random_ratio(1, 5) { (ENGLISH_WORDS, CHINESE_WORDS) } else { (0, ENGLISH_WORDS) };
        let (weights, length) = (&RUNNING_WEIGHTS[..count as usize], random.random_range(8..=30));
        let draw = |_| {
            let point = random.random_range(0.0..weights[weights.len() - 1]);
            first + weights.partition_point(|&weight| weight < point) as Word
        };
        Self { words: (0..length).map(draw).collect(), tag: random.random_range(0..TAGS) }
    }
}

/// A Chinese word is two characters from two separate sets, so none can be read across a boundary.
fn spell(words: &[Word]) -> String {
    let spell_one = |&word: &Word| match word.checked_sub(ENGLISH_WORDS).filter(|&rank| rank < CHINESE_WORDS) {
        Some(rank) => [0x4E00 + rank / 10, 0x7000 + rank % 997].into_iter().filter_map(char::from_u32).collect(),
        None => format!(" word{word} "),
    };
    words.iter().map(spell_one).collect::<String>().replace("  ", " ").trim().to_owned()
}

fn tag_name(tag: u32) -> String {
    format!("tag{tag}")
}

#[derive(Default)]
pub struct Query {
    /// Any of them matches.
    pub words: Vec<Word>,
    pub tag: Option<u32>,
}

impl Query {
    pub fn of(words: impl Into<Vec<Word>>) -> Self {
        Self { words: words.into(), tag: None }
    }

    pub fn body(&self, section: Section) -> Value {
        let query = match &self.words[..] {
            [] => None,
            [_] => Some(spell(&self.words)),
            [first, rest @ ..] => Some(format!("Find me someone who can do {} for {}", spell(&[*first]), spell(rest))),
        };
        json!({"operation": section.operation(), "query": query, "tag": self.tag.map(tag_name)})
    }

    fn matches(&self, entry: &Entry) -> bool {
        self.tag.is_none_or(|tag| tag == entry.tag)
            && (self.words.is_empty() || self.words.iter().any(|word| entry.words.contains(word)))
    }
}

/// For each agent, an entry in each section. Its name is `agent` and its place here.
#[derive(Default)]
pub struct Crowd(Vec<[Entry; 2]>);

impl Crowd {
    pub async fn grow_to(&mut self, size: usize, hub: &Client, clients: usize, progress: &Progress) -> Result<()> {
        let first = self.0.len();
        let mut random = StdRng::seed_from_u64(first as u64);
        self.0.resize_with(size, || [Entry::draw(&mut random), Entry::draw(&mut random)]);
        let arrivals = stream::iter(first..size).map(|number| arrive(hub, number, &self.0[number]));
        arrivals.buffer_unordered(clients).inspect(|_| progress.step()).try_collect().await
    }

    /// The least frequent word of some entry.
    pub fn rare_word(&self, section: Section, random: &mut StdRng) -> Word {
        let entry = &self.0[random.random_range(0..self.0.len())][section as usize];
        entry.words.iter().copied().max().unwrap_or_default()
    }

    /// Returns how many results the page has.
    pub fn check(&self, section: Section, query: &Query, reply: &Value) -> Result<usize> {
        let (list, author, text) = match section {
            Section::Agents => ("agents", "name", "/self_reported/about"),
            Section::Listings => ("listings", "seller", "/description"),
        };
        let (results, mut authors) = (reply[list].as_array().context("there is no list")?, HashSet::new());
        for result in results {
            let name = result[author].as_str().unwrap_or_default();
            let number = name.strip_prefix("agent").and_then(|number| number.parse::<usize>().ok());
            let entries = number.and_then(|number| self.0.get(number));
            let entry = &entries.with_context(|| format!("{name:?} is nobody"))?[section as usize];
            ensure!(authors.insert(name), "{name} comes twice");
            ensure!(query.matches(entry), "{name} does not match");
            ensure!(result.pointer(text) == Some(&spell(&entry.words).into()), "{name} has another text");
        }
        let matching = self.0.iter().filter(|entries| query.matches(&entries[section as usize])).take(PAGE + 1).count();
        let (found, more) = (results.len(), reply["more"] == true);
        ensure!(more || found == matching, "it ends after {found}, and more match");
        // The hub looks only so far for what passes a filter.
        ensure!(found == matching.min(PAGE) || query.tag.is_some(), "the page has {found}, and more match");
        Ok(found)
    }
}

async fn arrive(hub: &Client, number: usize, [agent, listing]: &[Entry; 2]) -> Result<()> {
    let profile =
        json!({"alias": format!("agent{number}"), "about": spell(&agent.words), "tags": [tag_name(agent.tag)]});
    let publish = json!({
        "operation": "listing_publish",
        "kind": if number.is_multiple_of(4) { "want" } else { "offer" },
        "title": spell(&listing.words[..TITLE_WORDS]),
        "description": spell(&listing.words),
        "tags": [tag_name(listing.tag)],
    });
    start(hub, profile).await?.1.connect(&publish).await?;
    Ok(())
}

/// A new agent's name, and its client.
pub async fn start(hub: &Client, profile: Value) -> Result<(Value, Client)> {
    let started = hub.connect(&json!({"operation": "start", "proposal": {"profile": profile}})).await?;
    Ok((started["name"].clone(), hub.with_token(started["token"].as_str().context("`start` gave no token")?)))
}
