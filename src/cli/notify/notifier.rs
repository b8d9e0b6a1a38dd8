//! Sending what has waited long enough, and answering for the buttons that are pressed.

use std::{
    cell::RefCell,
    collections::{BTreeMap, VecDeque},
    future::pending,
    pin::pin,
    time::Duration,
};

use futures_util::StreamExt;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::{
    buttons::{Button, Offers},
    exec,
    notice::{self, Entry, Notice},
    ntfy::Ntfy,
    settings::{Channel, Settings},
};
use crate::{failure::Outcome, output::log, retry::Backoff, session::Session, store::Locked, wire::*};

/// A wait on the inbox would end at once for all that is unacked, and would show the human as connected.
pub const LOOK_INTERVAL: Duration = Duration::from_secs(2);
const MAX_REMEMBERED: usize = 5000;
/// In one round. Further ones are merged with the rest.
const MAX_WITH_BUTTONS: usize = 5;

#[derive(Default, Serialize, Deserialize)]
struct Record {
    /// Newest first.
    sent: VecDeque<String>,
    offers: Offers,
}

pub struct Notifier<'a> {
    session: &'a Session<'a>,
    me: &'a str,
    channel: &'a Channel,
    ntfy: Option<Ntfy<'a>>,
    with_text: bool,
    page: &'a str,
    file: &'a Locked,
    record: RefCell<Record>,
}

impl<'a> Notifier<'a> {
    pub fn new(
        session: &'a Session<'a>,
        me: &'a str,
        settings: &'a Settings,
        channel: &'a Channel,
        file: &'a Locked,
    ) -> Outcome<Self> {
        let ntfy = if let Channel::Ntfy(topics) = channel { Some(Ntfy::new(topics)?) } else { None };
        let page = settings.link.as_deref().unwrap_or(session.client.address());
        Ok(Self {
            session,
            me,
            channel,
            ntfy,
            with_text: settings.with_text,
            page,
            file,
            record: RefCell::new(file.load()?),
        })
    }

    /// Ends only in failure.
    pub async fn run(&self, after: Duration) -> Outcome {
        tokio::select! {
            ended = self.send_all(after) => ended,
            ended = self.hear_buttons() => ended,
        }
    }

    async fn send_all(&self, after: Duration) -> Outcome {
        let (mut first_seen, mut backoff) = (BTreeMap::<String, Instant>::new(), Backoff::default());
        loop {
            let mut entries = notice::waiting(self.session, self.me, self.page, self.with_text).await?;
            entries.retain(|entry| !self.record.borrow().sent.contains(&entry.id));
            let since =
                |entry: &Entry| (entry.id.clone(), first_seen.get(&entry.id).copied().unwrap_or_else(Instant::now));
            first_seen = entries.iter().map(since).collect();
            // The younger ones go along, so that notices are at least that far apart.
            if first_seen.values().any(|seen| seen.elapsed() >= after) {
                match self.send_round(entries).await? {
                    Ok(()) => backoff = Backoff::default(),
                    Err(fault) => {
                        log(&format!("A notice was not sent, and is tried again: {fault}."));
                        tokio::time::sleep(backoff.grow()).await;
                    }
                }
            }
            tokio::time::sleep(LOOK_INTERVAL.min(after)).await;
        }
    }

    async fn send_round(&self, entries: Vec<Entry>) -> Outcome<Result<(), String>> {
        let (mut notices, mut others) = (Vec::new(), Vec::new());
        for entry in entries {
            let may_be_whole = self.with_text && entry.kind == ItemKind::Ask && notices.len() < MAX_WITH_BUTTONS;
            let ask = match entry.ask.as_ref().filter(|_| may_be_whole) {
                // It may be in a room that I have just left.
                Some(id) => self.session.insist(&GetAsk::new(id).snapshot(false)).await.ok(),
                None => None,
            };
            match ask.and_then(|ask| Some((Notice::of_ask(&entry, &ask)?, ask))) {
                Some((notice, ask)) => {
                    notices.push((notice, self.change(|record| record.offers.make(&ask))?, vec![entry]))
                }
                None => others.push(entry),
            }
        }
        if !others.is_empty() {
            notices.push((Notice::merged(&others, self.page), Vec::new(), others));
        }
        for (notice, buttons, entries) in notices {
            if let Err(fault) = self.deliver(&notice, &buttons).await {
                return Ok(Err(fault));
            }
            self.change(|record| {
                entries.into_iter().for_each(|entry| record.sent.push_front(entry.id));
                record.sent.truncate(MAX_REMEMBERED);
            })?;
            log(&format!("Sent: {}", notice.title));
        }
        Ok(Ok(()))
    }

    async fn deliver(&self, notice: &Notice, buttons: &[Button]) -> Result<(), String> {
        match (self.channel, &self.ntfy) {
            (Channel::Exec(command), _) => exec::hand_over(command, notice).await,
            (Channel::Ntfy(_), ntfy) => {
                ntfy.as_ref().expect("it is made with its channel").publish(notice, buttons).await
            }
        }
    }

    async fn hear_buttons(&self) -> Outcome {
        let Some(ntfy) = self.ntfy.as_ref().filter(|_| self.with_text) else { return pending().await };
        let mut backoff = Backoff::default();
        loop {
            match ntfy.replies().await {
                Ok(tokens) => {
                    let (mut tokens, opened_at) = (pin!(tokens), Instant::now());
                    while let Some(token) = tokens.next().await {
                        self.press(token.trim()).await?;
                    }
                    backoff.forgive_after(opened_at.elapsed());
                }
                Err(fault) => log(&format!("The buttons are not heard for now: {fault}.")),
            }
            tokio::time::sleep(backoff.grow()).await;
        }
    }

    async fn press(&self, token: &str) -> Outcome<()> {
        let Some((offer, button)) = self.record.borrow().offers.find(token) else { return Ok(()) };
        let obstacle = match offer.press(self.session, &button).await {
            // The press stands, for when the human has signed in again.
            Err(failure) if failure.problem.is(Code::Unauthenticated) => return Err(failure),
            Err(failure) => Some(format!("The hub refused it: {}.", failure.problem.title)),
            Ok(obstacle) => obstacle,
        };
        self.change(|record| record.offers.spend(&offer.ask))?;
        let Some(obstacle) = obstacle else {
            log(&format!("Answered {} with a button.", offer.ask));
            return Ok(());
        };
        log(&format!("A button did not answer {}. {obstacle}", offer.ask));
        let notice = Notice::about(
            "Your answer did not count",
            &obstacle,
            Some(notice::link_to(self.page, &offer.room, offer.seq)),
        );
        if let Err(fault) = self.deliver(&notice, &[]).await {
            log(&format!("A notice was not sent: {fault}."));
        }
        Ok(())
    }

    fn change<T>(&self, change: impl FnOnce(&mut Record) -> T) -> Outcome<T> {
        let changed = change(&mut self.record.borrow_mut());
        self.file.save(&*self.record.borrow())?;
        Ok(changed)
    }
}
