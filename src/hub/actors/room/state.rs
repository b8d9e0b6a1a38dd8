//! The states that a room's actor can be in. Its parts change apart from one another.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use crate::rules::{Need, Room};

/// Facts are bounded in each room, but many rooms that never go idle would all creep up to that bound.
const FACTS_LIFETIME: Duration = Duration::from_secs(60);
/// After a wrong guess that a key was new, keys are looked up for this long, so that retries cannot starve the room.
const CAUTION: Duration = Duration::from_secs(2);
const LOSSES_BEFORE_PRECEDENCE: u32 = 2;
/// How long other nodes hold back at most. It doubles with each turn that was too short.
const FIRST_PRECEDENCE: Duration = Duration::from_millis(25);
const MAX_DOUBLINGS: u32 = 5;

/// Commands queue up in every phase, and are decided only in the first.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Deciding,
    /// The room is on another thread, with a costly command.
    DecidingAside,
    Querying(Query),
    /// After a failed query or a panic, before it tries again.
    BackingOff,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Query {
    Room,
    /// For the first command in line.
    Facts,
    /// Waits out another node's turn to write, or takes one.
    Precedence,
    /// Settles a commit whose outcome is unknown.
    Fence,
}

#[expect(clippy::large_enum_variant, reason = "there is one for each actor, and it is nearly always loaded")]
pub enum Cache {
    /// The room as it will be once all that is decided is durable.
    Loaded(Room),
    Missing,
    /// Missing after a lost write. It may be another node's turn, which is waited out before the load.
    Contested,
}

impl Cache {
    pub fn room(&self) -> Option<&Room> {
        match self {
            Cache::Loaded(room) => Some(room),
            Cache::Missing | Cache::Contested => None,
        }
    }

    pub fn discard(&mut self) {
        if let Cache::Loaded(_) = self {
            *self = Cache::Missing;
        }
    }
}

/// What is put off because the room changed in a way that the actor did not follow.
#[derive(Default)]
pub struct Deferred {
    /// Another process has changed the room. It is loaded again once all that is decided has its answer.
    pub reload: bool,
    /// Nobody may have been woken for a change, so everyone is after the next load.
    pub wake_everyone: bool,
}

/// What is known of other nodes' writes.
pub struct Proof {
    /// At some moment after this, no other node had changed the room since the durable revision.
    pub current_at: Instant,
    /// The revision is being read, for a later proof.
    pub is_being_renewed: bool,
}

pub struct Facts {
    /// They are being gathered for the first command in line. Forgetting them now could go on forever.
    pub are_being_gathered: bool,
    /// Those facts, which the room is loaded with if another node changes it meanwhile.
    pub wanted: HashSet<Need>,
    forget_at: Instant,
}

impl Facts {
    pub fn new() -> Self {
        Self { are_being_gathered: false, wanted: HashSet::new(), forget_at: Instant::now() + FACTS_LIFETIME }
    }

    pub fn are_due_to_go(&self, room: &Room, now: Instant) -> bool {
        (room.is_overfull() || now > self.forget_at) && !self.are_being_gathered
    }

    pub fn forget(&mut self, room: &mut Room, now: Instant) {
        room.forget();
        self.forget_at = now + FACTS_LIFETIME;
    }
}

/// A write loses to another node's, or to a retry key that was wrongly taken for new.
pub struct Contention {
    /// How often in a row the commands now in hand have lost.
    pub losses: u32,
    checks_keys_until: Instant,
}

impl Contention {
    pub fn new() -> Self {
        Self { losses: 0, checks_keys_until: Instant::now() }
    }

    pub fn has_lost_despite_precedence(&self) -> bool {
        self.losses > LOSSES_BEFORE_PRECEDENCE
    }

    /// How long the other nodes should hold back, if it has come to that.
    pub fn precedence_to_take(&self) -> Option<Duration> {
        let later_losses = self.losses.checked_sub(LOSSES_BEFORE_PRECEDENCE)?;
        Some(FIRST_PRECEDENCE * 2u32.pow(later_losses.min(MAX_DOUBLINGS)))
    }

    pub fn start_checking_keys(&mut self) {
        self.checks_keys_until = Instant::now() + CAUTION;
    }

    pub fn checks_keys(&self, now: Instant) -> bool {
        now < self.checks_keys_until
    }
}
