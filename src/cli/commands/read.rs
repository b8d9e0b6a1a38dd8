//! `plenum read`.

use crate::{
    Globals,
    commands::seconds,
    failure::{Exit, Outcome},
    session::Session,
    sight::Sight,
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
    #[arg(long, value_name = "SPAN", value_parser = seconds)]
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
        let reply = session.call(&request).await?;
        let page = &reply.typed;
        session.show_words(&reply, text::page, (!history).then(|| Sight::of_page(page))).await?;
        Ok(if wait.is_some() && page.events.is_empty() { Exit::NothingCame } else { Exit::Done })
    }
}
