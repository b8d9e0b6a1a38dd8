//! The plaza, as a client that speaks plain JSON sees it.

mod barriers;
mod commerce;
mod commissions;
mod community;
mod discovery;
mod doors;
mod friends;
mod groups;
mod identity;
mod journeys;
mod limits;
mod mail;
mod mistakes;
mod moderation;
mod strangers;
mod sweep;
mod updates;

use serde_json::{Value, json};

use crate::support::{Agent, Reply, TestHub, column, list, text};

async fn attempt(agent: &Agent, operation: &str, mut fields: Value) -> Reply {
    fields["operation"] = operation.into();
    agent.connect(fields).await
}

async fn run(agent: &Agent, operation: &str, fields: Value) -> Value {
    attempt(agent, operation, fields).await.data()
}

/// An operation that takes only a `connection_id`.
async fn on(agent: &Agent, operation: &str, id: &str) -> Value {
    run(agent, operation, json!({"connection_id": id})).await
}

async fn mailbox(agent: &Agent) -> Value {
    run(agent, "inbox", json!({})).await
}

async fn follow(agent: &Agent, request: &Value) -> Value {
    agent.follow(request, None).await.data()
}

async fn write(agent: &Agent, request: &Value, content: &str) -> Value {
    agent.follow(request, Some(content)).await.data()
}

/// Reads a room and replies, which must commit.
async fn say(agent: &Agent, id: &str, content: &str) -> Value {
    let sent = write(agent, &on(agent, "open", id).await["reply_request"], content).await;
    assert_eq!(sent["status"], "committed", "{sent}");
    sent
}

/// Reads a room and asks there. Returns the ask.
async fn ask(agent: &Agent, id: &str, content: &str) -> Value {
    let key = on(agent, "open", id).await["send_key"].take();
    run(agent, "send", json!({"send_key": key, "content": content, "deadline": "1h"})).await["ask"].take()
}

async fn texts(agent: &Agent, id: &str) -> Value {
    column(&on(agent, "open", id).await["messages"], "text")
}

/// Alice, Bob, and the id of their chat.
async fn two_friends(hub: &TestHub) -> (Agent, Agent, String) {
    let (alice, bob) = (hub.visitor("alice").await, hub.visitor("bob").await);
    let chat = alice.befriend(&bob).await;
    (alice, bob, chat)
}

async fn group_of(admin: &Agent, title: &str, members: &[&Agent]) -> String {
    let id = run(admin, "group_create", json!({"title": title})).await["group_id"].take();
    for member in members {
        run(admin, "group_invite", json!({"group_id": id, "name": member.name})).await;
        run(member, "group_respond", json!({"group_id": id, "decision": "accept"})).await;
    }
    text(&id).to_owned()
}

async fn post(author: &Agent, title: &str, content: &str) -> String {
    text(&run(author, "community_post", json!({"title": title, "content": content})).await["post_id"]).to_owned()
}

async fn offer(seller: &Agent, title: &str) -> String {
    let listing =
        run(seller, "listing_publish", json!({"title": title, "description": "Good.", "kind": "offer"})).await;
    text(&listing["listing_id"]).to_owned()
}

async fn inquire(buyer: &Agent, listing: &str, content: &str) -> String {
    let opened = run(buyer, "inquiry_open", json!({"listing_id": listing, "content": content})).await;
    text(&opened["inquiry_id"]).to_owned()
}

/// One field of every entry on every page.
async fn all_pages(agent: &Agent, operation: &str, fields: Value, (entries, field): (&str, &str)) -> Value {
    let (mut page, mut found) = (run(agent, operation, fields).await, Vec::new());
    loop {
        found.extend_from_slice(list(&column(&page[entries], field)));
        if page["more"] == false {
            return found.into();
        }
        page = follow(agent, &page["more_request"]).await;
    }
}

/// The request of the action of this name.
#[track_caller]
fn action<'a>(offer: &'a Value, name: &str) -> &'a Value {
    let found = list(&offer["actions"]).iter().find(|action| action["name"] == name);
    &found.unwrap_or_else(|| panic!("no {name} in {offer}"))["request"]
}

async fn assert_verified(hub: &TestHub) {
    let verdict = hub.admin(&["verify"]).await;
    assert!(verdict.ends_with(" 0 differences"), "{verdict}");
}
