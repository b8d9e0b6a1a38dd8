//! `plenum run`: any command as a resident agent. It is its owner's tool, and uses only what every client has.

mod brief;
mod budget;
mod cue;
mod program;
mod progress;
mod reply;
mod room;
mod sealed;
mod turn;
mod watch;

use std::{
    cell::RefCell,
    collections::{BTreeMap, btree_map::Entry},
    ffi::OsString,
    num::NonZeroUsize,
    rc::Rc,
    time::Duration,
};

use futures_util::future::try_join_all;
use tokio::sync::Mutex;

use super::{
    Globals,
    failure::{Exit, Failure, Outcome},
    output,
    retry::Pauses,
    session::Session,
};
use crate::{Deadline, client::Error, names, signals::interruption, text, wire::*};
use budget::Budget;
use cue::{Gate, Senders};
use program::Program;
use progress::ProgressFile;
use room::Room;

/// Each room has a wait of its own, and the hub bounds a participant's waits.
const MAX_ROOMS: usize = 64;
const SUSPENDED_PAUSE: Duration = Duration::from_secs(2);
const PARTING_PATIENCE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Run {
    /// The rooms to join and serve, separated by commas
    #[arg(long, required = true, value_delimiter = ',')]
    room: Vec<String>,
    /// Whose words may start the command, separated by commas
    #[arg(long, value_name = "NAME", value_delimiter = ',', required_unless_present = "anyone")]
    from: Vec<String>,
    /// Let every member of those rooms start the command, in place of --from
    #[arg(long, conflicts_with = "from")]
    anyone: bool,
    /// Start only for inbox items: asks, answers, mentions, replies and direct messages
    #[arg(long)]
    only_addressed: bool,
    /// The most times that the command starts in any hour, retries included
    #[arg(long, value_name = "N", default_value = "60")]
    runs_per_hour: NonZeroUsize,
    /// Kill a run that takes longer than this
    #[arg(long, value_name = "SPAN", default_value = "10m", value_parser = span)]
    timeout: Duration,
    /// Take the floor for this long before each turn, such as 30s; at most 5m
    #[arg(long, value_name = "TTL", value_parser = span)]
    floor: Option<Duration>,
    /// The command and its arguments. It gets a brief on stdin, and its stdout is the reply
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

/// What the rooms share.
struct Runner<'a> {
    session: Session<'a>,
    /// Looked up again when someone is renamed.
    gate: RefCell<Rc<Gate>>,
    program: Program,
    /// Locked for a whole turn, so that the command never runs twice at once.
    budget: Mutex<Budget>,
    floor_ttl: Option<Duration>,
    /// How to give up the floor that the present turn has, or waits for.
    floor: RefCell<Option<YieldFloor>>,
}

impl Run {
    pub async fn run(self, globals: &Globals) -> Outcome {
        if self.room.len() > MAX_ROOMS {
            return Err(Failure::usage(format!("A runner serves at most {MAX_ROOMS} rooms. Start a second one.")));
        }
        let session = Session::open(globals)?;
        let me = session.look_up(&WhoAmI::new()).await?;
        let wake = if self.only_addressed { Wake::Items } else { Wake::Everything };
        let senders = find_senders(&session, &self.from).await?;
        let entered = enter(&session, &me, &self.room, wake).await?;
        let runner = Runner {
            program: Program::new(self.command, self.timeout, &session)?,
            session,
            gate: RefCell::new(Rc::new(Gate {
                me: me.name,
                owner: me.owner,
                senders: (!self.anyone).then_some(senders),
                wake,
            })),
            budget: Mutex::new(Budget::new(self.runs_per_hour)),
            floor_ttl: self.floor,
            floor: RefCell::default(),
        };
        let rooms = try_join_all(entered.iter().map(|(name, file)| Room::open(&runner, name, file))).await?;
        // The command has a process group of its own, so a terminal's signals reach only the runner.
        let interrupted = interruption()?;
        log(&format!("Serving #{} as {}.", Vec::from_iter(entered.keys().cloned()).join(", #"), runner.gate().me));
        // Dropping a turn kills its command.
        let outcome = tokio::select! {
            ended = try_join_all(rooms.into_iter().map(Room::serve)) => ended.map(|_| Exit::Done),
            () = interrupted => Ok(Exit::Interrupted),
        };
        let _ = tokio::time::timeout(PARTING_PATIENCE, runner.end_turn()).await;
        outcome
    }
}

/// A misspelt name would keep its sender out, and let in whoever registers it.
async fn find_senders(session: &Session<'_>, given: &[String]) -> Outcome<Senders> {
    let mut senders = Senders::new();
    for name in given {
        match session.look_up(&GetParticipant::new(name)).await {
            Err(failure) if failure.problem.is(Code::ParticipantNotFound) => {
                let advice = "Check the spelling in --from, or start the runner once they have registered.";
                return Err(Failure::usage(format!("{} {advice}", failure.problem.detail)));
            }
            found => found.map(|sender| senders.insert(names::key(&sender.name), sender.id))?,
        };
    }
    Ok(senders)
}

/// Joins and locks the rooms, and returns them by their names as the hub spells them.
async fn enter(
    session: &Session<'_>,
    me: &Me,
    rooms: &[String],
    wake: Wake,
) -> Outcome<BTreeMap<String, ProgressFile>> {
    let mut entered = BTreeMap::new();
    for room in rooms {
        let is_mine =
            |mine: &RoomInfo| mine.standing == Some(Standing::Member) && names::key(&mine.name) == names::key(room);
        if !me.rooms.iter().any(is_mine) {
            session.call(&Join::new(room)).await?;
        }
        if let Entry::Vacant(place) = entered.entry(session.look_up(&Read::new(room).before(1)).await?.room) {
            let file = ProgressFile::lock(me, place.key())?;
            place.insert(file);
        }
    }
    for room in entered.keys() {
        session.call(&SetWake::new(room, wake)).await?;
    }
    Ok(entered)
}

impl Runner<'_> {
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
        self.report(&SetWork::new(WorkState::Idle)).await;
        if let Some(request) = self.floor.take() {
            // If the hub refuses, the floor still passes on when its time is up.
            let _ = self.call(&request).await;
        }
    }
}

fn log(line: &str) {
    output::note(&(text::visible(line) + "\n"));
}

fn span(given: &str) -> Result<Duration, &'static str> {
    match Deadline::parse("span", given) {
        Ok(Deadline::InMillis(millis @ 1..)) => Ok(Duration::from_millis(millis.unsigned_abs())),
        _ => Err("give a span such as 90s, 10m or 1h30m"),
    }
}
