//! ProtoJSON has several spellings of one request. A2A's types read only one, and pass over fields that they don't know.

use a2a::A2AError;
use serde_json::{Map, Value};

use crate::writing::quoted;

/// By their numbers in the specification's proto.
const ROLES: [&str; 3] = ["ROLE_UNSPECIFIED", "ROLE_USER", "ROLE_AGENT"];
const STATES: [&str; 9] = [
    "TASK_STATE_UNSPECIFIED",
    "TASK_STATE_SUBMITTED",
    "TASK_STATE_WORKING",
    "TASK_STATE_COMPLETED",
    "TASK_STATE_FAILED",
    "TASK_STATE_CANCELED",
    "TASK_STATE_INPUT_REQUIRED",
    "TASK_STATE_REJECTED",
    "TASK_STATE_AUTH_REQUIRED",
];

/// With names in lowerCamelCase, enums by name and integers as numbers.
pub fn canonical(given: Value) -> Result<Value, A2AError> {
    match given {
        Value::Array(entries) => entries.into_iter().map(canonical).collect(),
        Value::Object(given) => {
            let mut fields = Map::new();
            for (name, value) in given {
                let name = camel_case(&name);
                let value = canonical_field(&name, value)?;
                if fields.get(&name).is_some_and(|earlier| *earlier != value) {
                    let detail = format!("{} is given under both its names, with different values.", quoted(&name));
                    return Err(A2AError::invalid_params(detail));
                }
                fields.insert(name, value);
            }
            Ok(fields.into())
        }
        scalar => Ok(scalar),
    }
}

fn canonical_field(name: &str, value: Value) -> Result<Value, A2AError> {
    let named = |names: &[&str]| Some(Value::from(*names.get(usize::try_from(value.as_u64()?).ok()?)?));
    let respelt = match name {
        // Their keys are the caller's own.
        "metadata" | "data" => None,
        "role" => named(&ROLES),
        "status" => named(&STATES),
        "historyLength" | "pageSize" => value.as_str().and_then(|text| text.parse::<i64>().ok()).map(Value::from),
        _ => return canonical(value),
    };
    Ok(respelt.unwrap_or(value))
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut joined = words.next().unwrap_or_default().to_owned();
    for mut letters in words.map(str::chars) {
        joined.extend(letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters));
    }
    joined
}
