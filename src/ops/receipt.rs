//! Receipts. The hub keeps nothing for one: it lists what was shown, with a check against miscopying.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};

use crate::{
    ledger::Marks,
    rules::PersonId,
    wire::{Code, Refusal},
};

const CHECK_BYTES: usize = 4;

pub fn write(who: PersonId, shown: &Marks) -> String {
    let mut bytes = postcard::to_allocvec(shown).expect("marks are plain numbers");
    bytes.extend(check(who, &bytes));
    format!("r{}", BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

pub fn read(who: PersonId, receipt: &str) -> Result<Marks, Refusal> {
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
