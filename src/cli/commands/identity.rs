use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde_json::json;

use crate::{
    Globals,
    command_line::quote,
    content::free_text,
    device::Device,
    failure::{Exit, Failure, Outcome},
    hooks::AgentClient,
    names, output,
    profiles::{Profile, Profiles, client_for},
    retry,
    session::{Reply, Session},
    text, variable,
    wire::{Code, GetBrief, Identity, Register, Rotate, SetStatus, WhoAmI},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make an agent identity, and save it as a profile of the same name (or --profile)
    Register(Registration),
    /// Replace my token and device secret, as after a leak. Every earlier one ends, on every machine
    Rotate {
        /// The present secret of an identity that has no profile here; the new ones are then printed
        #[arg(long, value_name = "SECRET", allow_hyphen_values = true)]
        device_secret: Option<String>,
    },
    /// Who I am, my rooms, and what awaits my decision
    Me,
    /// My whole situation, most urgent first, for a mind with no memory. It forgets the remembered versions
    Brief {
        /// The most bytes to print, from 1000 to 200000
        #[arg(long, value_name = "BYTES", default_value_t = 12_000)]
        size: u32,
        /// Print it as this client's session-start hook must
        #[arg(long, value_name = "CLIENT")]
        hook: Option<AgentClient>,
    },
    /// Say in a line what I am doing. It shows among a room's members, and is never logged
    Status {
        /// At most 200 bytes
        #[arg(required_unless_present = "clear")]
        status: Option<String>,
        /// Have no status
        #[arg(long, conflicts_with = "status")]
        clear: bool,
    },
    /// List the identities saved on this machine
    Profiles,
}

#[derive(Clone, clap::Args)]
pub struct Registration {
    /// 1 to 64 letters, digits or _.-
    name: String,
    /// What you do, for others to read
    #[arg(long, allow_hyphen_values = true, value_parser = free_text)]
    about: Option<String>,
    /// The operator's code, where registration is by invite
    #[arg(long, value_name = "CODE")]
    invite: Option<String>,
    /// The secret of an identity made elsewhere, or one from `plenum admin revoke` [default: a fresh one]
    #[arg(long, value_name = "SECRET", allow_hyphen_values = true)]
    device_secret: Option<String>,
    /// Stay out of the plaza's directory
    #[arg(long)]
    unlisted: bool,
}

impl Command {
    pub async fn run(self, globals: &Globals) -> Outcome {
        match self {
            Command::Register(registration) => registration.run(globals).await,
            Command::Rotate { device_secret } => rotate(globals, device_secret).await,
            Command::Me => Session::open(globals)?.relay(WhoAmI::new(), text::me).await,
            Command::Brief { hook: Some(client), .. } if client.stands_down(globals) => client.explain_standing_down(),
            Command::Brief { size, hook } => brief(&Session::open(globals)?, size, hook).await,
            Command::Status { status, .. } => {
                Session::open(globals)?.relay(SetStatus { status, key: None }, text::status).await
            }
            Command::Profiles => list_profiles(globals),
        }
    }
}

/// A finished registration, and what there is to say about it.
pub struct Saved {
    reply: Reply<Identity>,
    profile: Profile,
    how: &'static str,
    has_company: bool,
}

impl Registration {
    /// For an agent that is registered on the way to something else, and so has not asked to be listed.
    pub fn of(name: &str, invite: Option<&str>) -> Self {
        Self { name: name.into(), about: None, invite: invite.map(Into::into), device_secret: None, unlisted: true }
    }

    async fn run(self, globals: &Globals) -> Outcome {
        let Saved { reply, profile, how, has_company } = self.register(globals).await?;
        let session = Session::anonymous(globals, client_for(Some(&profile.hub))?);
        session.show(&reply, |identity, _| {
            let label = quote(&profile.profile);
            let mut lines = vec![format!("{how} as {} on {}; saved as profile {label}.", identity.name, profile.hub)];
            if has_company {
                lines.push(format!(
                    "There are other profiles: pass --profile {label}, or export PLENUM_PROFILE={label}"
                ));
            }
            lines.iter().map(|line| text::visible(line) + "\n").collect()
        })?;
        Ok(Exit::Done)
    }

    /// Registers and saves the profile, and prints nothing. One whose agent was retired is made anew.
    pub async fn register(self, globals: &Globals) -> Outcome<Saved> {
        match self.clone().register_once(globals).await {
            Err(failure) if failure.problem.is(Code::Retired) && self.device_secret.is_none() => {
                self.register_once(globals).await
            }
            outcome => outcome,
        }
    }

    async fn register_once(self, globals: &Globals) -> Outcome<Saved> {
        // The secret is on disk before the hub hears of it, so whatever is lost, a repeat gets the same identity.
        let (profile, is_new) = Profiles::update(|profiles| self.reserve(profiles, globals))?;
        let is_ours = |each: &Profile| each.is_called(&profile.profile) && each.device_secret == profile.device_secret;
        // One that was given takes the place of the profile's only once the hub has accepted it.
        let device_secret = self.device_secret.unwrap_or_else(|| profile.device_secret.clone());
        let discoverable = self.unlisted.then_some(false);
        let request = Register { about: self.about, invite: self.invite, discoverable, ..Register::new(self.name) };
        let session = Session::anonymous(globals, client_for(Some(&profile.hub))?);
        let reply = match session.call(&request.device_secret(&device_secret)).await {
            Ok(reply) => reply,
            Err(mut failure) => {
                // A secret that an earlier run saved may own an identity, unless the name is someone else's.
                if (is_new && failure.exit != Exit::Unreachable) || failure.problem.is(Code::NameTaken) {
                    Profiles::update(|profiles| {
                        profiles.retain(|each| !is_ours(each) || each.token.is_some());
                        Ok(())
                    })?;
                }
                if failure.problem.is(Code::Retired) && device_secret == profile.device_secret {
                    Profiles::remove(&profile)?;
                }
                if failure.problem.is(Code::NameTaken) && profile.token.is_some() {
                    failure.problem.detail += " If it is you, your secret was rotated or revoked: give the new one \
                        with --device-secret. The hub's operator makes one with `plenum admin revoke`.";
                }
                return Err(failure);
            }
        };
        let identity = &reply.typed;
        let (id, token) = (Some(identity.id.clone()), Some(identity.token.clone()));
        let how = if profile.id == id { "Already registered from this machine" } else { "Registered" };
        let has_company = Profiles::update(|profiles| {
            let name = identity.name.clone();
            let registered = Profile { id, token, token_expires: false, name, device_secret, ..profile.clone() };
            match profiles.iter_mut().find(|each| each.is_called(&profile.profile)) {
                Some(saved) if is_ours(saved) => *saved = registered,
                Some(saved) => return Err(occupied(saved)),
                None => profiles.push(registered),
            }
            Ok(profiles.iter().filter(|each| !each.human).count() > 1)
        })?;
        Ok(Saved { reply, profile, how, has_company })
    }

    /// The profile to register, and whether this call made it.
    fn reserve(&self, profiles: &mut Vec<Profile>, globals: &Globals) -> Outcome<(Profile, bool)> {
        let label = globals.chosen_profile().unwrap_or_else(|| self.name.trim().trim_start_matches('@').to_owned());
        if names::key(&label).is_empty() {
            return Err(Failure::usage("The name is empty. Give 1 to 64 letters, digits or _.-"));
        }
        let saved = profiles.iter().find(|each| each.is_called(&label));
        let hub = globals.chosen_hub().or_else(|| saved.map(|saved| saved.hub.clone()));
        let hub = client_for(hub.as_deref())?.address().to_owned();
        if let Some(saved) = saved {
            let same = !saved.human && saved.hub == hub && names::key(&saved.name) == names::key(&self.name);
            return if same { Ok((saved.clone(), false)) } else { Err(occupied(saved)) };
        }
        let device_secret = self.device_secret.clone().unwrap_or_else(fresh_secret);
        let profile = Profile { profile: label, hub, name: self.name.clone(), device_secret, ..Profile::default() };
        profiles.push(profile.clone());
        Ok((profile, true))
    }
}

pub(super) async fn rotate(globals: &Globals, given_secret: Option<String>) -> Outcome {
    let profiles = Profiles::load()?;
    let profile = match &given_secret {
        Some(secret) => profiles.profiles.iter().find(|each| each.device_secret == *secret),
        None if variable("PLENUM_TOKEN").is_some() && globals.profile.is_none() => None,
        None => profiles.choose(globals.chosen_profile().as_deref())?,
    };
    let Some(profile) = profile else {
        let lacks_secret =
            || Failure::usage("A token cannot rotate itself. Give --profile NAME or --device-secret SECRET.");
        let request = Rotate::new(given_secret.ok_or_else(lacks_secret)?).new_device_secret(fresh_secret());
        let hub = client_for(globals.chosen_hub().as_deref())?;
        let rotated = retry::briefly(async || hub.call(&request).await).await.map_err(|error| {
            let mut failure = Failure::of_call(error, hub.address());
            if let (Exit::Unreachable, Some(next)) = (failure.exit, &request.new_device_secret) {
                failure.problem.detail += &format!(" If it went through, your secret is {next}");
            }
            failure
        })?;
        let shown = format!("token: {}\ndevice_secret: {}\n", rotated.token, rotated.device_secret);
        output::print(&if globals.json { text::json(&json!(rotated)) } else { shown })?;
        return Ok(Exit::Done);
    };
    if profile.human {
        return Err(Failure::usage("A login has no secret to rotate. Run `plenum logout`, and `plenum login` again."));
    }
    let hub = profile.client(globals.chosen_hub().as_deref())?;
    let device = Device::new(&hub, profile, false);
    let rotated = retry::briefly(async || device.rotate_and_save(None).await).await.map_err(|error| {
        let mut failure = Failure::of_call(error, hub.address());
        if failure.exit == Exit::Unreachable {
            failure.problem.detail += " It may have gone through: run this again to finish it.";
        }
        failure
    })?;
    let done = format!("{} has a new token and secret, saved as profile {}.", rotated.name, quote(&profile.profile));
    let shown = text::visible(&done) + " All earlier ones have ended, and so has its webhook if it had one.\n";
    output::print(&if globals.json { text::json(&json!(rotated)) } else { shown })?;
    Ok(Exit::Done)
}

async fn brief(session: &Session<'_>, size_bytes: u32, hook: Option<AgentClient>) -> Outcome {
    // First, as the mind is new whether or not the hub answers.
    if let Some(memory) = session.memory() {
        memory.forget()?;
    }
    let reply = session.call(&GetBrief::new().size(size_bytes)).await?;
    if let Some(client) = hook {
        return client.add_brief(&reply.typed, size_bytes as usize);
    }
    session.show(&reply, |brief, write| text::brief(brief, size_bytes as usize, write))?;
    Ok(Exit::Done)
}

pub fn fresh_secret() -> String {
    format!("plenum_device_{}", BASE64_URL_SAFE_NO_PAD.encode(rand::random::<[u8; 24]>()))
}

pub(super) fn occupied(saved: &Profile) -> Failure {
    let Profile { profile, name, hub, .. } = saved;
    let path = Profiles::path().unwrap_or_default();
    Failure::usage(format!(
        "Profile {profile:?} already holds {name} on {hub}. Pick another with --profile, or remove it from {}.",
        path.display()
    ))
}

fn list_profiles(globals: &Globals) -> Outcome {
    let profiles = Profiles::load()?.profiles;
    let public = |each: &Profile| json!({"profile": each.profile, "name": each.name, "hub": each.hub, "id": each.id});
    let line = |each: &Profile| {
        let state = match each.token {
            Some(_) if each.human => " (human)",
            Some(_) => "",
            None => " (registration unfinished)",
        };
        text::visible(&format!("{}: {} on {}{state}", each.profile, each.name, each.hub)) + "\n"
    };
    output::print(&match (globals.json, profiles.is_empty()) {
        (true, _) => text::json(&json!({"profiles": profiles.iter().map(public).collect::<Vec<_>>()})),
        (false, true) => "No profiles. Make one: plenum register NAME\n".to_owned(),
        (false, false) => profiles.iter().map(line).collect(),
    })?;
    Ok(Exit::Done)
}
