//! A profile as the hub's device: it turns its secret into fresh tokens, and saves them for every process to use.

use std::{
    fs::{File, TryLockError},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use futures_util::future::BoxFuture;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{
    commands::fresh_secret,
    failure::Failure,
    output,
    profiles::{Profile, Profiles},
    store,
};
use crate::{
    client::{Client, Error, Keeper},
    text,
    wire::{
        Code, Rotate, Rotated, WhoAmI,
        plaza::{self, Poll},
    },
};

const TURN_PAUSE: Duration = Duration::from_millis(20);
pub const SECRETS: [&str; 4] = ["token", "account_token", "device_secret", "keep"];

pub struct Device {
    /// With no identity.
    hub: Client,
    profile: Mutex<Profile>,
    for_owner: bool,
}

impl Device {
    pub fn new(hub: &Client, profile: &Profile, for_owner: bool) -> Self {
        Self { hub: hub.clone(), profile: Mutex::new(profile.clone()), for_owner }
    }

    fn profile(&self) -> Profile {
        self.profile.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn remember(&self, profile: Profile) {
        *self.profile.lock().unwrap_or_else(PoisonError::into_inner) = profile;
    }

    /// Never the agent's own token in place of the owner's.
    fn token_in(&self, profile: Profile) -> Option<String> {
        if self.for_owner { profile.account_token } else { profile.token }
    }

    async fn poll_and_save(&self) -> Result<Value, Error> {
        let (polled, reply) = poll(&self.hub, self.profile()).await?;
        let saved = Profiles::update(|profiles| {
            profiles.iter_mut().filter(|each| each.is_device(&polled)).for_each(|each| each.take_tokens(&polled));
            Ok(())
        });
        if let Err(failure) = saved {
            output::note(&format!("plenum: the new token was not saved. {}\n", text::visible(&failure.problem.detail)));
        }
        self.remember(polled);
        Ok(reply)
    }

    /// The hub keeps few tokens for each agent, so a crowd that all polled would push out each other's.
    async fn lock(&self) -> Option<File> {
        let hash = Sha256::digest(self.profile().device_secret);
        let name = format!("renewals/{:x}", u64::from_be_bytes(*hash.first_chunk()?));
        let turn = store::lock_file(&store::home().ok()?.join(name)).ok()?;
        while let Err(TryLockError::WouldBlock) = turn.try_lock() {
            tokio::time::sleep(TURN_PAUSE).await;
        }
        Some(turn)
    }

    /// As it is on disk, where another process may have renewed or rotated it.
    fn saved(&self) -> Option<Profile> {
        let known = self.profile();
        let mut profiles = Profiles::load().into_iter().flat_map(|file| file.profiles);
        profiles.find(|each| each.is_device(&known) || each.is_version_of(&known))
    }

    /// The next secret is on disk before the hub hears of it, so whatever is lost, a repeat finishes the rotation.
    pub async fn rotate_and_save(&self, given_secret: Option<&str>) -> Result<Rotated, Error> {
        let _lock = self.lock().await;
        let old = self.saved().unwrap_or_else(|| self.profile());
        if given_secret.is_some_and(|given| given != old.device_secret) {
            let detail = "That `device_secret` is not this profile's. Leave it out to rotate this profile.";
            return Err(Error::Refused(Code::BadInput.because(detail)));
        }
        let change = |change: &dyn Fn(&mut Profile)| {
            let saved = Profiles::update(|profiles| {
                profiles.iter_mut().filter(|each| each.is_device(&old)).for_each(change);
                Ok(())
            });
            saved.map_err(|failure: Failure| Error::Refused(failure.problem))
        };
        let next = old.next_device_secret.clone().unwrap_or_else(fresh_secret);
        change(&|profile| profile.next_device_secret = Some(next.clone()))?;
        let request = Rotate::new(&old.device_secret).new_device_secret(&next);
        let rotated = match self.hub.call(&request).await {
            Err(Error::Refused(why)) if why.is(Code::Unauthenticated) => {
                change(&|profile| profile.next_device_secret = None)?;
                return Err(Error::Refused(why));
            }
            answered => answered?,
        };
        let renew = |profile: &mut Profile| {
            (profile.device_secret, profile.next_device_secret) = (next.clone(), None);
            (profile.token, profile.token_expires, profile.account_token) = (Some(rotated.token.clone()), false, None);
        };
        change(&renew)?;
        renew(&mut self.profile.lock().unwrap_or_else(PoisonError::into_inner));
        Ok(rotated)
    }

    async fn replace(&self, lapsed: Option<String>) -> Result<(), Error> {
        let _lock = self.lock().await;
        let saved = self.saved().inspect(|saved| self.remember(saved.clone()));
        let is_newer = |saved: &Profile| self.token_in(saved.clone()).is_some_and(|token| Some(token) != lapsed);
        if saved.as_ref().is_some_and(is_newer) {
            return Ok(());
        }
        let reply = self.poll_and_save().await?;
        match self.token() {
            Some(_) => Ok(()),
            None if reply["owner_stopped"] == true => Err(Error::Refused(
                Code::OwnerStopped.because("Your owner has stopped all that is done in their name. Nothing was done."),
            )),
            None => Err(Error::Refused(Code::GrantEnded.because(
                "--for-owner takes a grant, and none is in force. Nothing was done. \
                 Ask for one without that flag: plenum connect bind_request scopes=SCOPE,SCOPE",
            ))),
        }
    }
}

impl Keeper for Device {
    fn token(&self) -> Option<String> {
        self.token_in(self.profile())
    }

    fn cures(&self, code: &str) -> bool {
        match code {
            "token_expired" => true,
            // The hub forgets a token some time after it expires. One that never expires was revoked, and stays so,
            // unless the profile has been given another since.
            "unauthenticated" => {
                let known = self.profile();
                self.for_owner || known.token_expires || self.saved().is_some_and(|saved| saved.token != known.token)
            }
            // Another grant may have taken its place.
            "grant_ended" => self.for_owner,
            _ => false,
        }
    }

    fn renew(&self, lapsed: Option<String>) -> BoxFuture<'_, Result<(), Error>> {
        Box::pin(self.replace(lapsed))
    }

    fn poll(&self) -> BoxFuture<'_, Result<Value, Error>> {
        Box::pin(async {
            let _lock = self.lock().await;
            self.poll_and_save().await
        })
    }

    fn rotate(&self, given_secret: Option<String>) -> BoxFuture<'_, Result<Value, Error>> {
        Box::pin(async move {
            let name = self.rotate_and_save(given_secret.as_deref()).await?.name;
            Ok(
                json!({"name": name, "note": "The new token and secret are saved in your profile. All earlier ones have ended."}),
            )
        })
    }
}

/// The profile with fresh tokens, and the reply without them. It saves nothing.
pub async fn poll(hub: &Client, profile: Profile) -> Result<(Profile, Value), Error> {
    let reply = hub.connect(&plaza::body(&Poll::new(&profile.device_secret)).into()).await?;
    admitted(hub, profile, reply).await
}

/// Moves the tokens of a reply to `start` or `poll` into the profile.
pub async fn admitted(hub: &Client, mut profile: Profile, mut reply: Value) -> Result<(Profile, Value), Error> {
    let text_of = |field: &str| reply[field].as_str().map(str::to_owned);
    let (name, token) = text_of("name").zip(text_of("token")).ok_or_else(|| lacks("`name` or `token`"))?;
    profile.id = match profile.id.take().or_else(|| text_of("session_id")) {
        None => Some(hub.with_token(&token).call(&WhoAmI::new()).await?.id),
        known => known,
    };
    let profile =
        Profile { name, token: Some(token), token_expires: true, account_token: text_of("account_token"), ..profile };
    if profile.account_token.is_some() {
        reply["note"] = "To act in your owner's name, run `plenum` with --for-owner.".into();
    }
    Ok((profile, without_secrets(reply)))
}

pub fn without_secrets(mut reply: Value) -> Value {
    if let Some(fields) = reply.as_object_mut() {
        fields.retain(|field, _| !SECRETS.contains(&field.as_str()));
        if let Some(Value::Object(request)) = fields.get_mut("next_request") {
            request.shift_remove("device_secret");
        }
    }
    reply
}

pub fn lacks(field: &str) -> Error {
    Error::Invalid(format!("the reply is not a Plenum hub's: it has no {field}"))
}
