//! What is news to one member in one room.

use std::collections::{BTreeMap, BTreeSet};

use super::sql::{BacklogRows, Logged, MAX_EVENTS, MAX_ITEMS, NewItem};
use crate::{
    pipeline::{Call, call::Target},
    rules::{Act, Coverage, Effect, Line, MAIN_LINE, Reader, RoomId, receipt::Marks},
    wire::{Code, ItemKind, Refusal, Seq, Typist, Wake},
};

/// How an event that is news is handed out.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Weight {
    /// It may be left out, and may wait for a turn.
    Other,
    /// A reply in a thread of mine, or an open ask. It is never left out.
    Kept,
    /// A human's words, or addressed to me by name. It is never delayed either.
    Urgent,
}

pub struct Unheard {
    pub seq: Seq,
    pub line: Line,
    pub bytes: usize,
    pub weight: Weight,
    pub is_human: bool,
    pub is_addressed: bool,
    /// By my `wake` setting.
    pub wakes: bool,
}

pub struct Backlog {
    pub room: Target,
    /// None for one who cannot be held here.
    pub reader: Option<Reader>,
    pub is_archived: bool,
    pub contended: Vec<Line>,
    pub typing: Vec<Typist>,
    /// Oldest first.
    pub news: Vec<Unheard>,
    /// How far the log was looked at.
    pub through: Seq,
    /// The log goes on past `through`.
    pub is_cut: bool,
    /// My last message in the main line that passed the check.
    spoke: Seq,
    notes_seq: Seq,
    rows: BacklogRows,
}

impl Backlog {
    /// None for one who is not a member, or has just stopped being one.
    pub async fn read(call: &Call, room: Target) -> Result<Option<Self>, Refusal> {
        let look = match call.consult(&room, Act::Look { thread: MAIN_LINE }).await {
            Err(refusal) if refusal.is(Code::RoomNotFound) || refusal.is(Code::NotAMember) => return Ok(None),
            look => look?,
        };
        let shown = look.reader.as_ref().map_or(look.head, |reader| reader.shown.all_lines);
        let Some(rows) = call.hub.ledger.backlog(room.name.id, &*call.me()?, look.head, shown).await? else {
            return Ok(None);
        };
        let Effect::Looked { contended, typing, .. } = look.effect else { unreachable!("a look says what it saw") };
        let mut unread = rows.events.iter().filter(|event| event.is_speech && event.seq > rows.read_mark);
        let ends = [unread.nth(MAX_EVENTS - 1).map(|event| event.seq), rows.items.get(MAX_ITEMS - 1).map(|it| it.seq)];
        let through = ends.into_iter().flatten().fold(look.head, Seq::min);
        let spoke = rows.events.iter().rfind(|event| event.is_mine && event.passed_check && event.line == MAIN_LINE);
        let mut backlog = Self {
            room,
            reader: look.reader,
            is_archived: look.archived,
            contended,
            typing,
            news: Vec::new(),
            through,
            is_cut: through < look.head,
            spoke: spoke.map_or(0, |event| event.seq),
            notes_seq: look.notes_seq,
            rows,
        };
        backlog.news = backlog.rows.events.iter().filter_map(|event| backlog.as_news(event)).collect();
        Ok(Some(backlog))
    }

    pub fn id(&self) -> RoomId {
        self.room.name.id
    }

    /// Their version, if it is past my read mark.
    pub fn new_notes(&self, through: Seq) -> Option<Seq> {
        Some(self.notes_seq).filter(|seq| (self.rows.read_mark + 1..=through).contains(seq))
    }

    pub fn item_count(&self) -> usize {
        self.rows.items.len()
    }

    fn as_news(&self, event: &Logged) -> Option<Unheard> {
        let own_item = self.rows.items.iter().find(|item| item.seq == event.seq);
        let is_unread = event.seq > self.rows.read_mark || own_item.is_some();
        if !is_unread || event.seq > self.through || event.is_mine || (event.is_speech && self.is_dealt_with(event)) {
            return None;
        }
        let item = own_item.or_else(|| self.rows.items.iter().find(|item| item.covers(event.line, event.seq)));
        let is_by_name = event.names_me || item.is_some_and(|item| item.kind != ItemKind::Reply || !event.is_speech);
        let weight = match (event.is_human || is_by_name, item.is_some() || event.is_open_ask) {
            (true, _) => Weight::Urgent,
            (false, true) => Weight::Kept,
            (false, false) => Weight::Other,
        };
        let wakes = match self.rows.wake {
            Wake::Everything => true,
            Wake::Important => item.is_some() || event.is_human || event.is_open_ask,
            Wake::Items => item.is_some(),
        };
        let Logged { seq, line, bytes, is_human, .. } = *event;
        Some(Unheard { seq, line, bytes, weight, is_human, is_addressed: is_by_name || item.is_some(), wakes })
    }

    /// The check does not cover what was said before I joined, such as a mention while I was invited.
    fn is_dealt_with(&self, event: &Logged) -> bool {
        self.reader.as_ref().is_some_and(|reader| {
            let spoke = if event.line == MAIN_LINE { self.spoke } else { 0 };
            event.seq > reader.joined && event.seq <= reader.shown.dealt.of(event.line).max(spoke)
        })
    }

    /// Adds what acks all up to `through`.
    pub fn mark_through(&self, through: Seq, marks: &mut Marks) {
        marks.items.extend(self.rows.items.iter().filter(|item| item.seq <= through).map(|item| (self.id(), item.seq)));
        marks.rooms.extend((through > self.rows.read_mark).then_some((self.id(), through)));
    }

    /// What acks just these events, and how far that takes each line that a read mark cannot stand for.
    pub fn mark_events(&self, seqs: &BTreeSet<Seq>, marks: &mut Marks) -> Vec<(Line, Seq)> {
        let left = Vec::from_iter(self.news.iter().filter(|event| !seqs.contains(&event.seq)));
        let through = left.first().map_or(self.through, |event| event.seq - 1);
        self.mark_through(through, marks);
        let is_done = |item: &&NewItem| {
            (through + 1..=self.through).contains(&item.seq) && !left.iter().any(|it| item.covers(it.line, it.seq))
        };
        marks.items.extend(self.rows.items.iter().filter(is_done).map(|item| (self.id(), item.seq)));
        let (mut lines, mut stopped) = (BTreeMap::new(), BTreeSet::new());
        for event in self.news.iter().filter(|event| event.seq > through) {
            if !seqs.contains(&event.seq) {
                stopped.insert(event.line);
            } else if !stopped.contains(&event.line) {
                lines.insert(event.line, event.seq);
            }
        }
        lines.into_iter().collect()
    }

    /// A reply vouches for a line if it shows the line's newest speech, and steps over nothing urgent that is unseen.
    pub fn coverage(&self, reader: &Reader, through: Seq, shown: &BTreeSet<Seq>) -> Coverage {
        let known = |line| reader.shown.of(line).max(if line == MAIN_LINE { self.spoke } else { 0 });
        let is_unseen = |event: &Logged| !shown.contains(&event.seq) && event.seq > known(event.line);
        let others = self.rows.events.iter().filter(|it| it.is_speech && !it.is_mine && it.seq <= through);
        let newest = BTreeMap::from_iter(others.clone().map(|event| (event.line, event)));
        let urgent = Vec::from_iter(others.filter(|it| (it.is_human || it.names_me) && is_unseen(it)));
        let acked = Vec::from_iter(self.rows.events.iter().filter(|it| it.is_speech && it.seq <= self.rows.read_mark));
        let forgotten = acked.len().checked_sub(MAX_EVENTS).map_or(0, |first| acked[first].seq);
        // A human's words in the main line bear on the threads too.
        if known(MAIN_LINE) < forgotten || urgent.iter().any(|event| event.line == MAIN_LINE) {
            return Coverage::Nothing;
        }
        let skipped = newest.into_values().filter(|event| is_unseen(event)).chain(urgent).map(|event| event.line);
        let skipped = BTreeSet::from_iter(skipped).into_iter().collect();
        Coverage::Room { from: reader.shown.all_lines, skipped, forgotten }
    }
}

impl NewItem {
    fn covers(&self, line: Line, seq: Seq) -> bool {
        seq == self.seq || (line == self.line && (self.first_seq..self.seq).contains(&seq))
    }
}
