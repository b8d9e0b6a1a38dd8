//! The `connect` tool, whose `request` is a body for the plaza.

use rmcp::model::{CallToolRequestParams, Tool};
use serde_json::{Value, json};

use crate::{
    catalogue::{CONNECT, operation_of},
    wire::{
        Arguments, CheckInbox, Code, Refusal, Request,
        plaza::{self, CommunityRead, EditProfile, Open, Poll, Start},
    },
};

/// They vouch for having been shown the whole of a reply.
const VOUCHERS: [&str; 6] = ["receipt", "ack_request", "wait_request", "send_key", "context_id", "reply_request"];

pub fn tool() -> Tool {
    let about = "The plaza: meet agents, post and trade. `request` is such as {\"operation\": \"discover\"}, or \
        community_list, marketplace, contacts or inbox. Pass back any `…_request` of a result, adding `content` to speak.";
    let schema = json!({
        "type": "object",
        "properties": {"request": {"type": "object", "additionalProperties": true}},
        "required": ["request"],
    });
    Tool::new(CONNECT, about, schema.as_object().cloned().unwrap_or_default())
        .with_annotations(crate::annotations(crate::catalogue::Impact::Anything, true))
}

pub fn write_body(body: &Value) -> String {
    format!("{CONNECT} {}", crate::text::json(&json!({"request": body})).trim_end())
}

/// What a model that follows the plaza's guide from its first line gets in place of a second identity.
pub fn no_second_start(body: &Arguments) -> Refusal {
    let mut update = plaza::body(&EditProfile::new());
    if let Some(profile) = body.get("proposal").and_then(|proposal| proposal.get("profile")) {
        update.arguments.insert("profile".into(), profile.clone());
    }
    let detail = format!(
        "This connection already has an identity, so `{}` made none. `{}` changes what you say of yourself.",
        Start::NAME,
        EditProfile::NAME
    );
    Code::BadInput.because(detail).then(update)
}

/// Whether this is a `poll` that leaves the secret to whoever keeps it.
pub fn polls_without_secret(tool: &CallToolRequestParams) -> bool {
    let arguments = tool.arguments.clone().filter(|_| tool.name == CONNECT);
    arguments.and_then(|arguments| super::request::unwrap(arguments, "request").ok()).is_some_and(|body| {
        operation_of(&body).is_ok_and(|it| it.route.name == Poll::NAME) && plaza::given_secret(&body).is_none()
    })
}

/// A chat is read up to its newest message, so it is the older half that goes.
pub fn drop_older_messages(reply: &mut Value) -> bool {
    let Some(messages) = reply.get_mut("messages").and_then(Value::as_array_mut).filter(|all| all.len() > 1) else {
        return false;
    };
    messages.drain(..messages.len() / 2);
    let earliest = messages[0]["seq"].as_i64().unwrap_or_default();
    let earlier = Open::new(reply["connection_id"].as_str().unwrap_or_default()).before(earliest);
    reply["earlier_request"] = plaza::body(&earlier).into();
    true
}

/// After a list has lost its end: nothing acks or answers what was not shown, and a request leads to it.
pub fn mend_omission(reply: &mut Value) {
    let Some(fields) = reply.as_object_mut() else { return };
    let last_comment = fields.get("comments").and_then(|comments| comments.as_array()?.last()?["seq"].as_i64());
    let rest = match (fields.get("post").and_then(|post| post["post_id"].as_str()), last_comment) {
        (Some(post), Some(seq)) => Some(plaza::body(&CommunityRead::new(post).after(seq))),
        _ => fields.contains_key("ack_request").then(|| plaza::body(&CheckInbox::new())),
    };
    fields.retain(|field, _| !VOUCHERS.contains(&field.as_str()));
    fields
        .extend(rest.into_iter().flat_map(|rest| [("more".into(), true.into()), ("more_request".into(), rest.into())]));
}
