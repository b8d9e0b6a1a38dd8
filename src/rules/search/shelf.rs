//! The bytes of a segment: a sorted map cut into shelves, so that a row holds many rare words or one common one.

use serde::Serialize;

use super::Key;

/// Three fit on a Postgres page.
const SHELF_BYTES: usize = 2600;

/// Stored bytes that this code did not write.
pub type Damaged = postcard::Error;

pub struct Shelf {
    pub first_key: Key,
    pub last_key: Key,
    /// For each entry, its key's distance from the one before, and its value.
    pub entries: Vec<u8>,
}

/// Keys must come in order.
pub(super) fn shelve(shelves: &mut Vec<Shelf>, key: Key, value: &[u8]) {
    match shelves.last_mut().filter(|shelf| shelf.entries.len() + value.len() < SHELF_BYTES) {
        Some(shelf) => {
            // As postcard would write the pair, but not byte by byte.
            append(&mut shelf.entries, &((key.0 - shelf.last_key.0) as u64, value.len()));
            shelf.entries.extend_from_slice(value);
            shelf.last_key = key;
        }
        None => shelves.push(Shelf { first_key: key, last_key: key, entries: encode(&(key.0 as u64, value)) }),
    }
}

pub fn entries(mut shelf: &[u8]) -> Result<Vec<(Key, &[u8])>, Damaged> {
    let (mut entries, mut key) = (Vec::new(), 0_u64);
    while !shelf.is_empty() {
        let ((distance, value), rest) = postcard::take_from_bytes(shelf)?;
        (key, shelf) = (key.wrapping_add(distance), rest);
        entries.push((Key(key as i64), value));
    }
    Ok(entries)
}

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(&mut bytes, value);
    bytes
}

pub(super) fn append(bytes: &mut Vec<u8>, value: &impl Serialize) {
    // Nearly every value is a number or two, for which growing the vector byte by byte would be most of the work.
    match postcard::to_slice(value, &mut [0; 32]) {
        Ok(encoded) => bytes.extend_from_slice(encoded),
        Err(_too_long) => bytes.extend(postcard::to_allocvec(value).expect("numbers always encode")),
    }
}
