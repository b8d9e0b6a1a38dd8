//! A JSON file that is changed only where its value changes. Comments, line ends and numbers stay as they were written.

use anyhow::{Context, Result};
use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstNode, CstObject, CstRootNode},
};
use serde_json::{Map, Value};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct JsonText {
    mark: &'static str,
    root: CstRootNode,
}

impl JsonText {
    /// As strict as the clients are, or we would add to a file that they do not load.
    pub fn parse(text: &str, allow_comments: bool) -> Result<Self> {
        let options = ParseOptions {
            allow_comments,
            allow_loose_object_property_names: false,
            allow_trailing_commas: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let (mark, rest) = text.strip_prefix(BYTE_ORDER_MARK).map_or(("", text), |rest| (BYTE_ORDER_MARK, rest));
        Ok(Self { mark, root: CstRootNode::parse(rest, &options).context("it is not plain JSON")? })
    }

    pub fn fields(&self) -> Result<Map<String, Value>> {
        match self.root.value().map(|value| value.to_serde_value()) {
            None => Ok(Map::new()),
            Some(Some(Value::Object(fields))) => Ok(fields),
            Some(_) => anyhow::bail!("it is not a JSON object"),
        }
    }

    /// `fields` are the present ones, with some changed and others added.
    pub fn with(self, fields: &Map<String, Value>) -> String {
        update_object(&self.root.object_value_or_set(), fields);
        format!("{}{}", self.mark, self.root)
    }
}

fn update_object(object: &CstObject, fields: &Map<String, Value>) {
    for (key, value) in fields {
        // Of two with one name, a client reads the last.
        match object.properties().into_iter().rfind(|property| property.decoded_name().as_ref() == Some(key)) {
            Some(property) if property.value().is_some_and(|node| update_in_place(&node, value)) => {}
            Some(property) => property.set_value(input(value)),
            None => drop(object.append(key, input(value))),
        }
    }
}

/// False if the node has to be replaced.
fn update_in_place(node: &CstNode, value: &Value) -> bool {
    match (node.as_object(), node.as_array(), value) {
        (Some(object), _, Value::Object(fields)) => update_object(&object, fields),
        (_, Some(array), Value::Array(entries)) => {
            let present = array.elements();
            if present.len() > entries.len() || !present.iter().zip(entries).all(|(old, new)| update_in_place(old, new))
            {
                return false;
            }
            entries[present.len()..].iter().for_each(|entry| drop(array.append(input(entry))));
        }
        _ => return node.to_serde_value().as_ref() == Some(value),
    }
    true
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(entries) => CstInputValue::Array(entries.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, it)| (key.clone(), input(it))).collect())
        }
    }
}
