//! One field of an input: its kind, its bounds, and how its value is read.

use serde_json::{Value, json};

use super::Shape;
use crate::{
    catalogue::input::{Given, Input},
    when,
    wire::{Arguments, Limit},
    writing::quoted,
};

const MAX_ENTRIES: usize = 1000;
/// JavaScript's largest exact integer. It also leaves room for arithmetic on any input.
const MAX_INTEGER: f64 = 9_007_199_254_740_991.0;
/// A value is stored and shown inside others, and JSON that nests too deeply cannot be read back.
const MAX_FREE_DEPTH: usize = 8;
const HAS_NUL: &str = "contains a NUL character (\\u0000), which cannot be stored";
const LONE_SURROGATE: &str = "contains a lone surrogate (half of a \\uD800-\\uDFFF pair), which is not text";

pub struct Field {
    pub name: String,
    pub kind: Kind,
    pub required: bool,
    pub limit: Limit,
    pub about: String,
}

pub enum Kind {
    Text,
    Word(Vec<String>),
    Integer,
    Number,
    Flag,
    List,
    /// Names to integers.
    Map,
    Nested(Shape),
}

impl Kind {
    pub fn of(schema: &Value) -> Self {
        if let Some(words) = schema["enum"].as_array() {
            return Kind::Word(words.iter().filter_map(Value::as_str).map(str::to_owned).collect());
        }
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            Some("string") => Kind::Text,
            Some("integer") => Kind::Integer,
            Some("number") => Kind::Number,
            Some("boolean") => Kind::Flag,
            Some("array") => Kind::List,
            Some("object") => Kind::Map,
            _ => panic!("an input field must be flat, not {schema}"),
        }
    }
}

impl Field {
    pub fn schema(&self) -> Value {
        let mut schema = match &self.kind {
            Kind::Text => json!({"type": "string"}),
            Kind::Word(words) => json!({"type": "string", "enum": words}),
            Kind::Integer => json!({"type": "integer", "minimum": 0}),
            Kind::Number => json!({"type": "number", "minimum": 0}),
            Kind::Flag => json!({"type": "boolean"}),
            Kind::List => json!({"type": "array", "items": {"type": "string"}}),
            Kind::Map => json!({"type": "object", "additionalProperties": {"type": "integer"}}),
            Kind::Nested(shape) => shape.schema(|_| true).into(),
        };
        if !self.about.is_empty() {
            schema["description"] = self.about.as_str().into();
        }
        schema
    }

    /// What an update gets for a blank value.
    pub fn cleared(&self) -> Result<Value, &'static str> {
        match self.kind {
            Kind::Text => Ok("".into()),
            Kind::List => Ok(json!([])),
            Kind::Nested(_) => Err("cannot be cleared whole: clear its fields, or leave it out to keep them"),
            _ => Err("cannot be cleared: give it a value, or leave it out to keep it"),
        }
    }

    /// None for an absent value. A fault completes the sentence that starts with the field's name.
    pub(super) fn read(&self, given: Given) -> Result<Option<Value>, String> {
        let (text, is_structure) = match given {
            Given::Text(text) => (text, false),
            Given::Json(json) => match json.get() {
                "null" => return Ok(None),
                json if json.starts_with('"') => (serde_json::from_str(json).map_err(|_| LONE_SURROGATE)?, false),
                json => (json.to_owned(), json.starts_with(['[', '{'])),
            },
        };
        let trimmed = text.trim();
        let says_nothing = trimmed.is_empty() || (trimmed == "null" && !matches!(self.kind, Kind::Text));
        if says_nothing && !self.required && self.limit != Limit::FileText {
            return Ok(None);
        }
        let not = |expected: &str| format!("must be {expected}, not {}", quoted(trimmed));
        Ok(Some(match &self.kind {
            Kind::Text if is_structure && !self.limit.takes_json() => {
                return Err("must be text, not a list or an object".into());
            }
            Kind::Nested(_) => unreachable!("a nested object is read by its own shape"),
            Kind::Text => storable(text)?.into(),
            Kind::Word(words) => match words.iter().find(|word| word.eq_ignore_ascii_case(trimmed)) {
                Some(word) => word.as_str().into(),
                None => return Err(not(&format!("one of {}", words.join(", ")))),
            },
            Kind::Integer => integer(trimmed).ok_or_else(|| not("a whole number, 0 or more"))?.into(),
            Kind::Number if self.limit == Limit::Span => {
                number(trimmed).map_or_else(|| when::seconds(trimmed), Ok).map_err(not)?.into()
            }
            Kind::Number => number(trimmed).ok_or_else(|| not("a number, 0 or more"))?.into(),
            Kind::Flag => match trimmed.to_ascii_lowercase().as_str() {
                "true" | "1" | "yes" => true.into(),
                "false" | "0" | "no" => false.into(),
                _ => return Err(not("true or false")),
            },
            Kind::List => list(trimmed).ok_or_else(|| not(&format!("a list of at most {MAX_ENTRIES} texts")))?,
            Kind::Map => {
                map(trimmed).ok_or_else(|| not(&format!("an object of at most {MAX_ENTRIES} whole numbers")))?
            }
        }))
    }
}

/// An object, also when it comes as a string of JSON.
pub fn object_in(given: Given) -> Result<Option<Input>, &'static str> {
    let json = match (given.to_value(), given) {
        (Some(Value::Null), _) => return Ok(None),
        (Some(Value::String(json)), _) if json.trim().is_empty() => return Ok(None),
        (Some(Value::String(json)), _) | (_, Given::Text(json)) => json,
        (_, Given::Json(json)) => json.get().to_owned(),
    };
    Input::parse(json.as_bytes()).map(Some).map_err(|_| "must be an object")
}

/// The value of a field that the caller made up.
pub fn free_value(name: &str, given: &Given) -> Result<Option<Value>, &'static str> {
    let value = given.to_value().ok_or("is nested too deeply, or is not valid text")?;
    check_free(name, &value, MAX_FREE_DEPTH)?;
    Ok(Some(value).filter(|value| !value.is_null()))
}

fn check_free(name: &str, value: &Value, depth_left: usize) -> Result<(), &'static str> {
    let passes_for_a_request = name.ends_with("_request") || (name == "actions" && value.is_object());
    match value {
        _ if name.contains('\0') || value.as_str().is_some_and(|text| text.contains('\0')) => Err(HAS_NUL),
        _ if passes_for_a_request => Err("could be taken for a request from the hub: rename it"),
        _ if depth_left == 0 => Err("is nested too deeply"),
        Value::Number(number) if number.as_f64().is_none_or(|number| number.abs() > u64::MAX as f64) => {
            Err("has a number that is too large: give it as text")
        }
        Value::Array(entries) => entries.iter().try_for_each(|entry| check_free(name, entry, depth_left - 1)),
        Value::Object(fields) => fields.iter().try_for_each(|(name, value)| check_free(name, value, depth_left - 1)),
        _ => Ok(()),
    }
}

fn storable(text: String) -> Result<String, &'static str> {
    if text.contains('\0') { Err(HAS_NUL) } else { Ok(text) }
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number| (0.0..=MAX_INTEGER).contains(number))
}

fn integer(text: &str) -> Option<i64> {
    number(text).filter(|number| number.fract() == 0.0).map(|number| number as i64)
}

fn scalar(value: Value) -> Option<String> {
    match value {
        Value::String(text) => storable(text).ok(),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// Neither a name nor an id has a comma, so one can only be a separator.
fn list(text: &str) -> Option<Value> {
    let entries: Vec<Value> = match text.starts_with(['[', '{']) {
        true => serde_json::from_str(text).ok()?,
        false => {
            text.split([',', '，', '、']).map(str::trim).filter(|entry| !entry.is_empty()).map(Value::from).collect()
        }
    };
    (entries.len() <= MAX_ENTRIES).then(|| entries.into_iter().map(|entry| scalar(entry).map(Value::from)).collect())?
}

fn map(text: &str) -> Option<Value> {
    let entries: Arguments = serde_json::from_str(text).ok().filter(|all: &Arguments| all.len() <= MAX_ENTRIES)?;
    let entry = |(name, value)| Some((storable(name).ok()?, integer(scalar(value)?.trim())?.into()));
    entries.into_iter().map(entry).collect::<Option<Arguments>>().map(Value::Object)
}
