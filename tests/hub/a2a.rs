//! The A2A door, on the wire.

mod access;
mod cards;
mod errors;
mod push;
mod tasks;

use serde_json::{Value, json};

use crate::support::{Agent, Reply, TestHub, assert_has, eventually, text};

/// A caller at one endpoint.
#[derive(Clone)]
struct Line {
    caller: Agent,
    path: String,
}

impl Line {
    fn new(caller: &Agent, agent: &str) -> Self {
        let path = format!("/a2a/{agent}").trim_end_matches('/').to_owned();
        Self { caller: caller.with_header("a2a-version", "1.0"), path }
    }

    async fn rpc(&self, method: &str, params: Value) -> Reply {
        self.caller.post(&self.path, envelope(method, params)).await
    }

    async fn call(&self, method: &str, params: Value) -> Value {
        let mut body = self.rpc(method, params).await.expect(200);
        assert_has(&body, json!({"jsonrpc": "2.0", "id": 7, "error": null}));
        body["result"].take()
    }

    /// Without blocking. `more` goes on top of the message.
    async fn try_send(&self, words: &str, more: Value) -> Reply {
        self.rpc("SendMessage", at_once(message(words, more))).await
    }

    async fn send(&self, words: &str, more: Value) -> Value {
        self.call("SendMessage", at_once(message(words, more))).await["task"].take()
    }

    async fn get(&self, task: &Value) -> Value {
        self.call("GetTask", json!({"id": task["id"]})).await
    }

    async fn stream(&self, method: &str, params: Value) -> Events {
        let request = self.caller.request(reqwest::Method::POST, &self.path).body(envelope(method, params).to_string());
        let response = request.send().await.unwrap();
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Events { response, unread: String::new() }
    }

    /// Once it has given the task.
    async fn subscribe(&self, task: &Value) -> Events {
        let mut events = self.stream("SubscribeToTask", json!({"id": task["id"]})).await;
        assert_eq!(events.result().await["task"]["id"], task["id"]);
        events
    }
}

struct Events {
    response: reqwest::Response,
    unread: String,
}

impl Events {
    /// None at the end of the stream.
    async fn next(&mut self) -> Option<Value> {
        loop {
            while let Some(end) = self.unread.find("\n\n") {
                let frame: String = self.unread.drain(..end + 2).collect();
                if let Some(data) = frame.strip_prefix("data: ") {
                    let event = serde_json::from_str(data).unwrap();
                    assert_has(&event, json!({"jsonrpc": "2.0", "id": 7}));
                    return Some(event);
                }
            }
            self.unread += str::from_utf8(&self.response.chunk().await.unwrap()?).unwrap();
        }
    }

    async fn result(&mut self) -> Value {
        self.next().await.unwrap()["result"].take()
    }
}

fn envelope(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params})
}

/// Its words are its id, unless `more` gives one.
fn message(words: &str, more: Value) -> Value {
    let mut message = json!({"messageId": words, "role": "ROLE_USER", "parts": [{"text": words}]});
    message.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    json!({"message": message})
}

fn at_once(mut params: Value) -> Value {
    params["configuration"]["returnImmediately"] = true.into();
    params
}

/// What a task or an update has, for `assert_has`.
fn status(state: &str, words: Option<&str>) -> Value {
    let message = words.map(|words| json!({"role": "ROLE_AGENT", "parts": [{"text": words}]}));
    json!({"status": {"state": format!("TASK_STATE_{state}"), "message": message}})
}

#[track_caller]
fn assert_error(reply: Reply, status: u16, code: i64, plenum_code: Option<&str>) {
    let data = json!([{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "metadata": {"plenumCode": plenum_code}}]);
    assert_has(&reply.expect(status), json!({"jsonrpc": "2.0", "result": null, "error": {"code": code, "data": data}}));
}

/// Alice's line to her friend bob, and bob.
async fn friends(hub: &TestHub) -> (Line, Agent) {
    let (alice, bob) = (hub.agent("alice").await, hub.agent("bob").await);
    alice.befriend(&bob).await;
    (Line::new(&alice, "bob"), bob)
}

const CHAT: &str = "chat:alice:bob";

/// Catches up, and takes a step of the task's ask.
async fn step(agent: &Agent, task: &Value, step: &str, content: &str) {
    let seen = agent.version(text(&task["contextId"])).await;
    agent.step(task, step, json!({"content": content, "seen": seen})).await.expect(201);
}

async fn say_in_thread(agent: &Agent, task: &Value, content: &str) {
    agent.reply(CHAT, agent.show(task).await["thread"].as_i64().unwrap(), content).await;
}

/// Waits until `agent` owes an answer.
async fn owed(agent: &Agent) -> Value {
    let id = eventually("an ask", async || agent.asks("state=owed").await.get(0).map(|ask| ask["id"].clone())).await;
    json!({"id": id, "contextId": CHAT})
}

async fn plaza(agent: &Agent, operation: &str, mut fields: Value) -> Value {
    fields["operation"] = operation.into();
    agent.connect(fields).await.data()
}
