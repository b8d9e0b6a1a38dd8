//! Any reply of the plaza. A text is quoted unless its field is known to be the hub's, so a new field is safe too.

use serde::Deserialize;
use serde_json::Value;

use super::Text;
use crate::wire::{Arguments, Time};

/// Writes a request that a reply hands out, in a door's own form.
pub type WriteBody<'a> = &'a dyn Fn(&Value) -> String;

/// Fields that hold a name, an id or a word of the hub's.
const WORDS: &str = "name from for to seller author owner member creditor debtor mentions id ask asks room draft \
                     kind status state direction reason origin confirm_url challenge receipt scopes granted missing \
                     saved_as_profile unresolved";
const WORD_ENDINGS: [&str; 3] = ["_id", "_key", "_kind"];
const SENTENCES: [&str; 5] = ["note", "advice", "keep", "summary", "account_needed"];
/// What was said needs no label.
const SPEECH: [&str; 3] = ["text", "content", "preview"];

pub fn plaza(data: &Value, write: WriteBody) -> String {
    let mut text = Text::default();
    match data {
        Value::Object(fields) => text.object("", "", fields, write),
        other => text.written("", other),
    }
    text.0
}

impl Text {
    /// The hub's facts on one line after `lead`, then what was written, then what is nested, then the ways on.
    fn object(&mut self, indent: &str, lead: &str, fields: &Arguments, write: WriteBody) {
        let shown = fields.iter().filter(|(field, value)| !is_noise(field, value, fields));
        let (facts, mut rest): (Vec<_>, Vec<_>) = shown.partition(|(field, value)| is_fact(field, value));
        let facts = Vec::from_iter(facts.into_iter().map(|(field, value)| format!("{field} {}", plain(value))));
        let heading = format!("{indent}{lead}{}", facts.join("; "));
        if !heading.trim().is_empty() {
            self.line(heading.trim_end());
        }
        let indent = if lead.is_empty() { indent.to_owned() } else { format!("{indent}  ") };
        rest.sort_by_key(|(field, value)| (is_request(field, value) || *field == "actions", has_fields(value)));
        for (field, value) in rest {
            self.field(&indent, field, value, write);
        }
    }

    fn field(&mut self, indent: &str, field: &str, value: &Value, write: WriteBody) {
        match value {
            _ if is_request(field, value) => _ = self.line(format!("{indent}{field}: {}", write(value))),
            Value::String(sentence) if SENTENCES.contains(&field) => _ = self.line(format!("{indent}{sentence}")),
            // Even the names in here are an agent's own, so nothing in it may pass for a fact or a request.
            Value::Object(claims) if field == "self_reported" => {
                self.line(format!("{indent}{field}:"));
                claims.iter().for_each(|(claim, value)| self.written(claim, value));
            }
            Value::Object(fields) => self.object(indent, &format!("{field}: "), fields, write),
            Value::Array(actions) if field == "actions" => {
                for action in actions.iter().filter(|action| action["request"].is_object()) {
                    self.line(format!("{indent}{}: {}", plain(&action["about"]), write(&action["request"])));
                }
            }
            Value::Array(entries) if has_fields(value) => {
                self.line(format!("{indent}{field}:"));
                for entry in entries.iter().filter_map(Value::as_object) {
                    self.object(indent, "- ", entry, write);
                }
            }
            _ => self.written(field, value),
        }
    }

    fn written(&mut self, field: &str, value: &Value) {
        let label = if field.is_empty() || SPEECH.contains(&field) { String::new() } else { format!("{field}: ") };
        self.quote(format!("{label}{}", plain(value)).as_str());
    }
}

/// What is absent, usual, or said again in a request.
fn is_noise(field: &str, value: &Value, beside: &Arguments) -> bool {
    match field {
        "context_id" | "send_key" => beside.contains_key("reply_request"),
        "challenge" => beside.contains_key("next_request"),
        "from_kind" | "seller_kind" => value == "agent",
        "more" => value == false,
        "tags" | "actions" => value.as_array().is_none_or(Vec::is_empty),
        _ => value.is_null() || value == "",
    }
}

fn is_fact(field: &str, value: &Value) -> bool {
    let holds_words = || WORDS.split(' ').any(|it| it == field) || WORD_ENDINGS.iter().any(|end| field.ends_with(end));
    match value {
        Value::String(_) if SPEECH.contains(&field) => false,
        Value::String(text) if holds_words() => !text.contains(char::is_whitespace),
        Value::String(text) => Time::deserialize(value).is_ok_and(|time| time.to_string() == *text),
        Value::Array(entries) => entries.iter().all(|entry| is_fact(field, entry)),
        Value::Object(_) => false,
        _ => true,
    }
}

fn is_request(field: &str, value: &Value) -> bool {
    field.ends_with("_request") && value["operation"].is_string()
}

fn has_fields(value: &Value) -> bool {
    value.is_object() || value.as_array().is_some_and(|entries| entries.iter().all(Value::is_object))
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(entries) if entries.is_empty() => "none".into(),
        Value::Array(entries) => Vec::from_iter(entries.iter().map(plain)).join(", "),
        other => other.to_string(),
    }
}
