//! `plenum run`: an ACP agent or any command as a resident. It is its owner's tool, and uses only what every client has.

mod acp;
mod brief;
mod budget;
mod cue;
mod options;
mod place;
mod program;
mod progress;
mod reply;
mod room;
mod rooms;
mod sealed;
mod turn;
mod watch;

use std::{cell::RefCell, rc::Rc, time::Duration};

pub use options::Run;
use tokio::sync::{Mutex, watch::Sender};

use crate::{client::Error, failure::Outcome, names, output::log, retry::Pauses, session::Session, wire::*};
use acp::Acp;
use brief::Brief;
use budget::Budget;
use cue::{Gate, Senders};
use place::Place;
use program::{Fault, Program};
use watch::Doing;

const SUSPENDED_PAUSE: Duration = Duration::from_secs(2);
const PARTING_PATIENCE: Duration = Duration::from_secs(2);

/// What the rooms share.
struct Runner<'a> {
    session: Session<'a>,
    id: String,
    /// Looked up again when someone is renamed.
    gate: RefCell<Rc<Gate>>,
    role: Option<String>,
    program: Program,
    /// Present if the program speaks the Agent Client Protocol.
    acp: Option<Acp>,
    /// Locked for a whole turn, so that the command never runs twice at once.
    turn: Mutex<()>,
    budget: RefCell<Budget>,
    doing: Sender<Doing>,
    floor_ttl: Option<Duration>,
    /// How to give up the floor that the present turn has, or waits for.
    floor: RefCell<Option<YieldFloor>>,
}

impl Runner<'_> {
    /// One run: what the program replies to the brief.
    async fn think(&self, place: &Place, brief: &Brief<'_>) -> Outcome<Result<String, Fault>> {
        match &self.acp {
            Some(acp) => acp.think(self, place, brief).await,
            None => self.program.run(place, &brief.write(self.role.as_deref()), &brief.variables()).await,
        }
    }

    /// After a run was dropped, which is all that it takes to kill a plain command.
    async fn stop_thinking(&self) {
        if let Some(acp) = &self.acp {
            acp.cancel(self).await;
        }
    }

    /// Tries for as long as the hub is away or I am suspended, so `request` must be safe to repeat.
    async fn call<R: Request>(&self, request: &R) -> Outcome<R::Reply> {
        self.persist(async || {
            self.session.guard().check_route(Route::of::<R>(), &Route::arguments(request)).await?;
            self.session.client.call(request).await
        })
        .await
    }

    async fn persist<T>(&self, attempt: impl AsyncFn() -> Result<T, Error>) -> Outcome<T> {
        let (mut pauses, mut is_suspended) = (None::<Pauses>, false);
        loop {
            let error = match attempt().await {
                Err(error) if error.is_transient() => error,
                Err(Error::Refused(problem)) if problem.is(Code::Suspended) => {
                    if !std::mem::replace(&mut is_suspended, true) {
                        log(&format!("{} Waiting until that is lifted.", problem.detail));
                    }
                    tokio::time::sleep(SUSPENDED_PAUSE).await;
                    continue;
                }
                settled => return settled.map_err(|error| self.session.explain(error)),
            };
            if pauses.is_none() {
                log(&format!("Waiting for the hub: {error}"));
            }
            tokio::time::sleep(pauses.get_or_insert_default().after(&error)).await;
        }
    }

    fn gate(&self) -> Rc<Gate> {
        self.gate.borrow().clone()
    }

    /// A name may have moved to another bearer, or its bearer to another name.
    async fn follow_names(&self, events: &[Event]) -> Outcome<()> {
        let gate = self.gate();
        let may_change = |event: &Event| match event.kind {
            EventKind::Rename => event.member.is_some(),
            EventKind::Join | EventKind::Add => gate.names_as_sender(event.member.as_ref().unwrap_or(&event.from)),
            // I may have been given an owner since.
            EventKind::Interrupt | EventKind::Pause => !gate.obeys(&event.from),
            _ => false,
        };
        if !events.iter().any(may_change) {
            return Ok(());
        }
        let (me, mut senders) = (self.call(&WhoAmI::new()).await?, gate.senders.as_ref().map(|_| Senders::new()));
        for (name, id) in gate.senders.iter().flatten() {
            match self.call(&GetParticipant::new(name)).await {
                Ok(now) if now.id == *id => {
                    senders.iter_mut().for_each(|all| _ = all.insert(names::key(&now.name), id.clone()))
                }
                Err(failure) if !failure.problem.is(Code::ParticipantNotFound) => return Err(failure),
                _ => log(&format!(
                    "{name} was retired, and no longer starts the command. Nor does a new agent of that name."
                )),
            }
        }
        self.gate.replace(Rc::new(Gate { me: me.name, owner: me.owner, senders, wake: gate.wake }));
        Ok(())
    }

    async fn outwait_pause(&self, room: &str) -> Outcome<()> {
        let mut page = self.call(&Read::new(room).limit(1)).await?;
        if page.paused {
            log(&format!("#{room} is paused."));
        }
        let mut head = 0;
        while page.paused {
            head = page.events.last().map_or(head, |event| event.seq);
            page = self.call(&Read::new(room).after(head).wait(USUAL_WAIT_SECS)).await?;
        }
        Ok(())
    }

    /// Tried once: it is only shown, and lapses by itself.
    async fn report(&self, work: &SetWork) {
        let _ = tokio::time::timeout(PARTING_PATIENCE, self.session.client.call(work)).await;
    }

    async fn end_turn(&self) {
        self.doing.send_replace(Doing::default());
        self.report(&SetWork::new(WorkState::Idle)).await;
        if let Some(request) = self.floor.take() {
            // If the hub refuses, the floor still passes on when its time is up.
            let _ = self.call(&request).await;
        }
    }
}
