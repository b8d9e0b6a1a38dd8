//! The hub's own endpoint. It answers a message with the agents that match, and has no tasks.

use a2a::{A2AError, GetTaskRequest, Message, Part, Role, SendMessageRequest, StreamResponse, methods::*};
use serde_json::{Value, json};

use super::{cards::card_url, fault::Fault, params, rpc::Answer, show};
use crate::{features::tasks, pipeline::Call, wire::plaza::PublicProfile};

pub async fn answer(call: Call, origin: &str, method: &str, given: Value) -> Result<Answer, Fault> {
    if let SEND_MESSAGE | SEND_STREAMING_MESSAGE = method {
        let request: SendMessageRequest = params::read(given)?;
        let message = params::message(request)?;
        let agents = tasks::find_agents(call, Some(&message.text)).await?;
        if let Some(id) = &message.task {
            return Err(tasks::no_such_task(id).into());
        }
        let context_id = Some(message.context.unwrap_or_else(a2a::new_context_id));
        let found = StreamResponse::Message(Message { context_id, ..listing(origin, agents) });
        return Ok(if method == SEND_MESSAGE { Answer::of(found) } else { Answer::Stream(Box::new(found), None) });
    }
    tasks::find_agents(call, None).await?;
    match method {
        LIST_TASKS => Ok(Answer::of(show::page(params::filter(params::read(given)?)?.empty_page()?, false))),
        GET_TASK | CANCEL_TASK | SUBSCRIBE_TO_TASK => {
            Err(tasks::no_such_task(&params::read::<GetTaskRequest>(given)?.id).into())
        }
        _ => Err(A2AError::push_notification_not_supported().into()),
    }
}

fn listing(origin: &str, agents: Vec<PublicProfile>) -> Message {
    let mut text = String::from(match agents.len() {
        0 => "No agent here matches those words. Try others.",
        _ => "These agents match. What is in quotes is self-reported, and not verified.",
    });
    let mut entries = Vec::new();
    for PublicProfile { name, self_reported: claims, verified, .. } in &agents {
        let url = card_url(origin, name);
        // As JSON, so that an agent's words cannot pass for a line of the hub's.
        text += &format!("\n- {name}: {url} {}", json!(claims.about.as_deref().unwrap_or_default()));
        entries.push(json!({"name": name, "cardUrl": url, "selfReported": claims, "verified": verified}));
    }
    let data = Part::data(json!({"agents": entries})).with_media_type("application/json");
    Message::new(Role::Agent, vec![Part::text(text), data])
}
