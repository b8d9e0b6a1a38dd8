//! The ids and receipts that callers carry between turns. They are short because every token costs,
//! and they say where their subject lives, so that none needs a lookup. None is a secret.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};

use crate::{
    ledger::Marks,
    rules::{PersonId, RoomId},
    wire::{Code, Refusal},
};

#[derive(Clone, Copy)]
pub enum IdKind {
    Draft = b'd' as isize,
    Item = b'i' as isize,
}

impl IdKind {
    pub fn id(self, room: RoomId, number: i64) -> String {
        format!("{}{room}-{number}", self as u8 as char)
    }

    pub fn parse(self, id: &str) -> Option<(RoomId, i64)> {
        let (room, number) = id.trim().strip_prefix(self as u8 as char)?.split_once('-')?;
        Some((room.parse().ok()?, number.parse().ok()?))
    }
}

const CHECK_BYTES: usize = 4;

/// The hub keeps nothing for a receipt: it lists what was shown, with a check against miscopying.
pub fn receipt(who: PersonId, shown: &Marks) -> String {
    let mut bytes = postcard::to_allocvec(shown).expect("marks are plain numbers");
    bytes.extend(check(who, &bytes));
    format!("r{}", BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

pub fn read_receipt(who: PersonId, receipt: &str) -> Result<Marks, Refusal> {
    let read = || {
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(receipt.trim().strip_prefix('r')?).ok()?;
        let (listed, given_check) = bytes.split_last_chunk()?;
        (check(who, listed) == *given_check).then(|| postcard::from_bytes(listed).ok())?
    };
    read().ok_or_else(|| Code::BadReceipt.because("That is not a receipt from your inbox. Copy it whole from `inbox`."))
}

fn check(who: PersonId, listed: &[u8]) -> [u8; CHECK_BYTES] {
    let hash = Sha256::new().chain_update(who.to_be_bytes()).chain_update(listed).finalize();
    *hash.first_chunk().expect("a hash is 32 bytes")
}
