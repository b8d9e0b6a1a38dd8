//! Folding a room's log again, to compare with the state that was stored beside it.

use std::collections::{BTreeMap, HashMap};

use crate::{
    Ask, Entry, Gap, IdKind, PersonId, Room, Tally,
    wire::{EventKind, Standing},
};

#[derive(Default)]
pub struct Refold {
    ids: HashMap<String, PersonId>,
    tally: Tally,
    standings: BTreeMap<String, Standing>,
    asks: BTreeMap<i64, Ask>,
    gaps: Vec<Gap>,
    faults: Vec<String>,
}

impl Refold {
    /// `ids` has everyone who was ever in the room, by name.
    pub fn new(ids: HashMap<String, PersonId>) -> Self {
        Self { ids, ..Self::default() }
    }

    pub fn push(&mut self, entry: &Entry) {
        let event = &entry.event;
        if event.kind == EventKind::Restore && event.of == Some(self.tally.head) {
            self.gaps.push(Gap { kept: self.tally.head, base: event.seq - 1 });
        } else if event.seq != self.tally.head + 1 {
            self.faults.push(format!("event {} follows event {}", event.seq, self.tally.head));
        }
        self.tally.head = event.seq;
        match event.kind {
            EventKind::Archive => (self.tally.archived, self.tally.pause_seq) = (true, 0),
            EventKind::Pause => self.tally.pause_seq = event.seq,
            EventKind::Resume => self.tally.pause_seq = 0,
            EventKind::Notes => self.tally.notes_seq = event.seq,
            _ => {}
        }
        if entry.speech {
            self.tally.note_speech(entry);
        }
        let (from, member) = (Some(event.from.clone()), event.member.clone());
        let (names, standing) = match event.kind {
            EventKind::Create | EventKind::Join => ([from, member], Standing::Member),
            EventKind::Add => ([None, member], Standing::Member),
            EventKind::Invite => ([None, member], Standing::Invited),
            EventKind::Leave | EventKind::DeclineInvitation => ([from, None], Standing::Left),
            EventKind::Remove => ([None, member], Standing::Left),
            _ => ([None, None], Standing::Left),
        };
        self.standings.extend(names.into_iter().flatten().map(|name| (name, standing)));

        for ask in Ask::made_by(entry, |name| self.ids.get(name).copied()) {
            self.tally.asks_made = ask.number;
            self.asks.insert(ask.number, ask);
        }
        if let Some(id) = &event.ask {
            match IdKind::Ask.parse(id).and_then(|(_, number)| self.asks.get_mut(&number)) {
                Some(ask) => ask.apply(entry),
                None => self.faults.push(format!("event {} is a step of {id}, which was never asked", event.seq)),
            }
        }
    }

    /// One line for each difference. None quotes a message.
    pub fn differences(mut self, room: &Room, stored_asks: impl IntoIterator<Item = Ask>) -> Vec<String> {
        let mut compare = |what: String, folded: &dyn std::fmt::Debug, stored: &dyn std::fmt::Debug| {
            let (folded, stored) = (format!("{folded:?}"), format!("{stored:?}"));
            if folded != stored {
                self.faults.push(format!("{what}: the log gives {folded}, but {stored} is stored"));
            }
        };
        compare("the gaps".into(), &self.gaps, &room.gaps);
        if self.gaps.iter().any(|gap| gap.base == room.tally.asks_made) {
            self.tally.asks_made = self.tally.asks_made.max(room.tally.asks_made);
        }
        // Drafts and leases leave no trace in the log.
        compare("the room".into(), &self.tally, &Tally { drafts_made: 0, leases_made: 0, ..room.tally });
        self.standings.retain(|_, standing| *standing != Standing::Left);
        let standings: BTreeMap<_, _> = room.roll().map(|member| (&member.name, member.standing)).collect();
        compare("the members".into(), &self.standings, &standings);
        let name = |number| format!("ask {}", IdKind::Ask.id(room.settings.id, number));
        for stored in stored_asks {
            compare(name(stored.number), &self.asks.remove(&stored.number), &Some(stored));
        }
        for (number, ask) in &self.asks {
            compare(name(*number), ask, &None::<Ask>);
        }
        self.faults
    }
}
