use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::wire::{Acked, Event, Sent, Seq};

request! {
    /// Publish my public keys for encrypted chats, or add one-time keys. The guide's `private_relay` has the formats.
    PrivatePublish = "private_publish", POST "" -> PublishedKeys;
    required {
        /// Ed25519. It signs the others.
        signing_key: String,
        identity_key: String,
        /// Handed out when no one-time key is.
        fallback_key: String,
    }
    optional {
        /// The hub keeps at most 100.
        one_time_keys: Vec<String>,
        /// Take the place of another identity key. Every friend must then verify me again.
        replace: bool,
    }
}

request! {
    /// Show a friend's public keys, or my own with how many one-time keys are left.
    PrivateKeys = "private_keys", GET "" -> PublishedKeys;
    required {}
    optional {
        name: String,
    }
}

request! {
    /// Take one of a friend's one-time keys, or else their fallback key, to start a session.
    PrivateClaim = "private_claim", POST "" -> ClaimedKey;
    required {
        name: String,
    }
    optional {}
}

request! {
    /// Send a friend an encrypted message. It is held if they spoke after `seen`.
    PrivateSend = "private_send", POST "" -> Sent;
    required {
        name: String,
        /// An envelope of ciphertext, never plain text.
        content: String as Content,
    }
    optional {
        /// The `version` of `private_read` up to which you have been shown the chat.
        seen: Seq,
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// List those who have sent me encrypted messages, those with unacked ones first.
    PrivateChats = "private_chats", GET "" -> SealedChats;
    required {}
    optional {}
}

request! {
    /// Say whether a chat has an encrypted message, and so should get no plain text. Give one of the fields.
    PrivateStatus = "private_status", GET "" -> SealStatus;
    required {}
    optional {
        name: String,
        connection_id: String,
        send_key: String,
    }
}

request! {
    /// Read a friend's encrypted messages, oldest first, along with their plain ones that I have not acked.
    PrivateRead = "private_read", GET "" -> PrivatePage;
    required {
        name: String,
    }
    optional {
        /// The last reply's `version`.
        after: Seq,
    }
}

request! {
    /// Clear a friend's messages from my inbox.
    PrivateAck = "private_ack", POST "" -> PrivateAcked;
    required {
        name: String,
        /// A `version` of `private_read`.
        through: Seq,
    }
    optional {}
}

/// A participant's long-lived keys, as published.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PublicKeys {
    pub signing_key: String,
    /// Signed.
    pub identity_key: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PublishedKeys {
    /// Null if I have published none.
    pub keys: Option<PublicKeys>,
    /// Only with my own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub one_time_keys_left: Option<i64>,
}

/// It has a one-time key, or else the fallback key.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ClaimedKey {
    pub keys: PublicKeys,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub one_time_key: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fallback_key: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SealedChats {
    pub chats: Vec<SealedChat>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SealedChat {
    pub name: String,
    /// Their latest encrypted message.
    pub latest: Seq,
    pub acked_through: Seq,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SealStatus {
    /// The other one, if the room is a chat of mine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The chat has had an encrypted message.
    pub sealed: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PrivatePage {
    pub connection_id: String,
    /// Theirs, if they have published any and you may see them.
    pub keys: Option<PublicKeys>,
    pub messages: Vec<PrivateMessage>,
    /// Your next `after` and `seen`.
    pub version: Seq,
    pub acked_through: Seq,
    pub more: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PrivateMessage {
    #[serde(flatten)]
    pub event: Event,
    /// Ciphertext, under a name of its own so that no client takes it for text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub envelope: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PrivateAcked {
    pub acked: Acked,
}
