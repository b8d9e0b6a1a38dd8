//! The messages of the search scenario, kept as numbers so that any query can be answered by brute force.

use std::ops::RangeInclusive;

use rand::{RngExt, rngs::StdRng};

/// English words are their rank in frequency. Chinese words follow, and then the planted ones.
pub type Word = u32;

pub const ENGLISH_WORDS: Word = 100_000;
pub const CHINESE_WORDS: Word = 10_000;
/// Each is in a fifth of the messages, and they meet in one in 100,000.
pub const LEFT: Word = ENGLISH_WORDS + CHINESE_WORDS;
pub const RIGHT: Word = LEFT + 1;
/// No message has a word from here on.
pub const ABSENT: Word = RIGHT + 1;
/// This many Chinese words start with the same character.
pub const WORDS_PER_CHARACTER: Word = 10;
const WORDS_PER_MESSAGE: RangeInclusive<usize> = 4..=20;

/// Draws words by Zipf's law.
pub struct Vocabulary {
    running_weights: Vec<f64>,
}

impl Vocabulary {
    pub fn new() -> Self {
        let running = (1..=ENGLISH_WORDS).scan(0.0, |sum, rank| {
            *sum += 1.0 / f64::from(rank);
            Some(*sum)
        });
        Self { running_weights: running.collect() }
    }

    pub fn message(&self, number: usize, random: &mut StdRng) -> Vec<Word> {
        let (first, count) =
            if random.random_ratio(1, 10) { (ENGLISH_WORDS, CHINESE_WORDS) } else { (0, ENGLISH_WORDS) };
        let weights = &self.running_weights[..count as usize];
        let draw = |_| {
            let point = random.random_range(0.0..weights[weights.len() - 1]);
            first + weights.partition_point(|&weight| weight < point) as Word
        };
        let length = WORDS_PER_MESSAGE.start() + number % WORDS_PER_MESSAGE.count();
        let mut words: Vec<Word> = (0..length).map(draw).collect();
        match random.random_range(0..5) {
            _ if number.is_multiple_of(100_000) => words.extend([LEFT, RIGHT]),
            0 => words.push(LEFT),
            1 => words.push(RIGHT),
            _ => {}
        }
        words
    }
}

/// A Chinese word is two characters from two separate sets, so none can be read across a boundary.
/// An English one ends in a letter, so none is the start of another.
pub fn spell(words: &[Word]) -> String {
    let mut text = String::new();
    for &word in words {
        if let Some(rank) = word.checked_sub(ENGLISH_WORDS).filter(|&rank| rank < CHINESE_WORDS) {
            let characters = [0x4E00 + rank / WORDS_PER_CHARACTER, 0x7000 + rank % 997];
            text.extend(characters.into_iter().filter_map(char::from_u32));
        } else {
            text += &format!("{}word{word}s", if text.is_empty() { "" } else { " " });
        }
    }
    text
}

/// Sorts as results do. Rooms are numbered in the order of their creation.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Message {
    pub at_millis: i64,
    pub room: usize,
    pub seq: i64,
    pub words: Vec<Word>,
}

pub enum Wanted {
    All(Vec<Word>),
    Phrase([Word; 2]),
    /// The first character of this Chinese word.
    Character(Word),
}

impl Wanted {
    pub fn q(&self) -> String {
        match self {
            Wanted::All(words) => words.iter().map(|&word| spell(&[word])).collect::<Vec<_>>().join(" "),
            Wanted::Phrase(words) => format!("\"{}\"", spell(words)),
            Wanted::Character(word) => spell(&[*word]).chars().take(1).collect(),
        }
    }

    pub fn is_in(&self, words: &[Word]) -> bool {
        match self {
            Wanted::All(wanted) => wanted.iter().all(|word| words.contains(word)),
            Wanted::Phrase(wanted) => words.windows(2).any(|pair| pair == wanted),
            Wanted::Character(of) => words.iter().any(|word| word / WORDS_PER_CHARACTER == of / WORDS_PER_CHARACTER),
        }
    }
}
