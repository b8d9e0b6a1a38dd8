//! `plenum next`.

use crate::{
    Globals,
    commands::seconds,
    failure::{Exit, Outcome},
    session::Session,
    sight::{check_may_take_news, take_in_news},
    text,
    wire::{Next, USUAL_WAIT_SECS},
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// How long to wait if there is nothing new, up to 5m
    #[arg(long, value_name = "SPAN", value_parser = seconds, default_value_t = USUAL_WAIT_SECS)]
    wait: f64,
    /// Only this room
    #[arg(long)]
    room: Option<String>,
    /// The most text to print [default: 8000]
    #[arg(long, value_name = "BYTES")]
    size: Option<i64>,
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        check_may_take_news()?;
        let (Self { wait, room, size }, session) = (self, Session::open(globals)?);
        let reply = session.call(&Next { ack: None, wait: Some(wait), room, size }).await?;
        if session.show(&reply, text::news)? {
            take_in_news(&reply.typed, &session.client, session.memory().as_ref()).await;
        }
        Ok(if reply.typed.is_empty() { Exit::NothingCame } else { Exit::Done })
    }
}
