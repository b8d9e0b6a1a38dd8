//! Asks, and every way in which one can end.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use plenum::wire::{Event, EventKind};
use rand::RngExt;
use serde_json::json;
use tokio::time::sleep;

use super::speech::{Speech, speak};
use crate::chaos::{client::Client, history::Seq};

const DEADLINE: Duration = Duration::from_secs(1);
/// Some time after they have expired, so that what is pending does not pile up.
const CLOSE_AFTER: Duration = Duration::from_secs(3);

struct Ask {
    id: String,
    seq: Seq,
    asked: Instant,
}

pub async fn ask(mut lead: Client, mut rivals: [Client; 2]) {
    let (mut seen, mut unclosed) = (0, VecDeque::<Ask>::new());
    while lead.is_running() {
        while let Some(old) = unclosed.pop_front_if(|ask| ask.asked.elapsed() > CLOSE_AFTER) {
            step(&mut lead, &old, EventKind::Close, old.seq).await;
        }
        let is_open = lead.random.random_ratio(3, 4);
        let Some(ask) = post(&mut lead, (!is_open).then_some(&rivals[0]), &mut seen).await else { continue };
        if lead.random.random_ratio(5, 6) {
            let [one, other] = &mut rivals;
            let claims = if is_open {
                let claim = async |rival| step(rival, &ask, EventKind::Claim, ask.seq).await;
                tokio::join!(claim(&mut *one), claim(&mut *other))
            } else {
                (Some(ask.seq), None)
            };
            match claims {
                (Some(claimed), _) => settle(&mut lead, one, &ask, claimed).await,
                (_, Some(claimed)) => settle(&mut lead, other, &ask, claimed).await,
                _ => {}
            }
        }
        unclosed.push_back(ask);
        lead.pause(0..40).await;
    }
}

async fn post(lead: &mut Client, debtor: Option<&Client>, seen: &mut Seq) -> Option<Ask> {
    let room = &lead.place().room;
    let to = debtor.map(|debtor| [&room.members[debtor.member as usize].name]);
    let (route, fields) = (format!("rooms/{}/asks", room.name), json!({"deadline": DEADLINE.as_secs(), "to": to}));
    let speech = Speech { kind: EventKind::Ask, route, thread: 0, mentioned: None, fields };
    let Event { seq, mut asks, .. } = speak(lead, speech, seen).await?;
    Some(Ask { id: asks.pop()?, seq: seq as Seq, asked: Instant::now() })
}

async fn settle(lead: &mut Client, debtor: &mut Client, ask: &Ask, seen: Seq) {
    match lead.random.random_range(0..20) {
        0..9 => _ = step(debtor, ask, EventKind::Answer, seen).await,
        9..12 => _ = step(debtor, ask, EventKind::Decline, seen).await,
        12..16 => {
            tokio::join!(step(debtor, ask, EventKind::Answer, seen), step(lead, ask, EventKind::Close, seen));
        }
        // In a race with the deadline.
        16 => {
            let early = Duration::from_millis(lead.random.random_range(0..40));
            sleep(DEADLINE.saturating_sub(ask.asked.elapsed() + early)).await;
            step(debtor, ask, EventKind::Answer, seen).await;
        }
        _ => {}
    }
}

async fn step(client: &mut Client, ask: &Ask, kind: EventKind, mut seen: Seq) -> Option<Seq> {
    let route = format!("asks/{}/{}", ask.id, format!("{kind:?}").to_lowercase());
    let speech = Speech { kind, route, thread: ask.seq, mentioned: None, fields: json!({}) };
    speak(client, speech, &mut seen).await.map(|event| event.seq as Seq)
}
