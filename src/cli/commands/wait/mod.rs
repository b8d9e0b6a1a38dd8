//! `plenum wait`: block until there is mail, and say so in the way that the caller listens for.

mod lookout;
mod post;

use std::time::Duration;

use serde_json::json;

use crate::{
    Globals,
    commands::seconds,
    failure::{Exit, Failure, Outcome},
    hooks::AgentClient,
    output,
    session::Session,
    text, variable,
    wire::Totals,
    writing::counted,
};
use lookout::{Announced, Lookout};
use post::Post;

/// Claude Code wakes its model when a background hook exits with 2, which elsewhere is wrong usage.
const REWAKE: Exit = Exit::Usage;

#[derive(clap::Args)]
pub struct Options {
    /// Give up after this long, with exit code 5 [default: never]
    #[arg(long, value_name = "SPAN", value_parser = seconds)]
    timeout: Option<f64>,
    /// Ride out a hub that is out of reach for this long, then exit with 4 [default: 60; for Claude's hook, no bound]
    #[arg(long, value_name = "SPAN", value_parser = seconds)]
    patience: Option<f64>,
    /// Act as this client's hook: wake it once for each piece of mail, and replace an earlier waiting hook
    #[arg(long, value_name = "CLIENT")]
    hook: Option<Hook>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Hook {
    Claude,
    Codex,
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        if self.hook == Some(Hook::Claude) && !claude_can_be_woken() {
            return Ok(Exit::Done);
        }
        let span = |secs: f64| Duration::try_from_secs_f64(secs).unwrap_or(Duration::MAX);
        // Nothing would start an idle Claude's hook again, so it outlasts any outage.
        let usual_patience = if self.hook == Some(Hook::Claude) { Duration::MAX } else { Duration::from_secs(60) };
        let session = Session::open(globals)?;
        let timeout = self.timeout.map_or(Duration::MAX, span);
        let lookout = Lookout::new(&session, timeout, self.patience.map_or(usual_patience, span));
        match self.hook {
            Some(hook) => wake(hook, &session, lookout).await,
            None => report(globals, lookout.watch(Announced::default()).await?.map(|mail| mail.totals)),
        }
    }
}

/// `claude -p` and the SDKs end with their turn, and a waiting hook would only delay that.
fn claude_can_be_woken() -> bool {
    let is_headless = variable("CLAUDE_CODE_ENTRYPOINT").is_some_and(|entry| entry.starts_with("sdk-"));
    !is_headless && !AgentClient::Claude.is_borrowed()
}

fn report(globals: &Globals, mail: Option<Totals>) -> Outcome {
    output::print(&match (globals.json, mail) {
        (true, Some(totals)) => text::json(&json!({"outcome": "mail", "totals": totals})),
        (true, None) => text::json(&json!({"outcome": "timed_out"})),
        (false, Some(totals)) => notice(totals) + "\n",
        (false, None) => "Nothing came.\n".to_owned(),
    })?;
    Ok(if mail.is_some() { Exit::Done } else { Exit::NothingCame })
}

async fn wake(hook: Hook, session: &Session<'_>, lookout: Lookout<'_>) -> Outcome {
    let no_profile =
        || Failure::usage("A hook needs a profile to remember its wakes. `plenum setup CLIENT` makes one.");
    let (post, announced) = Post::take(session.profile().ok_or_else(no_profile)?)?;
    let mail = tokio::select! {
        mail = lookout.watch(announced) => mail?,
        () = post.relieved() => None,
    };
    let Some(mail) = mail else { return Ok(Exit::Done) };
    if !post.announce(mail.announced)? {
        return Ok(Exit::Done);
    }
    match hook {
        Hook::Claude => {
            output::note(&(notice(mail.totals) + "\n"));
            Ok(REWAKE)
        }
        Hook::Codex => {
            output::print(&text::json(&json!({"decision": "block", "reason": notice(mail.totals)})))?;
            Ok(Exit::Done)
        }
    }
}

/// A model takes this for its user's words, so it is made of numbers alone: nothing that a peer chose.
fn notice(totals: Totals) -> String {
    format!(
        "Plenum: {} for you, and {} with unread messages. Call `inbox`, deal with what needs you, then `ack` its receipt.",
        counted(totals.items, "item"),
        counted(totals.rooms, "room")
    )
}
