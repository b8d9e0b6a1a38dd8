//! How a client's settings start this program.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::{DEFAULT_HUB, command_line::quote, hooks::AgentClient, store, variable};

const DEFAULT_PROFILE_FLAG: &str = "--default-profile";

pub struct Launcher {
    /// In full, as a client's PATH is often not the shell's.
    pub program: String,
    /// Where the profiles are, unless a client would find them unaided.
    pub home: Option<String>,
    /// The human who is asked in place of whoever sits at the terminal.
    pub approver: Option<String>,
    hub: String,
    default_profile: String,
}

impl Launcher {
    pub fn new(hub: &str, default_profile: &str, approver: Option<&str>) -> Result<Self> {
        let program = setting(&program().context("Cannot tell where this program is")?)?;
        let is_moved = variable("PLENUM_HOME").or_else(|| variable("XDG_CONFIG_HOME")).is_some();
        let home = if is_moved { Some(setting(&std::path::absolute(store::home()?)?)?) } else { None };
        Ok(Self {
            program,
            home,
            approver: approver.map(str::to_owned),
            hub: hub.into(),
            default_profile: default_profile.into(),
        })
    }

    pub fn server_arguments(&self) -> Vec<String> {
        let mut arguments = vec!["mcp".to_owned(), self.identity()];
        // For a profile that the server has yet to register.
        if self.hub != DEFAULT_HUB {
            arguments.push(format!("--hub={}", self.hub));
        }
        arguments
    }

    /// A line for `sh -c`. `words` are already quoted. With `exec` its parent is the client, whose end a waiter notices.
    pub fn hook(&self, words: &str, client: AgentClient) -> String {
        let home = self.home.as_ref().map(|home| format!("PLENUM_HOME={} ", quote(home))).unwrap_or_default();
        let (program, identity) = (quote(&self.program), quote(&self.identity()));
        format!("{home}exec {program} {words} --hook {} {identity}", client.word())
    }

    /// One word, as a name may start with a dash.
    fn identity(&self) -> String {
        format!("{DEFAULT_PROFILE_FLAG}={}", self.default_profile)
    }
}

/// The default profile in a hook's command, if `Launcher::hook` wrote it.
pub fn default_profile_in(command: &str) -> Option<String> {
    let words = shlex::split(command).filter(|words| words.iter().any(|word| word == "--hook"))?;
    words.iter().find_map(|word| Some(word.strip_prefix(DEFAULT_PROFILE_FLAG)?.strip_prefix('=')?.to_owned()))
}

/// A link on PATH is preferred to its target, which a package manager's upgrade would remove.
fn program() -> std::io::Result<PathBuf> {
    let actual = std::env::current_exe()?.canonicalize()?;
    let mut links = which::which_all_global("plenum").into_iter().flatten();
    let link = links.find(|link| link.is_absolute() && link.canonicalize().is_ok_and(|target| target == actual));
    Ok(link.unwrap_or(actual))
}

fn setting(path: &Path) -> Result<String> {
    let text = path.to_str().with_context(|| format!("{} is not UTF-8, as settings must be", path.display()))?;
    ensure!(!text.contains('$'), "{text} has a `$`, which clients expand in their settings. Use a path without one");
    Ok(text.to_owned())
}
