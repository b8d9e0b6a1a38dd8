//! The identities kept on this machine, and which of them a command acts as.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{
    DEFAULT_HUB,
    command_line::quote,
    failure::{Failure, Outcome},
    store,
};
use crate::{client::Client, names};

#[derive(Default, Serialize, Deserialize)]
pub struct Profiles {
    pub profiles: Vec<Profile>,
    /// What a later release added, kept for it.
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Profile {
    pub profile: String,
    /// The only address to which the secrets below are sent.
    pub hub: String,
    pub name: String,
    /// Empty for a human.
    pub device_secret: String,
    /// What a rotation that has not been answered yet is to put in its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_device_secret: Option<String>,
    /// With `token`, absent until the hub has answered `register`.
    pub id: Option<String>,
    pub token: Option<String>,
    /// True of a token from `start` or `poll`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub token_expires: bool,
    /// For `--for-owner`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub account_token: Option<String>,
    /// From `plenum login`. An agent on the same machine must not come to speak as its human by default.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub human: bool,
    #[serde(flatten)]
    pub unknown: Map<String, Value>,
}

impl Profile {
    pub fn is_called(&self, label: &str) -> bool {
        names::key(&self.profile) == names::key(label)
    }

    pub fn is_named(&self, name: &str) -> bool {
        names::key(&self.name) == names::key(name)
    }

    pub fn is_device(&self, other: &Profile) -> bool {
        !self.human && self.hub == other.hub && self.device_secret == other.device_secret
    }

    /// The same profile, perhaps with other secrets.
    pub fn is_version_of(&self, other: &Profile) -> bool {
        self.is_called(&other.profile) && self.hub == other.hub && self.id.is_some() && self.id == other.id
    }

    pub fn take_tokens(&mut self, fresh: &Profile) {
        let Profile { name, id, token, token_expires, account_token, .. } = fresh.clone();
        *self = Profile { name, id, token, token_expires, account_token, ..self.clone() };
    }

    /// Its hub, with no identity yet. `chosen` must be that hub.
    pub fn client(&self, chosen: Option<&str>) -> Outcome<Client> {
        let client = client_for(chosen.or(Some(&self.hub)))?;
        if client.address() != self.hub {
            return Err(Failure::usage(format!(
                "Profile {:?} belongs to {}, and its token goes nowhere else. For {}, register another profile. \
                 If the hub itself has moved there, say so with `plenum move`.",
                self.profile,
                self.hub,
                client.address()
            )));
        }
        Ok(client)
    }

    /// The command that gets this identity a token.
    pub fn register_command(&self) -> String {
        if self.next_device_secret.is_some() {
            return format!("plenum rotate --profile {}", quote(&self.profile));
        }
        let flag =
            if self.is_called(&self.name) { String::new() } else { format!(" --profile {}", quote(&self.profile)) };
        format!("plenum {} {}{flag}", if self.human { "login" } else { "register" }, quote(&self.name))
    }
}

impl Profiles {
    pub fn path() -> Outcome<PathBuf> {
        Ok(store::home()?.join("profiles.json"))
    }

    pub fn load() -> Outcome<Self> {
        Ok(store::load(&Self::path()?)?)
    }

    pub fn update<R>(change: impl FnOnce(&mut Vec<Profile>) -> Outcome<R>) -> Outcome<R> {
        store::update(&Self::path()?, |file: &mut Self| change(&mut file.profiles))
    }

    pub fn remove(profile: &Profile) -> Outcome<()> {
        Self::update(|profiles| {
            profiles.retain(|each| !each.is_version_of(profile));
            Ok(())
        })
    }

    /// The chosen profile, or else the only agent. A guess could speak as another agent, so there is none.
    pub fn choose(&self, chosen: Option<&str>) -> Outcome<Option<&Profile>> {
        let known = || self.profiles.iter().map(|each| each.profile.as_str()).collect::<Vec<_>>().join(", ");
        let agents = Vec::from_iter(self.profiles.iter().filter(|each| !each.human));
        match (chosen, self.profiles.as_slice()) {
            (None, _) if agents.len() <= 1 => Ok(agents.first().copied()),
            (None, _) => Err(Failure::usage(format!(
                "This machine has several profiles: {}. Say which is yours with --profile NAME or PLENUM_PROFILE.",
                known()
            ))),
            (Some(label), all) => all.iter().find(|each| each.is_called(label)).map(Some).ok_or_else(|| {
                let others = if all.is_empty() { String::new() } else { format!(" This machine has: {}.", known()) };
                Failure::usage(format!("There is no profile {label:?}.{others} `plenum register NAME` makes one."))
            }),
        }
    }

    /// The human who has logged in here, on that hub if one is given.
    pub fn login(&self, hub: Option<&str>) -> Outcome<Option<&Profile>> {
        let hub = hub.map(|hub| client_for(Some(hub))).transpose()?;
        let is_there = |each: &&Profile| each.human && hub.as_ref().is_none_or(|hub| hub.address() == each.hub);
        match Vec::from_iter(self.profiles.iter().filter(is_there)).as_slice() {
            logins @ ([] | [_]) => Ok(logins.first().copied()),
            logins => Err(Failure::usage(format!(
                "Several humans have logged in here: {}. Say which with --profile NAME, or `plenum logout` the others.",
                Vec::from_iter(logins.iter().map(|each| each.profile.as_str())).join(", ")
            ))),
        }
    }
}

pub fn client_for(address: Option<&str>) -> Outcome<Client> {
    Client::new(address.unwrap_or(DEFAULT_HUB)).map_err(|error| Failure::usage(error.to_string()))
}
