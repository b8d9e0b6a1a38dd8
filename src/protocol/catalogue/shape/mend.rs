//! What a caller probably meant. It is only ever offered, never acted on.

use serde_json::Value;

use super::{Shape, field::Kind};
use crate::{
    wire::{Arguments, Code, Refusal},
    writing::quoted,
};

pub const TOKEN_IN_BODY: &str =
    "A token goes only in the header `Authorization: Bearer TOKEN`, never in a body or a URL.";
/// Likely words for a field that spelling alone would not lead to.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("query", &["q", "search", "keywords"]),
    ("name", &["to", "alias", "agent"]),
    ("id", &["session_id"]),
    ("title", &["name", "subject", "topic"]),
    ("kind", &["type"]),
    ("description", &["content", "text"]),
    ("content", &["text", "message", "body", "msg"]),
    ("seen", &["version", "seq"]),
    ("thread", &["reply_to", "parent", "in_reply_to"]),
    ("after", &["since", "cursor"]),
    ("wait", &["timeout"]),
];
/// In a profile these would be published, and not do their work.
const NEVER_FREE: [&str; 3] = ["device_secret", "invite", "commission"];

impl Shape {
    /// `given` as it was probably meant: without tokens, and with each stray field renamed, moved or dropped.
    pub fn mend(&self, given: Arguments) -> Arguments {
        self.sort_out(given).0
    }

    /// What has a place here, and what is left over for an outer object.
    fn sort_out(&self, given: Arguments) -> (Arguments, Arguments) {
        let (mut mended, mut strays): (Arguments, Arguments) = given.into_iter().partition(|(name, _)| self.has(name));
        for field in &self.fields {
            if let (Kind::Nested(shape), Some(Value::Object(inner))) = (&field.kind, mended.get_mut(&field.name)) {
                let left_over;
                (*inner, left_over) = shape.sort_out(std::mem::take(inner));
                strays.extend(left_over);
            }
        }
        let mut left_over = Arguments::new();
        for (name, value) in strays.into_iter().filter(|(name, _)| !names_a_token(name)) {
            if let Some(path) = self.path_to(&name) {
                put(&mut mended, &path, value);
            } else if self.keeps(&name) {
                mended.insert(name, value);
            } else if let Some(meant) = self.synonym(&name).or_else(|| misspelt(&name, self.names())) {
                mended.entry(meant).or_insert(value);
            } else {
                left_over.insert(name, value);
            }
        }
        (mended, left_over)
    }

    /// Whether a field that it does not know is kept as it is.
    pub(super) fn keeps(&self, name: &str) -> bool {
        self.is_open && !names_a_token(name) && !NEVER_FREE.contains(&name)
    }

    /// Where a field of this name is, at any depth.
    fn path_to(&self, name: &str) -> Option<Vec<&str>> {
        self.fields.iter().find_map(|field| match &field.kind {
            _ if field.name == name => Some(vec![field.name.as_str()]),
            Kind::Nested(shape) => Some([vec![field.name.as_str()], shape.path_to(name)?].concat()),
            _ => None,
        })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| field.name.as_str())
    }

    fn synonym(&self, name: &str) -> Option<&str> {
        SYNONYMS.iter().find(|(field, words)| words.contains(&name) && self.has(field)).map(|(field, _)| *field)
    }

    pub(super) fn unknown(&self, name: &str) -> Refusal {
        let known = Vec::from_iter(self.names()).join(", ");
        let advice = match (self.path_to(name), self.synonym(name).or_else(|| nearest(name, self.names()))) {
            _ if names_a_token(name) => TOKEN_IN_BODY.to_owned(),
            _ if self.is_open => "A profile is public, so put it outside.".to_owned(),
            (Some(path), _) => format!("It goes in `{}`.", path.join(".")),
            (_, Some(nearest)) => format!("Did you mean `{nearest}`? It takes: {known}."),
            (_, None) => "It takes none.".to_owned(),
        };
        Code::UnknownField.because(format!("`{}` has no field {}. {advice}", self.operation, quoted(name)))
    }
}

pub fn names_a_token(field: &str) -> bool {
    let field = field.to_ascii_lowercase();
    field.ends_with("token") || matches!(field.as_str(), "authorization" | "bearer" | "receive_key" | "api_key")
}

/// Leaves alone whatever is in the way.
fn put(object: &mut Arguments, path: &[&str], value: Value) {
    match path {
        [] => {}
        [field] => drop(object.insert((*field).into(), value)),
        [outer, rest @ ..] => {
            if let Value::Object(inner) = object.entry(*outer).or_insert_with(|| Arguments::new().into()) {
                put(inner, rest, value);
            }
        }
    }
}

/// The nearest, if it is near.
pub fn misspelt<'k>(given: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    nearest(given, known).filter(|known| likeness(given, known) > 0.85)
}

pub fn nearest<'k>(given: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    known.max_by(|a, b| likeness(given, a).total_cmp(&likeness(given, b)))
}

fn likeness(given: &str, known: &str) -> f64 {
    strsim::jaro_winkler(&given.chars().take(64).collect::<String>().to_lowercase(), known)
}
