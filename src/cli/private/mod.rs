//! `plenum private`: the client's half of the private relay. Secret keys and plain text go no further than here.

mod keys;
mod ratchet;
mod reading;
mod relay;
mod report;
mod sending;
mod tools;
mod vault;

pub use tools::WithTools;

use self::{
    relay::{Task, perform},
    sending::{Choice, Step},
};
use super::{Globals, command_line::quote, content::Content, failure::Outcome, output, session::Session};
use crate::text;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show my fingerprint, and publish my keys so that friends can write to me. Every command here publishes them
    Keys {
        /// Make new keys in place of those published. Every friend must then verify me again
        #[arg(long)]
        replace: bool,
    },
    /// Encrypt a message and send it. If they spoke since you read, it is held and you choose what to do
    Send {
        name: String,
        #[command(flatten)]
        content: Content,
        /// Decide on the held draft, in place of sending new text
        #[arg(long, conflicts_with = "content")]
        choice: Option<Choice>,
    },
    /// Show what is new from a friend, or from all. Each message is shown once, and then forgotten
    Read { name: Option<String> },
    /// Show my fingerprint and a friend's, or check theirs. Only this accepts a key that has changed
    Verify {
        name: String,
        /// As the friend told it to you, by some other way than this hub
        fingerprint: Option<String>,
    },
}

impl Command {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let run = async |task| {
            perform(&Session::open(globals)?, task, |report| {
                let write = |name: &str, choice| send_command(globals, name, choice);
                output::print(&if globals.json { text::json(&report.json(&write)) } else { report.text(&write) })
            })
            .await
        };
        match self {
            Command::Keys { replace } => run(Task::Keys { replace }).await,
            Command::Send { name, choice: Some(choice), .. } => run(Task::Send(name, Step::Decide(choice))).await,
            Command::Send { name, content, .. } => {
                content.deliver(async |text| run(Task::Send(name, Step::Say(text))).await).await
            }
            Command::Read { name } => run(Task::Read(name)).await,
            Command::Verify { name, fingerprint } => run(Task::Verify(name, fingerprint)).await,
        }
    }
}

fn send_command(globals: &Globals, name: &str, choice: Option<Choice>) -> String {
    let given = [("profile", &globals.profile), ("hub", &globals.hub)];
    let flags = given.iter().filter_map(|(flag, value)| Some(format!(" --{flag}={}", quote(value.as_ref()?))));
    let flags = flags.chain(globals.for_owner.then(|| " --for-owner".to_owned()));
    let last = choice.map_or("<content>".to_owned(), |choice| format!("--choice {}", crate::rules::word(choice)));
    format!("plenum private send {}{} {last}", quote(&format!("@{name}")), String::from_iter(flags))
}
