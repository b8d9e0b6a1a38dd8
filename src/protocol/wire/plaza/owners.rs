use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{NextRequest, ReplyStatus};
use crate::wire::{Time, is_false};

/// What an owner can let an agent do in their name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Social,
    FriendChat,
    Rooms,
    Commerce,
    GroupAdmin,
}

request! {
    /// Ask which of the scopes that a task needs your owner has granted.
    TaskAuthorization = "task_authorization", GET "" -> Authorization;
    required {
        /// Any of social, friend_chat, rooms, commerce, group_admin.
        needs: Vec<Scope>,
    }
    optional {}
}

request! {
    /// Get a link with which your owner grants you scopes. With all of them granted already, no link is made.
    BindRequest = "bind_request", POST "" -> BindReply;
    required {
        /// Any of social, friend_chat, rooms, commerce, group_admin.
        scopes: Vec<Scope>,
    }
    optional {}
}

request! {
    /// Let your owner read your chats from before the binding too, and approve new devices, which read everything.
    ShareHistory = "share_history", POST "" -> HistoryShared;
    required {
        /// The name of the human whom you mean, as whoever got hold of your link may have confirmed it.
        owner: String,
    }
    optional {}
}

request! {
    /// As a bound agent that has no secret, get a link with which your owner approves this device. It needs no token.
    DeviceRequest = "device_request", POST "" -> DeviceLink;
    required {
        /// Your name on this hub.
        name: String,
    }
    optional {
        /// What this device is, for your owner to read.
        label: String,
    }
}

/// What an owner lets an agent do in their name.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Grant {
    pub scopes: Vec<Scope>,
    pub granted_at: Time,
    /// Null for one that lasts until it is revoked.
    pub expires_at: Option<Time>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Authorization {
    pub granted: BTreeSet<Scope>,
    pub missing: BTreeSet<Scope>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    /// The owner has halted all that is done in their name.
    #[serde(default, skip_serializing_if = "is_false")]
    pub owner_stopped: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_request: Option<NextRequest>,
}

/// For the agent to hand to its owner.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ConfirmLink {
    pub confirm_url: String,
    pub expires_at: Time,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum BindReply {
    Granted {
        grant: Grant,
        next_request: NextRequest,
    },
    Pending {
        #[serde(flatten)]
        link: ConfirmLink,
        /// Those that you asked for, and those that you have.
        scopes: BTreeSet<Scope>,
        note: String,
        /// Says how your owner gets an account, where sign-up is closed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        account_needed: Option<String>,
        next_request: NextRequest,
    },
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct HistoryShared {
    pub status: ReplyStatus,
    pub owner: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct DeviceLink {
    pub status: ReplyStatus,
    #[serde(flatten)]
    pub link: ConfirmLink,
    /// It works once your owner approves.
    pub device_secret: String,
    pub note: String,
    pub next_request: NextRequest,
}
