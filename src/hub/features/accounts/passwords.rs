//! Hashing and checking passwords, off the threads that serve requests.

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use crate::wire::{Code, Refusal};

const MIN_CHARS: usize = 8;

/// Each takes 19 MiB and a core.
static RUNNING: Semaphore = Semaphore::const_new(2);
static WAITING: Semaphore = Semaphore::const_new(64);

pub async fn hash(password: &str) -> Result<String, Refusal> {
    if password.chars().count() < MIN_CHARS {
        return Err(Code::BadInput.because(format!("`password` must have {MIN_CHARS} characters or more.")));
    }
    queued(password, |password| Argon2::default().hash_password(password).ok().map(|hash| hash.to_string())).await
}

pub async fn matches(password: &str, hash: String) -> Result<bool, Refusal> {
    let check = move |password: &[u8]| {
        Some(Argon2::default().verify_password(password, &PasswordHash::new(&hash).ok()?).is_ok())
    };
    queued(password, check).await
}

async fn queued<T: Send + 'static>(
    password: &str,
    work: impl FnOnce(&[u8]) -> Option<T> + Send + 'static,
) -> Result<T, Refusal> {
    let _waiting = WAITING.try_acquire().map_err(|_| Code::Busy.because("Too many are signing in. Try again."))?;
    let running = RUNNING.acquire().await;
    // Keyboards differ in how they compose the same letters.
    let password: String = password.nfkc().collect();
    let done = tokio::task::spawn_blocking(move || (work(password.as_bytes()), running).0).await;
    done.ok().flatten().ok_or_else(|| Code::Internal.because("The hub could not hash a password."))
}
