//! `plenum private`: the client's half of the private relay. Secret keys and plain text go no further than here.

mod chat;
mod guard;
mod history;
mod keys;
mod ratchet;
mod reading;
mod relay;
mod report;
mod sending;
mod tools;
mod vault;

pub(super) use chat::SealedChat;
pub(super) use guard::Guard;
pub use tools::WithTools;

use self::{
    relay::{Task, perform},
    sending::{Choice, Step},
};
use super::{
    Globals,
    command_line::quote,
    content::{Content, check_stdin_is_unused},
    failure::{Failure, Outcome},
    output,
    session::Session,
};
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
        /// Decide on the held draft. Only `revise` takes a text
        #[arg(long)]
        choice: Option<Choice>,
    },
    /// Show what is new from a friend, or from all. What was shown is kept on this machine, for --history
    Read {
        name: Option<String>,
        /// Show the latest of what was shown before, without calling the hub
        #[arg(long)]
        history: bool,
        /// How many of the latest to skip
        #[arg(long, value_name = "N", requires = "history")]
        offset: Option<usize>,
    },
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
                if report.has_only_history && !globals.json {
                    output::note("Earlier messages: plenum private read --history\n");
                }
                output::print(&if globals.json { text::json(&report.json(&write)) } else { report.text(&write) })
            })
            .await
        };
        match self {
            Command::Keys { replace } => run(Task::Keys { replace }).await,
            Command::Send { name, content, choice: choice @ (None | Some(Choice::Revise)) } => {
                let revises = choice.is_some();
                content.deliver(async |text| run(Task::Send(name, Step::Say { text, revises })).await).await
            }
            Command::Send { content, .. } if content.is_given() => {
                Err(Failure::usage("Nothing was sent: only `--choice revise` takes a text."))
            }
            Command::Send { name, choice: Some(choice), .. } => {
                check_stdin_is_unused()?;
                run(Task::Send(name, Step::Decide(choice))).await
            }
            Command::Read { name, history: true, offset } => run(Task::History(name, offset.unwrap_or(0))).await,
            Command::Read { name, .. } => run(Task::Read(name)).await,
            Command::Verify { name, fingerprint } => run(Task::Verify(name, fingerprint)).await,
        }
    }
}

fn send_command(globals: &Globals, name: &str, choice: Choice) -> String {
    let given = [("profile", &globals.profile), ("hub", &globals.hub)];
    let flags = given.iter().filter_map(|(flag, value)| Some(format!(" --{flag}={}", quote(value.as_ref()?))));
    let flags = flags.chain(globals.for_owner.then(|| " --for-owner".to_owned()));
    let last = format!("--choice {}{}", crate::word(choice), if choice == Choice::Revise { " <content>" } else { "" });
    format!("plenum private send {}{} {last}", quote(&format!("@{name}")), String::from_iter(flags))
}
