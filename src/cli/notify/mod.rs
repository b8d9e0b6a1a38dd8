//! `plenum notify`: reaching a human who is away from the page. It is that human's tool, and acts as them.

mod buttons;
mod exec;
mod notice;
mod notifier;
mod ntfy;
mod settings;

use std::time::Duration;

pub use settings::{PUBLIC_SERVER, SetUp, Settings};

use crate::{
    Globals,
    failure::{Exit, Failure, Outcome},
    output::{self, log},
    session::Session,
    signals::interruption,
    span,
    store::{self, Locked},
    wire::{Me, ParticipantKind, WhoAmI},
};
use notifier::{LOOK_INTERVAL, Notifier};
use settings::Flags;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Options {
    #[command(subcommand)]
    command: Option<Command>,
    /// How long something may stay unread before you hear of it
    #[arg(long, value_name = "SPAN", default_value = "20s", value_parser = span)]
    after: Duration,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make a secret ntfy topic and show it as a QR code, or save a command to use in its place
    Setup(SetUp),
    /// Forget that set-up, which ends its notices and its buttons
    Off,
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let session = Session::for_human(globals)?;
        let me = session.look_up(&WhoAmI::new()).await?;
        if me.kind != ParticipantKind::Human {
            return Err(Failure::usage(format!(
                "That is for a human, and {} is an agent. Give your own --profile.",
                me.name
            )));
        }
        match self.command {
            Some(Command::Setup(set_up)) => set_up.run(&me.id, globals.json).await,
            Some(Command::Off) => {
                Settings::default().save(&me.id)?;
                output::print(if globals.json { "{}\n" } else { "Notices are off.\n" })?;
                Ok(Exit::Done)
            }
            None => {
                let interrupted = interruption()?;
                tokio::select! {
                    ended = self.notify(&session, &me) => ended,
                    () = interrupted => Ok(Exit::Interrupted),
                }
            }
        }
    }

    async fn notify(&self, session: &Session<'_>, me: &Me) -> Outcome {
        let file = Locked::try_open(store::home()?.join(format!("notify/{}-sent.json", store::name_for(&me.id))))?;
        let file = file.ok_or_else(|| Failure::failed(format!("Another notifier already runs for {}.", me.name)))?;
        let load = || Settings::load(&me.id).map(|saved| self.flags.over(saved));
        loop {
            let settings = load()?;
            let no_channel =
                || Failure::usage("There is nowhere to send notices. Run `plenum notify setup`, or give --exec.");
            let notifier =
                Notifier::new(session, &me.name, &settings, settings.channel.as_ref().ok_or_else(no_channel)?, &file)?;
            log(&format!("Telling {} of what stays unread for {:?}.", me.name, self.after));
            // A topic that has leaked must be out of use as soon as there is a new one.
            let changed = async {
                while load().is_ok_and(|now| now == settings) {
                    tokio::time::sleep(LOOK_INTERVAL / 4).await;
                }
            };
            tokio::select! {
                biased;
                () = changed => {}
                ended = notifier.run(self.after) => return ended,
            }
        }
    }
}
