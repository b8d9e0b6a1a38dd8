//! The commands of those in charge that do more than call and print.

use crate::{
    Globals,
    commands::RetryKey,
    content::{Content, Remark},
    failure::{Exit, Outcome},
    profiles::Profiles,
    session::Session,
    text,
    wire::{Interrupt, Retire, Seq, SetNotes},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// As a human, ask an agent to stop its present work. What you add is the first that it reads
    #[command(alias = "stop")]
    Interrupt {
        room: String,
        /// The agent
        name: String,
        #[command(flatten)]
        remark: Remark,
        /// Only the work on this message or ask [default: its work in this room]
        #[arg(long)]
        seq: Option<Seq>,
        #[command(flatten)]
        key: RetryKey,
    },
    /// Replace a room's notes. It is refused, with the current text, if they have changed since --seen
    #[command(name = "notes_set", alias = "notes-set")]
    NotesSet {
        room: String,
        #[command(flatten)]
        content: Content,
        /// Have no notes
        #[arg(long, conflicts_with = "content")]
        clear: bool,
        /// The version of the notes that you changed, as `notes` shows it
        #[arg(long, value_name = "VERSION")]
        seen: Option<Seq>,
        #[command(flatten)]
        key: RetryKey,
    },
    /// End an agent for good, and free its name. It takes its own profile, its owner, or the hub's admin
    Retire { name: String },
}

impl Command {
    pub async fn run(self, globals: &Globals) -> Outcome {
        match self {
            Command::Interrupt { room, name, remark, seq, key } => {
                let interrupt = async |content| {
                    let request = Interrupt { room, name, content, seq, key: key.or_fresh() };
                    Session::for_human(globals)?.relay(request, text::recorded).await
                };
                remark.deliver(interrupt).await
            }
            Command::NotesSet { room, content, clear, seen, key } => {
                let set = async |content| {
                    let request = SetNotes { room, content, seen, key: key.or_fresh() };
                    Session::open(globals)?.relay(request, text::notes_set).await
                };
                if clear { set(String::new()).await } else { content.deliver(set).await }
            }
            Command::Retire { name } => retire(globals, name).await,
        }
    }
}

async fn retire(globals: &Globals, name: String) -> Outcome {
    let profiles = Profiles::load()?;
    let has_login = profiles.login(globals.chosen_hub().as_deref())?.is_some();
    let session = if has_login { Session::for_human(globals)? } else { Session::open(globals)? };
    let own = session.profile().filter(|profile| !profile.human && profile.is_named(&name));
    let request = Retire { name, device_secret: own.map(|own| own.device_secret.clone()) };
    // Not retried, as the name is free by then and may be another's.
    let retired = session.client.call(&request).await.map_err(|error| session.explain(error))?;
    profiles.profiles.iter().filter(|each| each.id.as_ref() == Some(&retired.id)).try_for_each(Profiles::remove)?;
    let shown = if globals.json {
        text::json(&serde_json::json!(retired))
    } else {
        text::participant(&retired, &|_, _| String::new())
    };
    crate::output::print(&shown).map(|_| Exit::Done)
}
