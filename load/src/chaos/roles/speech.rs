//! Saying things with retry keys, and taking each way on from a hold.

use plenum::wire::{Event, EventKind, SendStatus, Sent};
use rand::RngExt;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::{LEAD, followers::read_page};
use crate::chaos::{
    client::{Call, Client},
    history::{Request, Seq, Write},
    text::content,
};

/// For which a hold waits for the speaker's turn.
const TURN_WAIT_SECS: f64 = 0.1;

pub struct Speech {
    pub kind: EventKind,
    pub route: String,
    pub thread: Seq,
    pub mentioned: Option<String>,
    /// Beside `content`, `seen` and `key`.
    pub fields: Value,
}

impl Speech {
    pub fn message(client: &Client, mentions_lead: bool) -> Self {
        let room = &client.place().room;
        let mentioned = mentions_lead.then(|| room.members[LEAD as usize].name.clone());
        let route = format!("rooms/{}/messages", room.name);
        Self { kind: EventKind::Message, route, thread: 0, mentioned, fields: json!({}) }
    }
}

/// The event, unless it was refused or discarded. Moves `seen` on by what the replies vouch for.
pub async fn speak(client: &mut Client, speech: Speech, seen: &mut Seq) -> Option<Event> {
    let Speech { kind, mut route, thread, mentioned, fields: mut body } = speech;
    let mut write = Write { kind, thread, text: client.world.fresh_number(), ..Write::default() };
    body["content"] = content(write.text, mentioned.as_ref()).into();
    loop {
        write.key = client.world.fresh_number();
        body["key"] = write.key.to_string().into();
        if !write.forced {
            (write.seen, body["seen"]) = (*seen, json!(*seen));
        }
        let call = Call { request: Request::Write(write), method: "POST", route, body: Some(body) };
        let mut sent: Sent = client.call(&call).await?;
        // As if the reply had been lost on its way.
        if client.random.random_ratio(1, 50) {
            client.next_node();
            sent = client.call(&call).await?;
        }
        *seen = (*seen).max(sent.version.unwrap_or(0) as Seq);
        let Some(draft) = sent.draft.filter(|_| sent.status == SendStatus::Held) else { return sent.event };
        (body, write.is_choice) = (json!({}), true);
        let choice = match client.random.random_range(0..10) {
            0..3 => "send",
            3..6 => {
                write.text = client.world.fresh_number();
                body["content"] = content(write.text, mentioned.as_ref()).into();
                "revise"
            }
            6..8 => {
                write.forced = true;
                "force"
            }
            8 => {
                let (route, key) = (format!("drafts/{}/discard", draft.id), client.world.fresh_number().to_string());
                let discard =
                    Call { request: Request::Discard, method: "POST", route, body: Some(json!({"key": key})) };
                client.call::<IgnoredAny>(&discard).await;
                return None;
            }
            // The next send replaces the draft.
            _ => return None,
        };
        route = format!("drafts/{}/{choice}", draft.id);
    }
}

pub async fn send(mut client: Client, may_mention: bool) {
    let mut seen = 0;
    while client.is_running() {
        let mentions_lead = may_mention && client.random.random_ratio(1, 16);
        let mut message = Speech::message(&client, mentions_lead);
        if may_mention && client.random.random_ratio(1, 4) {
            message.fields["wait"] = TURN_WAIT_SECS.into();
        }
        speak(&mut client, message, &mut seen).await;
        // At once and elsewhere, which is where a stale read is likeliest.
        if client.random.random_ratio(1, 16) {
            let node = client.node;
            client.next_node();
            seen = seen.max(read_page(&mut client, None, false).await.unwrap_or(0));
            client.node = node;
        }
    }
}

/// Keeps to one node, to show when that takes writes again.
pub async fn probe(mut client: Client) {
    let mut seen = 0;
    while client.is_running() {
        let message = Speech::message(&client, false);
        speak(&mut client, message, &mut seen).await;
        client.pause(10..30).await;
    }
}
