//! From the words of a command to a body. Values stay text, as the hub reads each by its field's type.

use serde_json::Value;

use crate::{
    failure::{Failure, Outcome},
    wire::Arguments,
};

const MAX_DEPTH: usize = 8;

pub fn is_json(operation: &str) -> bool {
    operation.trim_start().starts_with('{')
}

pub fn read(operation: &str, words: &[String]) -> Outcome<Arguments> {
    let mut body = match is_json(operation) {
        true => serde_json::from_str(operation)
            .map_err(|error| Failure::usage(format!("The body is not valid JSON: {error}.")))?,
        false => Arguments::from_iter([("operation".into(), operation.trim().into())]),
    };
    for word in words {
        let (field, value) = word.split_once('=').filter(|(field, _)| is_field(field)).unwrap_or(("content", word));
        set(&mut body, field, value.into())?;
    }
    Ok(body)
}

fn is_field(path: &str) -> bool {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    path.split('.').all(is_name) && path.split('.').count() <= MAX_DEPTH
}

/// Puts `value` at a path such as `proposal.profile.alias`.
pub fn set(body: &mut Arguments, path: &str, value: Value) -> Outcome<()> {
    let twice = || Failure::usage(format!("`{path}` is given twice. Write each field as FIELD=VALUE, and quote text."));
    let mut names = path.split('.');
    let last = names.next_back().unwrap_or(path);
    let object = names.try_fold(body, |outer, name| {
        outer.entry(name).or_insert_with(|| Arguments::new().into()).as_object_mut().ok_or_else(twice)
    })?;
    object.insert(last.into(), value).map_or(Ok(()), |_| Err(twice()))
}
