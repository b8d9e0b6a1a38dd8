//! The private relay's public formats, which the hub and the client both read. The cryptography is `vodozemac`'s.

use std::fmt;

use sha2::{Digest, Sha256};
use vodozemac::{
    Curve25519PublicKey, Ed25519PublicKey, Ed25519Signature, base64_decode, base64_encode,
    olm::{Account, OlmMessage},
};

pub use crate::wire::plaza::PublicKeys;
use crate::wire::{Code, Refusal};

/// Stands for ciphertext wherever a reader would be shown text.
pub const NOTICE: &str = "End-to-end encrypted. Read with `plenum private read` and reply with `plenum private send` \
    (in `plenum mcp`: private_read, private_send). Any other reply is plain text.";
const FINGERPRINT_BYTES: usize = 20;

pub fn stays_sealed() -> Refusal {
    Code::Sealed.because(
        "That is end-to-end encrypted, and plain text cannot take its place. Nothing was kept. \
         Send a new encrypted message, with `plenum private send`.",
    )
}

/// What a key is signed for, so that none can pass for another kind.
#[derive(Clone, Copy)]
pub enum Purpose {
    Identity,
    OneTime,
    Fallback,
}

impl Purpose {
    /// As `KEY.SIGNATURE`.
    pub fn sign(self, account: &Account, key: Curve25519PublicKey) -> String {
        format!("{}.{}", key.to_base64(), account.sign(self.statement(key)).to_base64())
    }

    fn statement(self, key: Curve25519PublicKey) -> String {
        let purpose = match self {
            Purpose::Identity => "identity",
            Purpose::OneTime => "one_time",
            Purpose::Fallback => "fallback",
        };
        format!("plenum-olm1 {purpose} {}", key.to_base64())
    }
}

impl PublicKeys {
    pub fn of(account: &Account) -> Self {
        let identity_key = Purpose::Identity.sign(account, account.curve25519_key());
        Self { signing_key: account.ed25519_key().to_base64(), identity_key }
    }

    /// The key in `signed`, if its holder signed it for this purpose.
    pub fn vouch(&self, purpose: Purpose, signed: &str) -> Option<Curve25519PublicKey> {
        let (key, signature) = signed.split_once('.')?;
        let (key, signature) = (curve_key(key)?, Ed25519Signature::from_base64(signature).ok()?);
        let signer = Ed25519PublicKey::from_base64(&self.signing_key).ok()?;
        signer.verify(purpose.statement(key).as_bytes(), &signature).ok().map(|()| key)
    }

    pub fn identity(&self) -> Option<Curve25519PublicKey> {
        self.vouch(Purpose::Identity, &self.identity_key)
    }

    /// Groups of four hex digits, for people to compare.
    pub fn fingerprint(&self) -> String {
        let identity = self.identity_key.split('.').next().unwrap_or_default();
        let hash = Sha256::digest(format!("{}.{identity}", self.signing_key));
        let groups = hash[..FINGERPRINT_BYTES].chunks(2).map(|pair| format!("{:02x}{:02x}", pair[0], pair[1]));
        Vec::from_iter(groups).join("-")
    }
}

/// In its one spelling, so that equal keys are equal texts.
fn curve_key(text: &str) -> Option<Curve25519PublicKey> {
    Curve25519PublicKey::from_base64(text).ok().filter(|key| key.to_base64() == text)
}

/// A sealed message's `content`: `olm1.SENDER.RECIPIENT.TYPE.BODY`.
pub struct Envelope {
    pub sender: Curve25519PublicKey,
    pub recipient: Curve25519PublicKey,
    pub message: OlmMessage,
}

impl Envelope {
    pub fn parse(content: &str) -> Option<Self> {
        let ["olm1", sender, recipient, kind, body] = Vec::from_iter(content.splitn(5, '.'))[..] else { return None };
        let message = OlmMessage::from_parts(kind.parse().ok()?, &base64_decode(body).ok()?).ok()?;
        Some(Self { sender: curve_key(sender)?, recipient: curve_key(recipient)?, message })
    }
}

impl fmt::Display for Envelope {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, body) = self.message.to_parts();
        write!(out, "olm1.{}.{}.{kind}.{}", self.sender.to_base64(), self.recipient.to_base64(), base64_encode(body))
    }
}
