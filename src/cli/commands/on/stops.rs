//! What humans have said to stop an agent, and which of that bears on its present turn.

use std::collections::BTreeSet;

use crate::{
    client::Error,
    commands::wait::{
        mail::MAX_LISTED,
        record::{Record, Wakes},
    },
    failure::Outcome,
    session::Session,
    wire::{CheckInbox, Code, Inbox, ItemKind, Paused, Visibility, WhoAmI},
};

const INTERRUPTED: &str = "Plenum: a human has told you to stop. This call was not run. Call `next` now, and read why.";
const PAUSED: &str = "Plenum: a human has paused your work. This call was not run. Call `next`, and then end your turn: \
    you are woken when it resumes.";
const SUSPENDED: &str = "Plenum: a human has suspended you. This call was not run. End your turn now.";
const IN_SUBAGENT: &str =
    "Plenum: a human has stopped this work. This call was not run. Stop now, and say so in your report.";

struct Stop {
    id: String,
    reason: &'static str,
    /// It holds for later turns too.
    lasts: bool,
}

pub struct Stops(Vec<Stop>);

impl Stops {
    pub async fn find(session: &Session<'_>, inbox: &Result<Inbox, Error>) -> Outcome<Self> {
        let explain = |error| session.explain(error);
        let inbox = match inbox {
            Err(Error::Refused(problem)) if problem.is(Code::Suspended) => {
                return Ok(Self(vec![Stop { id: problem.code.clone(), reason: SUSPENDED, lasts: false }]));
            }
            Err(_) => return Ok(Self(Vec::new())),
            Ok(inbox) => inbox,
        };
        let mut items = inbox.items.clone();
        if inbox.totals.items > MAX_LISTED {
            let only_stops = CheckInbox::new().kind(ItemKind::Interrupt).limit(MAX_LISTED);
            items = session.client.call(&only_stops).await.map_err(explain)?.items;
        }
        let interrupts = items.into_iter().filter(|item| item.kind == ItemKind::Interrupt);
        let mut stops = Vec::from_iter(interrupts.map(|item| Stop { id: item.id, reason: INTERRUPTED, lasts: false }));
        if !inbox.paused.is_empty() {
            let me = session.client.call(&WhoAmI::new()).await.map_err(explain)?;
            // The admin of some public room must not be able to freeze a client for as long as they like.
            let is_private =
                |name: &str| me.rooms.iter().any(|it| it.name == name && it.visibility == Visibility::Private);
            stops.extend(inbox.paused.iter().map(|Paused { room, seq, by }| Stop {
                id: format!("{room} {seq}"),
                reason: PAUSED,
                lasts: me.owner.as_ref() == Some(by) || is_private(room),
            }));
        }
        Ok(Self(stops))
    }

    pub fn refusal(&self, record: &Record, is_subagent: bool) -> Option<&'static str> {
        let stop = self.0.iter().find(|stop| stop.lasts || !record.spent_stops.contains(&stop.id))?;
        Some(if is_subagent { IN_SUBAGENT } else { stop.reason })
    }

    /// The agent is about to see these, or has begun new work since they were made.
    pub fn spend(&self, wakes: &Wakes, record: &Record) -> Outcome<()> {
        let ids = BTreeSet::from_iter(self.0.iter().map(|stop| stop.id.clone()));
        if ids == record.spent_stops { Ok(()) } else { wakes.update(|record| record.spent_stops = ids) }
    }
}
