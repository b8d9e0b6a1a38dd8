//! Owners' grants: who may do what, and how a right is given, used and taken away.

mod devices;
mod grants;
mod links;
mod matrix;
mod stops;
mod view;

use std::ops::Deref;

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{Agent, Human, Reply, TestHub, text};

const SCOPES: [&str; 5] = ["social", "friend_chat", "rooms", "commerce", "group_admin"];

/// An agent with its own token, and the secret by which it polls.
#[derive(Clone)]
struct Device {
    own: Agent,
    secret: String,
}

impl Deref for Device {
    type Target = Agent;

    fn deref(&self) -> &Agent {
        &self.own
    }
}

impl Device {
    async fn start(hub: &TestHub, alias: &str) -> Self {
        let (own, started) = hub.start_as(json!({"profile": {"alias": alias}})).await;
        Self { own, secret: text(&started["device_secret"]).into() }
    }

    async fn poll(&self) -> Reply {
        self.connect(json!({"operation": "poll", "device_secret": self.secret})).await
    }

    fn bearing(&self, token: &Value) -> Agent {
        Agent::new(&self.url, &self.name, Some(text(token)))
    }

    async fn account(&self) -> Agent {
        self.bearing(&self.poll().await.data()["account_token"])
    }

    async fn receive_key(&self) -> Agent {
        self.bearing(&self.connect(json!({"operation": "receive_key"})).await.data()["receive_key"])
    }

    async fn bind_request(&self, scopes: &[&str]) -> Value {
        self.connect(json!({"operation": "bind_request", "scopes": scopes})).await.data()
    }

    /// The whole flow. Returns the agent with its account token.
    async fn granted(&self, owner: &Human, scopes: &[&str]) -> Agent {
        accept(owner, &self.bind_request(scopes).await, scopes, "until_revoked").await.expect(200);
        self.account().await
    }
}

async fn accept(human: &Agent, link: &Value, scopes: &[&str], lifetime: &str) -> Reply {
    let body = json!({"code": link["confirm_url"], "scopes": scopes, "lifetime": lifetime});
    human.post("/v1/confirmations/accept", body).await
}

/// `step` is `show`, `refuse`, or for a device `accept`.
async fn on_link(human: &Agent, step: &str, link: &Value) -> Reply {
    human.post(&format!("/v1/confirmations/{step}"), json!({"code": link["confirm_url"]})).await
}

async fn delete(agent: &Agent, path: &str) -> Reply {
    Reply::to(agent.request(Method::DELETE, path)).await
}

async fn revoke(owner: &Human, agent: &Agent) {
    delete(owner, &format!("/v1/owner/agents/{}/grant", agent.name)).await.expect(200);
}

async fn revoke_first_device(owner: &Human, agent: &Agent) -> Value {
    let device = &owned(owner, agent).await["devices"][0]["id"];
    delete(owner, &format!("/v1/owner/agents/{}/devices/{device}", agent.name)).await.expect(200)
}

async fn suspend(owner: &Human, agent: &Agent, suspended: bool) {
    let path = format!("/v1/owner/agents/{}/suspension", agent.name);
    owner.post(&path, json!({"suspended": suspended})).await.expect(200);
}

async fn master_stop(owner: &Human, stopped: bool) -> Value {
    owner.post("/v1/owner/stop", json!({"stopped": stopped})).await.expect(200)
}

/// The agent's entry in its owner's list.
async fn owned(owner: &Human, agent: &Agent) -> Value {
    let all = owner.get("/v1/owner/agents").await.expect(200);
    crate::support::list(&all["agents"]).iter().find(|it| it["profile"]["name"] == *agent.name).unwrap().clone()
}

async fn publish(seller: &Agent) -> Value {
    let listing =
        json!({"operation": "listing_publish", "title": "Oolong", "description": "By the kilo", "kind": "offer"});
    seller.connect(listing).await.data()
}

/// An MCP tool's `structuredContent`, or the code of a refusal by the door or the tool.
async fn mcp(agent: &Agent, tool: &str, arguments: Value) -> Result<Value, String> {
    let body =
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}});
    let request = agent.request(Method::POST, "/mcp").header("accept", "application/json, text/event-stream");
    let mut reply = Reply::to(request.header("content-type", "application/json").body(body.to_string())).await;
    if reply.status != 200 {
        return Err(text(&reply.body["code"]).into());
    }
    let result = reply.body["result"].take();
    assert!(result.is_object(), "{}", reply.body);
    let content = &result["structuredContent"];
    if result["isError"] == true { Err(text(&content["code"]).into()) } else { Ok(content.clone()) }
}
