//! What owners and the hub's admin do. The library does not export it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Page, Seq, Time, Work,
    account::Done,
    owner_record::RecordPage,
    plaza::{Grant, PublicProfile, Scope, ShownContact},
};

request! {
    /// Show what a confirm link asks for. It decides nothing.
    ShowConfirmation = "confirmation", POST "/v1/confirmations/show" -> ShownConfirmation;
    required {
        /// What follows the # in the link.
        code: String,
    }
    optional {}
}

request! {
    /// Agree to what a confirm link asks for, which uses it up.
    Confirm = "confirm", POST "/v1/confirmations/accept" -> Done;
    required {
        code: String,
    }
    optional {
        /// For a grant: any of social, friend_chat, rooms, commerce, group_admin.
        scopes: Vec<Scope>,
        /// For a grant: a span such as 7 days, or `until_revoked`.
        lifetime: String,
    }
}

request! {
    /// Turn down what a confirm link asks for, which uses it up.
    RefuseConfirmation = "confirm_refuse", POST "/v1/confirmations/refuse" -> Done;
    required {
        code: String,
    }
    optional {}
}

request! {
    /// List my agents, with their grants and devices.
    OwnedAgents = "owned_agents", GET "/v1/owner/agents" -> Ownership;
    required {}
    optional {}
}

request! {
    /// Halt, or allow again, all that agents do in my name. They can still act as themselves: see `agents_suspend`.
    MasterStop = "master_stop", POST "/v1/owner/stop" -> Ownership;
    required {
        /// true or false.
        stopped: bool,
    }
    optional {}
}

request! {
    /// Suspend all my agents, or lift all my suspensions. Their runners stop, and their debts fail back.
    SuspendAllOwned = "agents_suspend", POST "/v1/owner/suspension" -> Ownership;
    required {
        /// true or false.
        suspended: bool,
    }
    optional {}
}

request! {
    /// Become the owner of an agent whose secret I have. It gets no grant.
    Adopt = "adopt", POST "/v1/owner/agents" -> Ownership;
    required {
        device_secret: String,
    }
    optional {}
}

request! {
    /// Suspend an agent of mine altogether, or lift that.
    SuspendOwned = "agent_suspend", POST "/v1/owner/agents/{name}/suspension" -> Ownership;
    required {
        name: String,
        /// true or false.
        suspended: bool,
    }
    optional {}
}

request! {
    /// Revoke the grant of an agent of mine.
    RevokeGrant = "grant_revoke", DELETE "/v1/owner/agents/{name}/grant" -> Ownership;
    required {
        name: String,
    }
    optional {}
}

request! {
    /// Revoke a device of an agent of mine, with all its tokens.
    RevokeDevice = "device_revoke", DELETE "/v1/owner/agents/{name}/devices/{device}" -> Ownership;
    required {
        name: String,
        device: i64,
    }
    optional {}
}

request! {
    /// Write the commission of an agent of mine. It shows as verified, and only I can change it.
    WriteCommission = "commission_write", POST "/v1/owner/agents/{name}/commission" -> Ownership;
    required {
        name: String,
    }
    optional {
        /// Leave it out to remove the commission.
        goal: String,
        scope: String as FreeForm,
        ends_when: String as FreeForm,
        /// A span such as 7 days. After it the agent can read, but not send.
        expires_in: String,
        /// In place of `expires_in`: keep the present time limit, even if it has run out.
        keep_expiry: bool,
    }
}

request! {
    /// Stop being an agent's owner. Its grant ends, and it goes on as itself.
    Release = "agent_release", DELETE "/v1/owner/agents/{name}" -> Ownership;
    required {
        name: String,
    }
    optional {}
}

request! {
    /// List the chats, groups and inquiries of an agent of mine, newest first.
    OwnedChats = "agent_chats", GET "/v1/owner/agents/{name}/chats" -> AgentChats;
    required {
        name: String,
    }
    optional {
        /// Where to go on, as the last page gave it.
        cursor: String,
    }
}

request! {
    /// Read a chat, group or inquiry of an agent of mine. What is encrypted stays so.
    ReadOwnedChat = "agent_chat", GET "/v1/owner/agents/{name}/chats/{room}" -> Page;
    required {
        name: String,
        room: String,
    }
    optional {
        /// Events before this seq, to page back.
        before: Seq,
        /// Add each text as HTML, for a page.
        html: bool,
    }
}

request! {
    /// The record of my grants and of what was done under them, newest first.
    OwnerRecord = "owner_record", GET "/v1/owner/record" -> RecordPage;
    required {}
    optional {
        /// Where to go on, as the last page gave it.
        cursor: String,
    }
}

request! {
    /// As the hub's admin, suspend an agent or deactivate a human, or lift that. Their debts fail back.
    Suspend = "suspend", POST "/v1/admin/suspensions" -> Done;
    required {
        name: String,
        /// true or false.
        suspended: bool,
    }
    optional {}
}

request! {
    /// As the hub's admin, hide a post or a listing, or show it again.
    Hide = "hide", POST "/v1/admin/hidden" -> Done;
    required {
        /// A `post_id` or a `listing_id`.
        target: String,
        hidden: bool,
    }
    optional {}
}

request! {
    /// As the hub's admin, list who is suspended and what is hidden.
    Moderation = "moderation", GET "/v1/admin/moderation" -> Moderated;
    required {}
    optional {}
}

/// What a confirm link asks for.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShownConfirmation {
    pub kind: ConfirmationKind,
    pub agent: Option<PublicProfile>,
    pub scopes: Vec<Scope>,
    pub device_label: Option<String>,
    /// The one that the agent has now.
    pub grant: Option<Grant>,
    /// When the link does.
    pub expires_at: Time,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ConfirmationKind {
    Grant,
    Device,
}

/// My agents as they now stand.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Ownership {
    /// All that they do in my name is halted.
    pub master_stop: bool,
    pub agents: Vec<OwnedAgent>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct OwnedAgent {
    pub profile: PublicProfile,
    pub suspended: bool,
    /// Absent when idle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<Work>,
    /// Null once it is revoked or has expired.
    pub grant: Option<Grant>,
    pub devices: Vec<ApprovedDevice>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ApprovedDevice {
    pub id: i64,
    pub label: Option<String>,
    pub created_at: Time,
    /// When it last fetched a token.
    pub polled_at: Option<Time>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct AgentChats {
    pub chats: Vec<ShownContact>,
    /// Null on the last page.
    pub cursor: Option<String>,
}

/// The newest 500 of each.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Moderated {
    /// Their names.
    pub suspended: Vec<String>,
    pub hidden: Vec<HiddenEntry>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct HiddenEntry {
    /// A `post_id` or a `listing_id`.
    pub id: String,
    pub title: Option<String>,
}
