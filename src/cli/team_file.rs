//! `plenum.toml`: a team as `plenum up` starts it. It holds no secret, and nothing of one machine's.

use std::{io::ErrorKind, num::NonZeroUsize, path::PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use crate::{DEFAULT_HUB, hooks::AgentClient, names, span};

pub const NAME: &str = "plenum.toml";
const MAX_MEMBERS: usize = 32;
const USUAL_TIMEOUT: &str = "1h";
const TEMPLATE: &str = r#"# `plenum up` starts this team. This file holds no secret, so commit it.
room = ""
# Who may start the members, beside each other and whoever runs `plenum up`.
from = []
# For each member. Talk among the agents gets half of the runs at most.
runs_per_hour = 60
timeout = "1h"
# Whoever runs `plenum up` is asked for permissions, unless `approver = "NAME"` says otherwise.
"#;
const MEMBER_HELP: &str = "\n# A member may also have a `worktree` of its own, such as \"../coder\", and its own `command`, `mode` and budget.\n";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TeamFile {
    pub room: String,
    pub hub: Option<String>,
    #[serde(default)]
    pub from: Vec<String>,
    pub approver: Option<String>,
    runs_per_hour: Option<NonZeroUsize>,
    timeout: Option<String>,
    #[serde(default, rename = "member")]
    pub members: Vec<Member>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    pub name: String,
    client: Option<AgentClient>,
    #[serde(default)]
    role: String,
    pub worktree: Option<PathBuf>,
    command: Option<Vec<String>>,
    /// False for a plain command.
    acp: Option<bool>,
    mode: Option<String>,
    runs_per_hour: Option<NonZeroUsize>,
    timeout: Option<String>,
}

impl TeamFile {
    /// The current directory's, if it has one.
    pub fn load() -> Result<Option<Self>> {
        let text = match std::fs::read_to_string(NAME) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.with_context(|| format!("Cannot read {NAME}"))?,
        };
        let file = toml_edit::de::from_str::<Self>(&text).map_err(|error| {
            let line = error.span().map(|span| format!("line {}: ", text[..span.start].matches('\n').count() + 1));
            anyhow!("{}{}", line.unwrap_or_default(), error.message())
        });
        file.and_then(Self::checked).map(Some).with_context(|| format!("Repair {NAME}"))
    }

    fn checked(mut self) -> Result<Self> {
        ensure!((1..=MAX_MEMBERS).contains(&self.members.len()), "a team has 1 to {MAX_MEMBERS} of [[member]]");
        self.room = names::validate(&self.room).map_err(|refusal| anyhow!("`room`: {}", refusal.detail))?;
        for name in
            self.members.iter_mut().map(|member| &mut member.name).chain(&mut self.from).chain(&mut self.approver)
        {
            *name = names::validate_participant(names::bare(name)).map_err(|refusal| anyhow!(refusal.detail))?;
        }
        for timeout in self.members.iter().flat_map(|member| &member.timeout).chain(&self.timeout) {
            span(timeout).map_err(|forms| anyhow!("`timeout` is {timeout:?}: {forms}"))?;
        }
        for Member { name, client, command, acp, mode, .. } in &self.members {
            match (command, client) {
                (Some(command), _) => ensure!(!command.is_empty(), "the `command` of {name} is empty"),
                (None, Some(_)) => ensure!(*acp != Some(false), "{name} has `acp = false`, and so needs a `command`"),
                (None, None) => bail!("{name} needs a `client` or a `command`"),
            }
            ensure!(mode.is_none() || *acp != Some(false), "{name} has `acp = false`, and so no `mode`");
        }
        Ok(self)
    }

    /// What follows `plenum run` for a member, apart from the room and the people.
    pub fn arguments(&self, member: &Member) -> Vec<String> {
        let timeout = member.timeout.as_deref().or(self.timeout.as_deref()).unwrap_or(USUAL_TIMEOUT);
        let mut words = vec![format!("--timeout={timeout}")];
        words.extend(member.runs_per_hour.or(self.runs_per_hour).map(|runs| format!("--runs-per-hour={runs}")));
        words.extend((!member.role.trim().is_empty()).then(|| format!("--role={}", member.role)));
        if member.speaks_acp() {
            let mode = member.mode.as_deref().or(member.client.and_then(asking_mode));
            words.extend(["--acp".to_owned()].into_iter().chain(mode.map(|mode| format!("--mode={mode}"))));
        }
        words.push("--".to_owned());
        words.extend(member.command.clone().or(member.client.map(adapter)).unwrap_or_default());
        words
    }
}

impl Member {
    pub fn speaks_acp(&self) -> bool {
        self.acp != Some(false)
    }
}

/// It edits its own checkout freely, and asks a human for the rest. By default these two would ask a model.
fn asking_mode(client: AgentClient) -> Option<&'static str> {
    match client {
        AgentClient::Claude => Some("acceptEdits"),
        AgentClient::Codex => Some("workspace-write"),
        AgentClient::Gemini | AgentClient::Cursor => None,
    }
}

/// The installed one, or else the release that the tests run.
fn adapter(client: AgentClient) -> Vec<String> {
    let (program, version) = match client {
        AgentClient::Claude => ("claude-agent-acp", "0.117.1"),
        AgentClient::Codex => ("codex-acp", "2.14.1"),
        AgentClient::Gemini => return vec!["gemini".into(), "--acp".into()],
        AgentClient::Cursor => return vec!["cursor-agent".into(), "acp".into()],
    };
    match which::which_global(program) {
        Ok(_) => vec![program.into()],
        Err(_) => vec!["npx".into(), "--yes".into(), format!("@agentclientprotocol/{program}@{version}")],
    }
}

/// `text` with these members in it, and otherwise as it was written.
pub fn with_team<'a>(
    text: &str,
    room: &str,
    hub: &str,
    approver: Option<&str>,
    members: impl Iterator<Item = (&'a str, AgentClient)>,
) -> Result<String> {
    let mut file: DocumentMut = if text.is_empty() { TEMPLATE } else { text }.parse()?;
    // A comment at the end would stay there, below the members.
    let closing = if text.is_empty() { file.trailing().as_str().unwrap_or_default().to_owned() } else { String::new() };
    if text.is_empty() {
        file.set_trailing("");
    }
    let hub = Some(hub).filter(|&hub| hub != DEFAULT_HUB || file.contains_key("hub"));
    for (key, given) in [("room", Some(room)), ("hub", hub), ("approver", approver)] {
        given.into_iter().for_each(|given| set(&mut file, key, given));
    }
    let listed = file.entry("member").or_insert(Item::ArrayOfTables(ArrayOfTables::new())).as_array_of_tables_mut();
    let listed = listed.with_context(|| format!("Write each member in {NAME} under [[member]]"))?;
    for (name, client) in members {
        let is_it = |table: &Table| {
            table.get("name").and_then(Item::as_str).is_some_and(|it| names::key(it) == names::key(name))
        };
        let is_first = listed.is_empty();
        if let Some(table) = listed.iter_mut().find(|table| is_it(table)) {
            set(table, "client", client.word());
            continue;
        }
        let mut table =
            Table::from_iter([("name", value(name)), ("client", value(client.word())), ("role", value(""))]);
        if is_first {
            table.decor_mut().set_prefix(format!("{closing}{MEMBER_HELP}"));
        }
        listed.push(table);
    }
    Ok(written_like(text, &file))
}

fn set(table: &mut Table, key: &str, text: &str) {
    if table.get(key).and_then(Item::as_str) != Some(text) {
        table[key] = value(text);
    }
}

/// With the line ends of `original`, as the editor writes bare line feeds.
pub fn written_like(original: &str, document: &DocumentMut) -> String {
    let has_crlf = original.contains("\r\n") && !original.replace("\r\n", "").contains('\n');
    let written = document.to_string();
    if has_crlf { written.replace("\r\n", "\n").replace('\n', "\r\n") } else { written }
}
