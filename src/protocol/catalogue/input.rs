//! An operation's input as it arrived, before it is read against the operation's shape.

use std::fmt;

use encoding_rs::UTF_8;
use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::{Value, value::RawValue};

use crate::wire::{Arguments, Code, Refusal};

/// Room for the longest content with every character escaped.
pub const MAX_INPUT_BYTES: usize = 2 << 20;
const MAX_FIELDS: usize = 64;

/// Values stay unparsed, so that a fault in one is reported with its field's name and a number keeps its digits.
#[derive(Clone, Default)]
pub struct Input {
    pub(super) fields: Vec<(String, Given)>,
}

#[derive(Clone)]
pub(super) enum Given {
    Json(Box<RawValue>),
    /// From a path, a query or a header.
    Text(String),
}

impl Given {
    pub(super) fn to_value(&self) -> Option<Value> {
        match self {
            Given::Json(json) => serde_json::from_str(json.get()).ok(),
            Given::Text(text) => Some(text.as_str().into()),
        }
    }
}

impl Input {
    /// A JSON object. Nothing at all is an empty one.
    pub fn parse(bytes: &[u8]) -> Result<Self, Refusal> {
        // A byte order mark is dropped, and may say that the text is UTF-16.
        let (text, _, is_malformed) = UTF_8.decode(bytes);
        if is_malformed {
            return Err(Code::BadJson.because("The input is not valid UTF-8."));
        }
        match text.trim() {
            "" | "null" => Ok(Self::default()),
            json if !json.starts_with('{') => {
                Err(Code::BadJson.because(r#"The input must be a JSON object, such as {"content": "hello"}."#))
            }
            json => serde_json::from_str(json)
                .map_err(|error| Code::BadJson.because(format!("The input is not valid JSON: {error}."))),
        }
    }

    pub fn from_arguments(arguments: &Arguments) -> Self {
        let raw = |value| serde_json::value::to_raw_value(value).expect("JSON can be written as JSON");
        Self { fields: arguments.iter().map(|(field, value)| (field.clone(), Given::Json(raw(value)))).collect() }
    }

    pub fn add_text(&mut self, field: impl Into<String>, text: impl Into<String>) {
        self.fields.push((field.into(), Given::Text(text.into())));
    }

    pub fn has(&self, field: &str) -> bool {
        let is_null = |given: &Given| matches!(given, Given::Json(json) if json.get() == "null");
        self.fields.iter().any(|(name, given)| name == field && !is_null(given))
    }

    /// As far as it can be read, to repeat it in an error.
    pub fn to_arguments(&self) -> Arguments {
        self.fields.iter().filter_map(|(field, given)| Some((field.clone(), given.to_value()?))).collect()
    }

    pub fn take_text(&mut self, field: &str) -> Option<String> {
        let (_, given) = self.fields.remove(self.fields.iter().position(|(name, _)| name == field)?);
        given.to_value()?.as_str().map(str::to_owned)
    }

    /// Drops `others`, the first of which stands for `field` if that is absent.
    pub fn fall_back(&mut self, field: &str, others: &[&str]) {
        for other in others {
            if let Some(text) = self.take_text(other).filter(|_| !self.has(field)) {
                self.add_text(field, text);
            }
        }
    }

    /// Removes a field that belongs to the door, not to the operation.
    pub fn take_json(&mut self, field: &str) -> Option<Box<RawValue>> {
        match self.fields.remove(self.fields.iter().position(|(name, _)| name == field)?).1 {
            Given::Json(json) => Some(json),
            Given::Text(_) => None,
        }
    }
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Fields;

        impl<'de> Visitor<'de> for Fields {
            type Value = Input;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Input, M::Error> {
                let mut input = Input::default();
                while let Some((field, json)) = map.next_entry()? {
                    if input.fields.len() == MAX_FIELDS {
                        return Err(serde::de::Error::custom(format_args!("more than {MAX_FIELDS} fields")));
                    }
                    input.fields.push((field, Given::Json(json)));
                }
                Ok(input)
            }
        }

        deserializer.deserialize_map(Fields)
    }
}
