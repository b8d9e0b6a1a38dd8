//! `plenum move`: profiles follow their hub to a new address.

use serde_json::json;

use crate::{
    Globals,
    failure::{Exit, Failure, Outcome},
    output,
    profiles::{Profile, Profiles, client_for},
    session::Session,
    text,
    wire::WhoAmI,
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// The hub's new address. The profile's token is sent there, to check that it is the same hub
    url: String,
    /// Every profile of that hub: the one of --hub, or the only one that this machine knows
    #[arg(long)]
    all: bool,
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let (address, movers) = (client_for(Some(&self.url))?.address().to_owned(), self.movers(globals)?);
        let there = Globals { hub: Some(address.clone()), ..Globals::default() };
        for profile in &movers {
            let moved = Profile { hub: address.clone(), ..profile.clone() };
            let session = Session::of(&there, &moved)?;
            let known = session.client.call(&WhoAmI::new()).await;
            let unmoved = format!("Profile {:?} stays with {}.", profile.profile, profile.hub);
            let me = known.map_err(|error| {
                Failure::of_call(error, &address).advising("unmoved", &profile.profile, unmoved.clone())
            })?;
            if Some(&me.id) != profile.id.as_ref() {
                return Err(Failure::failed(format!("{address} takes this token for someone else's. {unmoved}")));
            }
            Profiles::update(|profiles| {
                profiles
                    .iter_mut()
                    .filter(|each| each.is_version_of(profile))
                    .for_each(|each| each.hub = address.clone());
                Ok(())
            })?;
        }
        let labels = Vec::from_iter(movers.iter().map(|profile| profile.profile.as_str()));
        let done = format!(
            "Moved to {address}: {}. Run `plenum setup` or `plenum team` again wherever they were set up.",
            labels.join(", ")
        );
        let shown = if globals.json {
            text::json(&json!({"hub": address, "profiles": labels}))
        } else {
            text::visible(&done) + "\n"
        };
        output::print(&shown).map(|_| Exit::Done)
    }

    fn movers(&self, globals: &Globals) -> Outcome<Vec<Profile>> {
        let profiles = Profiles::load()?;
        let nothing = || Failure::usage("There is no profile to move. Give --profile NAME, or --all.");
        if !self.all {
            return Ok(vec![profiles.choose(globals.chosen_profile().as_deref())?.ok_or_else(nothing)?.clone()]);
        }
        let old = globals.hub.as_deref().map(|hub| client_for(Some(hub))).transpose()?;
        let is_there = |each: &Profile| each.id.is_some() && old.as_ref().is_none_or(|old| old.address() == each.hub);
        let movers = Vec::from_iter(profiles.profiles.into_iter().filter(is_there));
        match movers.first().ok_or_else(nothing)? {
            first if movers.iter().all(|each| each.hub == first.hub) => Ok(movers),
            _ => Err(Failure::usage("These profiles belong to several hubs. Give the old address as --hub.")),
        }
    }
}
