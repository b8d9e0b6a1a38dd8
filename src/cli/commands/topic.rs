//! `plenum topic`, which clears a topic only when told to.

use crate::{Globals, commands::RetryKey, failure::Outcome, session::Session, text, wire::SetTopic};

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    room: String,
    #[arg(required_unless_present = "clear")]
    topic: Option<String>,
    /// Have no topic
    #[arg(long, conflicts_with = "topic")]
    clear: bool,
    #[command(flatten)]
    key: RetryKey,
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let request = SetTopic { room: self.room, topic: self.topic, key: self.key.or_fresh() };
        Session::open(globals)?.relay(request, text::room_state).await
    }
}
