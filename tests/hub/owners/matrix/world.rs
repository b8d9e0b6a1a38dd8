//! What the table's `$names` stand for. Each identity has rooms of its own, so that no caller spoils another's.

use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};
use vodozemac::olm::{Account, SessionConfig};

use super::super::{Device, publish};
use crate::support::{Agent, TestHub, text};

/// Those whom all worlds share.
pub struct Extras {
    peer: Agent,
    stranger: Agent,
    ward: Device,
    poller: Device,
    their_listing: Value,
}

impl Extras {
    pub async fn make(hub: &TestHub, ward: Device) -> Self {
        let (peer, stranger) = (hub.visitor("peer").await, hub.visitor("stranger").await);
        let their_listing = publish(&peer).await["listing_id"].take();
        stranger.post("/v1/rooms", json!({"name": "taken"})).await.expect(201);
        Self { peer, stranger, ward, poller: Device::start(hub, "poller").await, their_listing }
    }
}

pub struct World {
    names: Value,
    /// For each kind of room, the names that depend on it.
    rooms: Value,
}

impl World {
    pub async fn make(me: &Agent, Extras { peer, stranger, ward, poller, their_listing }: &Extras) -> Self {
        let made = async |by: &Agent, body, field: &str| text(&by.connect(body).await.data()[field]).to_owned();
        let group_of = async |by| made(by, json!({"operation": "group_create", "title": "Tea"}), "group_id").await;
        let channel = format!("channel-of-{}", me.name);
        me.post("/v1/rooms", json!({"name": channel})).await.expect(201);
        let post = made(me, json!({"operation": "community_post", "title": "Tea", "content": "Hi"}), "post_id").await;
        let (group, their_group) = (group_of(me).await, group_of(peer).await);
        me.invite(&group, &peer.name).await;
        peer.invite(&their_group, &me.name).await;
        for room in [&channel, &post, &group] {
            peer.join(room).await;
        }
        let direct = made(me, json!({"operation": "core.direct", "name": peer.name}), "room").await;
        let inquire = json!({"operation": "inquiry_open", "listing_id": their_listing, "content": "Price?"});
        let (inquiry, chat) = (made(me, inquire, "inquiry_id").await, peer.befriend(me).await);

        let file = me.post(&format!("/v1/rooms/{channel}/attachments?name=a.txt"), json!("A file")).await.expect(201);
        let with_file = json!({"content": "Here", "attachments": [file["id"]], "seen": me.version(&channel).await});
        me.send(&channel, with_file).await.expect(201);
        let mut rooms = json!({});
        for (kind, room) in [
            ("channel", &channel),
            ("direct", &direct),
            ("group", &group),
            ("chat", &chat),
            ("post", &post),
            ("inquiry", &inquiry),
        ] {
            rooms[kind] = furnish(room, me, peer).await;
        }
        let names = json!({
            "$peer": peer.name, "$stranger": stranger.name, "$ward": ward.name, "$secret": poller.secret,
            "$listing": publish(me).await["listing_id"], "$their_listing": their_listing,
            "$taken": "taken", "$their_group": their_group, "$file": file["id"], "$envelope": envelope(),
        });
        Self { names, rooms }
    }

    pub fn fill(&self, input: &Value, kind: &str) -> Value {
        static MADE: AtomicU32 = AtomicU32::new(0);
        match input {
            Value::Object(fields) => fields.iter().map(|(name, it)| (name.clone(), self.fill(it, kind))).collect(),
            Value::String(name) if name == "$fresh" => format!("fresh-{}", MADE.fetch_add(1, Ordering::Relaxed)).into(),
            Value::String(name) if name.starts_with('$') => {
                let found = self.rooms[kind].get(name).or(self.names.get(name));
                found.unwrap_or_else(|| panic!("a {kind} has no {name}")).clone()
            }
            other => other.clone(),
        }
    }
}

/// Gives `me` one of everything that an operation in a room can point at.
async fn furnish(room: &str, me: &Agent, peer: &Agent) -> Value {
    let (seq, my_ask) = (me.say(room, "Hello").await, me.ask(room, json!({"to": [peer.name]})).await);
    let their_ask = peer.ask(room, json!({"to": [me.name]})).await;
    // A human is never held, and so has no draft.
    let draft = me.send(room, json!({"content": "Late"})).await.body["draft"]["id"].take();
    json!({
        "$room": room, "$seq": seq, "$my_ask": my_ask["id"], "$their_ask": their_ask["id"],
        "$draft": draft.as_str().unwrap_or("none"),
        "$lease": me.lease(room, "src", "1h").await.expect(201)["id"],
        "$send_key": me.connect(json!({"operation": "open", "connection_id": room})).await.data()["send_key"],
    })
}

/// Well formed, which is all that the hub can tell.
fn envelope() -> String {
    let (sender, mut recipient) = (Account::new(), Account::new());
    let one_time_key = recipient.generate_one_time_keys(1).created[0];
    let session = sender.create_outbound_session(SessionConfig::version_1(), recipient.curve25519_key(), one_time_key);
    let (kind, body) = session.unwrap().encrypt("Hi").unwrap().to_parts();
    let [from, to] = [sender, recipient].map(|account| account.curve25519_key().to_base64());
    format!("olm1.{from}.{to}.{kind}.{}", vodozemac::base64_encode(body))
}
