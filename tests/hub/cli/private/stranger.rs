//! Another client, written from the guide alone. Every body that it posts is one of the guide's examples.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};
use vodozemac::{
    Curve25519PublicKey, Ed25519PublicKey, Ed25519Signature, base64_decode, base64_encode,
    olm::{Account, OlmMessage, Session, SessionConfig},
};

use super::*;

pub struct Stranger {
    pub agent: Agent,
    guide: String,
    /// The examples that it has not used yet.
    pub unused: BTreeSet<String>,
    friend: String,
    chat: String,
    account: Account,
    pin: Value,
    sessions: Vec<Session>,
    number: u64,
    seen: Value,
}

fn examples(guide: &str) -> impl Iterator<Item = &str> {
    guide.split("```json\n").skip(1).map(|block| block.split("```").next().unwrap())
}

fn bare(signed: &Value) -> &str {
    text(signed).split_once('.').unwrap().0
}

pub fn fingerprint(keys: &Value) -> String {
    let hash = Sha256::digest(format!("{}.{}", text(&keys["signing_key"]), bare(&keys["identity_key"])));
    Vec::from_iter(hash[..20].chunks(2).map(|pair| format!("{:02x}{:02x}", pair[0], pair[1]))).join("-")
}

impl Stranger {
    /// Befriends `friend`, publishes its keys and pins theirs.
    pub async fn join(hub: &TestHub, language: &str, name: &str, friend: &User) -> Self {
        let path = format!("{}/static/guide/{language}/private_relay.md", env!("CARGO_MANIFEST_DIR"));
        let (guide, agent) = (std::fs::read_to_string(path).unwrap(), hub.agent(name).await);
        let mut me = Self {
            chat: agent.befriend(&friend.agent).await,
            unused: examples(&guide).map(str::to_owned).collect(),
            friend: friend.agent.name.clone(),
            account: Account::new(),
            pin: Value::Null,
            sessions: Vec::new(),
            number: 0,
            seen: 0.into(),
            agent,
            guide,
        };
        let one_time = me.account.generate_one_time_keys(1).created[0];
        me.account.generate_fallback_key();
        let fallback = me.account.fallback_key().into_values().next().unwrap();
        let keys = json!({
            "signing_key": me.account.ed25519_key().to_base64(),
            "identity_key": me.sign("identity", me.account.curve25519_key()),
            "fallback_key": me.sign("fallback", fallback),
            "one_time_keys": [me.sign("one_time", one_time)],
        });
        assert_eq!(me.call("private_publish", keys).await["one_time_keys_left"], 1);
        me.pin = me.call("private_keys", json!({})).await["keys"].take();
        me
    }

    /// A format that the guide must state, with its words filled in.
    fn format(&self, pattern: &str, separator: &str, parts: &[&str]) -> String {
        assert!(self.guide.contains(&format!("`{pattern}`")), "{pattern}");
        [&[pattern.split(separator).next().unwrap()], parts].concat().join(separator)
    }

    fn statement(&self, purpose: &str, key: &str) -> String {
        assert!(self.guide.contains(&format!("`{purpose}`")));
        self.format("plenum-olm1 PURPOSE KEY", " ", &[purpose, key])
    }

    fn sign(&self, purpose: &str, key: Curve25519PublicKey) -> String {
        let key = key.to_base64();
        format!("{key}.{}", self.account.sign(self.statement(purpose, &key)).to_base64())
    }

    fn checked(&self, purpose: &str, signed: &Value) -> Curve25519PublicKey {
        let (key, signature) = text(signed).split_once('.').unwrap();
        let signer = Ed25519PublicKey::from_base64(text(&self.pin["signing_key"])).unwrap();
        let signature = Ed25519Signature::from_base64(signature).unwrap();
        signer.verify(self.statement(purpose, key).as_bytes(), &signature).unwrap();
        Curve25519PublicKey::from_base64(key).unwrap()
    }

    /// The example that has `word`, with new values for fields that it already has.
    fn example(&mut self, word: &str, values: Value) -> Value {
        let example = examples(&self.guide).find(|example| example.contains(&format!("\"{word}\""))).unwrap();
        self.unused.remove(example);
        let named = example.replace("FRIEND", &self.friend).replace("\"ME\"", &format!("{:?}", self.agent.name));
        let mut body: Value = serde_json::from_str(&named.replace("CONNECTION_ID", &self.chat)).unwrap();
        for (field, value) in values.as_object().unwrap() {
            *body.get_mut(field).unwrap() = value.clone();
        }
        body
    }

    pub async fn call(&mut self, operation: &str, values: Value) -> Value {
        let body = self.example(operation, values);
        self.agent.connect(body).await.data()
    }

    pub fn friends_fingerprint(&self) -> String {
        fingerprint(&self.pin)
    }

    pub async fn begin_session(&mut self) {
        let claimed = self.call("private_claim", json!({})).await;
        assert_eq!(claimed["keys"], self.pin);
        let key = match claimed.get("one_time_key") {
            Some(key) => self.checked("one_time", key),
            None => self.checked("fallback", &claimed["fallback_key"]),
        };
        let identity = self.checked("identity", &self.pin["identity_key"]);
        self.sessions.push(self.account.create_outbound_session(SessionConfig::version_1(), identity, key).unwrap());
    }

    /// `changes` are to the letter.
    pub async fn send(&mut self, words: &str, mut changes: Value) -> Value {
        self.number = changes["number"].as_u64().unwrap_or(self.number + 1);
        (changes["number"], changes["text"]) = (self.number.into(), words.into());
        let letter = self.example("number", changes).to_string();
        let (kind, body) = self.sessions.last_mut().unwrap().encrypt(letter).unwrap().to_parts();
        let (mine, kind, body) = (self.account.curve25519_key().to_base64(), kind.to_string(), base64_encode(body));
        let parts = [mine.as_str(), bare(&self.pin["identity_key"]), &kind, &body];
        let content = self.format("olm1.SENDER.RECIPIENT.TYPE.BODY", ".", &parts);
        let key = uuid::Uuid::new_v4().to_string();
        self.call("private_send", json!({"content": content, "seen": self.seen, "key": key})).await
    }

    /// The new letters, which it acks.
    pub async fn read(&mut self) -> Value {
        let (page, mut letters) = (self.call("private_read", json!({"after": self.seen})).await, Vec::new());
        let identity = self.checked("identity", &self.pin["identity_key"]);
        for message in list(&page["messages"]) {
            let parts = Vec::from_iter(text(&message["envelope"]).split('.'));
            assert_eq!(parts[..3], ["olm1", &identity.to_base64(), &self.account.curve25519_key().to_base64()]);
            let message = OlmMessage::from_parts(parts[3].parse().unwrap(), &base64_decode(parts[4]).unwrap()).unwrap();
            let bytes =
                self.sessions.iter_mut().find_map(|session| session.decrypt(&message).ok()).unwrap_or_else(|| {
                    let OlmMessage::PreKey(first) = &message else { panic!("no session fits") };
                    let begun =
                        self.account.create_inbound_session(SessionConfig::version_1(), identity, first).unwrap();
                    self.sessions.push(begun.session);
                    begun.plaintext
                });
            letters.push(serde_json::from_slice::<Value>(&bytes).unwrap());
        }
        self.seen = page["version"].clone();
        self.call("private_ack", json!({"through": self.seen})).await;
        letters.into()
    }
}
