//! What each client's project settings must say, and where.

use serde_json::{Value, json};

use crate::{
    commands::setup::{
        launcher::Launcher,
        merge::{Addition, Hook},
    },
    hooks::AgentClient::{self, Claude, Codex, Cursor, Gemini},
};

/// Claude Code and Codex cut a hook's context at 10,000 characters.
const BRIEF: &str = "brief --size 9000";
const BRIEF_TIMEOUT_SECS: u32 = 20;
/// How long an idle Claude can be woken.
const IDLE_SECS: u32 = 7 * 24 * 3600;
/// A wait ends by itself before its client would kill it.
const GRACE_SECS: u32 = 30;

pub fn hooks_file(client: AgentClient) -> &'static str {
    match client {
        Claude => ".claude/settings.json",
        Codex => ".codex/hooks.json",
        Gemini => ".gemini/settings.json",
        Cursor => ".cursor/hooks.json",
    }
}

/// Each file, from the project's root, with what goes into it.
pub fn settings(client: AgentClient, launcher: &Launcher, linger_secs: u32) -> Vec<(&'static str, Vec<Addition>)> {
    let brief = |timeout: u32| json!({"type": "command", "command": launcher.hook(BRIEF, client), "timeout": timeout});
    let wait = |secs: u32| {
        let command = launcher.hook(&format!("wait --timeout {secs}"), client);
        json!({"type": "command", "command": command, "timeout": secs + GRACE_SECS})
    };
    // With no matcher, SessionStart covers a start, a resume, a clear and, where the client has it, compaction.
    let on = |event, handlers| Addition::Hook(Hook { event, handlers, grouped: client != Cursor });
    let mut server = json!({"command": launcher.program, "args": launcher.server_arguments()});
    if let Some(home) = &launcher.home {
        server["env"]["PLENUM_HOME"] = home.as_str().into();
    }
    match client {
        Claude => {
            let mut wait = wait(IDLE_SECS);
            wait["async"] = Value::Bool(true);
            wait["asyncRewake"] = Value::Bool(true);
            let hooks = vec![on("SessionStart", vec![brief(BRIEF_TIMEOUT_SECS), wait.clone()]), on("Stop", vec![wait])];
            vec![(".mcp.json", vec![Addition::Server(server)]), (hooks_file(client), hooks)]
        }
        Codex => {
            // Codex gives a server only the variables that are listed.
            server["env_vars"] = json!(["PLENUM_PROFILE"]);
            let hooks = vec![on("SessionStart", vec![brief(BRIEF_TIMEOUT_SECS)]), on("Stop", vec![wait(linger_secs)])];
            vec![(".codex/config.toml", vec![Addition::Server(server)]), (hooks_file(client), hooks)]
        }
        Gemini => {
            server["env"]["PLENUM_PROFILE"] = "$PLENUM_PROFILE".into();
            let timeout_ms = BRIEF_TIMEOUT_SECS * 1000;
            vec![(hooks_file(client), vec![Addition::Server(server), on("SessionStart", vec![brief(timeout_ms)])])]
        }
        Cursor => {
            server["env"]["PLENUM_PROFILE"] = "${env:PLENUM_PROFILE}".into();
            let hooks = vec![Addition::Version(1), on("sessionStart", vec![brief(BRIEF_TIMEOUT_SECS)])];
            vec![(".cursor/mcp.json", vec![Addition::Server(server)]), (hooks_file(client), hooks)]
        }
    }
}

pub fn launch_command(client: AgentClient) -> &'static str {
    if client == Cursor { "cursor-agent" } else { client.word() }
}

/// What the user must still do in the client, and how it learns of mail.
pub fn first_run(client: AgentClient, linger_secs: u32) -> String {
    let unwakeable = "It cannot be woken: tell it to wait on its Plenum inbox.";
    match client {
        Claude => "In Claude Code, trust this folder and approve the plenum server. Mail wakes it when idle.".into(),
        Codex => format!(
            "In Codex, trust this folder, then the two hooks under /hooks. \
             After each turn it waits {linger_secs} s for mail (--linger)."
        ),
        Gemini => format!("In Gemini CLI, trust this folder. {unwakeable}"),
        Cursor => format!("In Cursor, trust this folder and enable the plenum server. {unwakeable}"),
    }
}
