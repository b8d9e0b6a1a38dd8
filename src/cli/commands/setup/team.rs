//! `plenum team`: several agents in one checkout or its worktrees, each with its own identity, in a private room.

use std::path::Path;

use clap::ValueEnum;
use serde_json::json;

use crate::{
    Globals,
    command_line::quote,
    commands::setup::{
        advise_if_taken, clients,
        files::SettingsFile,
        hub_for,
        launcher::Launcher,
        linger, member,
        project::{Project, numbered},
        report, saved_line, saved_profile, valid, wake_level,
        worktrees::Worktrees,
    },
    failure::{Failure, Outcome},
    hooks::AgentClient,
    names, retry,
    session::Session,
    wire::{AddHuman, Code, CreateRoom, Invite, Read, RoomAdmin, Standing, Visibility, Wake, WhoAmI},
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
    /// What in its rooms wakes an agent. `important` is items, open asks and humans' words
    #[arg(long, value_name = "LEVEL", default_value = "important", value_parser = wake_level())]
    wake: Wake,
    /// How long Codex and Gemini CLI wait for mail after each turn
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
    /// A profile that no project has claimed is free unless it has a private room, other than that of a team set up here.
    async fn is_free_for(&self, project: &Project, room: &str, globals: &Globals) -> Outcome<bool> {
        if project.has(&self.name) || project.rival_for(&self.name).is_some() {
            return Ok(project.has(&self.name));
        }
        let Some(saved) = saved_profile(&self.name)?.filter(|saved| saved.token.is_some()) else { return Ok(true) };
        if saved.human {
            return Ok(false);
        }
        let agent = member::acting_as(&self.name, &hub_for(globals, Some(&saved))?);
        let rooms = match private_rooms(&Session::open(&agent)?).await {
            Err(failure) if failure.problem.is(Code::Unauthenticated) || failure.problem.is(Code::Retired) => {
                Vec::new()
            }
            rooms => rooms?,
        };
        let was_set_up = AgentClient::value_variants().iter().any(|&it| project.profile_in_settings(it).is_some());
        Ok(rooms.is_empty() || (was_set_up && rooms.contains(&names::key(room))))
    }

    fn launch_line(&self) -> String {
        format!("PLENUM_PROFILE={} {}", quote(&self.name), clients::launch_command(self.client))
    }
}

impl Options {
    pub async fn run(mut self, globals: &Globals) -> Outcome {
        self.check(globals)?;
        let worktrees = Worktrees::find()?;
        let project = Project::at(&worktrees.main)?;
        let room = valid(names::validate(&self.room.clone().unwrap_or_else(|| format!("{}-team", project.name()))))?;
        let mut renamings = Vec::new();
        for seat in &mut self.members {
            if !seat.is_free_for(&project, &room, globals).await? {
                let own = valid(names::validate_participant(&project.own_name(&format!(
                    "{}-{}",
                    seat.name,
                    project.name()
                ))?))?;
                renamings.push(format!("{} is another project's agent, so here it is {own}.", seat.name));
                seat.name = own;
            }
        }
        self.check(globals)?;
        let hub = hub_for(globals, saved_profile(&self.members[0].name)?.as_ref())?;
        let mut used = AgentClient::value_variants().to_vec();
        used.retain(|client| self.members.iter().any(|seat| seat.client == *client));
        let directories = Vec::from_iter([&worktrees.here].into_iter().chain(&worktrees.others));
        let plan = |directory: &Path| {
            let root = if directory == worktrees.here { Path::new("") } else { directory };
            Settings::plan(Project::at(directory)?, root, &used, &hub, self.linger)
        };
        // A file that does not parse stops it before anyone is registered.
        directories.iter().try_for_each(|directory| plan(directory).map(drop))?;

        project.claim(self.members.iter().map(|seat| &seat.name))?;
        let agents: Vec<_> = self.members.iter().map(|seat| member::acting_as(&seat.name, &hub)).collect();
        let mut sessions = Vec::new();
        for (seat, agent) in self.members.iter().zip(&agents) {
            let session = member::enrol(agent, &seat.name, self.invite.as_deref()).await;
            sessions
                .push(session.map_err(|failure| advise_if_taken(failure, "Rename that member, and run this again."))?);
        }
        let (host, room) = open_room(&sessions, &room, self.room.is_none()).await?;
        for (seat, session) in self.members.iter().zip(&sessions) {
            if !std::ptr::eq(session, host) {
                host.call(&Invite::new(&room, &seat.name).key(retry::fresh_key())).await?;
                member::accept_invitation(session, &room).await?;
            }
            member::set_wake(session, &room, self.wake).await?;
        }
        let human = add_human(&sessions, &room).await?;
        let mut files = Vec::new();
        for directory in directories {
            // Planned again, as the one before may have taken its default name.
            files.extend(plan(directory)?.save()?);
        }

        let mut lines = vec![format!("The team is in the private room #{room} on {hub}.")];
        lines.push(match &human {
            Some(RoomAdmin { name: Some(name), .. }) => {
                format!("{name} is a member and an admin of it: {hub}/rooms/{room}")
            }
            Some(_) => "The hub's admin becomes a member and an admin of it on signing up.".to_owned(),
            None => "No human was added, as none of these agents is an admin of it.".to_owned(),
        });
        lines.extend(renamings);
        lines.extend(files.iter().map(saved_line));
        let places = if worktrees.others.is_empty() { "this directory" } else { "any of these worktrees" };
        lines.push(format!("Next: run each line in a terminal of its own, in {places}."));
        lines.extend(self.members.iter().map(|seat| format!("  {}", seat.launch_line())));
        lines.extend(used.iter().map(|&client| clients::first_run(client, self.linger)));
        let member =
            |seat: &Seat| json!({"name": seat.name, "client": seat.client.word(), "launch": seat.launch_line()});
        let members: Vec<_> = self.members.iter().map(member).collect();
        report(
            globals,
            &json!({"room": room, "hub": hub, "human": human.and_then(|it| it.name), "members": members, "files": files}),
            &lines,
        )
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

/// One worktree's settings. A session that is started without a member's name acts as a default of that directory's own.
struct Settings {
    project: Project,
    defaults: Vec<String>,
    files: Vec<SettingsFile>,
}

impl Settings {
    fn plan(project: Project, root: &Path, used: &[AgentClient], hub: &str, linger_secs: u32) -> Outcome<Self> {
        let (mut files, mut defaults) = (Vec::new(), Vec::new());
        for &client in used {
            let default = project.default_profile(client)?;
            for (file, additions) in clients::settings(client, &Launcher::new(hub, &default)?, linger_secs) {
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

async fn add_human(sessions: &[Session<'_>], room: &str) -> Outcome<Option<RoomAdmin>> {
    for session in sessions {
        match session.look_up(&AddHuman::new(room)).await {
            Err(failure) if failure.problem.is(Code::NotAdmin) => {}
            added => return added.map(Some),
        }
    }
    Ok(None)
}

/// The keys of their names.
async fn private_rooms(session: &Session<'_>) -> Outcome<Vec<String>> {
    let mut rooms = session.look_up(&WhoAmI::new()).await?.rooms;
    rooms.retain(|each| each.visibility == Visibility::Private && each.standing == Some(Standing::Member));
    Ok(rooms.iter().map(|each| names::key(&each.name)).collect())
}

/// The room and a member who is in it. The first makes it, unless an earlier run did.
async fn open_room<'s, 'g>(
    sessions: &'s [Session<'g>],
    wanted: &str,
    may_number: bool,
) -> Outcome<(&'s Session<'g>, String)> {
    let mut joined = Vec::new();
    for session in sessions {
        joined.extend(private_rooms(session).await?.into_iter().map(|room| (session, room)));
    }
    for room in numbered(wanted).take(if may_number { usize::MAX } else { 1 }) {
        if let Some(&(host, _)) = joined.iter().find(|(_, key)| *key == names::key(&room)) {
            return Ok((host, room));
        }
        let create = CreateRoom::new(&room).visibility(Visibility::Private).key(retry::fresh_key());
        match sessions[0].call(&create).await {
            Err(failure) if failure.problem.is(Code::NameTaken) => {
                // It may be the team's own room, renamed since.
                for (host, key) in &joined {
                    let page = host.look_up(&Read::new(&room).before(1)).await;
                    if let Some(page) = page.ok().filter(|page| names::key(&page.room) == *key) {
                        return Ok((host, page.room));
                    }
                }
            }
            created => return created.map(|_| (&sessions[0], room)),
        }
    }
    Err(Failure::failed(format!("#{wanted} exists, and is not a private room of this team. Pick another with --room.")))
}
