//! A reply as a tool's result: the same JSON with its actions as tool calls, and a compact text.

use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Value, json};

use super::plaza::write_body;
use crate::{catalogue::Operation, text, wire::*};

/// For the JSON, and again for the text. Prose takes a token for about four bytes, and dense text for two.
pub const MAX_BYTES: usize = 36_000;

pub struct Rendered {
    structured: Value,
    text: String,
}

impl Rendered {
    pub fn new(operation: &Operation, reply: &Value) -> Self {
        let structured = reply.clone();
        // Only a brief's text says that a list was cut short.
        let has_text = reply.get("omitted").is_none() || operation.route.name == GetBrief::NAME;
        let text = has_text.then(|| operation.text(reply, &write_call)).flatten();
        // JSON fences what participants wrote too, so it serves where there is nothing shorter.
        let mut text = text.unwrap_or_else(|| text::json(&structured));
        if let Some(note) = reply["note"].as_str().filter(|_| reply["replayed"] == true) {
            text = format!("{note}\n{text}");
        }
        Self { text, structured }
    }

    pub fn of_plaza(data: &Value) -> Self {
        let structured = data.clone();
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
    result.structured_content = Some(ActionForm::Tool.to_value(problem));
    result
}

/// In the form that this tool's refusals have.
pub fn refused_by(tool: &str, problem: &Problem) -> CallToolResult {
    if tool == crate::catalogue::CONNECT { refused_on_plaza(problem) } else { refused(problem) }
}

pub fn from_plaza(data: &Value) -> CallToolResult {
    Rendered::of_plaza(data).into()
}

pub fn refused_on_plaza(problem: &Problem) -> CallToolResult {
    // A mended request repeats what was sent, which may be long. The message alone names the fault.
    let next_request =
        problem.next_request.clone().filter(|request| write_body(&json!(request)).len() <= MAX_BYTES / 2);
    let problem = &Problem { next_request, ..problem.clone() };
    let (error, mut text) = (plaza::error(problem), text::problem(problem, &write_call));
    text.extend(problem.next_request.iter().map(|request| format!("next_request: {}\n", write_body(&json!(request)))));
    let mut result = CallToolResult::error(vec![ContentBlock::text(text)]);
    result.structured_content = Some(error);
    result
}

fn write_call(operation: &str, arguments: Arguments) -> String {
    let (tool, arguments) = Action::tool_for(operation, arguments);
    format!("{tool} {}", Value::Object(arguments))
}
