//! Sealing and opening messages with a friend's sessions. Nothing here touches the disk or the hub.

use serde::{Deserialize, Serialize};
use vodozemac::{
    Curve25519PublicKey,
    olm::{Account, DecryptionError, OlmMessage, Session, SessionConfig, SessionCreationError},
};

use super::vault::{Friend, Pickled};
use crate::{names, sealed::Envelope};

/// Two are in use when both friends began at once.
const MAX_SESSIONS: usize = 8;

/// Who writes to whom, and where. It is encrypted with the text, so that a message cannot be moved.
#[derive(Serialize, Deserialize)]
pub struct Address {
    pub from: String,
    pub to: String,
    pub chat: String,
}

#[derive(Serialize, Deserialize)]
struct Plaintext {
    #[serde(flatten)]
    address: Address,
    /// Rises with each letter. A fallback key opens the same first message any number of times, and this does not.
    number: u64,
    text: String,
}

#[derive(Clone, Copy, PartialEq, thiserror::Error, Debug)]
pub enum Fault {
    #[error("it was altered on the way, or its session is not on this device")]
    Undecryptable,
    #[error("it is a replay of an earlier message")]
    Replayed,
    #[error("it was not sealed with the key that is pinned for them")]
    WrongSender,
    #[error("it was sealed for another key than this device's")]
    WrongRecipient,
    #[error("it was not written by them, to you, for this chat")]
    Misaddressed,
}

impl Friend {
    /// `key` is one of their one-time keys, or their fallback key.
    pub fn begin_session(
        &mut self,
        account: &Account,
        identity: Curve25519PublicKey,
        key: Curve25519PublicKey,
    ) -> Result<(), SessionCreationError> {
        self.prefer(account.create_outbound_session(SessionConfig::version_1(), identity, key)?);
        Ok(())
    }

    pub fn seal(&mut self, account: &Account, address: Address, text: String) -> Option<Envelope> {
        let recipient = self.pin.as_ref()?.identity()?;
        self.sent += 1;
        let letter = serde_json::to_vec(&Plaintext { address, number: self.sent, text }).ok()?;
        let message = self.sessions.first_mut()?.0.encrypt(letter).ok()?;
        Some(Envelope { sender: account.curve25519_key(), recipient, message })
    }

    /// `identity` is the pinned key.
    pub fn open(
        &mut self,
        account: &mut Account,
        identity: Curve25519PublicKey,
        envelope: &Envelope,
        expected: &Address,
    ) -> Result<String, Fault> {
        if envelope.sender != identity {
            return Err(Fault::WrongSender);
        }
        if envelope.recipient != account.curve25519_key() {
            return Err(Fault::WrongRecipient);
        }
        let decrypted = self.decrypt(account, identity, &envelope.message);
        self.needs_session |= matches!(decrypted, Err(Fault::Undecryptable));
        let (place, bytes) = decrypted?;
        let Plaintext { address, number, text } = serde_json::from_slice(&bytes).map_err(|_| Fault::Misaddressed)?;
        let folded = |address: &Address| [&address.from, &address.to, &address.chat].map(|name| names::key(name));
        if folded(&address) != folded(expected) {
            return Err(Fault::Misaddressed);
        }
        if number <= self.received {
            return Err(Fault::Replayed);
        }
        self.received = number;
        let session = self.sessions.remove(place).0;
        self.prefer(session);
        Ok(text)
    }

    /// The place of the session that did it, and the plain bytes. A failure changes no session.
    fn decrypt(
        &mut self,
        account: &mut Account,
        identity: Curve25519PublicKey,
        message: &OlmMessage,
    ) -> Result<(usize, Vec<u8>), Fault> {
        for (place, Pickled(session)) in self.sessions.iter_mut().enumerate() {
            match session.decrypt(message) {
                Ok(bytes) => return Ok((place, bytes)),
                Err(DecryptionError::MissingMessageKey(_)) => return Err(Fault::Replayed),
                Err(_) => {}
            }
        }
        let OlmMessage::PreKey(first) = message else { return Err(Fault::Undecryptable) };
        let begun = account.create_inbound_session(SessionConfig::version_1(), identity, first);
        let begun = begun.map_err(|_| Fault::Undecryptable)?;
        self.sessions.truncate(MAX_SESSIONS - 1);
        self.sessions.push(Pickled(begun.session));
        Ok((self.sessions.len() - 1, begun.plaintext))
    }

    fn prefer(&mut self, session: Session) {
        self.sessions.insert(0, Pickled(session));
        self.sessions.truncate(MAX_SESSIONS);
        self.needs_session = false;
    }
}
