//! The agents whose inboxes are timed. They and their friends keep out of `discover`.

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use plenum::client::Client;
use serde_json::{Value, json};

use super::crowd::start;

const READERS: usize = 8;
const FRIENDS: usize = 10;
const MESSAGES_PER_FRIEND: usize = 2;
const UNDECIDED_INVITATIONS: usize = 2;

pub async fn set_up(hub: &Client) -> Result<Vec<Client>> {
    try_join_all((0..READERS).map(|number| reader(hub, number))).await
}

async fn reader(hub: &Client, number: usize) -> Result<Client> {
    let unlisted = async |alias: String| start(hub, json!({"alias": alias, "discoverable": false})).await;
    let (name, reader) = unlisted(format!("reader{number}")).await?;
    for place in 0..FRIENDS + UNDECIDED_INVITATIONS {
        let (_, friend) = unlisted(format!("friend{number}-{place}")).await?;
        let invited =
            friend.connect(&json!({"operation": "invite", "name": name, "content": "Shall we talk?"})).await?;
        if place < FRIENDS {
            let chat = &invited["connection_id"];
            reader.connect(&json!({"operation": "respond", "connection_id": chat, "decision": "accept"})).await?;
            let mut last = friend.connect(&invited["read_request"]).await?;
            for message in 0..MESSAGES_PER_FRIEND {
                let mut send = last["reply_request"].take();
                send["content"] = format!("Here is message {message}, about tea.").into();
                last = friend.connect(&send).await?;
            }
        }
    }
    Ok(reader)
}

/// Returns how many items the inbox has.
pub fn check(inbox: &Value) -> Result<usize> {
    let items = inbox["items"].as_array().context("there are no items")?;
    let count = |kind| items.iter().filter(|item| item["kind"] == kind).count();
    let (messages, invitations) = (count("message"), count("invitation"));
    ensure!(messages == FRIENDS * MESSAGES_PER_FRIEND, "it has {messages} messages");
    ensure!(invitations == UNDECIDED_INVITATIONS, "it has {invitations} invitations");
    let summary = &inbox["inbox_summary"];
    ensure!(summary["pending_received_invitation_count"] == invitations, "its summary is {summary}");
    Ok(items.len())
}
