//! What a profile keeps for the private relay. `docs/how-to/private.md` describes the file.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};
use vodozemac::olm::{Account, AccountPickle, Session, SessionPickle};

use crate::{
    sealed::PublicKeys,
    wire::{Event, Seq},
};

#[derive(Default, Serialize, Deserialize)]
pub struct Vault {
    pub account: Pickled<Account>,
    /// Signed. Absent until it is first published.
    pub fallback_key: Option<String>,
    /// By the name as it was asked for, folded, so that no hub can step around a pin by answering with another.
    pub friends: BTreeMap<String, Friend>,
    /// What a later release added, kept for it.
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Friend {
    pub pin: Option<PublicKeys>,
    pub verified: bool,
    /// The first is the one to send with.
    pub sessions: Vec<Pickled<Session>>,
    /// Their latest message could not be decrypted, so my next one starts a session that we both have.
    pub needs_session: bool,
    /// The `number` of the latest letter each way.
    pub sent: u64,
    pub received: u64,
    /// How far the chat has been decrypted, and how far shown.
    pub cursor: Seq,
    pub seen: Seq,
    /// What lies between those two.
    pub unshown: Vec<Received>,
    /// A message whose fate has not been shown yet.
    pub outbox: Option<Outgoing>,
    /// The id of my held draft.
    pub draft: Option<String>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Outgoing {
    pub envelope: String,
    pub key: String,
    pub seen: Seq,
    /// To tell a repeated command from a new message.
    pub text: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Received {
    #[serde(flatten)]
    pub event: Event,
    pub encrypted: bool,
    /// Why there is no text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refused: Option<String>,
}

impl Received {
    /// With an allowance for its heading.
    pub fn size_bytes(&self) -> usize {
        128 + self.event.content.as_ref().map_or(0, String::len)
    }
}

impl Friend {
    /// For when either identity key changes. Returns whether a message of mine was stranded by that.
    pub fn end_sessions(&mut self) -> bool {
        self.sessions.clear();
        self.outbox.take().is_some() | self.draft.take().is_some()
    }
}

/// Stored in `vodozemac`'s own form.
#[derive(Default)]
pub struct Pickled<T>(pub T);

macro_rules! pickled {
    ($($live:ty => $pickle:ty),*) => {$(
        impl Serialize for Pickled<$live> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.0.pickle().serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for Pickled<$live> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$pickle>::deserialize(deserializer).map(<$live>::from_pickle).map(Self)
            }
        }
    )*};
}

pickled!(Account => AccountPickle, Session => SessionPickle);
