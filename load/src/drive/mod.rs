//! The one client loop, for the hub and its peers: write all that may be in flight, then take all that has come.

mod schedule;
mod tally;

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, ensure};
use tokio::time::timeout;

use crate::door::Link;
use schedule::Schedule;
pub use tally::{Mishaps, Op, Reply, Tally};

/// How long a server may take to accept a connection, or to answer what is left when the time is up.
pub const PATIENCE: Duration = Duration::from_secs(120);
/// Keeps a client from spinning on a server that is down.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(50);
/// How late an open loop may still start a request that was due in time.
const GRACE: Duration = Duration::from_millis(100);

/// One client's side of a protocol.
pub trait Caller: Send + 'static {
    fn connect(&mut self) -> impl Future<Output = Result<Link>> + Send;

    /// Appends a request.
    fn request(&mut self, out: &mut Vec<u8>);

    /// Takes a reply if a whole one has come.
    fn reply(&mut self, link: &mut Link) -> Result<Option<Answer>>;
}

pub struct Answer {
    /// Where replies may overtake each other: how many requests were made after this one's.
    pub requests_since: Option<usize>,
    pub reply: Reply,
}

impl Answer {
    pub fn in_order(reply: Reply) -> Option<Self> {
        Some(Self { requests_since: None, reply })
    }
}

#[derive(Clone, Copy)]
pub struct Pace {
    /// For each client.
    pub in_flight: usize,
    /// For all clients together. Makes the loop open.
    pub per_sec: Option<f64>,
}

impl Pace {
    pub const ONE_AT_A_TIME: Self = Self::closed(1);

    pub const fn closed(in_flight: usize) -> Self {
        Self { in_flight, per_sec: None }
    }
}

/// Runs them all for `duration`, then waits for the last replies.
pub async fn run<C: Caller>(callers: &mut Vec<C>, pace: Pace, duration: Duration) -> Result<Tally> {
    // The hub closes idle connections, so each round makes its own before the clock starts.
    let (mut links, count) = (Vec::new(), callers.len());
    for caller in callers.iter_mut() {
        let link = connect(caller).await;
        links.push(link.with_context(|| format!("cannot open connection {} of {count}", links.len() + 1))?);
    }
    let (tally, start) = (Arc::new(Mutex::new(Tally::default())), Instant::now());
    let schedule = pace.per_sec.map(|per_sec| Schedule::start(start, per_sec, duration, count));
    let end = start + duration + if schedule.is_some() { GRACE } else { Duration::ZERO };
    let spawn = |(client, (mut caller, link))| {
        let quota = schedule.as_ref().map_or(u64::MAX, |schedule| schedule.share(client));
        let mut flight = Flight::new(pace.in_flight, quota, end, tally.clone());
        flight.schedule = schedule.clone().map(|schedule| (schedule, client));
        tokio::spawn(async move {
            flight.persist(&mut caller, link).await;
            caller
        })
    };
    for task in callers.drain(..).zip(links).enumerate().map(spawn).collect::<Vec<_>>() {
        callers.push(task.await?);
    }
    Ok(Tally { took: start.elapsed().max(duration), ..take(&tally) })
}

/// Makes `count` requests, and fails unless each is done.
pub async fn burst(caller: &mut impl Caller, link: &mut Link, count: u64, in_flight: usize) -> Result<()> {
    let tally = Arc::new(Mutex::new(Tally::default()));
    Flight::new(in_flight, count, Instant::now() + PATIENCE, tally.clone()).fly(caller, link).await?;
    let tally = take(&tally);
    let sent = tally.count(&[Op::Send]);
    ensure!(sent == count, "only {sent} of {count} messages were taken: {}", tally.mishaps);
    Ok(())
}

pub async fn connect(caller: &mut impl Caller) -> Result<Link> {
    timeout(PATIENCE, caller.connect()).await.context("the server does not answer")?
}

fn take(tally: &Mutex<Tally>) -> Tally {
    std::mem::take(&mut tally.lock().expect("counting does not panic"))
}

/// One client's requests in one round.
struct Flight {
    most_open: usize,
    quota: u64,
    end: Instant,
    schedule: Option<(Arc<Schedule>, usize)>,
    tally: Arc<Mutex<Tally>>,
    made: u64,
    open: usize,
    /// When each was meant to start, from the oldest that is open. None once answered.
    starts: VecDeque<Option<Instant>>,
}

impl Flight {
    fn new(most_open: usize, quota: u64, end: Instant, tally: Arc<Mutex<Tally>>) -> Self {
        Self { most_open, quota, end, schedule: None, tally, made: 0, open: 0, starts: VecDeque::new() }
    }

    /// Connects again after a failure. Losing an idle connection is no error.
    async fn persist(&mut self, caller: &mut impl Caller, link: Link) {
        let mut link = Ok(link);
        loop {
            let (flown, least_lost) = match link {
                Ok(mut link) => (self.fly(caller, &mut link).await, 0),
                Err(error) => (Err(error), 1),
            };
            let Err(error) = flown else { break };
            let lost = std::mem::take(&mut self.open).max(least_lost);
            self.starts.clear();
            if lost > 0 {
                self.tally.lock().expect("counting does not panic").fail(lost as u64, format!("{error:#}"));
                tokio::time::sleep(PAUSE_AFTER_ERROR).await;
            }
            if Instant::now() >= self.end {
                break;
            }
            link = connect(caller).await;
        }
        if self.schedule.is_some() {
            self.tally.lock().expect("counting does not panic").mishaps.unsent += self.quota - self.made;
        }
    }

    async fn fly(&mut self, caller: &mut impl Caller, link: &mut Link) -> Result<()> {
        let deadline = self.end + PATIENCE;
        let rounds = async {
            loop {
                let now = Instant::now();
                self.take_replies(caller, link, now)?;
                let is_early = self.make_requests(caller, link, now);
                if self.open == 0 && (self.made == self.quota || now >= self.end) {
                    return Ok(());
                }
                match &self.schedule {
                    Some((schedule, client)) if is_early => tokio::select! {
                        biased;
                        exchanged = link.exchange() => exchanged?,
                        () = schedule.bell(*client) => {}
                    },
                    _ => link.exchange().await?,
                }
            }
        };
        tokio::time::timeout_at(deadline.into(), rounds).await.map_err(|_| anyhow!("no reply within {PATIENCE:?}"))?
    }

    /// True if it stopped only because the next is not yet due.
    fn make_requests(&mut self, caller: &mut impl Caller, link: &mut Link, now: Instant) -> bool {
        while self.open < self.most_open && self.made < self.quota && now < self.end && !link.is_full() {
            let due = self.schedule.as_ref().map_or(now, |(schedule, client)| schedule.due(*client, self.made));
            if due > now {
                return true;
            }
            caller.request(&mut link.unsent);
            self.starts.push_back(Some(due));
            self.made += 1;
            self.open += 1;
        }
        false
    }

    fn take_replies(&mut self, caller: &mut impl Caller, link: &mut Link, now: Instant) -> Result<()> {
        let mut tally = self.tally.lock().expect("counting does not panic");
        while !link.unread().is_empty() || self.open > 0 {
            let Some(Answer { requests_since, reply }) = caller.reply(link)? else { break };
            let place = requests_since.map_or(Some(0), |since| self.starts.len().checked_sub(since + 1));
            let start = place.and_then(|place| self.starts.get_mut(place)?.take());
            tally.note(reply, now - start.context("a reply came for a request that is not open")?);
            self.open -= 1;
            while self.starts.pop_front_if(|start| start.is_none()).is_some() {}
        }
        Ok(())
    }
}
