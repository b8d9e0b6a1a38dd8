//! `plenum team`: several agents in one checkout or its worktrees, each with its own identity, in a private room.

use std::path::Path;

use clap::ValueEnum;
use serde_json::json;

use crate::{
    Globals,
    approval::check_approver,
    command_line::quote,
    commands::{
        setup::{
            clients, files::SettingsFile, launcher::Launcher, linger, member, project::Project, report, roster::Roster,
            saved_line, worktrees::Worktrees,
        },
        wake_level,
    },
    failure::Outcome,
    hooks::AgentClient,
    names,
    session::Session,
    team_file::{self, TeamFile},
    up::{consent, hub},
    wire::{RoomAdmin, Wake},
};

#[derive(clap::Args)]
pub struct Options {
    /// Such as planner:claude reviewer:codex. The clients are claude, codex, gemini and cursor
    #[arg(required = true, value_name = "NAME:CLIENT", value_parser = seat)]
    members: Vec<Seat>,
    /// The team's private room [default: that of plenum.toml, or DIRECTORY-team]
    #[arg(long)]
    room: Option<String>,
    /// The operator's code, where registration is by invite. It needs a use for each new member
    #[arg(long, value_name = "CODE")]
    invite: Option<String>,
    /// What in its rooms wakes an agent. `important` is items, open asks and humans' words
    #[arg(long, value_name = "LEVEL", default_value = "important", value_parser = wake_level())]
    wake: Wake,
    /// How long Codex and Gemini CLI wait for mail after each turn
    #[arg(long, value_name = "SECS", default_value_t = 1800, value_parser = linger())]
    linger: u32,
    /// The human who is asked, on the hub, for every permission [default: for residents, whoever runs `plenum up`]
    #[arg(long, value_name = "NAME")]
    approver: Option<String>,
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
    pub async fn run(mut self, globals: &Globals) -> Outcome {
        let (worktrees, written) = (Worktrees::find()?, TeamFile::load()?);
        // What a clone's file names is not used before its owner has seen it.
        let trusted = written.as_ref().filter(|file| consent::is_given(file));
        let approver = self.approver.as_deref();
        let given = Vec::from_iter(self.members.iter().map(|seat| seat.name.clone()));
        let room = self.room.as_deref().or(trusted.map(|file| file.room.as_str()));
        let mut roster = Roster::new(globals, &given, room).await?;
        self.members.iter_mut().zip(&roster.names).for_each(|(seat, name)| seat.name.clone_from(name));
        let hub = roster.hub.clone();
        let mut used = AgentClient::value_variants().to_vec();
        used.retain(|client| self.members.iter().any(|seat| seat.client == *client));
        let directories = Vec::from_iter([&worktrees.here].into_iter().chain(&worktrees.others));
        let plan = |directory: &Path| {
            let root = if directory == worktrees.here { Path::new("") } else { directory };
            Settings::plan(Project::at(directory)?, root, &used, &hub, self.linger, approver)
        };
        // A file that does not parse stops it before anyone is registered.
        directories.iter().try_for_each(|directory| plan(directory).map(drop))?;

        let is_hub_down = hub::can_be_started(&hub).await.is_some();
        let human = match is_hub_down {
            true => roster.claim().map(|()| None)?,
            false => roster.enlist(self.invite.as_deref(), self.wake, self.room.is_none()).await?,
        };
        if let Some(approver) = approver.filter(|_| !is_hub_down) {
            check_approver(&Session::open(&member::acting_as(&roster.names[0], &hub))?, approver).await?;
        }
        let room = &roster.room;
        let mut files = Vec::new();
        for directory in directories {
            // Planned again, as the one before may have taken its default name.
            files.extend(plan(directory)?.save()?);
        }
        let is_in_file = written.as_ref().is_none_or(|file| names::key(&file.room) == names::key(room));
        if is_in_file {
            let members = self.members.iter().map(|seat| (seat.name.as_str(), seat.client));
            let file = SettingsFile::edited(team_file::NAME, |text| {
                team_file::with_team(text, room, &hub, approver, members)
            })?;
            file.save()?;
            files.push(file);
            if let Some(file) = TeamFile::load()?.filter(|_| written.is_none() || trusted.is_some()) {
                consent::give(&file)?;
            }
        }

        let mut lines = vec![match is_hub_down {
            true => format!("No hub is running on {hub}, so nobody is registered yet."),
            false => format!("The team is in the private room #{room} on {hub}."),
        }];
        lines.push(match &human {
            _ if is_hub_down => format!("`plenum up` starts one, and makes the private room #{room}."),
            Some(RoomAdmin { name: Some(name), .. }) => {
                format!("{name} is a member and an admin of it: {hub}/rooms/{room}")
            }
            Some(_) => "The hub's admin becomes a member and an admin of it on signing up.".to_owned(),
            None => "No human was added, as none of these agents is an admin of it.".to_owned(),
        });
        lines.extend(roster.renamings.iter().cloned());
        lines.extend(files.iter().map(saved_line));
        let places = if worktrees.others.is_empty() { "this directory" } else { "any of these worktrees" };
        lines.push(match is_in_file {
            true => "Next: `plenum up` runs them all, with no terminal of their own.".to_owned(),
            false => format!("{} is for another room's team, and was left as it is.", team_file::NAME),
        });
        lines.push(format!("To work with one in its own client, run its line in {places}:"));
        lines.extend(self.members.iter().map(|seat| format!("  {}", seat.launch_line())));
        lines.extend(used.iter().map(|&client| clients::first_run(client, self.linger)));
        let member =
            |seat: &Seat| json!({"name": seat.name, "client": seat.client.word(), "launch": seat.launch_line()});
        let members: Vec<_> = self.members.iter().map(member).collect();
        report(
            globals,
            &json!({"room": room, "hub": hub, "human": human.and_then(|it| it.name), "members": members, "files": files, "registered": !is_hub_down}),
            &lines,
        )
    }
}

/// One worktree's settings. A session that is started without a member's name acts as a default of that directory's own.
struct Settings {
    project: Project,
    defaults: Vec<String>,
    files: Vec<SettingsFile>,
}

impl Settings {
    fn plan(
        project: Project,
        root: &Path,
        used: &[AgentClient],
        hub: &str,
        linger_secs: u32,
        approver: Option<&str>,
    ) -> Outcome<Self> {
        let (mut files, mut defaults) = (Vec::new(), Vec::new());
        for &client in used {
            let default = project.default_profile(client)?;
            for (file, additions) in clients::settings(client, &Launcher::new(hub, &default, approver)?, linger_secs) {
                files.push(SettingsFile::merged(root, file, &additions)?);
            }
            defaults.push(default);
        }
        Ok(Self { project, defaults, files })
    }

    fn save(self) -> Outcome<Vec<SettingsFile>> {
        self.project.claim(&self.defaults)?;
        self.files.iter().try_for_each(SettingsFile::save)?;
        Ok(self.files)
    }
}
