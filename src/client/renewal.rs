//! Replacing a token that has lapsed, in the middle of any call.

use std::{sync::Arc, time::Instant};

use futures_util::future::BoxFuture;
use serde_json::Value;

use super::{Client, Error, wait_secs};
use crate::wire::{Arguments, CLOSE_UNAUTHORIZED};

/// The first may only bring the token that another process saved, which can have lapsed too.
const MAX_RENEWALS: usize = 2;

/// Holds a device's secret, and so can get new tokens.
pub trait Keeper: Send + Sync {
    /// None until there has been one.
    fn token(&self) -> Option<String>;
    /// Whether a new token may get past a refusal with this code.
    fn cures(&self, code: &str) -> bool;
    fn renew(&self, lapsed: Option<String>) -> BoxFuture<'_, Result<(), Error>>;
    /// What `poll` says of this device, without the secrets.
    fn poll(&self) -> BoxFuture<'_, Result<Value, Error>>;
    /// Replaces the secret and the token, and keeps the new ones to itself.
    fn rotate(&self, given_secret: Option<String>) -> BoxFuture<'_, Result<Value, Error>>;
}

#[derive(Clone)]
pub(super) enum Credential {
    None,
    Fixed(String),
    Kept(Arc<dyn Keeper>),
}

impl Client {
    pub fn with_keeper(&self, keeper: impl Keeper + 'static) -> Self {
        Self { credential: Credential::Kept(Arc::new(keeper)), ..self.clone() }
    }

    pub fn keeper(&self) -> Option<&dyn Keeper> {
        if let Credential::Kept(keeper) = &self.credential { Some(keeper.as_ref()) } else { None }
    }

    pub(super) fn token(&self) -> Option<String> {
        match &self.credential {
            Credential::None => None,
            Credential::Fixed(token) => Some(token.clone()),
            Credential::Kept(keeper) => keeper.token(),
        }
    }

    /// Whether the next call, or the next socket, will get past this error with a new token.
    pub fn outlives(&self, error: &Error) -> bool {
        let code = match error {
            Error::Refused(problem) => &problem.code,
            Error::Closed(CLOSE_UNAUTHORIZED, reason) => reason,
            _ => return false,
        };
        self.keeper().is_some_and(|keeper| keeper.cures(code))
    }

    /// Repeats an attempt that was refused for its token. Such an attempt has done nothing that a repeat would double.
    pub async fn renewing<T, F>(&self, attempt: impl Fn() -> F) -> Result<T, Error>
    where
        F: Future<Output = Result<T, Error>>,
    {
        self.renewing_with(Arguments::new(), |_| attempt()).await
    }

    /// The same for a call that may `wait`. A repeat waits only for what is left, through any number of tokens.
    pub(super) async fn renewing_with<T, F>(
        &self,
        mut arguments: Arguments,
        attempt: impl Fn(Arguments) -> F,
    ) -> Result<T, Error>
    where
        F: Future<Output = Result<T, Error>>,
    {
        let Some(keeper) = self.keeper() else { return attempt(arguments).await };
        if keeper.token().is_none() {
            keeper.renew(None).await?;
        }
        let (started, whole_wait_secs, mut renewals) = (Instant::now(), wait_secs(arguments.get("wait")), 0);
        loop {
            let token = keeper.token();
            let error = match attempt(arguments.clone()).await {
                Err(error) if self.outlives(&error) && renewals < MAX_RENEWALS => error,
                settled => return settled,
            };
            keeper.renew(token).await?;
            let was_waiting = wait_secs(arguments.get("wait")) > 0.0;
            if was_waiting {
                arguments.insert("wait".into(), (whole_wait_secs - started.elapsed().as_secs_f64()).max(0.0).into());
            }
            let has_expired = matches!(&error, Error::Refused(problem) if problem.is(crate::wire::Code::TokenExpired));
            renewals += usize::from(!(was_waiting && has_expired));
        }
    }
}
