//! A reply as a tool's result: the same JSON with its actions as tool calls, and a compact text.

use rmcp::model::{CallToolResult, ContentBlock};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{
    super::{actions::render_actions, connect},
    fit::MOST_BYTES,
    plaza::write_body,
    tools::tool_for,
};
use crate::{
    text::{self, WriteCall},
    wire::*,
};

pub struct Rendered {
    structured: Value,
    text: String,
}

impl Rendered {
    pub fn new(operation: &str, reply: &Value) -> Self {
        let structured = with_tool_calls(reply.clone());
        // JSON fences what participants wrote too, so it serves where there is nothing shorter.
        let mut text = compact(operation, reply).unwrap_or_else(|| text::json(&structured));
        if let Some(note) = reply["note"].as_str().filter(|_| reply["replayed"] == true) {
            text = format!("{note}\n{text}");
        }
        Self { text, structured }
    }

    pub fn of_plaza(data: &Value) -> Self {
        let mut structured = data.clone();
        connect::with_requests(&mut structured);
        Self { text: text::plaza(&structured, &write_body), structured }
    }

    /// A client shows its model one form or the other.
    pub fn bytes(&self) -> usize {
        self.structured.to_string().len().max(self.text.len())
    }
}

impl From<Rendered> for CallToolResult {
    fn from(rendered: Rendered) -> Self {
        let mut result = CallToolResult::success(vec![ContentBlock::text(rendered.text)]);
        result.structured_content = Some(rendered.structured);
        result
    }
}

pub fn refused(problem: &Problem) -> CallToolResult {
    let mut result = CallToolResult::error(vec![ContentBlock::text(text::problem(problem, &write_call))]);
    result.structured_content = Some(with_tool_calls(json!(problem)));
    result
}

/// In the form that this tool's refusals have.
pub fn refused_by(tool: &str, problem: &Problem) -> CallToolResult {
    if tool == connect::NAME { refused_on_plaza(problem) } else { refused(problem) }
}

pub fn from_plaza(data: &Value) -> CallToolResult {
    Rendered::of_plaza(data).into()
}

pub fn refused_on_plaza(problem: &Problem) -> CallToolResult {
    // A mended request repeats what was sent, which may be long. The message alone names the fault.
    let next_request =
        problem.next_request.clone().filter(|request| write_body(&json!(request)).len() <= MOST_BYTES / 2);
    let problem = &Problem { next_request, ..problem.clone() };
    let (error, mut text) = (connect::error(problem), text::problem(problem, &write_call));
    text.extend(problem.next_request.iter().map(|request| format!("next_request: {}\n", write_body(&json!(request)))));
    let mut result = CallToolResult::error(vec![ContentBlock::text(text)]);
    result.structured_content = Some(error);
    result
}

fn with_tool_calls(mut reply: Value) -> Value {
    render_actions(&mut reply, &|action, operation, arguments| {
        let (tool, arguments) = tool_for(operation, arguments);
        action.retain(|field, _| field == "name" || field == "about");
        action.extend([("tool".into(), tool.into()), ("arguments".into(), arguments.into())]);
    });
    reply
}

fn write_call(operation: &str, arguments: Arguments) -> String {
    let (tool, arguments) = tool_for(operation, arguments);
    format!("{tool} {}", Value::Object(arguments))
}

fn compact(operation: &str, reply: &Value) -> Option<String> {
    fn by<T: DeserializeOwned>(render: fn(&T, WriteCall) -> String, reply: &Value) -> Option<String> {
        T::deserialize(reply).ok().map(|reply| render(&reply, &write_call))
    }
    match operation {
        GetBrief::NAME => by(|brief, write| text::brief(brief, usize::MAX, write), reply),
        // The text would not say that a list was cut short.
        _ if reply.get("omitted").is_some() => None,
        WhoAmI::NAME => by(text::me, reply),
        CheckInbox::NAME => by(text::inbox, reply),
        Ack::NAME => by(text::acked, reply),
        ListRooms::NAME => by(text::rooms, reply),
        CreateRoom::NAME => by(text::created_room, reply),
        Join::NAME | Leave::NAME | OpenDirect::NAME => by(text::membership, reply),
        ListMembers::NAME => by(text::members, reply),
        Read::NAME => by(text::page, reply),
        Search::NAME => by(text::search_results, reply),
        ListDrafts::NAME => by(text::drafts, reply).or_else(|| by(text::draft, reply)),
        ListAsks::NAME => by(text::asks, reply).or_else(|| by(text::ask, reply)),
        TakeFloor::NAME => by(text::floor, reply),
        TakeLease::NAME => by(text::lease, reply),
        ListLeases::NAME => by(text::leases, reply),
        SetStatus::NAME => by(text::status, reply),
        _ => by(text::sent, reply),
    }
}
