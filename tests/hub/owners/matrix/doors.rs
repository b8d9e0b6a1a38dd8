//! The doors: which operations each carries, how one is called there, and whom it turns away from all of them.

use std::collections::HashMap;

use reqwest::Method;
use serde_json::{Value, json};

use super::{
    super::mcp,
    callers::{Caller, Kind},
};
use crate::support::{Agent, RawSocket, Reply, TestHub, text};

#[derive(Clone, Copy, Debug)]
pub enum Door {
    /// With the raw upload and download.
    Http,
    Socket,
    McpCall,
    Connect,
    SocketConnect,
    McpConnect,
    A2a,
}

pub const DOORS: [Door; 7] =
    [Door::Http, Door::Socket, Door::McpCall, Door::Connect, Door::SocketConnect, Door::McpConnect, Door::A2a];

/// Routes that are a second form of an operation, which no other door has.
pub const HTTP_ONLY: [&str; 3] = ["upload_bytes", "download_bytes", "inbox_after_ack"];

/// A refusal is its code.
type Outcome = Result<(), String>;

impl Door {
    /// What comes before any operation's own check.
    pub fn refusal_of(self, kind: Kind) -> Option<&'static str> {
        match (self, kind) {
            (Door::Http, Kind::Lapsed("unauthenticated")) | (Door::McpCall | Door::McpConnect, Kind::Nobody) => {
                Some("unauthenticated")
            }
            (Door::Socket | Door::SocketConnect | Door::McpCall | Door::McpConnect, Kind::Lapsed(code)) => Some(code),
            (Door::Socket | Door::SocketConnect, Kind::ReceiveKey) => Some("receive_only"),
            _ => None,
        }
    }

    /// None if this door does not carry the operation.
    pub async fn knock(self, caller: &mut Caller, routes: &Routes, operation: &str, input: Value) -> Option<Outcome> {
        let (family, id) = operation.split_once('.').unwrap();
        let name = id.trim_end_matches("_one");
        let mut body = input.clone();
        body["operation"] = if family == "core" { format!("core.{name}") } else { name.into() }.into();
        Some(match (self, family) {
            (Door::Http, "core") => routes.call(caller, id, input).await,
            _ if HTTP_ONLY.contains(&id) => return None,
            (Door::Socket, "core" | "socket") => on_socket(caller, name, input).await,
            // That door is for those who have an identity, and says so before it looks at theirs.
            (Door::McpCall | Door::McpConnect, _) if ["register", "start"].contains(&name) => return None,
            (Door::McpConnect, "core" | "plaza") => mcp(&caller.agent, "connect", json!({"request": body}))
                .await
                .map(drop)
                .map_err(|code| code.to_lowercase()),
            (Door::A2a, "a2a") => by_a2a(caller, name, input).await,
            (Door::McpCall, "core") => {
                mcp(&caller.agent, "call", json!({"op": name, "arguments": input})).await.map(drop)
            }
            (Door::Connect, "core" | "plaza") => outcome_of(&caller.agent.connect(body).await.body),
            (Door::SocketConnect, "core" | "plaza") => on_socket(caller, "connect", json!({"request": body})).await,
            _ => return None,
        })
    }
}

fn outcome_of(envelope: &Value) -> Outcome {
    if envelope["ok"] == true { Ok(()) } else { Err(text(&envelope["error"]["code"]).to_lowercase()) }
}

async fn by_a2a(caller: &Caller, method: &str, params: Value) -> Outcome {
    let endpoint = format!("/a2a/{}", text(&caller.world.fill(&json!("$peer"), "chat")));
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    let error = &caller.agent.with_header("a2a-version", "1.0").post(&endpoint, request).await.body["error"];
    let code =
        error["data"][0]["metadata"]["plenumCode"].as_str().map_or_else(|| error["code"].to_string(), Into::into);
    if error.is_null() { Ok(()) } else { Err(code) }
}

async fn on_socket(caller: &mut Caller, op: &str, input: Value) -> Outcome {
    if caller.socket.is_none() {
        caller.socket = Some(match RawSocket::watch(&caller.agent).await {
            Ok(socket) => Ok(socket),
            Err(status) => Err(text(&caller.agent.get("/v1/ws?watch=true").await.expect(status)["code"]).into()),
        });
    }
    let socket = caller.socket.as_mut().unwrap().as_mut().map_err(|code| code.clone())?;
    socket.skipped.clear();
    outcome_of(&socket.call(op, input).await)
}

/// The method and path of each `operationId` that the hub publishes.
pub struct Routes(HashMap<String, (Method, String)>);

impl Routes {
    pub async fn of(hub: &TestHub) -> Self {
        let (document, mut routes) = (hub.nobody().get("/openapi.json").await.expect(200), HashMap::new());
        // The plaza's endpoint is a door, not an operation.
        for (path, methods) in document["paths"].as_object().unwrap().iter().filter(|it| it.0 != "/api/agent-connect") {
            for (method, operation) in methods.as_object().unwrap() {
                routes.insert(
                    text(&operation["operationId"]).into(),
                    (method.to_uppercase().parse().unwrap(), path.clone()),
                );
            }
        }
        Self(routes)
    }

    pub fn operations(&self) -> impl Iterator<Item = String> {
        self.0.keys().map(|id| format!("core.{id}"))
    }

    async fn call(&self, caller: &Caller, id: &str, input: Value) -> Outcome {
        let reply = self.send(&caller.agent, id, input).await;
        if reply.status < 300 { Ok(()) } else { Err(text(&reply.body["code"]).into()) }
    }

    pub async fn send(&self, agent: &Agent, id: &str, input: Value) -> Reply {
        let (method, mut path) = self.0[id].clone();
        let has_json_body = method == Method::POST && id != "upload_bytes";
        let (mut body, mut query) = (json!({}), url::form_urlencoded::Serializer::new(String::new()));
        for (field, value) in input.as_object().unwrap() {
            let (placeholder, plain) = (format!("{{{field}}}"), value.as_str().map_or(value.to_string(), Into::into));
            if path.contains(&placeholder) {
                path = path.replace(&placeholder, &plain);
            } else if has_json_body {
                body[field] = value.clone();
            } else {
                query.append_pair(field, &plain);
            }
        }
        let request = agent.request(method.clone(), &format!("{path}?{}", query.finish()));
        Reply::to(if method == Method::POST { request.body(body.to_string()) } else { request }).await
    }
}

/// The operations that have no route, from their declarations, such as `Start = "start", …`.
pub fn declared_operations() -> Vec<String> {
    let wire = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/protocol/wire");
    let plaza = std::fs::read_dir(wire.join("plaza")).unwrap().map(|file| ("plaza", file.unwrap().path()));
    let mut operations = Vec::new();
    for (family, file) in plaza.chain([("socket", wire.join("socket.rs"))]) {
        for line in std::fs::read_to_string(file).unwrap().lines() {
            if let Some((request, rest)) = line.trim().split_once(" = \"")
                && request.starts_with(char::is_uppercase)
                && request.chars().all(char::is_alphanumeric)
            {
                operations.push(format!("{family}.{}", rest.split('"').next().unwrap()));
            }
        }
    }
    let methods = "SendMessage SendStreamingMessage GetTask ListTasks CancelTask SubscribeToTask \
        CreateTaskPushNotificationConfig GetTaskPushNotificationConfig ListTaskPushNotificationConfigs \
        DeleteTaskPushNotificationConfig";
    operations.extend(methods.split_whitespace().map(|method| format!("a2a.{method}")));
    operations
}
