//! One command's way to the hub: as whom it calls, and how it shows the reply.

use std::time::Duration;

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use super::{
    Globals,
    command_line::{self, quote},
    device::Device,
    failure::{Exit, Failure, Outcome},
    output,
    private::Guard,
    profiles::{Profile, Profiles, client_for},
    retry,
    seen::Memory,
    sight::Sight,
    terminal, variable,
};
use crate::{
    client::{self, Client},
    text::{self, WriteCall},
    wire::{Arguments, Code, Request, Route},
};

pub struct Session<'a> {
    pub globals: &'a Globals,
    pub client: Client,
    /// None with `PLENUM_TOKEN`, or with no identity at all.
    profile: Option<Profile>,
    anonymous: bool,
}

/// A reply as we understand it, and as it came.
pub struct Reply<T> {
    pub typed: T,
    json: Value,
}

impl<'a> Session<'a> {
    pub fn open(globals: &'a Globals) -> Outcome<Self> {
        let session = Self::as_chosen(globals)?;
        if globals.acts_for_owner() && session.profile.is_none() {
            return Err(Failure::usage(
                "--for-owner takes a profile, whose secret gets the token. Give --profile NAME.",
            ));
        }
        Ok(session)
    }

    /// For what only a human can do: as the one who has logged in, unless another identity is chosen.
    pub fn for_human(globals: &'a Globals) -> Outcome<Self> {
        if globals.names_an_identity() {
            return Self::open(globals);
        }
        let profiles = Profiles::load()?;
        let needs_login = || Failure::usage("That is for a human. Sign in first: plenum login NAME");
        Self::of(globals, profiles.login(globals.chosen_hub().as_deref())?.ok_or_else(needs_login)?)
    }

    fn as_chosen(globals: &'a Globals) -> Outcome<Self> {
        let (hub, chosen) = (globals.chosen_hub(), globals.chosen_profile());
        if let Some(token) = variable("PLENUM_TOKEN").filter(|_| globals.profile.is_none()) {
            if chosen.is_some() {
                return Err(Failure::usage("PLENUM_TOKEN and PLENUM_PROFILE both say who you are. Unset one."));
            }
            if !token.chars().all(|c| c.is_ascii_graphic()) {
                return Err(Failure::usage("PLENUM_TOKEN is not a token: it has a space or an unusual character."));
            }
            let client = client_for(hub.as_deref())?.with_token(token);
            return Ok(Self { globals, client, profile: None, anonymous: false });
        }
        let profiles = Profiles::load()?;
        let agent = profiles.choose(chosen.as_deref());
        // Where no agent is the obvious one, someone who types at a terminal is the human.
        let may_be_human = chosen.is_none() && !matches!(agent, Ok(Some(_))) && terminal::is_attended();
        let login = if may_be_human { profiles.login(hub.as_deref())? } else { None };
        match login.map_or(agent, |login| Ok(Some(login)))? {
            Some(profile) => Self::of(globals, profile),
            None => Ok(Self::anonymous(globals, client_for(hub.as_deref())?)),
        }
    }

    pub fn of(globals: &'a Globals, profile: &Profile) -> Outcome<Self> {
        let client = profile.client(globals.chosen_hub().as_deref())?;
        // A device that came by the plaza polls for its first token as for any other.
        if profile.token.is_none() && !profile.token_expires {
            return Err(Failure::usage(format!("Registration never finished. Run: {}", profile.register_command())));
        }
        let client = match &profile.token {
            Some(token) if profile.human => client.with_token(token),
            _ => client.with_keeper(Device::new(&client, profile, globals.acts_for_owner())),
        };
        Ok(Self { globals, client, profile: Some(profile.clone()), anonymous: false })
    }

    pub fn anonymous(globals: &'a Globals, client: Client) -> Self {
        Self { globals, client, profile: None, anonymous: true }
    }

    pub fn is_anonymous(&self) -> bool {
        self.anonymous
    }

    pub fn profile(&self) -> Option<&Profile> {
        self.profile.as_ref()
    }

    pub fn memory(&self) -> Option<Memory> {
        Memory::of(self.profile.as_ref()?)
    }

    pub fn guard(&self) -> Guard<'_> {
        Guard { client: &self.client, profile: self.profile.as_ref() }
    }

    /// Every write passes this, so that none takes plain text to a sealed chat.
    pub async fn check_is_not_sealed<R: Request>(&self, request: &R) -> Outcome<()> {
        self.check_route_is_not_sealed(Route::of::<R>(), &Route::arguments(request)).await
    }

    async fn check_route_is_not_sealed(&self, route: Route, arguments: &Arguments) -> Outcome<()> {
        let checked = retry::briefly(async || self.guard().check_route(route, arguments).await).await;
        checked.map_err(|error| self.explain(error))
    }

    pub async fn call<R: Request>(&self, request: &R) -> Outcome<Reply<R::Reply>> {
        self.understand(self.call_route(Route::of::<R>(), Route::arguments(request)).await?)
    }

    /// A write is retried. A read is not, so that a hub that is down is reported at once.
    pub async fn call_route(&self, route: Route, mut arguments: Arguments) -> Outcome<Value> {
        arguments.extend(self.globals.ack.clone().map(|receipt| ("ack".to_owned(), receipt.into())));
        let client = if self.globals.json { self.client.with_plain_actions() } else { self.client.clone() };
        let attempt = async || {
            serde_json::from_slice(&client.call_route(route, arguments.clone()).await?)
                .map_err(client::Error::unreadable)
        };
        if route.method == "GET" {
            return attempt().await.map_err(|error| self.explain(error));
        }
        self.check_route_is_not_sealed(route, &arguments).await?;
        retry::briefly(attempt).await.map_err(|error| self.explain(error)).map_err(|failure| {
            match arguments.get("key").and_then(Value::as_str) {
                Some(key) if failure.exit == Exit::Unreachable => {
                    let sentence = format!("It may have gone through. To repeat it safely, add --key {}", quote(key));
                    failure.advising("key", key, sentence)
                }
                _ => failure,
            }
        })
    }

    /// A read that a write depends on, and so is retried like one. It is never shown.
    pub async fn look_up<R: Request>(&self, request: &R) -> Outcome<R::Reply> {
        retry::briefly(async || self.client.call(request).await).await.map_err(|error| self.explain(error))
    }

    /// Tries for as long as the hub is away, so `request` must be safe to repeat.
    pub async fn insist<R: Request>(&self, request: &R) -> Outcome<R::Reply> {
        retry::within(Duration::MAX, async || self.client.call(request).await)
            .await
            .map_err(|error| self.explain(error))
    }

    /// False if the reader has gone, and so has seen nothing.
    pub fn show<T>(&self, reply: &Reply<T>, render: impl FnOnce(&T, WriteCall) -> String) -> Outcome<bool> {
        output::print(&match self.globals.json {
            true => text::json(&reply.json),
            false => render(&reply.typed, &|name, arguments| self.command(name, arguments)),
        })
    }

    /// Shows a reply that has participants' words, and notes that they have been seen.
    pub async fn show_words<T>(
        &self,
        reply: &Reply<T>,
        render: impl FnOnce(&T, WriteCall) -> String,
        sight: Option<Sight>,
    ) -> Outcome<()> {
        if let (true, Some(sight)) = (self.show(reply, render)?, sight) {
            self.take_in(sight).await;
        }
        Ok(())
    }

    pub async fn take_in(&self, sight: Sight) {
        if !self.anonymous {
            sight.take_in(&self.client, self.memory().as_ref()).await;
        }
    }

    /// An operation as a command to paste, without the numbers that are remembered.
    pub fn command(&self, operation: &str, mut arguments: Arguments) -> String {
        if self.memory().is_some() {
            arguments.shift_remove("seen");
        }
        command_line::write(self.globals, operation, arguments)
    }

    /// The whole of a command that only calls and shows.
    pub async fn relay<R: Request>(&self, request: R, render: fn(&R::Reply, WriteCall) -> String) -> Outcome {
        self.show(&self.call(&request).await?, render)?;
        Ok(Exit::Done)
    }

    fn understand<T: DeserializeOwned>(&self, json: Value) -> Outcome<Reply<T>> {
        let typed = <T as Deserialize>::deserialize(&json).map_err(|error| {
            Failure::failed(format!("Cannot read the reply of {}: {error}. Is it a newer hub?", self.client.address()))
        })?;
        Ok(Reply { typed, json })
    }

    pub fn explain(&self, error: client::Error) -> Failure {
        let mut failure = Failure::of_call(error, self.client.address());
        // The hub's own advice is about HTTP headers.
        if failure.problem.is(Code::Unauthenticated) {
            failure.problem.next_request = None;
            failure.problem.detail = match &self.profile {
                Some(profile) => {
                    format!("The hub does not know this token. Get another: {}", profile.register_command())
                }
                None if self.anonymous => "You have no identity yet. Make one: plenum register NAME".to_owned(),
                None => "The hub does not know the token in PLENUM_TOKEN.".to_owned(),
            };
        }
        let lacks_right = [Code::Unauthenticated, Code::HumansOnly, Code::NotAdmin, Code::NotYours];
        let may_help = lacks_right.into_iter().any(|code| failure.problem.is(code))
            && (terminal::is_attended() || self.anonymous)
            && self.profile.as_ref().is_none_or(|profile| !profile.human);
        let profiles = if may_help { Profiles::load().unwrap_or_default() } else { Profiles::default() };
        match profiles.login(Some(self.client.address())) {
            Ok(Some(login)) => {
                let sentence = format!("If you are {}, the human: add --profile {}", login.name, quote(&login.profile));
                failure.advising("human_profile", &login.profile, sentence)
            }
            _ => failure,
        }
    }
}
