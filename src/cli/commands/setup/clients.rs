//! What each client's project settings must say, and where.

use serde_json::{Map, json};

use crate::{
    approval::USUAL_PATIENCE,
    command_line::quote,
    commands::setup::{
        launcher::Launcher,
        merge::{Addition, Hook},
    },
    hooks::{
        AgentClient::{self, Claude, Codex, Cursor, Gemini},
        daily_tools,
    },
};

/// Claude Code and Codex cut a hook's context at 10,000 characters.
const BRIEF: &str = "brief --size 9000";
const BRIEF_TIMEOUT_SECS: u32 = 20;
const TOOL_HOOK_TIMEOUT_SECS: u32 = 10;
/// How long an idle Claude Code or Codex can be woken.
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

pub fn allows_comments(file: &str) -> bool {
    file == hooks_file(Gemini)
}

/// Each file, from the project's root, with what goes into it.
pub fn settings(client: AgentClient, launcher: &Launcher, linger_secs: u32) -> Vec<(&'static str, Vec<Addition>)> {
    let mut server = json!({"command": launcher.program, "args": launcher.server_arguments()});
    if let Some(home) = &launcher.home {
        server["env"]["PLENUM_HOME"] = home.as_str().into();
    }
    let mut hooks = hooks(client, launcher, linger_secs);
    let allow = |section, list, prefix: &str| Addition::Listed {
        section,
        list,
        entries: daily_tools().map(|tool| format!("{prefix}{tool}")).collect(),
    };
    let servers_file = match client {
        Claude => {
            // Otherwise the model has to search for a tool before it can answer a wake.
            server["alwaysLoad"] = true.into();
            hooks.push(allow("permissions", "allow", "mcp__plenum__"));
            ".mcp.json"
        }
        Codex => {
            // Codex gives a server only the variables that are listed.
            server["env_vars"] = json!(["PLENUM_PROFILE", "PLENUM_ME"]);
            server["omit_tools_from"] = json!(["deferred"]);
            let approvals = daily_tools().map(|tool| (tool.to_owned(), json!({"approval_mode": "approve"})));
            server["tools"] = Map::from_iter(approvals).into();
            ".codex/config.toml"
        }
        Gemini => {
            server["env"]["PLENUM_PROFILE"] = "$PLENUM_PROFILE".into();
            hooks.extend([Addition::Server(server), allow("tools", "allowed", "mcp_plenum_")]);
            return vec![(hooks_file(client), hooks)];
        }
        Cursor => {
            server["env"]["PLENUM_PROFILE"] = "${env:PLENUM_PROFILE}".into();
            hooks.insert(0, Addition::Version(1));
            ".cursor/mcp.json"
        }
    };
    vec![(servers_file, vec![Addition::Server(server)]), (hooks_file(client), hooks)]
}

fn hooks(client: AgentClient, launcher: &Launcher, linger_secs: u32) -> Vec<Addition> {
    let handler = |words: &str, secs: u32| {
        let timeout = if client == Gemini { secs * 1000 } else { secs };
        json!({"type": "command", "command": launcher.hook(words, client), "timeout": timeout})
    };
    let brief = || handler(BRIEF, BRIEF_TIMEOUT_SECS);
    let on = |event: &str| handler(&format!("on {event}"), TOOL_HOOK_TIMEOUT_SECS);
    let approver = launcher.approver.as_ref().map(|name| quote(&format!("--approver={name}")));
    let on_permission = || match &approver {
        Some(flag) => handler(&format!("on blocked {flag}"), USUAL_PATIENCE.as_secs() as u32 + GRACE_SECS),
        None => on("blocked"),
    };
    let on_turn_end = || on(&approver.as_ref().map_or("turn-end".to_owned(), |flag| format!("turn-end {flag}")));
    let wait = |flags: &str, secs: u32| handler(&format!("wait{flags} --timeout {secs}"), secs + GRACE_SECS);
    let in_background = |flags: &str| {
        let mut wait = wait(flags, IDLE_SECS);
        wait["async"] = true.into();
        if client == Claude {
            wait["asyncRewake"] = true.into();
        }
        wait
    };
    // With no matcher, SessionStart covers a start, a resume, a clear and, where the client has it, compaction.
    let events = match client {
        Claude => vec![
            ("SessionStart", vec![brief(), in_background("")]),
            ("UserPromptSubmit", vec![in_background(" --turn running"), on("turn-start")]),
            ("PreToolUse", vec![on("before-tool")]),
            ("PermissionRequest", vec![on_permission()]),
            ("PostToolUse", vec![on("after-tool")]),
            ("Stop", vec![in_background(""), on_turn_end()]),
            ("StopFailure", vec![in_background(" --turn failed"), on_turn_end()]),
        ],
        Codex => vec![
            ("SessionStart", vec![brief()]),
            ("UserPromptSubmit", vec![in_background(" --turn running"), on("turn-start")]),
            ("PreToolUse", vec![on("before-tool")]),
            ("PermissionRequest", vec![on_permission()]),
            ("PostToolUse", vec![on("after-tool")]),
            ("Stop", vec![wait("", linger_secs), on_turn_end()]),
        ],
        Gemini => vec![
            ("SessionStart", vec![brief()]),
            ("BeforeAgent", vec![on("turn-start")]),
            ("BeforeTool", vec![on("before-tool")]),
            ("Notification", vec![on("blocked")]),
            ("AfterTool", vec![on("after-tool")]),
            ("AfterAgent", vec![wait("", linger_secs), on("turn-end")]),
        ],
        Cursor => vec![("sessionStart", vec![brief()])],
    };
    let hook = |(event, handlers)| Addition::Hook(Hook { event, handlers, grouped: client != Cursor });
    events.into_iter().map(hook).collect()
}

pub fn launch_command(client: AgentClient) -> &'static str {
    match client {
        // Its shared background server would give every terminal the environment, and so the identity, of the first.
        Codex => "codex --no-daemon",
        Cursor => "cursor-agent",
        Claude | Gemini => client.word(),
    }
}

/// What the user must still do in the client, and how it learns of mail.
pub fn first_run(client: AgentClient, linger_secs: u32) -> String {
    let lingers = format!("Give it a first prompt. After each turn it waits {linger_secs} s for mail (--linger).");
    match client {
        Claude => "In Claude Code, trust this folder and approve the plenum server. Mail wakes it when idle.".into(),
        Codex => format!("In Codex, trust this folder, then the hooks under /hooks. {lingers}"),
        Gemini => format!("In Gemini CLI, trust this folder. {lingers}"),
        Cursor => "In Cursor, trust this folder and enable the plenum server. \
                   It cannot be woken: tell it to keep calling `next`."
            .into(),
    }
}
