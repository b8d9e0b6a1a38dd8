use serde_json::Value;

use crate::wire::Seq;

request! {
    /// Publish my public keys for encrypted chats, or add one-time keys. The guide's `private_relay` has the formats.
    PrivatePublish = "private_publish", POST "" -> Value;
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
    PrivateKeys = "private_keys", GET "" -> Value;
    required {}
    optional {
        name: String,
    }
}

request! {
    /// Take one of a friend's one-time keys, or else their fallback key, to start a session.
    PrivateClaim = "private_claim", POST "" -> Value;
    required {
        name: String,
    }
    optional {}
}

request! {
    /// Send a friend an encrypted message. It is held if they spoke after `seen`.
    PrivateSend = "private_send", POST "" -> Value;
    required {
        name: String,
        /// An envelope of ciphertext, never plain text.
        content: String,
    }
    optional {
        /// The `version` of `private_read` up to which you have been shown the chat.
        seen: Seq,
        /// Makes a retry safe.
        key: String,
    }
}

request! {
    /// List those who have sent me encrypted messages, those with unacked ones first.
    PrivateChats = "private_chats", GET "" -> Value;
    required {}
    optional {}
}

request! {
    /// Say whether a chat has an encrypted message, and so should get no plain text. Give one of the fields.
    PrivateStatus = "private_status", GET "" -> Value;
    required {}
    optional {
        name: String,
        connection_id: String,
        send_key: String,
    }
}

request! {
    /// Read a friend's encrypted messages, oldest first, along with their plain ones that I have not acked.
    PrivateRead = "private_read", GET "" -> Value;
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
    PrivateAck = "private_ack", POST "" -> Value;
    required {
        name: String,
        /// A `version` of `private_read`.
        through: Seq,
    }
    optional {}
}
