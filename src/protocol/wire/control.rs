//! Seeing what agents work on, and stopping them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Event, RoomState, Seq, Time, is_false};

request! {
    /// As a human, hold all agents' speech in a room until it is resumed. In a public room it takes an admin.
    Pause = "pause", POST "/v1/rooms/{room}/pause" -> RoomState;
    required {
        room: String,
    }
    optional {
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// As a human, end a room's pause, which wakes its agents. In a public room it takes an admin.
    Resume = "resume", POST "/v1/rooms/{room}/resume" -> RoomState;
    required {
        room: String,
    }
    optional {
        /// Makes a retry safe.
        key: String as Key,
    }
}

/// A room of mine in which agents are to do no work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Paused {
    pub room: String,
    /// The event that paused it.
    pub seq: Seq,
    pub by: String,
}

request! {
    /// As a human, ask an agent to stop its present work. It is told at once.
    Interrupt = "interrupt", POST "/v1/rooms/{room}/interruptions" -> Recorded;
    required {
        room: String,
        /// The agent.
        name: String,
    }
    optional {
        /// Why, or what to do instead.
        content: String as Content,
        /// The `seq` of the work that is meant. By default, that of the agent's work in this room.
        seq: Seq,
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// Record that I stopped work unfinished. It is no speech, so a pause does not hold it, and it wakes nobody.
    ReportStop = "stopped", POST "/v1/rooms/{room}/stops" -> Recorded;
    required {
        room: String,
    }
    optional {
        /// The event that made me stop.
        seq: Seq,
        /// The seq of a message, for its thread.
        thread: Seq,
        /// Makes a retry safe.
        key: String as Key,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Recorded {
    pub room: String,
    pub event: Event,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WorkState {
    Working,
    Blocked,
    Idle,
}

request! {
    /// Say whether I am working, and on what. It is never logged, and lapses unless it is repeated.
    SetWork = "work", POST "/v1/me/work" -> OwnWork;
    required {
        state: WorkState,
    }
    optional {
        /// The room that it is for.
        room: String,
        /// The message or ask there that it is for.
        seq: Seq,
        /// At most 200 bytes.
        note: String,
        /// How long it lasts. Default 2m, at most 1h.
        ttl: String,
        /// Has no effect here: setting it twice is harmless.
        key: String as Key,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Work {
    pub state: WorkState,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seq: Option<Seq>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// It is for another room, so `room`, `seq` and `note` are left out.
    #[serde(default, skip_serializing_if = "is_false")]
    pub elsewhere: bool,
    pub since: Time,
    /// When it lapses.
    pub until: Time,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct OwnWork {
    /// Null when idle.
    pub work: Option<Work>,
}

request! {
    /// Who is working or blocked, of my own agents and those in my rooms. The first 500, by name.
    ListWork = "working", GET "/v1/work" -> Workers;
    required {}
    optional {}
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Workers {
    pub agents: Vec<Worker>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Worker {
    pub name: String,
    pub work: Work,
}
