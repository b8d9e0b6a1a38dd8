//! How a waiting hook gets its notice to the model.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::{
    failure::{Exit, Failure, Outcome},
    output, text,
};

/// Claude Code wakes its model when a background hook exits with 2, which elsewhere is wrong usage.
const REWAKE: Exit = Exit::Usage;

pub enum Bell {
    /// Claude Code's.
    Rewake,
    /// Codex and Gemini CLI go on with a turn whose end a hook refuses.
    KeepTurnGoing,
    /// Codex starts a turn for a message that is queued for this thread.
    Queue(String),
}

impl Bell {
    /// The others hold their client up while they wait.
    pub fn is_in_background(&self) -> bool {
        !matches!(self, Self::KeepTurnGoing)
    }

    pub fn ring(&self, notice: &str) -> Outcome {
        match self {
            Self::Rewake => {
                output::note(&format!("{notice}\n"));
                return Ok(REWAKE);
            }
            Self::KeepTurnGoing => drop(output::print(&text::json(&json!({"decision": "block", "reason": notice})))?),
            Self::Queue(thread) => queue(thread, notice)?,
        }
        Ok(Exit::Done)
    }
}

fn queue(thread: &str, notice: &str) -> Outcome<()> {
    let mut codex = Command::new("codex");
    codex.args(["queue", &format!("--thread={thread}"), "--message", notice]).stdout(Stdio::null());
    let status = codex.status().map_err(|error| Failure::failed(format!("Cannot run `codex queue`: {error}")))?;
    if status.success() { Ok(()) } else { Err(Failure::failed(format!("`codex queue` failed ({status})."))) }
}
