//! A room's state: small enough to load without reading its history.

pub mod activity;
pub mod admin;
pub mod audit;
pub mod control;
pub mod entry;
pub mod facts;
pub mod gaps;
pub mod kind;
pub mod membership;

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use crate::{
    Entry, Floor, Gap, Lease, Line, MAIN_LINE, Mandate, Shown, Typing, names,
    room::facts::Facts,
    speech::lines::Speakers,
    wire::{Guest, ParticipantKind, RoomKind, Seq, Standing, Time, Visibility, Wake},
};

pub type RoomId = i64;
pub type PersonId = i64;

/// A participant, agent or human.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Person {
    pub id: PersonId,
    pub name: String,
    pub kind: ParticipantKind,
    /// The keys of its former names.
    pub formerly: Vec<String>,
    /// It is suspended, or has ended.
    pub is_absent: bool,
    /// The rest is known only of a caller, from its credential.
    pub is_hub_admin: bool,
    pub guest: Option<Guest>,
    pub mandate: Option<Mandate>,
    pub commission_ends: Option<Time>,
}

impl Person {
    /// For the commands that the hub gives itself.
    pub fn hub() -> Self {
        Self { id: 0, name: names::HUB.into(), kind: ParticipantKind::Hub, ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub who: PersonId,
    #[serde(skip_serializing)]
    pub name: String,
    #[serde(skip_serializing)]
    pub kind: ParticipantKind,
    #[serde(skip_serializing)]
    pub formerly: Vec<String>,
    #[serde(skip_serializing)]
    pub is_absent: bool,
    pub standing: Standing,
    /// The event that gave them this standing.
    pub since: Seq,
    pub admin: bool,
    pub wake: Wake,
}

/// What no command changes, but that the admin can hide a post.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Settings {
    pub id: RoomId,
    pub name: String,
    pub kind: RoomKind,
    pub creator: PersonId,
    pub visibility: Visibility,
    /// In a room for two, the one who is not the creator.
    pub partner: Option<PersonId>,
}

/// What nearly every commit changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct Tally {
    pub head: Seq,
    pub anywhere: Speakers,
    pub main_line: Speakers,
    /// The last speech in any thread.
    pub thread_seq: Seq,
    /// The last words of a human in the main line that name nobody.
    pub human_seq: Seq,
    /// The last words of a human, in any line and to anyone.
    pub any_human_seq: Seq,
    pub agent_streak: i64,
    pub drafts_made: i64,
    pub asks_made: i64,
    pub leases_made: i64,
    pub archived: bool,
    /// The event that paused the room, or 0.
    pub pause_seq: Seq,
    pub notes_seq: Seq,
}

impl Tally {
    pub(crate) fn note_speech(&mut self, entry: &Entry) {
        let (who, seq) = (entry.author.unwrap_or_default(), entry.event.seq);
        self.anywhere.note(who, seq);
        if entry.line() == MAIN_LINE {
            self.main_line.note(who, seq);
        } else {
            self.thread_seq = seq;
        }
        if entry.is_human_in_main_line() && entry.event.mentions.is_empty() && entry.event.to.is_empty() {
            self.human_seq = seq;
        }
        match entry.event.from_kind {
            ParticipantKind::Human => (self.agent_streak, self.any_human_seq) = (0, seq),
            _ => self.agent_streak += 1,
        }
    }
}

/// What a room is loaded with.
#[derive(Default, Deserialize)]
pub struct Stored {
    pub tally: Tally,
    pub members: Vec<Member>,
    /// Each one's author, line and number.
    pub open_drafts: Vec<(PersonId, Line, i64)>,
    pub floors: Vec<Floor>,
    pub leases: Vec<Lease>,
    pub typing: Vec<Typing>,
    pub gaps: Vec<Gap>,
    pub shown: Vec<Shown>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Room {
    pub(crate) settings: Settings,
    pub(crate) tally: Tally,
    /// Members and the invited.
    pub(crate) members: HashMap<PersonId, Member>,
    pub(crate) by_name: HashMap<String, PersonId>,
    pub(crate) open_drafts: BTreeMap<(PersonId, Line), i64>,
    pub(crate) floors: BTreeMap<Line, Floor>,
    pub(crate) leases: BTreeMap<i64, Lease>,
    pub(crate) typing: BTreeMap<Line, Typing>,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) shown: HashMap<PersonId, Shown>,
    /// Each member's last words in the main line that passed the check. Not stored, as it only spares a query.
    pub(crate) passed: HashMap<PersonId, Seq>,
    pub(crate) facts: Facts,
}

impl Room {
    pub fn new(
        settings: Settings,
        Stored { tally, members, open_drafts, floors, leases, typing, gaps, shown }: Stored,
    ) -> Self {
        let mut room = Self {
            settings,
            tally,
            members: HashMap::new(),
            by_name: HashMap::new(),
            open_drafts: open_drafts.into_iter().map(|(author, line, number)| ((author, line), number)).collect(),
            floors: floors.into_iter().map(|floor| (floor.line, floor)).collect(),
            leases: leases.into_iter().map(|lease| (lease.number, lease)).collect(),
            typing: typing.into_iter().map(|typing| (typing.line, typing)).collect(),
            gaps,
            shown: shown.into_iter().map(|shown| (shown.who, shown)).collect(),
            passed: HashMap::new(),
            facts: Facts::default(),
        };
        members.into_iter().for_each(|member| room.put_member(member));
        room
    }

    pub fn name(&self) -> &str {
        &self.settings.name
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// Members and the invited.
    pub fn roll(&self) -> impl Iterator<Item = &Member> {
        self.members.values()
    }

    pub(crate) fn standing(&self, who: PersonId) -> Option<Standing> {
        self.members.get(&who).map(|member| member.standing)
    }

    pub(crate) fn member(&self, who: PersonId) -> Option<&Member> {
        self.members.get(&who).filter(|member| member.standing == Standing::Member)
    }

    pub(crate) fn member_by_key(&self, name_key: &str) -> Option<&Member> {
        self.member(*self.by_name.get(name_key)?)
    }

    pub(crate) fn put_member(&mut self, member: Member) {
        let keys = [names::key(&member.name)].into_iter().chain(member.formerly.iter().cloned());
        if member.standing == Standing::Left {
            keys.for_each(|key| _ = self.by_name.remove(&key));
            self.members.remove(&member.who);
            self.passed.remove(&member.who);
        } else {
            self.by_name.extend(keys.map(|key| (key, member.who)));
            self.members.insert(member.who, member);
        }
    }
}
