//! Receipts. The hub keeps nothing for one: it lists what was shown, with a check against miscopying.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

use crate::{
    PersonId, RoomId,
    wire::{Code, Refusal, Seq},
};

const CHECK_BYTES: usize = 4;

/// What to ack: items by their room and event, and how far each room has been dealt with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    pub items: Vec<(RoomId, Seq)>,
    pub rooms: Vec<(RoomId, Seq)>,
}

pub fn write(who: PersonId, shown: &Marks) -> String {
    seal('r', who, shown)
}

pub fn read(who: PersonId, receipt: &str) -> Result<Marks, Refusal> {
    unseal('r', who, receipt).ok_or_else(|| {
        Code::BadReceipt.because("That is not a receipt of yours. Copy it whole from `next` or `inbox`.")
    })
}

/// Numbers as a word for `who` to hand back. It is no secret, and proves nothing.
pub fn seal(prefix: char, who: PersonId, numbers: &impl Serialize) -> String {
    let mut bytes = postcard::to_allocvec(numbers).expect("numbers can be written");
    bytes.extend(check(who, &bytes));
    format!("{prefix}{}", BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

pub fn unseal<T: DeserializeOwned>(prefix: char, who: PersonId, word: &str) -> Option<T> {
    let bytes = BASE64_URL_SAFE_NO_PAD.decode(word.trim().strip_prefix(prefix)?).ok()?;
    let (listed, given_check) = bytes.split_last_chunk()?;
    (check(who, listed) == *given_check).then(|| postcard::from_bytes(listed).ok())?
}

fn check(who: PersonId, listed: &[u8]) -> [u8; CHECK_BYTES] {
    let hash = Sha256::new().chain_update(who.to_be_bytes()).chain_update(listed).finalize();
    *hash.first_chunk().expect("a hash is 32 bytes")
}
