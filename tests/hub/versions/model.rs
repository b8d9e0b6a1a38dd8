//! Agents follow the actions of their replies at random, one at each door, while the test tracks what each was shown.

use std::{
    collections::{HashSet, VecDeque},
    path::PathBuf,
};

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use super::*;
use crate::doors::mcp;

const ROUNDS: usize = 90;
/// An agent may still take an action from a few replies ago.
const REMEMBERED_ACTIONS: usize = 8;
const SPEAKS: [&str; 6] = ["send", "answer", "revise", "send_as_is", "ask_again", "reply_request"];
/// The players act one at a time, so one who waited for another's turn to end would only sit it out.
const AWAITS_TURN: [&str; 3] = ["send", "draft_revise", "draft_send"];
const FOLLOWED: [&str; 9] =
    ["read", "more", "earlier", "read_missed", "show", "read_request", "earlier_request", "ack_request", "stay_silent"];

enum Door {
    Http,
    Socket(Box<RawSocket>),
    Mcp,
    Plaza,
    CommandLine(PathBuf),
}

struct Player {
    agent: Agent,
    door: Door,
    /// The numbers of the texts that it has been shown.
    shown: HashSet<usize>,
    /// Each with its name, the newest last.
    actions: VecDeque<(String, Value)>,
    commits: usize,
}

/// Every text starts with its number, as `text-7.`
fn numbers_in(text: &str) -> impl Iterator<Item = usize> {
    text.split("text-").skip(1).filter_map(|rest| rest.split_once('.')?.0.parse().ok())
}

impl Player {
    /// A glance at the inbox or at a search result does not count as being shown.
    fn take_in(&mut self, field: &str, value: &Value) {
        match value {
            Value::String(text) if ["content", "text", "question"].contains(&field) => {
                self.shown.extend(numbers_in(text))
            }
            Value::Object(_) if field.ends_with("_request") => self.actions.push_back((field.into(), value.clone())),
            Value::Object(_) if field == "actions" => {
                self.actions.push_back((text(&value["name"]).into(), value.clone()))
            }
            Value::Object(_) if field == "results" => self.take_in("actions", &value["actions"]),
            Value::Object(fields) => fields.iter().for_each(|(field, value)| self.take_in(field, value)),
            Value::Array(entries) => entries.iter().for_each(|entry| self.take_in(field, entry)),
            _ => {}
        }
    }

    /// Where an agent starts with no action to follow.
    fn opening(&self, random: &mut StdRng, log: &[Value]) -> Value {
        let recent = log[log.len().saturating_sub(80)..].choose(random).unwrap();
        let word = recent["content"].as_str().and_then(|text| numbers_in(text).next()).unwrap_or(0);
        let (op, mut input) = match random.random_range(0..7) {
            0 | 1 => ("inbox", json!({})),
            2 => ("search", json!({"q": word.to_string()})),
            3 if recent["content"].is_string() => ("read", json!({"thread": recent["seq"]})),
            4 => ("read", json!({"limit": 3})),
            5 => ("read", json!({"after": recent["seq"]})),
            _ => ("read", json!({})),
        };
        let fields = input.as_object().unwrap().iter().map(|(name, value)| (name, value.to_string().replace('"', "")));
        let query = Vec::from_iter(fields.clone().map(|(name, value)| format!("{name}={value}"))).join("&");
        let flags = String::from_iter(fields.map(|(name, value)| format!(" --{name} {value}")));
        let path = if op == "read" { format!("/v1/rooms/general/events?{query}") } else { format!("/v1/{op}?{query}") };
        if op == "read" {
            input["room"] = "general".into();
        }
        match self.door {
            Door::Http => json!({"method": "GET", "path": path}),
            Door::Mcp => json!({"tool": op, "arguments": input}),
            Door::Socket(_) => {
                input["op"] = op.into();
                json!({"frame": input})
            }
            Door::Plaza if op == "inbox" => json!({"operation": "inbox"}),
            Door::Plaza => json!({"operation": "open", "connection_id": "general"}),
            Door::CommandLine(_) if op == "search" => json!(format!("search {word}")),
            Door::CommandLine(_) => json!(format!("{op}{}{flags}", if op == "read" { " general" } else { "" })),
        }
    }

    async fn take(&mut self, action: &Value, content: Option<&str>) {
        let with_content = |input: &Value| {
            let mut input = input.clone();
            content.into_iter().for_each(|content| input["content"] = content.into());
            input
        };
        let reply = match &mut self.door {
            Door::Http => {
                let offer = json!({"actions": [{"name": "it", "method": action["method"], "path": action["path"], "body": action["body"]}]});
                self.agent.act(&offer, "it", content).await.body
            }
            Door::Socket(socket) => socket.call(text(&action["frame"]["op"]), with_content(&action["frame"])).await,
            Door::Mcp => {
                let mut arguments = action["arguments"].clone();
                let (operation, input) = match text(&action["tool"]) {
                    "call" => (text(&action["arguments"]["op"]), &mut arguments["arguments"]),
                    tool => (tool, &mut arguments),
                };
                *input = with_content(input);
                if AWAITS_TURN.contains(&operation) {
                    input["wait"] = 0.into();
                }
                mcp::tool(&self.agent, text(&action["tool"]), arguments).await["structuredContent"].take()
            }
            Door::Plaza => self.agent.follow(action.get("request").unwrap_or(action), content).await.body,
            Door::CommandLine(home) => {
                let home = home.clone();
                return self.run(&home, &text(action).replace("<content>", content.unwrap_or_default())).await;
            }
        };
        self.take_in("", &reply);
    }

    async fn run(&mut self, home: &PathBuf, line: &str) {
        let mut command = TestHub::program();
        let mut words = shlex::split(line).unwrap();
        if AWAITS_TURN.contains(&words[0].as_str()) {
            words.insert(1, "--wait=0".into());
        }
        command.args(words).env("PLENUM_HOME", home).env("PLENUM_HUB", &self.agent.url);
        let printed =
            String::from_utf8(command.stdin(std::process::Stdio::null()).output().await.unwrap().stdout).unwrap();
        if !line.starts_with("inbox") && !line.starts_with("search") {
            self.shown.extend(numbers_in(&printed));
        }
        for (_, offered) in
            printed.lines().filter(|line| !line.starts_with('>')).filter_map(|line| line.split_once("plenum "))
        {
            let name = match offered.split(' ').next().unwrap().replace('-', "_").as_str() {
                "draft_revise" => "revise",
                "draft_send" => "send_as_is",
                "send" | "answer" => "send",
                "read" | "asks" | "ack" | "draft_discard" => "read",
                _ => continue,
            };
            self.actions.push_back((name.into(), offered.into()));
        }
    }

    /// `said` has just committed, after `log`.
    fn check(&self, said: &Value, log: &[Value]) {
        let (me, line) = (json!(self.agent.name), &said["thread"]);
        let names = |event: &Value| {
            Vec::from_iter(
                ["mentions", "to"].into_iter().flat_map(|field| event[field].as_array().cloned().unwrap_or_default()),
            )
        };
        let is_its_ask = |event: &Value| event["asks"].as_array().is_some_and(|asks| asks.contains(&said["ask"]));
        let others =
            log.iter().filter(|event| event["content"].is_string() && event["from"] != me && !is_its_ask(event));
        let in_line = Vec::from_iter(others.clone().filter(|event| event["thread"] == *line));
        let important = in_line.iter().filter(|event| event["from_kind"] == "human" || names(event).contains(&me));
        let over_the_thread = others.filter(|event| {
            let is_later = line.as_i64().is_some_and(|root| event["seq"].as_i64() > Some(root));
            let is_for_me = names(event).is_empty() || names(event).contains(&me);
            is_later && event["thread"].is_null() && event["from_kind"] == "human" && is_for_me
        });
        for event in in_line.iter().rev().take(19).chain(important).copied().chain(over_the_thread) {
            let number = numbers_in(text(&event["content"])).next().unwrap();
            assert!(self.shown.contains(&number), "{said:.300} was sent without sight of {:.300}", event.to_string());
        }
    }
}

struct Table {
    random: StdRng,
    log: Vec<Value>,
    texts: usize,
    /// A human and an agent, who are never held.
    crowd: [Agent; 2],
}

impl Table {
    fn text(&mut self) -> String {
        self.texts += 1;
        format!("text-{}.", self.texts)
    }

    /// Others talk, now and then at such length that no page holds it all.
    async fn talk(&mut self, players: &[Player]) {
        let count = *[0, 0, 0, 0, 0, 1, 1, 2, 3, 30, 55].choose(&mut self.random).unwrap();
        let mut thread = Value::Null;
        for _ in 0..count {
            if self.random.random_ratio(1, 8) {
                let roots = self.log.iter().rev().filter(|event| event["content"].is_string()).take(150);
                let root = Vec::from_iter(roots).choose(&mut self.random).map(|event| event["seq"].clone());
                thread = root.filter(|_| self.random.random_ratio(2, 3)).unwrap_or_default();
            }
            let (mut content, whom) = (self.text(), &players.choose(&mut self.random).unwrap().agent.name);
            let speaker = &self.crowd[usize::from(self.random.random_ratio(14, 15))];
            let mut body = json!({"thread": thread, "seen": self.log.len()});
            let mut path = "/v1/rooms/general/messages";
            match self.random.random_range(0..40) {
                0..3 => content += &format!(" @{whom}"),
                3 => content += &" long".repeat(2500),
                4 => (path, body["to"], body["deadline"]) = ("/v1/rooms/general/asks", json!(whom), json!("1h")),
                _ => {}
            }
            body["content"] = content.into();
            self.log.push(speaker.post(path, body).await.expect(201)["event"].take());
        }
    }

    async fn play(&mut self, player: &mut Player) {
        let offered = Vec::from_iter(player.actions.iter().cloned());
        let speaks = Vec::from_iter(offered.iter().filter(|(name, _)| SPEAKS.contains(&name.as_str())));
        let (name, action) = match self.random.random_range(0..10) {
            0..4 => speaks.last().copied().cloned(),
            4..8 => offered.choose(&mut self.random).cloned(),
            _ => None,
        }
        .unwrap_or_else(|| (String::new(), player.opening(&mut self.random, &self.log)));
        let content = (SPEAKS.contains(&name.as_str()) && name != "send_as_is").then(|| self.text());
        player.take(&action, content.as_deref()).await;
        player.actions.retain(|(name, _)| SPEAKS.contains(&name.as_str()) || FOLLOWED.contains(&name.as_str()));
        player.actions.drain(..player.actions.len().saturating_sub(REMEMBERED_ACTIONS));

        let news = self.crowd[0].page("general", &format!("history=true&after={}", self.log.len())).await;
        for event in list(&news["events"]) {
            if event["content"].is_string() {
                player.check(event, &self.log);
                player.commits += 1;
            }
            self.log.push(event.clone());
        }
    }
}

async fn play_from(seed: u64) {
    let (hub, home) = (TestHub::start().await, tempfile::tempdir().unwrap());
    let [talker, http, socket, by_mcp, plaza] =
        hub.room("general", ["talker", "http", "socket", "by-mcp", "plaza"]).await;
    let doors = [
        (Door::Socket(Box::new(socket.socket().await)), socket),
        (Door::Http, http),
        (Door::Mcp, by_mcp),
        (Door::Plaza, plaza),
        (Door::CommandLine(home.path().into()), Agent::new(&hub.url, "shell", None)),
    ];
    let mut players =
        doors.map(|(door, agent)| Player { agent, door, shown: HashSet::new(), actions: VecDeque::new(), commits: 0 });
    for line in ["register shell", "join general"] {
        players[4].take(&json!(line), None).await;
    }
    let human = (*hub.human_in("general", "dana").await).clone();
    let log = human.log("general").await;
    let mut table = Table { random: StdRng::seed_from_u64(seed), log, texts: 0, crowd: [human, talker] };
    for _ in 0..ROUNDS {
        table.talk(&players).await;
        for player in &mut players {
            table.play(player).await;
        }
    }
    for player in players {
        assert!(player.commits >= 3, "{} got only {} through", player.agent.name, player.commits);
    }
    hub.admin(&["verify"]).await;
}

#[tokio::test]
async fn no_door_leads_an_agent_to_a_stale_send() {
    let given = std::env::var("MODEL_SEED").ok().map(|seed| vec![seed.parse().unwrap()]);
    for seed in given.unwrap_or(vec![1, 2]) {
        play_from(seed).await;
    }
}
