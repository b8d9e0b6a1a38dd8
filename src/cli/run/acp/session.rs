//! A room's session: a process, with the conversation that it had before if that can be brought back.

use std::time::Duration;

use agent_client_protocol::v1::schema::*;
use anyhow::Context;
use tokio::time::Instant;

use super::{link::Link, told::Told};
use crate::{
    failure::{Failure, Outcome},
    output::log,
    run::{Runner, place::Place, program::Fault},
    store, variable,
};

/// Some agents go on replaying after they have answered `session/load`.
const REPLAY_LULL: Duration = Duration::from_millis(200);
const MAX_REPLAY_LULLS: usize = 50;

pub struct Session {
    pub key: String,
    pub room: String,
    pub id: SessionId,
    pub link: Link,
    pub told: Told,
    /// Its process can be ended without loss.
    pub can_come_back: bool,
    pub used_at: Instant,
}

impl Session {
    pub async fn open(runner: &Runner<'_>, place: &Place, mode: Option<&str>) -> Outcome<Result<Self, Fault>> {
        let variables = [("PLENUM_ME", runner.gate().me.clone()), ("PLENUM_ROOM", place.name.clone())];
        let mut told = Told::load(runner, place, mode)?;
        let directory = std::env::current_dir().context("Cannot tell this directory")?;
        let servers = vec![server(runner, &variables)?];
        let link = Link::open(&runner.program, &variables).await?;
        let set_up = async {
            let mut link = link?;
            let abilities = link.initialize().await?;
            let can_resume = abilities.session_capabilities.resume.is_some();
            let mut restored = None;
            if let Some(id) = told.session.as_ref().filter(|_| can_resume) {
                let resume = ResumeSessionRequest::new(id.clone(), &directory).mcp_servers(servers.clone());
                restored = link.call(resume).await.ok().map(|session| (id.clone(), session.modes));
            }
            if let Some(id) = told.session.as_ref().filter(|_| restored.is_none() && abilities.load_session) {
                let load = LoadSessionRequest::new(id.clone(), &directory).mcp_servers(servers.clone());
                restored = link.call(load).await.ok().map(|session| (id.clone(), session.modes));
                outwait_replay(&link).await;
            }
            let (id, modes) = match restored {
                Some(restored) => restored,
                None => {
                    let new = link.call(NewSessionRequest::new(&directory).mcp_servers(servers)).await?;
                    if told.session.is_some() {
                        log(&format!(
                            "#{}: the earlier session cannot be brought back, so a new one starts.",
                            place.name
                        ));
                    }
                    told.start_afresh(new.session_id.clone());
                    (new.session_id, new.modes)
                }
            };
            Ok::<_, Fault>((link, id, modes, can_resume || abilities.load_session))
        };
        let (mut link, id, modes, can_come_back) = match set_up.await {
            Ok(parts) => parts,
            Err(fault) => return Ok(Err(fault)),
        };
        if let Some(mode) = mode {
            check_mode(mode, modes)?;
            if let Err(fault) = link.call(SetSessionModeRequest::new(id.clone(), mode.to_owned())).await {
                return Ok(Err(fault));
            }
        }
        let (key, room) = (place.key.clone(), place.name.clone());
        Ok(Ok(Self { key, room, id, link, told, can_come_back, used_at: Instant::now() }))
    }
}

/// `plenum mcp` as this agent. A client gives its servers only the variables that it is told to.
fn server(runner: &Runner<'_>, of_session: &[(&'static str, String)]) -> Outcome<McpServer> {
    let mut variables = [runner.program.identity(), of_session.to_vec()].concat();
    let home = std::path::absolute(store::home()?).context("Cannot tell where the profiles are")?;
    variables.push(("PLENUM_HOME", home.to_string_lossy().into()));
    variables
        .extend(variable("PLENUM_TOKEN").filter(|_| runner.session.profile().is_none()).map(|it| ("PLENUM_TOKEN", it)));
    let program = std::env::current_exe().context("Cannot tell where this program is")?;
    let variables = variables.into_iter().map(|(name, value)| EnvVariable::new(name, value)).collect();
    Ok(McpServer::Stdio(McpServerStdio::new("plenum", program).args(vec!["mcp".into()]).env(variables)))
}

/// The mode decides what needs a permission, so no turn runs in another.
fn check_mode(mode: &str, offered: Option<SessionModeState>) -> Outcome<()> {
    let Some(offered) = offered else { return Ok(()) };
    let ids = Vec::from_iter(offered.available_modes.iter().map(|mode| mode.id.to_string()));
    match ids.iter().any(|id| id == mode) {
        true => Ok(()),
        false => Err(Failure::usage(format!("The agent has no mode {mode:?}. It has: {}.", ids.join(", ")))),
    }
}

async fn outwait_replay(link: &Link) {
    for _ in 0..MAX_REPLAY_LULLS {
        let before = link.activity().updates;
        tokio::time::sleep(REPLAY_LULL).await;
        if link.activity().updates == before {
            break;
        }
    }
}
