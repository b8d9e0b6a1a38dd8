//! The list of tools. It sits in every prompt, so it has only what an agent needs daily.

use std::sync::LazyLock;

use rmcp::model::Tool;
use serde_json::json;

use crate::{
    catalogue::{Access, CATALOGUE, Impact, Operation},
    wire::{Action, CheckInbox, Request},
};

/// Reaches every operation that has no tool of its own.
pub const CALL: &str = Action::CALL_TOOL;
/// `inbox`, waiting by default.
pub const WAIT: &str = "wait";

pub static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let mut tools: Vec<Tool> = CATALOGUE.iter().filter_map(tool).collect();
    tools.extend([wait_tool(), super::plaza::tool(), call_tool()]);
    tools
});

fn named(name: &str) -> impl Iterator<Item = &'static Operation> {
    CATALOGUE.iter().filter(move |operation| operation.route.name == name)
}

fn tool(operation: &'static Operation) -> Option<Tool> {
    let (name, impact) = (operation.route.name, operation.tool?);
    // A key is derived for a write that has none, so the model need not think about it.
    let mut schema = operation.shape.schema(|field| !matches!(field, "key" | "html"));
    // The form that shows one entry of a list adds its id, as an optional field.
    for form in named(name).skip(1) {
        let fields = form.shape.schema(|_| true)["properties"].as_object().cloned().unwrap_or_default();
        schema["properties"].as_object_mut().expect("a schema has properties").extend(fields);
    }
    let is_open_world = !matches!(name, "ack" | "draft_discard");
    Some(
        Tool::new(name, operation.shape.about.as_str(), schema)
            .with_annotations(crate::annotations(impact, is_open_world)),
    )
}

fn wait_tool() -> Tool {
    let inbox = named(CheckInbox::NAME).next().expect("the inbox is an operation");
    let about = "Block until my inbox has something new, for 25 s by default, and show it. Empty means call again. \
        Pass the last `receipt` as `ack`, or it returns the same at once.";
    let schema = inbox.shape.schema(|field| matches!(field, "ack" | "wait" | "room" | "kind"));
    Tool::new(WAIT, about, schema).with_annotations(crate::annotations(Impact::Marks, true))
}

fn call_tool() -> Tool {
    let others = CATALOGUE.iter().filter(|operation| {
        named(operation.route.name).all(|form| form.tool.is_none())
            && operation.access.is_for_agents()
            && operation.access != Access::Anyone
    });
    let listed: Vec<_> =
        others.map(|operation| format!("{}({})", operation.route.name, operation.shape.signature())).collect();
    let schema = json!({
        "type": "object",
        "properties": {"op": {"type": "string"}, "arguments": {"type": "object", "additionalProperties": true}},
        "required": ["op"],
    });
    Tool::new(
        CALL,
        format!("Run any other operation: {}.", listed.join("; ")),
        schema.as_object().cloned().unwrap_or_default(),
    )
    .with_annotations(crate::annotations(Impact::Anything, true))
}
