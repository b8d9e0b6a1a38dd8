//! `plenum setup`: plug one agent client into the hub, for the project in the current directory.

mod clients;
mod files;
mod json_text;
mod launcher;
mod member;
mod merge;
mod project;
pub mod roster;
pub mod team;
mod worktrees;

use std::path::Path;

use serde_json::{Value, json};

use crate::{
    Globals,
    approval::check_approver,
    command_line::quote,
    commands::wake_level,
    failure::{Exit, Failure, Outcome},
    hooks::AgentClient,
    names, output,
    profiles::{Profile, Profiles, client_for},
    text,
    wire::{GetParticipant, Refusal, Wake, WhoAmI},
};
use files::SettingsFile;
use launcher::Launcher;
use project::Project;
use worktrees::Worktrees;

const DEFAULT_ROOM: &str = "general";
const MAX_LINGER_SECS: i64 = 24 * 3600;

#[derive(clap::Args)]
pub struct Options {
    client: AgentClient,
    /// The agent's name [default: that of --profile, or of an earlier set-up, or CLIENT-DIRECTORY]
    #[arg(long)]
    name: Option<String>,
    /// A room to join, and to make if there is none. Repeat it for more [default: those of --invite, or else general]
    #[arg(long, value_delimiter = ',')]
    room: Vec<String>,
    /// An invitation code, where registration takes one or for the rooms that it carries
    #[arg(long, value_name = "CODE")]
    invite: Option<String>,
    /// What in its rooms wakes an agent. `important` is items, open asks and humans' words
    #[arg(long, value_name = "LEVEL", default_value = "important", value_parser = wake_level())]
    wake: Wake,
    /// How long Codex and Gemini CLI wait for mail after each turn
    #[arg(long, value_name = "SECS", default_value_t = 30, value_parser = linger())]
    linger: u32,
    /// The human who is asked, on the hub, when Claude Code or Codex needs a permission
    #[arg(long, value_name = "NAME")]
    approver: Option<String>,
    /// Only show the settings: register and write nothing
    #[arg(long)]
    print: bool,
}

fn linger() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(..=MAX_LINGER_SECS)
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        if self.approver.is_some() && !matches!(self.client, AgentClient::Claude | AgentClient::Codex) {
            return Err(Failure::usage(
                "Only Claude Code and Codex have a hook for --approver. Use `plenum run --acp`.",
            ));
        }
        // Not PLENUM_PROFILE, which says who is typing rather than who the new agent is.
        let label = globals.profile.clone().or_else(|| self.name.clone());
        let worktrees = Worktrees::find()?;
        let project = Project::at(&worktrees.here)?;
        let label = valid(names::validate(&label.map_or_else(|| project.default_profile(self.client), Ok)?))?;
        let is_here = project.profile_in_settings(self.client).is_some_and(|it| names::key(&it) == names::key(&label));
        let rival = project.rival_for(&label).filter(|_| !is_here);
        if let (Some(rival), None) = (rival, &globals.profile) {
            return Err(Failure::usage(format!(
                "{label} is the agent of {rival}. Pick another --name, or share its rooms and mail with --profile {}.",
                quote(&label)
            )));
        }
        let saved = saved_profile(&label)?;
        let name = self.name.as_ref().or(saved.as_ref().map(|saved| &saved.name)).unwrap_or(&label);
        let name = valid(names::validate_participant(name))?;
        let mut rooms = self.room.iter().map(|room| valid(names::validate(room))).collect::<Outcome<Vec<_>>>()?;
        let hub = hub_for(globals, saved.as_ref())?;
        let settings =
            clients::settings(self.client, &Launcher::new(&hub, &label, self.approver.as_deref())?, self.linger);
        let prepare = if self.print { SettingsFile::excerpt } else { SettingsFile::merged };
        let mut files = settings
            .iter()
            .map(|(file, additions)| prepare(Path::new(""), file, additions))
            .collect::<Result<Vec<_>, _>>()?;
        if self.print {
            return print(globals, &files);
        }
        let mut launch = clients::launch_command(self.client).to_owned();
        // In a linked worktree Codex runs the main one's hooks, which have a default of their own.
        if self.client == AgentClient::Codex && worktrees.others.contains(&worktrees.main) {
            let default = Project::at(&worktrees.main)?.default_profile(self.client)?;
            let launcher = Launcher::new(&hub, &default, self.approver.as_deref())?;
            let file = clients::hooks_file(self.client);
            for (_, hooks) in clients::settings(self.client, &launcher, self.linger).iter().filter(|it| it.0 == file) {
                files.push(SettingsFile::merged(&worktrees.main, file, hooks)?);
            }
            launch = format!("PLENUM_PROFILE={} {launch}", quote(&label));
        }

        project.claim(rival.is_none().then_some(&label))?;
        let agent = member::acting_as(&label, &hub);
        let session = member::enrol(&agent, &name, self.invite.as_deref())
            .await
            .map_err(|failure| advise_if_taken(failure, "Pick another with --name NAME."))?;
        let me = session.look_up(&GetParticipant::new(&name)).await?;
        if let Some(approver) = &self.approver {
            check_approver(&session, approver).await?;
        }
        let mut joined = Vec::new();
        if self.invite.is_some() || me.guest.is_some() {
            joined.extend(
                session.look_up(&WhoAmI::new()).await?.rooms.into_iter().filter(|it| !it.archived).map(|it| it.name),
            );
        }
        if rooms.is_empty() && joined.is_empty() && me.guest.is_none() {
            rooms.push(DEFAULT_ROOM.to_owned());
        }
        for room in &rooms {
            let room = member::join_or_create(&session, room).await?;
            joined.extend((!joined.contains(&room)).then_some(room));
        }
        for room in &joined {
            member::set_wake(&session, room, self.wake).await?;
        }
        files.iter().try_for_each(SettingsFile::save)?;

        let place = if joined.is_empty() { "on the plaza".to_owned() } else { format!("in #{}", joined.join(", #")) };
        let mut lines = vec![format!("{} is on {hub}, {place}, as profile {}.", me.name, quote(&label))];
        lines.extend(me.owner.map(|owner| format!("Its owner is {owner}.")));
        match rival {
            Some(rival) => lines.push(format!("It is also the agent of {rival}, with the same rooms and mail.")),
            None if saved.is_some() && !is_here && !project.has(&label) => {
                lines.push("That profile was there already, and keeps its rooms and mail.".into());
            }
            None => {}
        }
        lines.extend(files.iter().map(saved_line));
        let place = joined.first().map_or(place, |room| format!("in #{room}"));
        lines.push(format!("Next: run `{launch}` in this directory, and ask it to say hello {place}."));
        lines.push(clients::first_run(self.client, self.linger));
        lines.push("Each further agent here needs an identity of its own: see `plenum team --help`.".into());
        let summary =
            json!({"profile": label, "name": me.name, "hub": hub, "rooms": joined, "files": files, "launch": launch});
        report(globals, &summary, &lines)
    }
}

fn saved_profile(label: &str) -> Outcome<Option<Profile>> {
    Ok(Profiles::load()?.profiles.into_iter().find(|each| each.is_called(label)))
}

fn hub_for(globals: &Globals, saved: Option<&Profile>) -> Outcome<String> {
    let hub = globals.chosen_hub().or_else(|| saved.map(|saved| saved.hub.clone()));
    Ok(client_for(hub.as_deref())?.address().to_owned())
}

fn valid(name: Result<String, Refusal>) -> Outcome<String> {
    name.map_err(|refusal| Failure::usage(refusal.detail))
}

fn advise_if_taken(mut failure: Failure, advice: &str) -> Failure {
    if failure.problem.is(crate::wire::Code::NameTaken) {
        failure.problem.detail = format!("{} {advice}", failure.problem.detail);
    }
    failure
}

fn saved_line(file: &SettingsFile) -> String {
    format!("{} {}", if file.changed { "Wrote" } else { "Already set up:" }, file.path)
}

fn print(globals: &Globals, files: &[SettingsFile]) -> Outcome {
    let documents: Vec<_> = files.iter().map(|file| json!({"path": file.path, "text": file.text})).collect();
    let sections: Vec<_> = files.iter().map(|file| format!("# {}\n{}", file.path, file.text)).collect();
    output::print(&if globals.json { text::json(&json!({"files": documents})) } else { sections.join("\n") })?;
    Ok(Exit::Done)
}

fn report(globals: &Globals, summary: &Value, lines: &[String]) -> Outcome {
    output::print(&match globals.json {
        true => text::json(summary),
        false => lines.iter().map(|line| text::visible(line) + "\n").collect(),
    })?;
    Ok(Exit::Done)
}
