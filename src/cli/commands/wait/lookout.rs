//! Watching the inbox for mail that has not been announced, without acking any.

use std::time::{Duration, Instant};

use crate::{
    client::{Error, Pushes, Socket},
    commands::wait::mail::{self, Announced, Concern, MAX_LISTED, Mail},
    failure::Outcome,
    retry::Pauses,
    session::Session,
    wire::CheckInbox,
};

/// Below the idle timeout of common proxies.
const LONGEST_WAIT: Duration = Duration::from_secs(50);
const SHORTEST_WAIT: Duration = Duration::from_secs(1);
/// Between looks, where no socket can be had.
const POLL_INTERVAL: Duration = Duration::from_secs(2);
/// Lets a burst of hints cost one look.
const HINT_PAUSE: Duration = Duration::from_millis(200);

pub struct Lookout<'a> {
    session: &'a Session<'a>,
    started: Instant,
    timeout: Duration,
    patience: Duration,
    /// When the present outage began.
    down_since: Option<Instant>,
    hints: Option<(Socket, Pushes)>,
}

impl<'a> Lookout<'a> {
    pub fn new(session: &'a Session<'a>, timeout: Duration, patience: Duration) -> Self {
        Self { session, started: Instant::now(), timeout, patience, down_since: None, hints: None }
    }

    /// None if the time ran out.
    pub async fn watch(&mut self, known: &Announced) -> Outcome<Option<Mail>> {
        let mut pauses = Pauses::default();
        loop {
            match self.look(known).await {
                Ok(Some(mail)) => return Ok(Some(mail)),
                Ok(None) if self.time_left().is_zero() => return Ok(None),
                Ok(None) => (self.down_since, pauses) = (None, Pauses::default()),
                Err(error) => {
                    let outage = self.down_since.get_or_insert_with(Instant::now).elapsed();
                    if !error.is_transient() || outage >= self.patience || self.time_left().is_zero() {
                        return Err(self.session.explain(error));
                    }
                    tokio::time::sleep(pauses.after(&error).min(self.time_left())).await;
                }
            }
        }
    }

    pub fn time_left(&self) -> Duration {
        self.timeout.saturating_sub(self.started.elapsed())
    }

    async fn look(&mut self, known: &Announced) -> Result<Option<Mail>, Error> {
        // A short look first after an outage, so that its end is noticed before the next begins.
        let longest = if self.down_since.is_some() { SHORTEST_WAIT } else { LONGEST_WAIT };
        let request = CheckInbox::new().limit(MAX_LISTED).wait(self.time_left().min(longest).as_secs_f64());
        let inbox = self.session.client.call(&request).await?;
        if inbox.totals.items == 0 && inbox.rooms.iter().all(|room| room.quiet) {
            return Ok(None);
        }
        let mail = mail::new_in(self.session, inbox, known, Concern::Waking).await?;
        if mail.is_none() {
            // Old mail ends every wait at once, so only the socket can say when to look again.
            let _ = tokio::time::timeout(self.time_left().min(LONGEST_WAIT), self.next_hint()).await;
        }
        Ok(mail)
    }

    /// A new socket counts as a hint, as mail may have come before it opened.
    async fn next_hint(&mut self) {
        let pause = match &mut self.hints {
            Some((_, pushes)) => {
                if pushes.next().await.is_err() {
                    self.hints = None;
                }
                HINT_PAUSE
            }
            None => {
                self.hints = self.session.client.socket().await.ok();
                if self.hints.is_some() { HINT_PAUSE } else { POLL_INTERVAL }
            }
        };
        tokio::time::sleep(pause).await;
    }
}
