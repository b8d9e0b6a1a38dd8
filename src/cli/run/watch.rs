//! Watching a room while the command runs, for a reason to stop it.

use std::time::Duration;

use crate::{
    client::Error,
    failure::Outcome,
    run::{Runner, cue::Cue},
    wire::*,
};

const HEARTBEAT: Duration = Duration::from_secs(4);
/// How long a runner that has died still shows as working.
const WORK_TTL: &str = "15s";
const RETRY_PAUSE: Duration = Duration::from_millis(500);

/// What is shown of the present run.
#[derive(Clone, Default, PartialEq)]
pub struct Doing {
    pub is_blocked: bool,
    pub note: Option<String>,
}

pub enum Stop {
    /// By this event, which interrupts, pauses, closes the ask, retracts a cue, removes me or archives the room.
    Told(Box<Event>),
    Suspended,
    /// From a room that I can no longer read.
    Removed,
}

pub struct Watch<'a> {
    runner: &'a Runner<'a>,
    room: &'a str,
    cues: &'a [Cue],
    /// What came before the last cue was meant for earlier work.
    cursor: Seq,
    /// The ask to answer. When its creditor gives more time, the one that follows it.
    pub ask: Option<String>,
}

impl<'a> Watch<'a> {
    pub fn new(runner: &'a Runner<'a>, room: &'a str, cues: &'a [Cue]) -> Self {
        Self { runner, room, cues, cursor: cues[cues.len() - 1].event.seq, ask: cues[0].ask.clone() }
    }

    /// Runs `work`, unless there is already a reason not to, and drops it as soon as there is one.
    pub async fn during<T>(&mut self, work: impl Future<Output = T>) -> Outcome<Result<T, Stop>> {
        let runner = self.runner;
        let (room, seq, mut doing) = (self.room, self.cues[0].event.seq, runner.doing.subscribe());
        let report = async || {
            let Doing { is_blocked, note } = runner.doing.borrow().clone();
            let work = SetWork::new(if is_blocked { WorkState::Blocked } else { WorkState::Working });
            runner.report(&SetWork { note, ..work.room(room).seq(seq).ttl(WORK_TTL) }).await;
        };
        report().await;
        if let Some(stop) = self.catch_up(0.0).await? {
            return Ok(Err(stop));
        }
        let heartbeat = async {
            loop {
                let _ = tokio::time::timeout(HEARTBEAT, doing.changed()).await;
                report().await;
            }
        };
        let watch = async {
            loop {
                if let Some(stop) = self.catch_up(USUAL_WAIT_SECS).await? {
                    return Ok(Err(stop));
                }
            }
        };
        let done = tokio::select! {
            biased;
            stopped = watch => return stopped,
            done = work => done,
            never = heartbeat => never,
        };
        if self.ask.is_some() {
            // The ask may just have been given more time, and so another id. A stop comes too late for this work.
            self.catch_up(0.0).await?;
        }
        Ok(Ok(done))
    }

    async fn catch_up(&mut self, wait_secs: f64) -> Outcome<Option<Stop>> {
        let session = &self.runner.session;
        loop {
            let page = match session.client.call(&Read::new(self.room).after(self.cursor).wait(wait_secs)).await {
                Ok(page) => page,
                Err(Error::Refused(problem)) if problem.is(Code::Suspended) => return Ok(Some(Stop::Suspended)),
                Err(Error::Refused(problem)) if problem.is(Code::RoomNotFound) => return Ok(Some(Stop::Removed)),
                Err(error) if error.is_transient() => {
                    tokio::time::sleep(RETRY_PAUSE).await;
                    continue;
                }
                Err(error) => return Err(session.explain(error)),
            };
            self.runner.follow_names(&page.events).await?;
            for event in &page.events {
                if self.is_reason(event, &page).await? {
                    return Ok(Some(Stop::Told(Box::new(event.clone()))));
                }
                self.cursor = event.seq;
            }
            if !page.more {
                return Ok(None);
            }
        }
    }

    async fn is_reason(&mut self, event: &Event, page: &Page) -> Outcome<bool> {
        let gate = self.runner.gate();
        let is_mine = |seq| self.cues.iter().any(|cue| cue.event.seq == seq);
        Ok(match event.kind {
            EventKind::Interrupt => gate.is_stop_for_me(event) && event.of.is_none_or(is_mine),
            EventKind::Pause => page.paused && gate.obeys(&event.from),
            EventKind::Remove => {
                event.member.as_ref() == Some(&gate.me) && page.actions.iter().any(|it| it.name == Join::NAME)
            }
            EventKind::Archive => true,
            EventKind::Close if event.ask.is_some() && event.ask == self.ask => {
                let renews = |later: &&Event| later.follows == event.ask && later.thread == event.thread;
                let renewal = page.events.iter().find(renews).and_then(|later| gate.ask_for_me(later));
                renewal.map(|ask| self.ask = Some(ask)).is_none()
            }
            // It may name a correction, and not the cue itself.
            EventKind::Retraction => self.has_retracted_cue(&event.from).await?,
            _ => false,
        })
    }

    async fn has_retracted_cue(&self, author: &str) -> Outcome<bool> {
        for cue in self.cues.iter().filter(|cue| cue.event.from == author) {
            let page = self.runner.call(&Read::new(self.room).before(cue.event.seq + 1).limit(1)).await?;
            if page.events.iter().any(|event| event.retracted) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Stop {
    pub fn cause(&self) -> Option<&Event> {
        if let Stop::Told(event) = self { Some(event) } else { None }
    }

    /// What still stands of the cues gets its turn again.
    pub fn leaves_cues(&self) -> bool {
        self.cause().is_some_and(|event| matches!(event.kind, EventKind::Pause | EventKind::Retraction))
    }

    pub fn describe(&self) -> String {
        match self {
            Stop::Told(event) => format!("stopped by [{}], {} from {}", event.seq, crate::word(event.kind), event.from),
            Stop::Suspended => "stopped by a suspension".to_owned(),
            Stop::Removed => "stopped, as I was removed".to_owned(),
        }
    }
}
