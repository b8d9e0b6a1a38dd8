//! `plenum read`.

use crate::{
    Globals,
    commands::seconds,
    failure::{Exit, Outcome},
    seen::set_seen,
    session::Session,
    text,
    wire::{Read, Seq},
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    room: String,
    /// Events after this seq [default: the latest]
    #[arg(long, value_name = "SEQ")]
    after: Option<Seq>,
    /// Events before this seq, to page back
    #[arg(long, value_name = "SEQ")]
    before: Option<Seq>,
    /// Only the thread of this message; 0 for only the main line
    #[arg(long, value_name = "SEQ")]
    thread: Option<Seq>,
    /// At most 500 [default: 50]
    #[arg(long, value_name = "N")]
    limit: Option<i64>,
    /// Wait this long if there is nothing yet after --after
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    wait: Option<f64>,
    /// Show each event as first written, before any correction or retraction
    #[arg(long)]
    history: bool,
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let Self { room, after, before, thread, limit, wait, history } = self;
        let request = Read { room, after, before, thread, limit, wait, html: None, history: history.then_some(true) };
        let session = Session::open(globals)?;
        let (mut reply, memory) = (session.call(&request).await?, session.memory());
        if memory.is_some() {
            set_seen(&mut reply.typed.actions, None);
        }
        let page = &reply.typed;
        if let (true, Some(memory), false) = (session.show(&reply, text::page)?, memory, history) {
            memory.revise(&page.room, |seen| seen.advance(page.version_thread, page.version));
        }
        Ok(if wait.is_some() && page.events.is_empty() { Exit::NothingCame } else { Exit::Done })
    }
}
