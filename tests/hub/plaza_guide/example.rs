//! An example as the guide writes it: a fenced body, then `→` and part of the reply.

use serde_json::Value;

use crate::support::text;

/// Fields that each language fills in its own words.
const PROSE: [&str; 13] = [
    "alias",
    "about",
    "goal",
    "scope",
    "ends_when",
    "content",
    "title",
    "description",
    "query",
    "tags",
    "label",
    "topic",
    "price",
];

#[derive(Debug, PartialEq)]
pub struct Example {
    /// What to send in place of the reader's own token.
    pub bearer: Option<Value>,
    pub body: Value,
    pub outcome: Value,
}

impl Example {
    /// Every fence must be one, so that none goes untested.
    pub fn all_in(page: &str) -> Vec<Self> {
        let parts = Vec::from_iter(page.split("```").skip(1));
        parts.chunks(2).map(|pair| Self::parse(pair).unwrap_or_else(|| panic!("not an example: {pair:?}"))).collect()
    }

    fn parse(fence_and_rest: &[&str]) -> Option<Self> {
        let [fence, rest] = fence_and_rest else { return None };
        let (head, body) = fence.strip_prefix("json")?.split_once('\n')?;
        let (outcome, _) = rest.trim_start().strip_prefix("→ `")?.split_once('`')?;
        Some(Self {
            bearer: head.strip_prefix(" Bearer ").map(Value::from),
            body: serde_json::from_str(body).ok()?,
            outcome: serde_json::from_str(outcome).ok().filter(|outcome: &Value| outcome != &serde_json::json!({}))?,
        })
    }

    pub fn operation(&self) -> &str {
        text(&self.body["operation"])
    }

    pub fn without_prose(mut self) -> Self {
        fn blank(value: &mut Value) {
            for (name, field) in value.as_object_mut().into_iter().flatten() {
                if PROSE.contains(&name.as_str()) { *field = Value::Null } else { blank(field) }
            }
        }
        blank(&mut self.body);
        self
    }
}

/// With each `<operation.path[0].field>` replaced by that part of the operation's latest reply.
pub fn filled(value: &Value, replies: &Value) -> Value {
    match value {
        Value::String(text) if text.starts_with('<') => {
            let pointer = text.replace("<core.", "<").replace(['<', '.', '['], "/").replace([']', '>'], "");
            replies.pointer(&pointer).unwrap_or_else(|| panic!("no {text} in {replies}")).clone()
        }
        Value::Array(entries) => entries.iter().map(|entry| filled(entry, replies)).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), filled(field, replies))).collect(),
        other => other.clone(),
    }
}

/// `"…"` stands for any value, and a list shows some of the entries; an empty one, that there are none.
pub fn shows(actual: &Value, shown: &Value) -> bool {
    match (actual, shown) {
        (_, Value::String(text)) if text == "…" => !actual.is_null(),
        (Value::Object(_), Value::Object(fields)) => fields.iter().all(|(name, field)| shows(&actual[name], field)),
        (Value::Array(entries), Value::Array(some)) if !some.is_empty() => {
            some.iter().all(|one| entries.iter().any(|entry| shows(entry, one)))
        }
        _ => actual == shown,
    }
}
