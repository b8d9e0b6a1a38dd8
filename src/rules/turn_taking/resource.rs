//! What a lease is on: a list of names, paths and globs, in one spelling.

use crate::{
    glob::{folded, has_extension, tidy},
    limits::{BLURB_BYTES, RESOURCE_BYTES},
    wire::{Code, Refusal},
    writing::{self, without_escapes},
};

const SEPARATORS: [char; 7] = [',', ';', '\n', '\r', '，', '；', '、'];
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// So that `./src//a.rs` and `src\a.rs` are one lease, and so are two orders of one list.
pub fn normalize(given: &str) -> Result<String, Refusal> {
    let refuse = |fault: &str| Err(Code::BadInput.because(format!("`resource` {} {fault}.", writing::quoted(given))));
    let list = without_brackets(without_escapes(given).trim());
    if list.split_once('{').is_some_and(|(_, rest)| rest.contains([',', ':']) && rest.contains('}')) {
        return refuse("has braces, which are not expanded. Give a list, such as \"src/a.rs, src/b.rs\"");
    }
    let mut paths = Vec::new();
    for entry in entries(&list) {
        // As it is compared, which can be many times as long.
        let compared = folded(entry);
        writing::check_size("resource", &compared, RESOURCE_BYTES)?;
        if entry.contains(char::is_control) {
            return refuse("has a control character");
        }
        if tidy(&compared).is_empty() {
            return refuse("has a path that names nothing. ** is everything");
        }
        paths.push(one_spelling(entry));
    }
    if paths.is_empty() {
        return refuse("names nothing. Give a name, a path or a glob; ** is everything");
    }
    paths.sort();
    paths.dedup();
    let list = paths.join(", ");
    writing::check_size("resource", &list, BLURB_BYTES).map(|()| list)
}

pub fn entries(list: &str) -> impl Iterator<Item = &str> {
    let entries =
        list.split(SEPARATORS).map(|entry| entry.trim_matches(|c: char| c.is_whitespace() || QUOTES.contains(&c)));
    entries.filter(|entry| !entry.is_empty())
}

/// A list in JSON, or in something like it. `[id]` is a folder.
fn without_brackets(given: &str) -> String {
    let inner = given.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    match (serde_json::from_str::<Vec<String>>(given), inner) {
        (Ok(entries), _) => entries.join(","),
        (_, Some(inner)) if inner.starts_with(QUOTES) || (inner.contains(',') && !inner.contains(']')) => {
            inner.to_owned()
        }
        _ => given.to_owned(),
    }
}

fn one_spelling(entry: &str) -> String {
    let path = entry.replace('\\', "/");
    let parts = tidy(&path);
    // Elsewhere a final slash changes nothing.
    let says_folder = path.ends_with('/') && parts.last().is_some_and(|last| has_extension(last));
    format!("{}{}{}", if path.starts_with('/') { "/" } else { "" }, parts.join("/"), if says_folder { "/" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_has_one_spelling() {
        for given in [
            "a.rs, src/b.rs",
            r"src\b.rs,./a.rs;a.rs,",
            "`a.rs`\r\n`src//b.rs`\n",
            r#"["a.rs", "src\\b.rs"]"#,
            "['a.rs', 'src/b.rs']",
            "[a.rs，src/x/../b.rs,]",
        ] {
            assert_eq!(normalize(given).unwrap(), "a.rs, src/b.rs", "{given}");
        }
    }

    #[test]
    fn what_would_be_misread_is_refused() {
        let long = "a".repeat(RESOURCE_BYTES + 1);
        for given in ["", "[]", "./", "a.rs, .", "src/{a,b}.rs", r#"{"path": "a"}"#, "a\tb", &long] {
            assert!(normalize(given).is_err(), "{given}");
        }
    }
}
