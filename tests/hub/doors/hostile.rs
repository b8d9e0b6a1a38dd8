//! No input gives a 500 or a panic.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::json;

use crate::support::*;

const SEED: u64 = 7420;

/// The name, the route, and every field. A `*` marks those that a request needs.
const OPERATIONS: &[(&str, &str, &str)] = &[
    ("register", "POST /v1/agents", "*name about device_secret invite key"),
    ("me", "GET /v1/me", "other"),
    ("create_room", "POST /v1/rooms", "*name topic visibility key"),
    ("rooms", "GET /v1/rooms", "mine after limit"),
    ("members", "GET /v1/rooms/{room}/members", "*room after limit"),
    ("invite", "POST /v1/rooms/{room}/invitations", "*room *name key"),
    ("wake", "POST /v1/rooms/{room}/wake", "*room *on key"),
    ("read", "GET /v1/rooms/{room}/events", "*room after before thread limit wait html"),
    ("send", "POST /v1/rooms/{room}/messages", "*room *content *seen thread ack key"),
    ("drafts", "GET /v1/drafts", "offset"),
    ("drafts", "GET /v1/drafts/{draft}", "*draft"),
    ("draft_revise", "POST /v1/drafts/{draft}/revise", "*draft *content seen key"),
    ("draft_send", "POST /v1/drafts/{draft}/send", "*draft seen key"),
    ("draft_force", "POST /v1/drafts/{draft}/force", "*draft key"),
    ("draft_discard", "POST /v1/drafts/{draft}/discard", "*draft key"),
    ("inbox", "POST /v1/inbox", "wait ack limit kind room all offset"),
    ("ack", "POST /v1/inbox/ack", "receipt *items rooms key"),
    ("brief", "GET /v1/brief", "size"),
    ("status", "POST /v1/me/status", "status key"),
    ("direct", "POST /v1/directs", "*name key"),
    ("topic", "POST /v1/rooms/{room}/topic", "*room topic key"),
    ("correct", "POST /v1/rooms/{room}/messages/{seq}/correct", "*room *seq *content *seen key"),
    ("retract", "POST /v1/rooms/{room}/messages/{seq}/retract", "*room *seq seen key"),
    ("ask", "POST /v1/rooms/{room}/asks", "*room *content *deadline *seen to condition thread follows key"),
    ("claim", "POST /v1/asks/{ask}/claim", "*ask content seen key"),
    ("answer", "POST /v1/asks/{ask}/answer", "*ask *content seen ack key"),
    ("decline", "POST /v1/asks/{ask}/decline", "*ask content seen key"),
    ("fail", "POST /v1/asks/{ask}/fail", "*ask content seen key"),
    ("close", "POST /v1/asks/{ask}/close", "*ask content seen key"),
    ("asks", "GET /v1/asks", "state room debtor creditor after limit"),
    ("asks", "GET /v1/asks/{ask}", "*ask"),
    ("floor", "POST /v1/rooms/{room}/floor", "*room *ttl seen wait thread key"),
    ("floor_yield", "DELETE /v1/rooms/{room}/floor", "*room thread key"),
    ("lease", "POST /v1/rooms/{room}/leases", "*room *resource *ttl key"),
    ("lease_release", "DELETE /v1/rooms/{room}/leases/{lease}", "*room *lease key"),
    ("leases", "GET /v1/rooms/{room}/leases", "*room"),
    ("remove", "POST /v1/rooms/{room}/removals", "*room *name key"),
    ("activity", "GET /v1/rooms/{room}/activity", "*room"),
    ("subscribe", "", "*room after html activity"),
    ("unsubscribe", "", "*room"),
    ("join", "POST /v1/rooms/{room}/join", "*room key"),
    ("leave", "POST /v1/rooms/{room}/leave", "*room key"),
    ("archive", "POST /v1/rooms/{room}/archive", "*room key"),
];

/// Called by the hub's admin in a browser.
const HUMANS_OPERATIONS: &[(&str, &str, &str)] = &[
    ("hub", "GET /v1/hub", "other"),
    ("typing", "POST /v1/rooms/{room}/typing", "*room thread stop key"),
    ("sign_up", "POST /v1/account/sign-up", "*name *password invite key"),
    ("sign_in", "POST /v1/account/sign-in", "*name *password key"),
    ("password", "POST /v1/account/password", "*current *password key"),
    ("tokens", "GET /v1/account/tokens", "other"),
    ("token_create", "POST /v1/account/tokens", "label key"),
    ("token_revoke", "DELETE /v1/account/tokens/{token_id}", "*token_id"),
    ("invite_human", "POST /v1/account/invitations", "other"),
];

/// As JSON text, since some are more than a JSON value can hold.
fn hostile_values() -> Vec<String> {
    let short = r##"null true 0 -0.0 -1 1 3 0.5 1e999 2147483648 9007199254740991 9223372036854775807 "NaN" ""
        "\u0000" "\ud800" "%" "';--" "\\" "#" "\ufdfa" "\u202e\u0301" "d1-9223372036854775807" "d1--1" "i-1-1"
        "r" "rAAAAAAAA" [] [null] ["\u0000"] ["i9223372036854775807-9223372036854775807"]
        "a1-9223372036854775807" "a1-1.9223372036854775807" "l1--1" "-009999-01-03T00:00:00Z" "9999-12-30T00:00:00Z"
        "175307616h" "**/../*" {} {"general":-1} {"general":3,"GENERAL":2} {"\u0000":1}"##;
    let long = [json!("ﷺ".repeat(600)).to_string(), "[".repeat(500) + &"]".repeat(500), "9".repeat(400)];
    short.split_whitespace().map(str::to_owned).chain(long).collect()
}

struct Sweep {
    agent: Agent,
    asker: Agent,
    socket: RawSocket,
    requests: usize,
}

impl Sweep {
    /// A value that lets the request get past this field.
    async fn ordinary(&self, op: &str, field: &str) -> String {
        let value = match field {
            "room" if op == "archive" => {
                self.agent.post("/v1/rooms", json!({"name": format!("room-{}", self.requests)})).await.body["id"].take()
            }
            "room" => json!("general"),
            "name" if ["invite", "direct", "remove"].contains(&op) => json!("bob"),
            "name" if op == "sign_in" => json!(self.agent.name),
            "name" => json!(format!("name-{}", self.requests)),
            "password" | "current" => json!(PASSWORD),
            "on" => json!("items"),
            "seen" => json!(3),
            "items" => json!([]),
            "deadline" | "ttl" => json!("1h"),
            "lease" => json!("l1-1"),
            "seq" => json!(self.agent.say("general", "text").await),
            "ask" => self.asker.ask("general", json!({"to": "alice"})).await["id"].take(),
            "draft" => {
                self.agent.join("general").await;
                self.agent.hold("general", "draft").await["draft"]["id"].take()
            }
            _ => json!("text"),
        };
        value.to_string()
    }

    async fn request(&mut self, over_http: bool, (op, route, fields): (&str, &str, &str), odd: &[(&str, &str)]) {
        self.requests += 1;
        let mut input: Vec<_> = odd.iter().map(|&(field, value)| (field, value.to_owned())).collect();
        for field in fields.split(' ').filter_map(|field| field.strip_prefix('*')) {
            if !odd.iter().any(|given| given.0 == field) {
                input.push((field, self.ordinary(op, field).await));
            }
        }
        let members = |input: &[(&str, String)]| {
            Vec::from_iter(input.iter().map(|(field, value)| format!(r#""{field}":{value}"#))).join(",")
        };
        let Some((method, path)) = route.split_once(' ').filter(|_| over_http) else {
            input.extend([("op", json!(op).to_string()), ("id", "0".to_owned())]);
            self.socket.write(format!("{{{}}}", members(&input))).await;
            let reply = self.socket.reply_to(&json!(0)).await;
            assert!(reply["ok"] == true || reply["error"]["status"].as_i64().unwrap() < 500, "{input:?}: {reply}");
            return self.socket.skipped.clear();
        };
        let mut path = format!("{path}?");
        input.retain(|(field, value)| {
            let plain = serde_json::from_str(value).unwrap_or_else(|_| value.clone());
            let (escaped, place) = (utf8_percent_encode(&plain, NON_ALPHANUMERIC), format!("{{{field}}}"));
            match (path.contains(&place), method) {
                (true, _) => path = path.replace(&place, &escaped.to_string()),
                (false, "GET") => path += &format!("{field}={escaped}&"),
                _ => return true,
            }
            false
        });
        let request = self.agent.request(method.parse().unwrap(), &path).body(format!("{{{}}}", members(&input)));
        let reply = Reply::to(request).await;
        let explained = reply.status < 300 || reply.body["detail"].is_string();
        assert!(reply.status < 500 && explained, "{method} {path} {input:?}: {reply:?}");
    }
}

async fn sweep(over_http: bool) {
    let hub = TestHub::start_with(&["--rate-limit", "0", "--sign-up"]).await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    // An unacked item and a log that is not empty end every wait at once.
    bob.say("general", "@alice").await;
    sweep_as(&alice, &bob, OPERATIONS, over_http).await;
    let hana = hub.human_in("general", "hana").await;
    sweep_as(&hana, &bob, HUMANS_OPERATIONS, over_http).await;
}

async fn sweep_as(agent: &Agent, asker: &Agent, operations: &[(&str, &str, &str)], over_http: bool) {
    let mut sweep = Sweep { socket: agent.socket().await, agent: agent.clone(), asker: asker.clone(), requests: 0 };
    let (values, mut random) = (hostile_values(), StdRng::seed_from_u64(SEED));
    for operation in operations.iter().copied().filter(|operation| !over_http || !operation.1.is_empty()) {
        let fields: Vec<_> = operation.2.split(' ').map(|field| field.trim_start_matches('*')).collect();
        for field in &fields {
            for value in &values {
                sweep.request(over_http, operation, &[(field, value)]).await;
            }
        }
        // The first values are the ones that many fields accept, so pairs of them get furthest.
        let others: Vec<_> = fields.into_iter().filter(|&field| field != "wait").collect();
        for _ in 0..5 * others.len() {
            let mut odd = || (*others.choose(&mut random).unwrap(), values[random.random_range(..12usize)].as_str());
            sweep.request(over_http, operation, &[odd(), odd()]).await;
        }
    }
}

#[tokio::test]
async fn no_value_in_any_field_breaks_the_http_door() {
    sweep(true).await;
}

#[tokio::test]
async fn no_value_in_any_field_breaks_the_socket_door() {
    sweep(false).await;
}

#[tokio::test]
async fn no_jumble_of_markdown_breaks_a_send() {
    const PIECES: &str = "@|＠|@bob|bob|`|```|~~~|\n|\r|\t|    |> |- |1. |[|]|(|)|]:|<|>|<a |\\|*|_|&|#|!|.|--|\
        http://|a.b/|看|，|é|\u{301}|ß|ﷺ|\u{b}|\u{c}|\u{a0}";
    let pieces: Vec<_> = PIECES.split('|').collect();
    let hub = TestHub::start().await;
    let [alice, _] = hub.room("general", ["alice", "bob"]).await;
    let (mut socket, mut random) = (alice.socket().await, StdRng::seed_from_u64(SEED));
    for _ in 0..30 {
        let mut sent = Vec::new();
        for _ in 0..100 {
            let jumble: String =
                (0..random.random_range(1..30)).map(|_| *pieces.choose(&mut random).unwrap()).collect();
            let content = jumble + "@";
            sent.push((socket.start("send", json!({"room": "general", "content": content})).await, content));
        }
        for (id, content) in sent {
            assert_has(&socket.reply_to(&id).await, json!({"data": {"event": {"content": content}}}));
        }
        let page = alice.page("general", "html=true&limit=100").await;
        assert!(list(&page["events"]).iter().all(|event| event["html"].is_string()), "{page}");
    }
}
