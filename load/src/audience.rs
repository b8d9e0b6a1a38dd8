//! Sockets that only listen. Each counts what it is delivered, and checks by `seq` that none is missed or out of turn.

use std::{
    io::{BufRead, Write},
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use plenum::wire::Seq;
use tokio::{sync::Notify, task::JoinSet, time::timeout};

use crate::{
    agents::Room,
    door::{Link, scan, ws},
    drive::{self, Caller, Op, PATIENCE, Reply, Tally},
    journal::MESSAGE_BYTES,
};

const OPENED_AT_ONCE: usize = 64;

/// Shows the cursor every event in one WebSocket message. Returns what to answer, if anything.
pub type Scan = fn(&[u8], &mut Cursor) -> Result<Option<&'static [u8]>>;

pub struct Cursor {
    last: Seq,
    delivered: u64,
    faults: Vec<String>,
}

impl Cursor {
    pub fn see(&mut self, seq: Seq) {
        if seq != self.last + 1 {
            self.faults.push(format!("a socket got event {seq} after {}", self.last));
        }
        self.last = seq;
        self.delivered += 1;
    }
}

#[derive(Default)]
struct Heard {
    tally: Tally,
    delivered: u64,
    awaited: u64,
    /// When the burst that is under way began.
    began: Option<Instant>,
    failure: Option<anyhow::Error>,
}

#[derive(Default)]
struct Shared {
    heard: Mutex<Heard>,
    finished: Notify,
}

impl Shared {
    fn heard(&self) -> MutexGuard<'_, Heard> {
        self.heard.lock().expect("counting does not panic")
    }
}

/// Dropping it closes the sockets.
pub struct Audience {
    shared: Arc<Shared>,
    listeners: JoinSet<()>,
}

impl Audience {
    /// Each link is subscribed, and comes with the `seq` after which its events start.
    pub fn listen(links: Vec<(Link, Seq)>, scan: Scan) -> Self {
        let shared = Arc::new(Shared::default());
        let listen = |(link, last)| {
            let shared = shared.clone();
            async move {
                let Err(error) = hear(link, last, scan, &shared).await;
                shared.heard().failure.get_or_insert(error);
                shared.finished.notify_one();
            }
        };
        Self { listeners: links.into_iter().map(listen).collect(), shared }
    }

    /// Subscribes each of a hub's sockets to its room, in which nobody has spoken yet.
    pub async fn subscribe(sockets: Vec<(Link, &Room)>) -> Result<Self> {
        let subscribe = async |(mut link, room): (Link, &Room)| {
            let (name, after) = (&room.name, room.set_up_head());
            ws::push_frame(&mut link.unsent, ws::TEXT, |out| {
                let _ = write!(out, r#"{{"id":0,"op":"subscribe","room":"{name}","after":{after}}}"#);
            });
            link.until(subscribed).await?;
            Ok((link, after))
        };
        Ok(Self::listen(open_all(sockets.into_iter().map(subscribe)).await?, scan_events))
    }

    /// Waits until `count` more deliveries have come than were awaited before.
    pub async fn receive(&self, count: u64) -> Result<Tally> {
        self.shared.heard().awaited += count;
        loop {
            let before = {
                let mut heard = self.shared.heard();
                if let Some(error) = heard.failure.take() {
                    return Err(error.context("a listening socket failed"));
                }
                if heard.delivered >= heard.awaited || heard.tally.mishaps.wrong > 0 {
                    return Ok(std::mem::take(&mut heard.tally));
                }
                heard.delivered
            };
            if timeout(PATIENCE, self.shared.finished.notified()).await.is_err() {
                let mut heard = self.shared.heard();
                if heard.delivered == before {
                    let missing = format!("{} deliveries never came", heard.awaited - before);
                    heard.tally.note(Reply::Wrong(missing), Duration::ZERO);
                }
            }
        }
    }

    /// For `duration`: publishes a burst, waits until every socket has all of it, and begins again.
    pub async fn broadcast(&self, publisher: &mut impl Caller, burst: u32, duration: Duration) -> Result<Tally> {
        let mut link = drive::connect(publisher).await?;
        let (mut total, start) = (Tally::default(), Instant::now());
        while start.elapsed() < duration && total.mishaps.wrong == 0 {
            self.shared.heard().began = Some(Instant::now());
            drive::burst(publisher, &mut link, burst.into(), burst as usize).await?;
            total.absorb(self.receive(u64::from(burst) * self.listeners.len() as u64).await?);
        }
        Ok(Tally { took: start.elapsed(), ..total })
    }
}

/// Opens many connections, a few at a time.
pub async fn open_all<T>(openings: impl IntoIterator<Item = impl Future<Output = Result<T>>>) -> Result<Vec<T>> {
    let in_time = async |opening| timeout(PATIENCE, opening).await.context("the server does not answer")?;
    let opened = stream::iter(openings).map(in_time).buffered(OPENED_AT_ONCE).try_collect().await;
    opened.context("cannot open every socket; is the limit on open files (ulimit -Hn) high enough?")
}

async fn hear(mut link: Link, last: Seq, scan: Scan, shared: &Shared) -> Result<std::convert::Infallible> {
    let mut cursor = Cursor { last, delivered: 0, faults: Vec::new() };
    loop {
        while let Some(message) = ws::take_message(&mut link)? {
            if let Some(answer) = scan(message, &mut cursor)? {
                ws::push_frame(&mut link.unsent, ws::BINARY, |out| out.extend(answer));
            }
        }
        if cursor.delivered > 0 {
            let (mut heard, count) = (shared.heard(), std::mem::take(&mut cursor.delivered));
            match heard.began {
                Some(began) => heard.tally.add(Op::Delivery, count, began.elapsed()),
                None => heard.tally.add_untimed(Op::Delivery, count),
            }
            cursor.faults.drain(..).for_each(|fault| heard.tally.note(Reply::Wrong(fault), Duration::ZERO));
            heard.delivered += count;
            if heard.delivered >= heard.awaited || heard.tally.mishaps.wrong > 0 {
                shared.finished.notify_one();
            }
        }
        link.exchange().await?;
    }
}

fn subscribed(link: &mut Link) -> Result<Option<()>> {
    while let Some(frame) = ws::take_message(link)? {
        if let Some(value) = scan::after(frame, r#""ok":"#) {
            ensure!(value.starts_with(b"true"), "a subscription was refused: {}", scan::excerpt(frame));
            return Ok(Some(()));
        }
    }
    Ok(None)
}

/// Every event of a run holds a message, so that much can be skipped unread after each `seq`.
fn scan_events(frame: &[u8], cursor: &mut Cursor) -> Result<Option<&'static [u8]>> {
    let Some(mut rest) = frame.strip_prefix(br#"{"type":"events""#) else {
        if frame.starts_with(br#"{"type":"unsubscribed""#) {
            bail!("the hub ended a subscription: {}", scan::excerpt(frame));
        }
        return Ok(None);
    };
    while rest.skip_until(b'{')? > 0 {
        if let Some(seq) = rest.strip_prefix(br#""seq":"#).and_then(scan::number) {
            cursor.see(seq);
            rest = rest.get(MESSAGE_BYTES..).context("an event is shorter than any that was sent")?;
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::journal::message;

    #[test]
    fn a_gap_a_repeat_or_a_swap_is_a_fault() {
        let faults = |seqs: &[Seq]| {
            let events: Vec<_> =
                seqs.iter().map(|seq| format!(r#"{{"seq":{seq},"content":"{}"}}"#, message(0, 0))).collect();
            let frame = format!(r#"{{"type":"events","room":"r","events":[{}]}}"#, events.join(","));
            let mut cursor = Cursor { last: 8, delivered: 0, faults: Vec::new() };
            scan_events(frame.as_bytes(), &mut cursor).unwrap();
            assert_eq!(cursor.delivered, seqs.len() as u64);
            cursor.faults.len()
        };
        assert_eq!([&[9, 10, 11][..], &[9, 11], &[9, 9], &[10, 9]].map(faults), [0, 1, 1, 2]);
    }
}
