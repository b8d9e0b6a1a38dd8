//! A human on the command line.

use std::io::{self, IsTerminal};

use serde_json::json;

use crate::{
    Globals,
    command_line::quote,
    commands::identity::occupied,
    failure::{Exit, Failure, Outcome},
    names, output,
    profiles::{Profile, Profiles, client_for},
    session::Session,
    text,
    wire::{
        Code, Request, WhoAmI,
        account::{LogIn, SignOut},
    },
};

const LABEL: &str = "plenum login";
const COMMANDS: &str = "\
These then act as you, with no --profile:
  pause ROOM, resume ROOM         Stop all agents' work in a room, and let it go on
  interrupt ROOM NAME [TEXT]      Stop one agent's present work
  owned_agents                    Your agents, and what they work on
  agent_suspend NAME true|false   Shut one out, or with agents_suspend all of them
  notify setup, notify            Hear on your phone of what waits for you
  retire NAME                     End an agent for good, and free its name
For the hub's admin: participants, all_rooms, storage, suspend, invite_human, invite_code, invite_codes, invite_revoke.
`setup` and `team` make their agents yours. Any other command acts as you with --profile NAME, such as:
  working, recap, participant, rename, rename_room, promote, add_human, remove, archive, move. `logout` ends the login.";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Sign in as a human, for 30 days, and save that as a profile. It asks for the password, or reads it from stdin
    #[command(after_help = COMMANDS)]
    Login { name: String },
    /// End that login, and remove its profile
    Logout,
}

impl Command {
    pub async fn run(self, globals: &Globals) -> Outcome {
        match self {
            Command::Login { name } => log_in(globals, &name).await,
            Command::Logout => log_out(globals).await,
        }
    }
}

async fn log_in(globals: &Globals, name: &str) -> Outcome {
    let (Profile { profile: label, hub, name, .. }, login) = save_login(globals, name, || password(name)).await?;
    let done = format!("Signed in as {name} on {hub}; saved as profile {}.", quote(&label));
    output::print(&match globals.json {
        true => text::json(&json!({
            "name": name, "admin": login.account.admin, "profile": label, "hub": hub, "expires_at": login.expires_at,
        })),
        false => format!("{}\n{COMMANDS}\n", text::visible(&done)),
    })?;
    Ok(Exit::Done)
}

pub async fn save_login(
    globals: &Globals,
    name: &str,
    password: impl FnOnce() -> Outcome<String>,
) -> Outcome<(Profile, <LogIn as Request>::Reply)> {
    let label = globals.profile.clone().unwrap_or_else(|| names::bare(name).to_owned());
    let saved = Profiles::load()?.profiles.into_iter().find(|each| each.is_called(&label));
    let hub = client_for(globals.chosen_hub().or(saved.as_ref().map(|saved| saved.hub.clone())).as_deref())?;
    let may_replace = |saved: &Profile| saved.human && saved.hub == hub.address();
    if let Some(saved) = saved.as_ref().filter(|saved| !may_replace(saved)) {
        return Err(occupied(saved));
    }
    let session = Session::anonymous(globals, hub.clone());
    let login = session.look_up(&LogIn::new(name, password()?).label(LABEL)).await?;
    let id = hub.with_token(&login.token).call(&WhoAmI::new()).await.map_err(|error| session.explain(error))?.id;
    let profile = Profile {
        profile: label.clone(),
        hub: hub.address().to_owned(),
        name: login.account.name.clone(),
        id: Some(id),
        token: Some(login.token.clone()),
        human: true,
        ..Profile::default()
    };
    Profiles::update(|profiles| {
        match profiles.iter_mut().find(|each| each.is_called(&label)) {
            Some(saved) if may_replace(saved) => *saved = profile.clone(),
            Some(saved) => return Err(occupied(saved)),
            None => profiles.push(profile.clone()),
        }
        Ok(())
    })?;
    if let Some(earlier) = saved.and_then(|saved| saved.token) {
        // It may have ended already, and ends by itself in any case.
        let _ = hub.with_token(earlier).call(&SignOut::new()).await;
    }
    Ok((profile, login))
}

fn password(name: &str) -> Outcome<String> {
    let read = match io::stdin().is_terminal() {
        true => rpassword::prompt_password(format!("Password for {}: ", text::visible(name))),
        false => io::stdin().lines().next().transpose().map(Option::unwrap_or_default),
    };
    match read.map_err(|error| Failure::failed(format!("Cannot read the password: {error}")))? {
        password if password.is_empty() => Err(Failure::usage("There is no password. Type it, or pipe it in.")),
        password => Ok(password),
    }
}

async fn log_out(globals: &Globals) -> Outcome {
    let session = Session::for_human(globals)?;
    let login = session.profile().filter(|profile| profile.human);
    let login = login.ok_or_else(|| Failure::usage("That identity is no login. Give a human's --profile."))?;
    match session.look_up(&SignOut::new()).await {
        Err(failure) if [Code::Unauthenticated, Code::Suspended].into_iter().any(|code| failure.problem.is(code)) => {}
        ended => _ = ended?,
    }
    Profiles::remove(login)?;
    let done = text::visible(&format!("{} is signed out.", login.name)) + "\n";
    output::print(&if globals.json { text::json(&json!({"name": login.name})) } else { done })?;
    Ok(Exit::Done)
}
