//! `plenum watch`. It remembers no version, as it may run beside an agent that is still thinking.

use std::collections::BTreeMap;

use futures_util::{StreamExt, stream::FuturesUnordered};
use serde::Serialize;
use serde_json::json;

use crate::{
    Globals,
    client::Error,
    failure::{Exit, Outcome},
    output,
    retry::Pauses,
    session::Session,
    text,
    wire::{Event, Push, Read, Seq, Subscribe},
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    #[arg(required = true, value_name = "ROOM")]
    rooms: Vec<String>,
    /// Start after this seq in each room [default: with the next event]
    #[arg(long, value_name = "SEQ")]
    after: Option<Seq>,
}

struct Watch<'a> {
    session: Session<'a>,
    /// The last event printed, by each room's real name.
    cursors: BTreeMap<String, Seq>,
    /// None while the socket works.
    pauses: Option<Pauses>,
    /// Whether the hub took the token for the latest socket.
    is_open: bool,
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let mut watch =
            Watch { session: Session::open(globals)?, cursors: BTreeMap::new(), pauses: None, is_open: false };
        for room in self.rooms {
            // With a known start, even a socket that breaks before its first event resumes without a gap.
            let latest = watch.session.call(&Read::new(room).limit(1).history(true)).await?.typed;
            watch.cursors.insert(latest.room, self.after.unwrap_or(latest.version));
        }
        loop {
            let error = match watch.follow().await {
                Ok(outcome) => return outcome,
                Err(error) if watch.is_open && watch.session.client.outlives(&error) => continue,
                Err(error) if error.is_transient() => error,
                Err(error) => return Err(watch.session.explain(error)),
            };
            if watch.pauses.is_none() {
                note(&format!("Reconnecting: {error}"));
            }
            tokio::time::sleep(watch.pauses.get_or_insert_default().after(&error)).await;
        }
    }
}

impl Watch<'_> {
    /// Follows the rooms on one socket, until the command is over or the socket fails.
    async fn follow(&mut self) -> Result<Outcome, Error> {
        self.is_open = false;
        let (socket, mut pushes) = self.session.client.socket().await?;
        self.is_open = true;
        let subscribe = async |(room, after): (String, Seq)| {
            let subscribed = socket.call(&Subscribe::new(&room).after(after)).await;
            let Err(Error::Refused(problem)) = &subscribed else { return subscribed };
            let Some(kept) = problem.resume_after else { return subscribed };
            note(&format!("#{room} was restored from a backup: what was printed after [{kept}] is lost."));
            socket.call(&Subscribe::new(room).after(kept)).await
        };
        // Pushes are read meanwhile, as one room's backlog would hold up the next room's reply.
        let mut subscribing: FuturesUnordered<_> = self.cursors.clone().into_iter().map(subscribe).collect();
        loop {
            let push = tokio::select! {
                biased;
                Some(subscribed) = subscribing.next() => {
                    note(&format!("Watching #{}", subscribed?.room));
                    self.pauses = None;
                    continue;
                }
                push = pushes.next() => push?,
            };
            match push {
                Push::Events { room, events } => {
                    match output::print(&events.iter().map(|event| self.render(&room, event)).collect::<String>()) {
                        Ok(true) => self.cursors.extend(events.last().map(|last| (room, last.seq))),
                        unread => return Ok(unread.map(|_| Exit::Done)),
                    }
                }
                Push::Unsubscribed { room, error } => {
                    let error = Error::Refused(error);
                    if error.is_transient() || self.session.client.outlives(&error) || self.cursors.len() == 1 {
                        return Err(error);
                    }
                    self.cursors.remove(&room);
                    note(&error.to_string());
                }
                Push::Inbox | Push::Activity { .. } | Push::Unknown => {}
            }
        }
    }

    fn render(&self, room: &str, event: &Event) -> String {
        #[derive(Serialize)]
        struct Line<'a> {
            room: &'a str,
            #[serde(flatten)]
            event: &'a Event,
        }
        if self.session.globals.json { text::json(&json!(Line { room, event })) } else { text::event(room, event) }
    }
}

fn note(line: &str) {
    output::note(&(text::visible(line) + "\n"));
}
