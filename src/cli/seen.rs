//! What an identity has been shown of each line, so that nobody has to carry `seen`.
//!
//! Forgetting is always safe: it costs one hold. The hub knows in which lines each version counts.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::Context;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{output, profiles::Profile, store};
use crate::{
    MAIN_LINE, names, text,
    wire::{Action, Event, Seq},
};

const MAX_ROOMS: usize = 1000;
const MAX_LINES_PER_ROOM: usize = 200;

/// One identity's file. It is named by id, so a profile that is made anew starts empty.
pub struct Memory {
    path: PathBuf,
    pub name: String,
}

#[derive(Default, Serialize, Deserialize)]
struct Rooms {
    /// The least recently changed first.
    rooms: Vec<(String, Seen)>,
}

impl Memory {
    pub fn of(profile: &Profile) -> Option<Self> {
        let id = Uuid::try_parse(profile.id.as_ref()?).ok()?;
        Some(Self { path: store::home().ok()?.join(format!("seen/{id}.json")), name: profile.name.clone() })
    }

    /// For a process that acts by a token, and so has no profile to remember under.
    pub fn in_directory(directory: &Path) -> Self {
        Self { path: directory.join("seen.json"), name: String::new() }
    }

    pub fn recall(&self, room: &str) -> Seen {
        let (file, key): (Rooms, _) = (store::load(&self.path).unwrap_or_default(), names::key(room));
        file.rooms.into_iter().find(|(room, _)| *room == key).map(|(_, seen)| seen).unwrap_or_default()
    }

    pub fn forget(&self) -> anyhow::Result<()> {
        store::remove(&self.path).with_context(|| format!("Cannot forget the versions in {}", self.path.display()))
    }

    /// A failure is only a warning, as the command itself has been carried out.
    pub fn revise(&self, room: &str, change: impl FnOnce(&mut Seen)) {
        let key = names::key(room);
        let saved = store::update(&self.path, |Rooms { rooms }| {
            let place = rooms.iter().position(|(room, _)| *room == key);
            let mut seen = place.map(|place| rooms.remove(place).1).unwrap_or_default();
            change(&mut seen);
            seen.trim();
            rooms.push((key, seen));
            rooms.drain(..rooms.len().saturating_sub(MAX_ROOMS));
            anyhow::Ok(())
        });
        if let Err(error) = saved {
            output::note(&format!(
                "plenum: the version was not remembered. {}\n",
                text::visible(&format!("{error:#}"))
            ));
        }
    }
}

/// How far one room has been shown.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Seen {
    all_lines: Seq,
    /// The lines that have been shown further than that.
    lines: BTreeMap<Seq, Seq>,
}

impl Seen {
    /// For one line, or with None for all of them.
    pub fn version(&self, line: Option<Seq>) -> Seq {
        line.and_then(|line| self.lines.get(&line).copied()).unwrap_or(0).max(self.all_lines)
    }

    pub fn advance(&mut self, line: Option<Seq>, version: Seq) {
        let known = match line {
            Some(line) => self.lines.entry(line).or_default(),
            None => &mut self.all_lines,
        };
        *known = version.max(*known);
    }

    fn trim(&mut self) {
        self.lines.retain(|_, version| *version > self.all_lines);
        let mut lines = Vec::from_iter(std::mem::take(&mut self.lines));
        lines.sort_by_key(|&(line, version)| (line == MAIN_LINE, version));
        self.lines = lines.into_iter().rev().take(MAX_LINES_PER_ROOM).collect();
    }
}

pub fn line_of(event: &Event) -> Seq {
    event.thread.unwrap_or(MAIN_LINE)
}

/// Changes `seen` in the actions that carry one. None leaves it to what is remembered.
pub fn set_seen(actions: &mut [Action], seen: Option<Seq>) {
    actions.iter_mut().for_each(|action| action.set_seen(seen));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimming_keeps_the_main_line_and_the_newest_threads() {
        let mut seen = Seen::default();
        seen.advance(None, 2);
        (0..1000).for_each(|line| seen.advance(Some(line), line + 5));
        seen.trim();
        assert_eq!(seen.lines.len(), MAX_LINES_PER_ROOM);
        assert_eq!([MAIN_LINE, 1, 999].map(|line| seen.version(Some(line))), [5, 2, 1004]);
    }
}
