//! `plenum team`: several agents in one checkout, each with its own identity, in a private room.

use clap::ValueEnum;
use serde_json::json;

use super::{
    advise_if_taken, clients, files::SettingsFile, hub_for, launcher::Launcher, linger, member, project_name,
    project_profile, report, saved_line, saved_profile, valid,
};
use crate::{
    cli::{
        Globals,
        command_line::quote,
        failure::{Failure, Outcome},
        hooks::AgentClient,
        retry,
        session::Session,
    },
    rules::names,
    wire::{Code, CreateRoom, Invite, Standing, Visibility, WhoAmI},
};

#[derive(clap::Args)]
pub struct Options {
    /// Such as planner:claude reviewer:codex. The clients are claude, codex, gemini and cursor
    #[arg(required = true, value_name = "NAME:CLIENT", value_parser = seat)]
    members: Vec<Seat>,
    /// The team's private room [default: DIRECTORY-team]
    #[arg(long)]
    room: Option<String>,
    /// The operator's code, where registration is by invite. It needs a use for each new member
    #[arg(long, value_name = "CODE")]
    invite: Option<String>,
    /// How long Codex waits for mail after each turn
    #[arg(long, value_name = "SECS", default_value_t = 1800, value_parser = linger())]
    linger: u32,
}

#[derive(Clone)]
struct Seat {
    name: String,
    client: AgentClient,
}

fn seat(given: &str) -> Result<Seat, String> {
    let (name, client) = given.rsplit_once(':').ok_or("give a name and a client, such as coder:claude")?;
    let client = AgentClient::from_str(client, true).map_err(|_| "the clients are claude, codex, gemini and cursor")?;
    Ok(Seat { name: names::validate_participant(name).map_err(|refusal| refusal.detail)?, client })
}

impl Seat {
    fn launch_line(&self) -> String {
        format!("PLENUM_PROFILE={} {}", quote(&self.name), clients::launch_command(self.client))
    }
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        self.check(globals)?;
        let room = self.room.clone().unwrap_or_else(|| format!("{}-team", project_name()));
        let room = valid(names::validate(&room))?;
        let hub = hub_for(globals, saved_profile(&self.members[0].name)?.as_ref())?;
        let mut used = AgentClient::value_variants().to_vec();
        used.retain(|client| self.members.iter().any(|seat| seat.client == *client));
        let mut files = Vec::new();
        for &client in &used {
            let launcher = Launcher::new(&hub, &project_profile(client))?;
            for (path, additions) in clients::settings(client, &launcher, self.linger) {
                files.push(SettingsFile::merged(path, &additions)?);
            }
        }

        let agents: Vec<_> = self.members.iter().map(|seat| member::acting_as(&seat.name, &hub)).collect();
        let mut sessions = Vec::new();
        for (seat, agent) in self.members.iter().zip(&agents) {
            let session = member::enrol(agent, &seat.name, self.invite.as_deref()).await;
            sessions
                .push(session.map_err(|failure| advise_if_taken(failure, "Rename that member, and run this again."))?);
        }
        let host = open_room(&sessions, &room).await?;
        for (seat, session) in self.members.iter().zip(&sessions) {
            if !std::ptr::eq(session, host) {
                host.call(&Invite::new(&room, &seat.name).key(retry::fresh_key())).await?;
                member::accept_invitation(session, &room).await?;
            }
        }
        files.iter().try_for_each(SettingsFile::save)?;

        let mut lines = vec![format!("The team is in the private room #{room} on {hub}.")];
        lines.extend(files.iter().map(saved_line));
        lines.push("Next: run each line in a terminal of its own, in this directory.".into());
        lines.extend(self.members.iter().map(|seat| format!("  {}", seat.launch_line())));
        lines.extend(used.iter().map(|&client| clients::first_run(client, self.linger)));
        let member =
            |seat: &Seat| json!({"name": seat.name, "client": seat.client.word(), "launch": seat.launch_line()});
        let members: Vec<_> = self.members.iter().map(member).collect();
        report(globals, &json!({"room": room, "hub": hub, "members": members, "files": files}), &lines)
    }

    fn check(&self, globals: &Globals) -> Outcome<()> {
        if globals.profile.is_some() {
            return Err(Failure::usage("Each member gets a profile of its own name. Leave out --profile."));
        }
        let mut seen = std::collections::HashSet::new();
        match self.members.iter().find(|seat| !seen.insert(names::key(&seat.name))) {
            Some(seat) => Err(Failure::usage(format!("{} is listed twice. Each agent needs its own name.", seat.name))),
            None => Ok(()),
        }
    }
}

/// A member who is in the room, which the first makes unless an earlier run did.
async fn open_room<'s, 'g>(sessions: &'s [Session<'g>], room: &str) -> Outcome<&'s Session<'g>> {
    let create = CreateRoom::new(room).visibility(Visibility::Private).key(retry::fresh_key());
    match sessions[0].call(&create).await {
        Err(failure) if failure.problem.is(Code::NameTaken) => {}
        created => return created.map(|_| &sessions[0]),
    }
    for session in sessions {
        let mut rooms = session.look_up(&WhoAmI::new()).await?.rooms;
        rooms.retain(|each| each.visibility == Visibility::Private && each.standing == Some(Standing::Member));
        if rooms.iter().any(|each| names::key(&each.name) == names::key(room)) {
            return Ok(session);
        }
    }
    Err(Failure::failed(format!("#{room} exists, and is not a private room of this team. Pick another with --room.")))
}
