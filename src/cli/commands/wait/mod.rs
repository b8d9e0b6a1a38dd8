//! `plenum wait`: block until there is mail, and say so in the way that the caller listens for.

mod bell;
mod lookout;
pub(super) mod mail;
mod post;
pub(super) mod record;

use std::time::Duration;

use serde_json::json;

use crate::{
    Globals,
    commands::seconds,
    failure::{Exit, Outcome},
    hooks::{AgentClient, Input},
    output,
    session::Session,
    text, variable,
    wire::Totals,
    writing::counted,
};
use bell::Bell;
use lookout::Lookout;
use mail::{Announced, Concern, Mail};
use post::{Post, Turn};
use record::Wakes;

/// Not every end of a turn runs a hook, so one waits from its start. It leaves a turn that is still running this
/// long to find its mail.
const STANDBY: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Options {
    /// Give up after this long, with exit code 5 [default: never]
    #[arg(long, value_name = "SPAN", value_parser = seconds)]
    timeout: Option<f64>,
    /// Ride out a hub that is out of reach for this long, then exit with 4 [default: 60; for a hook in the background, no bound]
    #[arg(long, value_name = "SPAN", value_parser = seconds)]
    patience: Option<f64>,
    /// Act as this client's hook: wake it once for each piece of mail, and replace an earlier waiting hook
    #[arg(long, value_name = "CLIENT")]
    hook: Option<Hook>,
    /// With --hook: the state of the client's turn. Mail waits 20 s for one that runs, and is told again if it failed
    #[arg(long, value_name = "STATE", default_value = "ended", requires = "hook")]
    turn: Turn,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Hook {
    Claude,
    Codex,
    Gemini,
}

impl Hook {
    /// None if the hook is to do nothing.
    fn bell(self, turn: Turn, globals: &Globals) -> Option<Bell> {
        let (client, bell) = match self {
            // `claude -p` and the SDKs end with their turn, and a waiting hook would only delay that.
            Self::Claude if variable("CLAUDE_CODE_ENTRYPOINT").is_some_and(|it| it.starts_with("sdk-")) => return None,
            Self::Claude => (AgentClient::Claude, Bell::Rewake),
            Self::Codex if turn == Turn::Running => {
                let input = Some(Input::read()).filter(|input| input.agent_id.is_none())?;
                (AgentClient::Codex, Bell::Queue(input.session_id))
            }
            Self::Codex => (AgentClient::Codex, Bell::KeepTurnGoing),
            Self::Gemini => (AgentClient::Gemini, Bell::KeepTurnGoing),
        };
        (!client.stands_down(globals)).then_some(bell)
    }
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let bell = match self.hook.map(|hook| hook.bell(self.turn, globals)) {
            Some(None) => return Ok(Exit::Done),
            bell => bell.flatten(),
        };
        let span = |secs: f64| Duration::try_from_secs_f64(secs).unwrap_or(Duration::MAX);
        // Nothing would start an idle client's hook again, so it outlasts any outage.
        let is_in_background = bell.as_ref().is_some_and(Bell::is_in_background);
        let usual_patience = if is_in_background { Duration::MAX } else { Duration::from_secs(60) };
        let session = Session::open(globals)?;
        let timeout = self.timeout.map_or(Duration::MAX, span);
        let mut lookout = Lookout::new(&session, timeout, self.patience.map_or(usual_patience, span));
        match bell {
            Some(bell) => wake(bell, self.turn, &session, lookout).await,
            None => report(globals, lookout.watch(&Announced::default()).await?.map(|mail| mail.totals)),
        }
    }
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

async fn wake(bell: Bell, turn: Turn, session: &Session<'_>, mut lookout: Lookout<'_>) -> Outcome {
    let post = Post::take(Wakes::of(session)?, turn, matches!(bell, Bell::Queue(_)))?;
    let watch = async {
        match bell.is_in_background() {
            true => watch_sparingly(turn, &post, session, &mut lookout).await,
            false => lookout.watch(&post.known()?).await,
        }
    };
    let mail = tokio::select! {
        mail = watch => mail?,
        () = post.relieved() => None,
    };
    let Some(mail) = mail else { return Ok(Exit::Done) };
    if !post.announce(mail.announced)? {
        return Ok(Exit::Done);
    }
    bell.ring(&notice(mail.totals))
}

/// Holds a wake back while it would be too soon. All that comes meanwhile makes one wake, and what is read meanwhile none.
async fn watch_sparingly(
    turn: Turn,
    post: &Post,
    session: &Session<'_>,
    lookout: &mut Lookout<'_>,
) -> Outcome<Option<Mail>> {
    while let Some(mail) = lookout.watch(&post.known()?).await? {
        if turn != Turn::Running && post.may_wake_again()? {
            return Ok(Some(mail));
        }
        let pause = async {
            tokio::time::sleep(if turn == Turn::Running { STANDBY } else { Duration::ZERO }).await;
            post.until_it_may_wake().await
        };
        let Ok(paused) = tokio::time::timeout(lookout.time_left(), pause).await else { break };
        paused?;
        // The lookout deals with a hub that has gone.
        if let Ok(Some(mail)) = mail::glance(session, &post.known()?, Concern::Waking).await {
            return Ok(Some(mail));
        }
    }
    Ok(None)
}

/// A model takes this for its user's words, so it is made of numbers alone: nothing that a peer chose.
fn notice(totals: Totals) -> String {
    format!(
        "Plenum: {} for you, and {} with unread messages. Call `next`, and deal with what needs you.",
        counted(totals.items, "item"),
        counted(totals.rooms, "room")
    )
}
