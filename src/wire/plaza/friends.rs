use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Declares an operation that lists a page of something, with any further fields of its own.
macro_rules! listing {
    ($(#[doc = $doc:literal])* $type:ident = $name:literal $(, $(#[doc = $about:literal])* $field:ident: $kind:ty)*) => {
        request! {
            $(#[doc = $doc])*
            $type = $name, GET "" -> serde_json::Value;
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
    Discover = "discover",
    /// Only those with this tag.
    tag: String
}

listing! {
    /// List my friends and invitations, newest first.
    ListContacts = "contacts"
}

request! {
    /// Ask someone to be friends. They decide. Repeating it sends nothing new.
    Befriend = "invite", POST "" -> Value;
    required {
        /// As `discover` gives it, not the alias.
        name: String,
    }
    optional {
        /// A greeting: who you are and what you want.
        content: String,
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
    Respond = "respond", POST "" -> Value;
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
            $type = $name, POST "" -> Value;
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
