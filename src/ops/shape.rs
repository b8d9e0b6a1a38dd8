//! Reading input against an operation's schema: kindly where only one meaning is possible, never by guessing.

use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::input::{Given, Input};
use crate::{
    rules::{
        limits::{BLURB_BYTES, KEY_BYTES},
        text::{check_content, check_size, excerpt, quoted},
    },
    wire::{Arguments, Code, Refusal, Request},
};

/// More than the receipt of the longest inbox reply takes.
const RECEIPT_BYTES: usize = 16 * 1024;
const DOCUMENT_BYTES: usize = 16 * 1024;
/// Texts that are only ever shown, so that a list or an object can stand for one as its JSON.
const FREE_FORM: [&str; 4] = ["scope", "ends_when", "document", "price"];
pub const TOKEN_IN_BODY: &str =
    "A token goes only in the header `Authorization: Bearer TOKEN`, never in a body or a URL.";
const MOST_ENTRIES: usize = 1000;
/// JavaScript's largest exact integer. It also leaves room for arithmetic on any input.
const MOST_INTEGER: f64 = 9_007_199_254_740_991.0;
/// Likely words for a field that spelling alone would not lead to.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("query", &["q", "search", "keywords"]),
    ("name", &["to", "alias", "agent"]),
    ("description", &["content", "text"]),
    ("content", &["text", "message", "body", "msg"]),
    ("seen", &["version", "seq"]),
    ("thread", &["reply_to", "parent", "in_reply_to"]),
    ("after", &["since", "cursor"]),
    ("wait", &["timeout"]),
];

pub struct Shape {
    /// The operation, or for a nested object its path.
    operation: String,
    fields: Vec<Field>,
    /// Fields that it does not know are kept as they are.
    is_open: bool,
    pub about: String,
}

struct Field {
    name: String,
    kind: Kind,
    required: bool,
    about: String,
}

enum Kind {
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

impl Shape {
    pub fn of<R: Request>() -> Self {
        let generator = SchemaSettings::default().with(|settings| settings.inline_subschemas = true).into_generator();
        Self::from_schema(R::NAME.into(), &generator.into_root_schema_for::<R>().to_value())
    }

    fn from_schema(operation: String, schema: &Value) -> Self {
        let is_required = |name: &str| schema["required"].as_array().is_some_and(|names| names.contains(&name.into()));
        let properties = schema["properties"].as_object().into_iter().flatten();
        let field = |(name, schema): (&String, &Value)| Field {
            name: name.clone(),
            kind: match schema.get("properties") {
                Some(_) => Kind::Nested(Self::from_schema(format!("{operation}.{name}"), schema)),
                None => Kind::of(schema),
            },
            required: is_required(name),
            about: schema["description"].as_str().unwrap_or_default().to_owned(),
        };
        let about = schema["description"].as_str().unwrap_or_default().to_owned();
        let fields = properties.map(field).collect();
        Self { operation, fields, is_open: schema["additionalProperties"] == true, about }
    }

    /// Flat, with one plain type for each field, which is all that some MCP clients and models accept.
    pub fn schema(&self, wanted: impl Fn(&str) -> bool) -> Arguments {
        let fields = || self.fields.iter().filter(|field| wanted(&field.name));
        let properties: Arguments = fields().map(|field| (field.name.clone(), field.schema())).collect();
        let required: Vec<&str> = fields().filter(|field| field.required).map(|field| field.name.as_str()).collect();
        let mut schema =
            Arguments::from_iter([("type".into(), "object".into()), ("properties".into(), properties.into())]);
        schema.extend((!required.is_empty()).then(|| ("required".into(), required.into())));
        schema
    }

    /// Such as `room, after?`.
    pub fn signature(&self) -> String {
        let fields = self.fields.iter().filter(|field| field.name != "key");
        fields.map(|field| field.name.clone() + if field.required { "" } else { "?" }).collect::<Vec<_>>().join(", ")
    }

    pub fn has(&self, name: &str) -> bool {
        self.fields.iter().any(|field| field.name == name)
    }

    pub fn required(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(|field| field.required).map(|field| field.name.as_str())
    }

    pub fn read<R: DeserializeOwned>(&self, input: Input) -> Result<R, Refusal> {
        serde_json::from_value(self.arguments(input)?.into())
            .map_err(|error| Code::BadInput.because(format!("{error}.")))
    }

    fn arguments(&self, input: Input) -> Result<Arguments, Refusal> {
        let mut arguments = Arguments::new();
        for (name, given) in input.fields {
            let at_fault = |fault: &str| Code::BadInput.because(format!("`{}` {fault}.", excerpt(&name, 80)));
            let value = match self.fields.iter().find(|field| field.name == name) {
                Some(Field { kind: Kind::Nested(shape), .. }) => match object_in(given).map_err(at_fault)? {
                    Some(object) => Some(shape.arguments(object)?.into()),
                    None => None,
                },
                Some(field) => field.read(given).map_err(|fault| at_fault(&fault))?,
                None if self.is_open && !names_a_token(&name) => free_value(&name, &given).map_err(at_fault)?,
                None => return Err(self.unknown(&name)),
            };
            if let Some(Value::String(text)) = &value {
                check_text(&name, text)?;
            }
            match (value, arguments.get(&name)) {
                (Some(value), None) => drop(arguments.insert(name, value)),
                (Some(value), Some(earlier)) if value != *earlier => {
                    return Err(Code::BadInput.because(format!("`{name}` is given twice, with different values.")));
                }
                _ => {}
            }
        }
        if let Some(Field { name, about, .. }) =
            self.fields.iter().find(|field| field.required && !arguments.contains_key(&field.name))
        {
            let detail =
                format!("`{}` needs `{name}`{}{about}", self.operation, if about.is_empty() { "." } else { ": " });
            return Err(Code::MissingField.because(detail));
        }
        Ok(arguments)
    }

    /// `given` as it was probably meant: without tokens, and with each stray field renamed, moved or dropped.
    pub fn mend(&self, given: Arguments) -> Arguments {
        let (mut mended, strays): (Arguments, Arguments) = given.into_iter().partition(|(name, _)| self.has(name));
        for (name, value) in strays.into_iter().filter(|(name, _)| !names_a_token(name)) {
            let is_close = |known: &&str| strsim::jaro_winkler(known, &name.to_lowercase()) > 0.85;
            if let Some(path) = self.path_to(&name) {
                let mut object = Value::Object(mended);
                let place = path.iter().try_fold(&mut object, |outer, &field| {
                    (outer.is_object() || outer.is_null()).then(|| &mut outer[field])
                });
                place.into_iter().for_each(|place| *place = value.clone());
                mended = object.as_object().cloned().unwrap_or_default();
            } else if self.is_open {
                mended.insert(name, value);
            } else if let Some(meant) = self.synonym(&name).or_else(|| nearest(&name, self.names()).filter(is_close)) {
                mended.entry(meant).or_insert(value);
            }
        }
        for field in &self.fields {
            if let (Kind::Nested(shape), Some(Value::Object(inner))) = (&field.kind, mended.get_mut(&field.name)) {
                *inner = shape.mend(std::mem::take(inner));
            }
        }
        mended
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

    fn unknown(&self, name: &str) -> Refusal {
        let known = Vec::from_iter(self.names()).join(", ");
        let advice = match (self.path_to(name), self.synonym(name).or_else(|| nearest(name, self.names()))) {
            _ if names_a_token(name) => TOKEN_IN_BODY.to_owned(),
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

/// An object, also when it comes as a string of JSON.
fn object_in(given: Given) -> Result<Option<Input>, &'static str> {
    let json = match (given.to_value(), given) {
        (Some(Value::Null), _) => return Ok(None),
        (Some(Value::String(json)), _) | (_, Given::Text(json)) => json,
        (_, Given::Json(json)) => json.get().to_owned(),
    };
    Input::parse(json.as_bytes()).map(Some).map_err(|_| "must be an object")
}

fn free_value(name: &str, given: &Given) -> Result<Option<Value>, &'static str> {
    let value = given.to_value().ok_or("is nested too deeply, or is not valid text")?;
    if name.contains('\0') || value.to_string().contains("\\u0000") {
        return Err(HAS_NUL);
    }
    Ok(Some(value).filter(|value| !value.is_null()))
}

/// A field has the same bounds in every operation. They are checked before any room is looked up,
/// so that the refusal cannot depend on whether a room exists.
fn check_text(field: &str, text: &str) -> Result<(), Refusal> {
    match field {
        "content" => check_content(text),
        "key" => check_size(field, text, KEY_BYTES),
        "ack" | "receipt" => check_size(field, text, RECEIPT_BYTES),
        "document" | "description" => check_size(field, text, DOCUMENT_BYTES),
        // A file has the bound of the whole input.
        "text" | "base64" => Ok(()),
        _ => check_size(field, text, BLURB_BYTES),
    }
}

pub fn nearest<'k>(given: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    let given = given.chars().take(64).collect::<String>().to_lowercase();
    known.max_by(|a, b| strsim::jaro_winkler(&given, a).total_cmp(&strsim::jaro_winkler(&given, b)))
}

impl Kind {
    fn of(schema: &Value) -> Self {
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
    fn schema(&self) -> Value {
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

    /// None for an absent value. A fault completes the sentence that starts with the field's name.
    fn read(&self, given: Given) -> Result<Option<Value>, String> {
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
        // A file's text may be blank.
        if says_nothing && !self.required && self.name != "text" {
            return Ok(None);
        }
        let not = |expected: &str| format!("must be {expected}, not {}", quoted(trimmed));
        Ok(Some(match &self.kind {
            Kind::Text if is_structure && !FREE_FORM.contains(&self.name.as_str()) => {
                return Err("must be text, not a list or an object".into());
            }
            Kind::Nested(_) => unreachable!("a nested object is read by its own shape"),
            Kind::Text => storable(text)?.into(),
            Kind::Word(words) => match words.iter().find(|word| word.eq_ignore_ascii_case(trimmed)) {
                Some(word) => word.as_str().into(),
                None => return Err(not(&format!("one of {}", words.join(", ")))),
            },
            Kind::Integer => integer(trimmed).ok_or_else(|| not("a whole number, 0 or more"))?.into(),
            Kind::Number => number(trimmed).ok_or_else(|| not("a number, 0 or more"))?.into(),
            Kind::Flag => match trimmed.to_ascii_lowercase().as_str() {
                "true" | "1" | "yes" => true.into(),
                "false" | "0" | "no" => false.into(),
                _ => return Err(not("true or false")),
            },
            Kind::List => list(trimmed).ok_or_else(|| not(&format!("a list of at most {MOST_ENTRIES} texts")))?,
            Kind::Map => {
                map(trimmed).ok_or_else(|| not(&format!("an object of at most {MOST_ENTRIES} whole numbers")))?
            }
        }))
    }
}

const HAS_NUL: &str = "contains a NUL character (\\u0000), which cannot be stored";
const LONE_SURROGATE: &str = "contains a lone surrogate (half of a \\uD800-\\uDFFF pair), which is not text";

fn storable(text: String) -> Result<String, &'static str> {
    if text.contains('\0') { Err(HAS_NUL) } else { Ok(text) }
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number| (0.0..=MOST_INTEGER).contains(number))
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
        false => text.split(',').map(str::trim).filter(|entry| !entry.is_empty()).map(Value::from).collect(),
    };
    (entries.len() <= MOST_ENTRIES)
        .then(|| entries.into_iter().map(|entry| scalar(entry).map(Value::from)).collect())?
}

fn map(text: &str) -> Option<Value> {
    let entries: Arguments = serde_json::from_str(text).ok().filter(|all: &Arguments| all.len() <= MOST_ENTRIES)?;
    let entry = |(name, value)| Some((storable(name).ok()?, integer(scalar(value)?.trim())?.into()));
    entries.into_iter().map(entry).collect::<Option<Arguments>>().map(Value::Object)
}
