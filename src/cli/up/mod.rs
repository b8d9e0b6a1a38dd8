//! `plenum up`: the team of `plenum.toml`, with a hub and a notifier, until Ctrl-C.

mod board;
pub mod consent;
pub mod hub;
mod human;
mod service;

use std::{path::Path, process::Command, time::Duration};

use anyhow::{Context, ensure};
use futures_util::future::{OptionFuture, join_all};
use tokio_util::sync::CancellationToken;

use crate::{
    Globals,
    approval::check_approver,
    commands::Roster,
    failure::{Exit, Failure, Outcome},
    notify,
    profiles::{Profile, Profiles, client_for},
    session::Session,
    sharing::is_seat_taken,
    signals::interruption,
    team_file::{self, TeamFile},
    wire::{GetParticipant, ListWork, Wake, Workers},
    word,
};
use board::Board;
use hub::OwnHub;
use service::Service;

const LOOK_INTERVAL: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Options {
    /// Accept what plenum.toml would run, by the code that an earlier `up` printed with it
    #[arg(long, value_name = "CODE")]
    accept: Option<String>,
    /// The operator's code, where registration is by invite. It needs a use for each new member
    #[arg(long, value_name = "CODE")]
    invite: Option<String>,
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        if globals.json || globals.profile.is_some() {
            return Err(Failure::usage(
                "`up` takes no --json, and no --profile: it acts as the human who has logged in.",
            ));
        }
        let no_file =
            || format!("This directory has no {}. Make one: plenum team planner:claude coder:codex", team_file::NAME);
        let file = TeamFile::load()?.ok_or_else(|| Failure::usage(no_file()))?;
        consent::obtain(&file, self.accept.as_deref()).await?;
        let address = client_for(globals.chosen_hub().or(file.hub.clone()).as_deref())?.address().to_owned();
        let own_hub = hub::can_be_started(&address).await.map(|listen| OwnHub::new(&listen));
        let (board, interrupted) = (Board::new(), interruption()?);
        // The hub goes last, as the residents have work to hand back.
        let (stop_team, stop_hub) = (CancellationToken::new(), CancellationToken::new());
        let team = async {
            let outcome = self.run_team(&file, &address, own_hub.as_ref(), &board, &stop_team).await;
            stop_hub.cancel();
            outcome
        };
        let watch = async {
            stop_hub.run_until_cancelled(interrupted).await;
            stop_team.cancel();
        };
        let hub = OptionFuture::from(own_hub.as_ref().map(|hub| hub.keep(&board, &stop_hub)));
        tokio::join!(team, hub, watch).0.map(|()| Exit::Interrupted)
    }

    async fn run_team(
        &self,
        file: &TeamFile,
        address: &str,
        own_hub: Option<&OwnHub>,
        board: &Board,
        stop: &CancellationToken,
    ) -> Outcome<()> {
        let globals = &Globals { hub: Some(address.to_owned()), ..Globals::default() };
        let prepare = async {
            OptionFuture::from(own_hub.map(OwnHub::first_start)).await.transpose()?;
            let admin_link = own_hub.and_then(|hub| hub.admin_link.take());
            let login = human::find(globals, admin_link.as_deref(), board).await?;
            let names = Vec::from_iter(file.members.iter().map(|member| member.name.clone()));
            let mut roster = Roster::new(globals, &names, Some(&file.room)).await?;
            roster.enlist(self.invite.as_deref(), Wake::Important, true).await?;
            let human = Session::of(globals, &login)?;
            check_people(file, &human).await?;
            let residents = residents(file, &roster, &login)?;
            Outcome::Ok((notifier(&login), residents, roster, human))
        };
        let Some((notifier, residents, roster, human)) = stop.run_until_cancelled(prepare).await.transpose()? else {
            return Ok(());
        };
        roster.renamings.iter().for_each(|line| board.log(line));
        board.log(&format!("Write to the team at {address}/rooms/{}. Ctrl-C stops it.", roster.room));
        board.go_live();
        let keep = residents
            .iter()
            .chain([&notifier])
            .map(|service| service.keep(board, stop, |line| board.log(&format!("{} | {line}", service.name))));
        let show = async {
            loop {
                let workers = human.client.call(&ListWork::new()).await.ok();
                if own_hub.is_none_or(OwnHub::is_ready) {
                    board.show(
                        hub::NAME,
                        &format!("{} {address}", if workers.is_some() { "at" } else { "no answer from" }),
                    );
                }
                for resident in residents.iter().filter(|resident| resident.is_ready.get()) {
                    board.show(&resident.name, &state_of(&resident.name, workers.as_ref()));
                }
                if notifier.is_ready.get() {
                    board.show(&notifier.name, "on");
                }
                tokio::time::sleep(LOOK_INTERVAL).await;
            }
        };
        tokio::join!(join_all(keep), stop.run_until_cancelled(show));
        Ok(())
    }
}

/// Each resident would fail on such a name, again and again.
async fn check_people(file: &TeamFile, human: &Session<'_>) -> Outcome<()> {
    let checked = async {
        for name in &file.from {
            human.look_up(&GetParticipant::new(name)).await?;
        }
        OptionFuture::from(file.approver.as_ref().map(|name| check_approver(human, name))).await.transpose()
    };
    checked.await.map(drop).map_err(|mut failure| {
        failure.problem.detail += &format!(" See `from` and `approver` in {}.", team_file::NAME);
        failure
    })
}

fn residents(file: &TeamFile, roster: &Roster, login: &Profile) -> Outcome<Vec<Service>> {
    let (profiles, approver) = (Profiles::load()?, file.approver.as_ref().unwrap_or(&login.name));
    let senders = Vec::from_iter([&login.name].into_iter().chain(&file.from).chain(&roster.names).map(String::as_str));
    let resident = |(member, name): (&team_file::Member, &String)| {
        let flags = [("profile", name), ("hub", &roster.hub), ("room", &roster.room), ("from", &senders.join(","))];
        let mut arguments = vec!["run".to_owned(), "--wake=important".to_owned()];
        arguments.extend(flags.map(|(flag, value)| format!("--{flag}={value}")));
        arguments.extend(member.speaks_acp().then(|| format!("--approver={approver}")));
        arguments.extend(file.arguments(member));
        member.worktree.as_deref().map(add_worktree).transpose()?;
        let profile = profiles.choose(Some(name))?.cloned().unwrap_or_default();
        let obstacle = Box::new(move || is_seat_taken(&profile).then_some("an interactive client has its seat"));
        Ok(Service { directory: member.worktree.clone(), obstacle, ..Service::new(name, arguments, "Serving ") })
    };
    file.members.iter().zip(&roster.names).map(resident).collect()
}

fn notifier(login: &Profile) -> Service {
    let id = login.id.clone().unwrap_or_default();
    let is_off = move || notify::Settings::load(&id).is_ok_and(|settings| settings.channel.is_none());
    let obstacle = Box::new(move || is_off().then_some("off, until `plenum notify setup`"));
    let arguments = vec!["notify".to_owned(), format!("--profile={}", login.profile), format!("--hub={}", login.hub)];
    Service { obstacle, ..Service::new("notices", arguments, "Telling ") }
}

/// On a branch that git names after it.
fn add_worktree(path: &Path) -> anyhow::Result<()> {
    if !path.is_dir() {
        let git = Command::new("git")
            .args(["worktree", "add", "--quiet", "--"])
            .arg(path)
            .output()
            .context("Cannot run git")?;
        ensure!(
            git.status.success(),
            "Cannot add the worktree {}: {}",
            path.display(),
            String::from_utf8_lossy(&git.stderr).trim()
        );
    }
    Ok(())
}

fn state_of(name: &str, workers: Option<&Workers>) -> String {
    let Some(workers) = workers else { return "running".to_owned() };
    let Some(work) = workers.agents.iter().find(|agent| agent.name == name).map(|agent| &agent.work) else {
        return "idle".to_owned();
    };
    let (room, note) =
        (work.room.as_ref().map(|room| format!(" in #{room}")), work.note.as_ref().map(|note| format!(": {note}")));
    format!("{}{}{}", word(work.state), room.unwrap_or_default(), note.unwrap_or_default())
}
