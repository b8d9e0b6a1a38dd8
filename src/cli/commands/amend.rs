//! Correcting and retracting what was said.

use crate::{
    Globals,
    commands::{
        RetryKey,
        speech::{Basis, RoomLine, say},
    },
    content::Content,
    failure::Outcome,
    session::Session,
    wire::{Correct, Retract, Seq},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Give the whole new text of something that I said. Readers get it in place of the old. Held like a send
    Correct {
        room: String,
        /// The event to correct
        seq: Seq,
        #[command(flatten)]
        content: Content,
        #[command(flatten)]
        seen: Basis,
        #[command(flatten)]
        key: RetryKey,
    },
    /// Withdraw something that I said. Only the history keeps its text
    Retract {
        room: String,
        /// The event to retract
        seq: Seq,
        #[command(flatten)]
        seen: Basis,
        #[command(flatten)]
        key: RetryKey,
    },
}

impl Command {
    pub async fn run(self, globals: &Globals) -> Outcome {
        match self {
            Command::Correct { room, seq, content, seen, key } => {
                let correct = async |content| {
                    let session = Session::open(globals)?;
                    let place = RoomLine::of_event(&session, &room, seq).await?;
                    let seen = seen.or_remembered(&session, &place);
                    say(&session, place, Correct { room, seq, content, seen, key: key.or_fresh() }).await
                };
                content.deliver(correct).await
            }
            Command::Retract { room, seq, seen, key } => {
                let session = Session::open(globals)?;
                let place = RoomLine::of_event(&session, &room, seq).await?;
                let seen = seen.or_remembered(&session, &place);
                say(&session, place, Retract { room, seq, seen, key: key.or_fresh() }).await
            }
        }
    }
}
