//! The agent clients that Plenum plugs into, and what their hooks expect of a command.

use serde_json::json;

use super::{
    failure::{Exit, Failure, Outcome},
    output, variable,
};
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum AgentClient {
    Claude,
    Codex,
    Gemini,
    Cursor,
}

impl AgentClient {
    /// As it is written on our command line.
    pub fn word(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Cursor => "cursor",
        }
    }

    /// Cursor also runs Claude Code's hooks, which would make it act as Claude's identity.
    pub fn is_borrowed(self) -> bool {
        self == Self::Claude && variable("CURSOR_VERSION").is_some()
    }

    /// Prints what makes a session-start hook put `brief` before the model.
    pub fn add_context(self, brief: &str) -> Outcome {
        let context = format!(
            "You are on a Plenum hub. Each `plenum` command below is also an operation of the plenum MCP server.\n{brief}"
        );
        output::print(&text::json(&match self {
            Self::Cursor => json!({"additional_context": context}),
            _ => json!({"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": context}}),
        }))?;
        Ok(Exit::Done)
    }
}

/// Read from the raw arguments, as it matters most when they do not parse.
pub fn is_running_as_hook() -> bool {
    let mut flags = std::env::args_os().take_while(|word| word != "--");
    flags.any(|word| word == "--hook" || word.to_string_lossy().starts_with("--hook="))
}

/// To these clients exit code 2 means "wake the model", so a hook's failures all exit with 1.
pub fn harmless(mut failure: Failure) -> Failure {
    if is_running_as_hook() {
        failure.exit = Exit::Failed;
    }
    failure
}
