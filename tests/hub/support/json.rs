use serde_json::Value;

/// An object may have more fields than `expected` names, and `null` stands for an absent one. Lists match in full.
#[track_caller]
pub fn assert_has(actual: &Value, expected: Value) {
    assert!(has(actual, &expected), "expected {expected}\n     got {:.3000}", actual.to_string());
}

fn has(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(_), Value::Object(fields)) => fields.iter().all(|(name, field)| has(&actual[name], field)),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len() && actual.iter().zip(expected).all(|(one, other)| has(one, other))
        }
        _ => actual == expected,
    }
}

/// One field of each entry of a list.
#[track_caller]
pub fn column(entries: &Value, field: &str) -> Value {
    list(entries).iter().map(|entry| entry[field].clone()).collect()
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not text: {value}"))
}

/// Without its members' `last_active`, which every call moves.
pub fn timeless(mut reply: Value) -> Value {
    for member in reply.get_mut("members").and_then(Value::as_array_mut).into_iter().flatten() {
        member.as_object_mut().unwrap().remove("last_active");
    }
    reply
}
