//! Leases on resources and paths.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, Time};

request! {
    /// Tell the room that a resource or some paths are yours for a while. Exclusive but advisory; ask again to renew.
    TakeLease = "lease", POST "/v1/rooms/{room}/leases" -> Lease;
    required {
        room: String,
        /// A name, a path from the project's root, or a glob with ?, * and **. Several, with commas: all or none.
        resource: String as FreeForm,
        /// 90s, 10m, 1h30m, 2 days, or a number of seconds.
        ttl: String,
    }
    optional {
        /// The id of an ask that is open or owed in this room. The lease ends when that does.
        ask: String,
        /// Seconds to wait if another's lease is in the way.
        wait: f64 as Span,
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// End a lease of mine early, with all its paths. A room's admin may end anyone's.
    ReleaseLease = "lease_release", DELETE "/v1/rooms/{room}/leases/{lease}" -> Leases;
    required {
        room: String,
        /// The lease's id.
        lease: String,
    }
    optional {
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// List the leases in force in a room.
    ListLeases = "leases", GET "/v1/rooms/{room}/leases" -> Leases;
    required {
        room: String,
    }
    optional {}
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Lease {
    pub id: String,
    pub room: String,
    pub resource: String,
    pub holder: String,
    pub until: Time,
    /// The ask with which it ends, if that is sooner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ask: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

/// The leases in force in a room.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Leases {
    pub leases: Vec<Lease>,
}
