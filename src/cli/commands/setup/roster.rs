//! A team's members as this machine's profiles, in their private room.

use std::collections::HashSet;

use clap::ValueEnum;

use crate::{
    Globals,
    commands::setup::{
        advise_if_taken, hub_for, member,
        project::{Project, numbered},
        saved_profile, valid,
        worktrees::Worktrees,
    },
    failure::{Failure, Outcome},
    hooks::AgentClient,
    names, retry,
    session::Session,
    wire::{AddHuman, Code, CreateRoom, Invite, Read, RoomAdmin, Standing, Visibility, Wake, WhoAmI},
};

pub struct Roster {
    project: Project,
    /// In the order given. Each is also the name of its profile.
    pub names: Vec<String>,
    pub renamings: Vec<String>,
    pub room: String,
    pub hub: String,
}

impl Roster {
    /// Gives each member a name that no other project's agent has. The room is by default named after the project.
    pub async fn new(globals: &Globals, given: &[String], room: Option<&str>) -> Outcome<Self> {
        if globals.profile.is_some() {
            return Err(Failure::usage("Each member gets a profile of its own name. Leave out --profile."));
        }
        check_differ(given)?;
        let project = Project::at(&Worktrees::find()?.main)?;
        let room = valid(names::validate(room.unwrap_or(&format!("{}-team", project.name()))))?;
        let (mut own_names, mut renamings) = (given.to_vec(), Vec::new());
        for name in &mut own_names {
            if !is_free_for(&project, name, &room, globals).await? {
                let own =
                    valid(names::validate_participant(&project.own_name(&format!("{name}-{}", project.name()))?))?;
                renamings.push(format!("{name} is another project's agent, so here it is {own}."));
                *name = own;
            }
        }
        check_differ(&own_names)?;
        let hub = hub_for(globals, saved_profile(&own_names[0])?.as_ref())?;
        Ok(Self { project, names: own_names, renamings, room, hub })
    }

    pub fn claim(&self) -> Outcome<()> {
        self.project.claim(&self.names)
    }

    /// Registers them, and seats them and their human in the room. With `may_number`, a name that is taken gets a number.
    pub async fn enlist(&mut self, invite: Option<&str>, wake: Wake, may_number: bool) -> Outcome<Option<RoomAdmin>> {
        self.claim()?;
        let agents = Vec::from_iter(self.names.iter().map(|name| member::acting_as(name, &self.hub)));
        let mut sessions = Vec::new();
        for (name, agent) in self.names.iter().zip(&agents) {
            let session = member::enrol(agent, name, invite).await;
            sessions
                .push(session.map_err(|failure| advise_if_taken(failure, "Rename that member, and run this again."))?);
        }
        let (host, room) = open_room(&sessions, &self.room, may_number).await?;
        for (name, session) in self.names.iter().zip(&sessions) {
            if !std::ptr::eq(session, host) {
                host.call(&Invite::new(&room, name).key(retry::fresh_key())).await?;
                member::accept_invitation(session, &room).await?;
            }
            member::set_wake(session, &room, wake).await?;
        }
        self.room = room;
        add_human(&sessions, &self.room).await
    }
}

fn check_differ(members: &[String]) -> Outcome<()> {
    let mut seen = HashSet::new();
    match members.iter().find(|name| !seen.insert(names::key(name))) {
        Some(name) => Err(Failure::usage(format!("{name} is listed twice. Each agent needs its own name."))),
        None => Ok(()),
    }
}

/// A profile that no project has claimed is free unless it has a private room, other than that of a team set up here.
async fn is_free_for(project: &Project, name: &str, room: &str, globals: &Globals) -> Outcome<bool> {
    if project.has(name) || project.rival_for(name).is_some() {
        return Ok(project.has(name));
    }
    let Some(saved) = saved_profile(name)?.filter(|saved| saved.token.is_some()) else { return Ok(true) };
    if saved.human {
        return Ok(false);
    }
    let agent = member::acting_as(name, &hub_for(globals, Some(&saved))?);
    let rooms = match private_rooms(&Session::open(&agent)?).await {
        Err(failure) if failure.problem.is(Code::Unauthenticated) || failure.problem.is(Code::Retired) => Vec::new(),
        rooms => rooms?,
    };
    let was_set_up = AgentClient::value_variants().iter().any(|&it| project.profile_in_settings(it).is_some());
    Ok(rooms.is_empty() || (was_set_up && rooms.contains(&names::key(room))))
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
