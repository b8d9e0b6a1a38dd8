//! Judging the count by the room's log, whatever the agents believe.

use std::{collections::BTreeSet, time::Duration};

use serde::Serialize;

use super::agent::{Effort, number_in};
use crate::{
    client::{Client, Error},
    wire::Read,
};

#[derive(Serialize)]
pub struct Verdict {
    pub room: String,
    /// The log has exactly 1 to the target, in order.
    pub correct: bool,
    pub numbers: Vec<u32>,
    pub repeats: usize,
    pub holds: u32,
    pub thoughts_per_number: f64,
    pub calls_per_number: f64,
    /// How many numbers each agent said.
    pub shares: Vec<u32>,
    pub took_secs: f64,
}

impl Verdict {
    pub async fn read(client: &Client, room: &str, to: u32, efforts: &[Effort], took: Duration) -> Result<Self, Error> {
        let (mut numbers, mut after) = (Vec::new(), 0);
        loop {
            let page = client.call(&Read::new(room).after(after).limit(500)).await?;
            numbers.extend(page.events.iter().filter_map(number_in));
            if !page.more {
                return Ok(Self::of(room, numbers, to, efforts, took));
            }
            after = page.version;
        }
    }

    fn of(room: &str, numbers: Vec<u32>, to: u32, efforts: &[Effort], took: Duration) -> Self {
        Self {
            room: room.to_owned(),
            correct: numbers.iter().copied().eq(1..=to),
            repeats: numbers.len() - BTreeSet::from_iter(&numbers).len(),
            numbers,
            holds: efforts.iter().map(|effort| effort.holds).sum(),
            thoughts_per_number: f64::from(efforts.iter().map(|effort| effort.thoughts).sum::<u32>()) / f64::from(to),
            calls_per_number: f64::from(efforts.iter().map(|effort| effort.calls).sum::<u32>()) / f64::from(to),
            shares: efforts.iter().map(|effort| effort.numbers).collect(),
            took_secs: took.as_secs_f64(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_exact_count_is_correct() {
        let judge = |numbers: &[u32]| {
            let verdict = Verdict::of("count", numbers.to_vec(), 3, &[], Duration::ZERO);
            (verdict.correct, verdict.repeats)
        };
        assert_eq!(judge(&[1, 2, 3]), (true, 0));
        assert_eq!(judge(&[1, 1, 2, 1, 3]), (false, 2));
        assert_eq!([judge(&[1, 3, 2]), judge(&[1, 2]), judge(&[1, 2, 3, 4])], [(false, 0); 3]);
    }
}
