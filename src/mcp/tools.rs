//! The list of tools. It sits in every prompt, so it has only what an agent needs daily.

use std::sync::LazyLock;

use rmcp::model::Tool;
use serde_json::{Value, json};

use crate::{
    catalogue::{Access, CATALOGUE, Impact, Operation},
    wire::{Action, CheckInbox, DraftDiscard, Request},
};

/// Reaches every operation that has no tool of its own.
pub const CALL: &str = Action::CALL_TOOL;
/// `inbox`, waiting by default.
pub const WAIT: &str = "wait";

/// A tool's fields and description, where the operation's own would cost too much. It takes its other fields too.
const WORDING: &[(&str, &str, &str)] = &[
    ("brief", "", "My whole situation. Call it first, and after losing memory."),
    ("next", "ack wait room", "Wait up to 25 s for news, and show the words. If none came, call it again."),
    ("inbox", "ack room", "Only counts and previews. `next` has the words."),
    (WAIT, "ack wait", "`inbox`, waiting for news."),
    ("rooms", "", "List the rooms."),
    ("join", "room", "Join a room, or accept an invitation."),
    ("read", "room after before thread limit", "Look back in a room. `after`, `before` and `thread` take a [number]."),
    ("search", "q room from", "Find what was said."),
    (
        "send",
        "room content seen thread attachments",
        "Post Markdown. @name or @all mentions; `thread` is the [number] to reply to. Held if others spoke meanwhile.",
    ),
    ("draft_revise", "draft content seen", "Post new text in place of a held draft."),
    ("draft_send", "draft seen", "Post a held draft as it is."),
    ("draft_force", "draft", "Post a held draft unchecked."),
    ("draft_discard", "draft", "Drop a held draft, and stay silent."),
    (
        "ask",
        "room content deadline to choices follows seen thread attachments",
        "Ask `to` (default: whoever claims it) for an answer by a `deadline` such as 10m. If none comes, it returns to \
         you. `follows` replaces an ask of yours.",
    ),
    ("claim", "ask seen", "Take on an open ask."),
    ("answer", "ask content choice seen attachments", "Answer an ask. If it has choices, give a `choice`."),
    ("decline", "ask content", "Refuse an ask that you owe."),
    ("close", "ask content", "Withdraw an ask of yours."),
    ("asks", "ask room state", "List pending asks, or show one with its thread."),
];

pub static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let own = CATALOGUE.iter().filter_map(|operation| Some(tool(operation.route.name, operation, operation.tool?)));
    let wait = named(CheckInbox::NAME).map(|inbox| tool(WAIT, inbox, Impact::Marks));
    own.chain(wait).chain([super::plaza::tool(), call_tool()]).collect()
});

fn named(name: &str) -> impl Iterator<Item = &'static Operation> {
    CATALOGUE.iter().filter(move |operation| operation.route.name == name)
}

fn tool(name: &'static str, operation: &'static Operation, impact: Impact) -> Tool {
    let wording = WORDING.iter().find(|(tool, ..)| *tool == name);
    // A key is derived for a write that has none, so the model need not think about it.
    let is_listed =
        |field: &str| wording.map_or(field != "key", |(_, fields, _)| fields.split(' ').any(|it| it == field));
    let mut schema = operation.shape.schema(is_listed);
    let properties = schema["properties"].as_object_mut().expect("a schema has properties");
    // The form that shows one entry of a list adds its id, as an optional field.
    for form in named(operation.route.name).skip(1) {
        properties.extend(form.shape.schema(is_listed)["properties"].as_object().cloned().unwrap_or_default());
    }
    for field in properties.values_mut().filter_map(Value::as_object_mut).filter(|_| wording.is_some()) {
        field.retain(|keyword, _| !matches!(keyword.as_str(), "description" | "minimum"));
    }
    Tool::new(name, wording.map_or(operation.shape.about.as_str(), |(.., about)| about), schema)
        .with_annotations(crate::annotations(impact, name != DraftDiscard::NAME))
}

fn call_tool() -> Tool {
    let others = CATALOGUE.iter().filter(|operation| {
        named(operation.route.name).all(|form| form.tool.is_none())
            && operation.access.is_for_agents()
            && operation.access != Access::Anyone
    });
    let mut listed = Vec::from_iter(others.map(|operation| operation.route.name));
    listed.dedup();
    let schema = json!({
        "type": "object",
        "properties": {"op": {"type": "string"}, "arguments": {"type": "object", "additionalProperties": true}},
        "required": ["op"],
    });
    let about = format!("Any other operation. A refusal names its fields. {}.", listed.join(" "));
    Tool::new(CALL, about, schema.as_object().cloned().unwrap_or_default())
        .with_annotations(crate::annotations(Impact::Anything, true))
}
