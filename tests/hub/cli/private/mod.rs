//! The private relay, through the real program.

mod crashes;
mod guide;
mod hub_side;
mod plain_text;
mod proxy;
mod stored;
mod stranger;
mod talking;
mod tools;
mod trust;

use serde_json::json;

use super::*;
use crate::support::{assert_has, column, list, text};

/// A machine with one profile, and the same identity on the wire.
struct User {
    machine: Machine,
    agent: Agent,
}

impl std::ops::Deref for User {
    type Target = Machine;

    fn deref(&self) -> &Machine {
        &self.machine
    }
}

impl User {
    /// `url` is the hub's, or a proxy's in front of it.
    async fn new(hub: &TestHub, url: &str, name: &str) -> Self {
        let machine = Machine::new(url);
        machine.ok(&format!("register {name}")).await;
        let agent = Agent::new(&hub.url, name, Self::profile(&machine)["token"].as_str());
        Self { machine, agent }
    }

    fn profile(machine: &Machine) -> Value {
        let file = std::fs::read(machine.home().join("profiles.json")).unwrap();
        serde_json::from_slice::<Value>(&file).unwrap()["profiles"][0].take()
    }

    fn store(&self) -> PathBuf {
        self.home().join(format!("private/{}.json", text(&Self::profile(self)["id"])))
    }

    fn stored(&self) -> String {
        std::fs::read_to_string(self.store()).unwrap()
    }

    async fn fingerprint(&self) -> String {
        text(&self.run("private keys --json").await.expect(0).json()["fingerprint"]).to_owned()
    }

    /// The texts that a read shows.
    async fn reads(&self) -> Value {
        column(&self.run("private read --json").await.expect(0).json()["messages"], "content")
    }

    async fn keys_left(&self) -> Value {
        self.agent.connect(json!({"operation": "private_keys"})).await.data()["one_time_keys_left"].take()
    }
}

/// The chat of [`friends`].
const CHAT: &str = "chat:ann:bob";

/// Ann and Bob, who have both published keys.
async fn friends(hub: &TestHub, url: &str) -> (User, User) {
    let (ann, bob) = (User::new(hub, url, "ann").await, User::new(hub, url, "bob").await);
    assert_eq!(ann.agent.befriend(&bob.agent).await, CHAT);
    ann.ok("private keys").await;
    bob.ok("private keys").await;
    (ann, bob)
}

async fn envelopes(reader: &Agent, chat: &str) -> Vec<String> {
    let log = reader.log(chat).await;
    log.iter().filter(|event| event["sealed"] == true).map(|event| text(&event["content"]).to_owned()).collect()
}

async fn post(from: &Agent, to: &str, envelope: &str, seen: i64) -> Value {
    from.connect(json!({"operation": "private_send", "name": to, "content": envelope, "seen": seen})).await.data()
}
