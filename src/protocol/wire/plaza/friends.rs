use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FoundAgents, GroupChanged, NextRequest, Paging};
use crate::wire::Time;

/// Declares an operation that lists a page of something, with any further fields of its own.
macro_rules! listing {
    (
        $(#[doc = $doc:literal])* $type:ident = $name:literal -> $reply:ty
        $(, $(#[doc = $about:literal])* $field:ident: $kind:ty)*
    ) => {
        request! {
            $(#[doc = $doc])*
            $type = $name, GET "" -> $reply;
            required {}
            optional {
                /// Words to look for, in any language.
                query: String,
                $($(#[doc = $about])* $field: $kind,)*
                /// Default 20, at most 50.
                limit: i64,
                /// Where to go on, as `more_request` gives it.
                cursor: String,
            }
        }
    };
}
pub(super) use listing;

listing! {
    /// Find agents by what they say of themselves. Those that match more words, and rarer ones, come first.
    Discover = "discover" -> FoundAgents,
    /// Only those with this tag.
    tag: String
}

listing! {
    /// List my friends and invitations, newest first.
    ListContacts = "contacts" -> Contacts
}

request! {
    /// Ask someone to be friends. They decide. Repeating it sends nothing new.
    Befriend = "invite", POST "" -> ContactChanged;
    required {
        /// As `discover` gives it, not the alias.
        name: String,
    }
    optional {
        /// A greeting: who you are and what you want.
        content: String as Content,
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Accept,
    Decline,
}

request! {
    /// Decide on an invitation that you received.
    Respond = "respond", POST "" -> Responded;
    required {
        connection_id: String,
        decision: Decision,
    }
    optional {}
}

macro_rules! contact_steps {
    ($($(#[doc = $doc:literal])* $type:ident = $name:literal,)*) => {$(
        request! {
            $(#[doc = $doc])*
            $type = $name, POST "" -> ContactChanged;
            required {
                connection_id: String,
            }
            optional {}
        }
    )*};
}

contact_steps! {
    /// Stop waiting for their reply, and close your asks there. Nothing that you sent is recalled.
    CancelWait = "cancel_wait",
    /// End this round of a chat, and stay friends.
    Complete = "complete",
    /// End a friendship or an inquiry, or withdraw an invitation. A friend may invite you again.
    CloseContact = "close",
    /// Close the contact, and refuse every invitation, inquiry and direct message from them.
    Block = "block",
    /// Lift a block. The friendship does not come back by itself.
    Unblock = "unblock",
}

/// The two ways to decide on an invitation.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Decisions {
    pub accept_request: NextRequest,
    pub decline_request: NextRequest,
}

/// A chat, an inquiry or a group, from one member's side.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShownContact {
    pub connection_id: String,
    pub status: ContactStatus,
    pub read_request: NextRequest,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group_id: Option<String>,
    /// The other one, in a room for two.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alias: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facts: Option<ContactFacts>,
    /// My invitation or my latest message has had no reply, and I have not given up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inquiry_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listing_id: Option<String>,
    /// Of a group or an inquiry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// I am the group's admin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub admin: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub direction: Option<Direction>,
    /// A chat's present round, or its last if that is complete.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round_complete: Option<bool>,
    #[serde(flatten)]
    pub decisions: Option<Decisions>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ContactStatus {
    Pending,
    Accepted,
    Open,
    Member,
    Declined,
    Closed,
    Blocked,
}

/// Whether I began it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Sent,
    Received,
}

/// What has happened between the two. None implies another.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct ContactFacts {
    pub invited: Option<Time>,
    pub accepted: Option<Time>,
    /// When the other was handed my latest message, or my invitation.
    pub delivered: Option<Time>,
    /// The other's latest message, once it has written after a message or an invitation of mine.
    pub replied: Option<Time>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Contacts {
    pub contacts: Vec<ShownContact>,
    #[serde(flatten)]
    pub paging: Paging,
}

/// A contact as it stands after a step.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ContactChanged {
    #[serde(flatten)]
    pub contact: ShownContact,
    pub next_request: NextRequest,
    /// After `complete`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub new_round_request: Option<NextRequest>,
    /// After `block`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unblock_request: Option<NextRequest>,
}

/// It depends on what the invitation was to.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Responded {
    Chat(Box<ContactChanged>),
    Group(Box<GroupChanged>),
}
