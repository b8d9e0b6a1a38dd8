//! Knowing a redacted secret again without keeping it: by a salted hash, its length, and a hint of how it starts.

use sha2::{Digest, Sha256};
use sqlx::{PgConnection, query, query_as};

/// Anything shorter would also be found in innocent texts, and a redaction cannot be undone.
pub const MIN_SECRET_BYTES: usize = 8;

pub struct Fingerprint {
    salt: Vec<u8>,
    hash: Vec<u8>,
    length_bytes: i32,
    start_hint: i32,
}
from_row!(Fingerprint { salt, hash, length_bytes, start_hint });

impl Fingerprint {
    fn of(secret: &str) -> Self {
        let salt = rand::random::<[u8; 16]>().to_vec();
        let start_hint = secret.as_bytes().first_chunk().map_or(0, hint);
        Self { hash: hash(&salt, secret), salt, length_bytes: secret.len() as i32, start_hint }
    }

    pub fn is_of(&self, text: &str) -> bool {
        text.len() == self.length_bytes as usize && hash(&self.salt, text) == self.hash
    }
}

fn hash(salt: &[u8], text: &str) -> Vec<u8> {
    Sha256::new().chain_update(salt).chain_update(text).finalize().to_vec()
}

/// Twelve bits, which spare nearly all of the hashing and give little away.
fn hint(start: &[u8; MIN_SECRET_BYTES]) -> i32 {
    (u64::from_le_bytes(*start).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 52) as i32
}

/// In the order of their hints.
pub async fn load(database: &mut PgConnection) -> sqlx::Result<Vec<Fingerprint>> {
    query_as("SELECT salt, hash, length_bytes, start_hint FROM redacted_secrets ORDER BY start_hint")
        .fetch_all(database)
        .await
}

pub async fn keep(database: &mut PgConnection, secrets: &[String]) -> sqlx::Result<()> {
    let known = load(database).await?;
    for secret in secrets.iter().filter(|secret| !known.iter().any(|each| each.is_of(secret))) {
        let Fingerprint { salt, hash, length_bytes, start_hint } = Fingerprint::of(secret);
        let insert = query("INSERT INTO redacted_secrets VALUES ($1, $2, $3, $4)").bind(salt).bind(hash);
        insert.bind(length_bytes).bind(start_hint).execute(&mut *database).await?;
    }
    Ok(())
}

/// The parts of `text` that are secrets. `known` is as [`load`] gives it.
pub fn recognise<'a>(known: &'a [Fingerprint], text: &'a str) -> impl Iterator<Item = &'a str> {
    let hints = text.as_bytes().windows(MIN_SECRET_BYTES).map(|start| start.first_chunk().map_or(0, hint));
    hints.enumerate().flat_map(move |(at, hint)| {
        let likely = known[known.partition_point(|each| each.start_hint < hint)..].iter();
        likely
            .take_while(move |each| each.start_hint == hint)
            .filter_map(move |each| text.get(at..at + each.length_bytes as usize).filter(|part| each.is_of(part)))
    })
}
