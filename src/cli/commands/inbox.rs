use crate::{
    Globals,
    commands::{one_of, seconds},
    failure::{Exit, Outcome},
    session::Session,
    text,
    wire::{Ack, CheckInbox, ItemKind, Seq},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// A glance without the words: what is addressed to me, which rooms have unread speech, and what awaits my decision
    Inbox {
        /// Wait this long if there is nothing new
        #[arg(long, value_name = "SPAN", value_parser = seconds)]
        wait: Option<f64>,
        /// Bounds each list; at most 200 [default: 20]
        #[arg(long, value_name = "N")]
        limit: Option<i64>,
        /// Only entries of this kind
        #[arg(long, value_parser = one_of::<ItemKind>(&["ask", "answer", "ball", "invitation", "draft", "direct", "mention", "reply"]))]
        kind: Option<ItemKind>,
        /// Only this room
        #[arg(long)]
        room: Option<String>,
        /// Include acked items
        #[arg(long)]
        all: bool,
        /// How many to skip in each list
        #[arg(long, value_name = "N")]
        offset: Option<i64>,
    },
    /// Mark what the inbox showed as dealt with. What arrived later stays new
    Ack {
        /// From `plenum inbox`
        #[arg(required_unless_present_any = ["items", "rooms"])]
        receipt: Option<String>,
        /// Only these items
        #[arg(long, value_name = "ID,...", value_delimiter = ',')]
        items: Option<Vec<String>>,
        /// Move my read mark in these rooms
        #[arg(long, value_name = "ROOM=SEQ,...", value_delimiter = ',', value_parser = read_mark)]
        rooms: Option<Vec<(String, Seq)>>,
    },
}

impl Command {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let session = Session::open(globals)?;
        match self {
            Command::Inbox { wait, limit, kind, room, all, offset } => {
                let request = CheckInbox { wait, ack: None, limit, kind, room, all: all.then_some(true), offset };
                let reply = session.call(&request).await?;
                session.show(&reply, text::inbox)?;
                let is_empty = reply.typed.items.is_empty() && reply.typed.rooms.is_empty();
                Ok(if wait.is_some() && is_empty { Exit::NothingCame } else { Exit::Done })
            }
            // Acking twice is harmless, so it needs no key.
            Command::Ack { receipt, items, rooms } => {
                session
                    .relay(Ack { receipt, items, rooms: rooms.map(FromIterator::from_iter), ..Ack::new() }, text::acked)
                    .await
            }
        }
    }
}

fn read_mark(given: &str) -> Result<(String, Seq), &'static str> {
    let mark = given.split_once('=').and_then(|(room, seq)| Some((room.to_owned(), seq.parse().ok()?)));
    mark.ok_or("give a room and a seq, such as general=12")
}
