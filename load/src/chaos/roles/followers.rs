//! Readers, pollers of the inbox, and subscribers.

use std::{io::Write, time::Duration};

use anyhow::{Context, Result, bail};
use plenum::wire::{Inbox, News, Page, Problem, Push};
use rand::RngExt;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;
use tokio::time::timeout;

use crate::{
    chaos::{
        client::{Call, Client},
        history::{Cause, Outcome, Reply, Request, Seq},
        observed::Mail,
        world::Phase,
    },
    door::{Endpoint, ws},
};

/// Shorter than any client's patience.
const WAIT_SECS: f64 = 0.25;
const LOOK_INTERVAL: Duration = Duration::from_millis(100);

/// Gives the page's version.
pub async fn read_page(client: &mut Client, after: Option<Seq>, waits: bool) -> Option<Seq> {
    let window = after.map_or("limit=5".into(), |after| format!("limit=50&after={after}"));
    let route =
        format!("rooms/{}/events?{window}&wait={}", client.place().room.name, if waits { WAIT_SECS } else { 0.0 });
    let page: Page = client.call(&Call { request: Request::Read { after }, method: "GET", route, body: None }).await?;
    Some(page.version as Seq)
}

pub async fn read(mut client: Client) {
    let mut version = 0;
    while client.is_running() {
        let (after, waits) = match client.random.random_range(0..20) {
            0..8 => (Some(version), true),
            8..12 => (Some(version), false),
            12..19 => (None, false),
            // Likely older than what a node keeps in memory.
            _ => (Some(client.random.random_range(0..=version)), false),
        };
        version = version.max(read_page(&mut client, after, waits).await.unwrap_or(0));
        client.pause(0..60).await;
    }
}

pub async fn poll_inbox(client: Client) {
    let route = format!("inbox?wait={WAIT_SECS}&limit=100");
    poll::<Inbox>(client, Call { request: Request::Poll, method: "GET", route, body: None }).await
}

pub async fn poll_next(client: Client) {
    let body = Some(json!({"wait": WAIT_SECS, "size": 100_000}));
    poll::<News>(client, Call { request: Request::Next, method: "POST", route: "next".into(), body }).await
}

async fn poll<M: Mail>(mut client: Client, look: Call) {
    loop {
        let is_draining = client.world.phase.get() == Phase::Draining;
        if let Some(mail) = client.call::<M>(&look).await {
            let seqs = mail.seqs(&client);
            if is_draining && seqs.is_empty() && mail.is_all() {
                return;
            }
            // Time for more to arrive, which the receipt must not ack.
            client.pause(0..40).await;
            let (request, body) = (Request::Ack(seqs), Some(json!({"receipt": mail.receipt()})));
            client.call::<IgnoredAny>(&Call { request, method: "POST", route: "inbox/ack".into(), body }).await;
        }
        client.pause(0..400).await;
    }
}

/// One that does not roam keeps its socket until the hub ends it, so that a subscription which falls silent shows.
pub async fn subscribe(mut client: Client, roams: bool) {
    let mut last = 0;
    while last < client.place().final_head.get() {
        let stay_micros = if roams { client.random.random_range(0..3_000_000) } else { u64::MAX };
        let number =
            client.world.begin(client.place(), client.member, client.node, true, Request::Subscribe { after: last });
        let _ = follow(&client, number, &mut last, client.world.now_micros().saturating_add(stay_micros)).await;
        client.world.end(client.place(), number, None);
        client.next_node();
        client.pause(0..200).await;
    }
}

#[derive(Deserialize)]
struct SocketReply {
    error: Option<Problem>,
}

async fn follow(client: &Client, number: usize, last: &mut Seq, leave_micros: u64) -> Result<()> {
    let (world, place) = (&client.world, client.place());
    let endpoint = Endpoint::at(world.nodes[client.node].address.get().context("the node is down")?);
    let mut link = timeout(Duration::from_secs(2), endpoint.socket(client.token())).await??;
    let frame = json!({"id": 1, "op": "subscribe", "room": place.room.name, "after": *last});
    ws::push_frame(&mut link.unsent, ws::TEXT, |out| _ = write!(out, "{frame}"));
    let mut has_begun = false;
    while *last < place.final_head.get() && world.now_micros() < leave_micros {
        let Some(frame) = ws::take_message(&mut link)? else {
            if client.is_stalled() {
                client.sit_out_stall().await;
            }
            timeout(LOOK_INTERVAL, link.exchange()).await.unwrap_or(Ok(()))?;
            continue;
        };
        let events = match serde_json::from_slice(frame) {
            Ok(Push::Events { events, .. }) => events,
            Ok(Push::Unsubscribed { .. }) => bail!("the hub ended the subscription"),
            Ok(_) => continue,
            Err(_) => match serde_json::from_slice::<SocketReply>(frame)?.error {
                None => Vec::new(),
                Some(problem) => {
                    world.end(place, number, Some(Outcome::Failed(Cause::Refused(problem.code.into()))));
                    bail!("the hub refused the subscription");
                }
            },
        };
        if !std::mem::replace(&mut has_begun, true) {
            world.end(place, number, Some(Outcome::Ok(Reply::Events { seqs: Vec::new(), is_to_the_end: false })));
        }
        let delivered = Vec::from_iter(events.iter().map(|event| place.show(event)));
        *last = delivered.last().copied().unwrap_or(*last);
        if let Outcome::Ok(Reply::Events { seqs, .. }) = &mut place.history.borrow_mut().operations[number].outcome {
            seqs.extend(delivered);
        }
    }
    Ok(())
}
