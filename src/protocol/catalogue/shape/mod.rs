//! Reading input against an operation's schema: kindly where only one meaning is possible, never by guessing.

mod field;
mod mend;

use schemars::generate::SchemaSettings;
use serde::{
    Deserialize,
    de::{DeserializeOwned, value::MapDeserializer},
};
use serde_json::Value;

pub use self::field::{Field, Kind};
use self::field::{free_value, object_in};
pub use self::mend::{TOKEN_IN_BODY, misspelt, names_a_token, nearest};
use super::input::Input;
use crate::{
    wire::{Arguments, Code, Limit, Refusal, Request},
    writing::excerpt,
};

pub struct Shape {
    /// The operation, or for a nested object its path.
    operation: String,
    fields: Vec<Field>,
    /// Fields that it does not know are kept as they are.
    is_open: bool,
    /// It keeps the fields that are left out, so a blank one is not the same as an absent one: it is cleared.
    is_update: bool,
    pub about: String,
}

impl Shape {
    pub fn of<R: Request>() -> Self {
        Self::from_schema(R::NAME.into(), &schema_of::<R>(), false)
    }

    pub fn with_ack<R: Request>() -> Self {
        let mut shape = Self::of::<R>();
        if !shape.has("ack") {
            let (name, about) = ("ack".into(), "A receipt to ack as well.".into());
            shape.fields.push(Field { name, kind: Kind::Text, required: false, limit: Limit::Receipt, about });
        }
        shape
    }

    pub fn of_update<R: Request>() -> Self {
        Self::from_schema(R::NAME.into(), &schema_of::<R>(), true)
    }

    fn from_schema(operation: String, schema: &Value, is_update: bool) -> Self {
        let is_required = |name: &str| schema["required"].as_array().is_some_and(|names| names.contains(&name.into()));
        let properties = schema["properties"].as_object().into_iter().flatten();
        let field = |(name, schema): (&String, &Value)| Field {
            name: name.clone(),
            kind: match schema.get("properties") {
                Some(_) => Kind::Nested(Self::from_schema(format!("{operation}.{name}"), schema, is_update)),
                None => Kind::of(schema),
            },
            required: is_required(name),
            limit: Limit::deserialize(&schema["x-limit"]).unwrap_or_default(),
            about: schema["description"].as_str().unwrap_or_default().to_owned(),
        };
        let about = schema["description"].as_str().unwrap_or_default().to_owned();
        let fields = properties.map(field).collect();
        Self { operation, fields, is_open: schema["additionalProperties"] == true, is_update, about }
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

    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    pub fn has(&self, name: &str) -> bool {
        self.fields.iter().any(|field| field.name == name)
    }

    pub fn required(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(|field| field.required).map(|field| field.name.as_str())
    }

    pub fn read<R: DeserializeOwned>(&self, input: Input) -> Result<R, Refusal> {
        R::deserialize(MapDeserializer::new(self.arguments(input)?.into_iter()))
            .map_err(|error: serde_json::Error| Code::BadInput.because(format!("{error}.")))
    }

    /// Takes a text out of `input`, read as the whole would be.
    pub fn take_text(&self, input: &mut Input, name: &str) -> Result<Option<String>, Refusal> {
        let own = Input { fields: input.fields.extract_if(.., |(field, _)| field == name).collect() };
        Ok(self.given_arguments(own)?.pop().and_then(|(_, value)| value.as_str().map(str::to_owned)))
    }

    fn arguments(&self, input: Input) -> Result<Vec<(String, Value)>, Refusal> {
        let arguments = self.given_arguments(input)?;
        if let Some(Field { name, about, .. }) =
            self.fields.iter().find(|field| field.required && arguments.iter().all(|(name, _)| *name != field.name))
        {
            let detail =
                format!("`{}` needs `{name}`{}{about}", self.operation, if about.is_empty() { "." } else { ": " });
            return Err(Code::MissingField.because(detail));
        }
        Ok(arguments)
    }

    /// A list, as an input has too few fields for a map to pay.
    fn given_arguments(&self, input: Input) -> Result<Vec<(String, Value)>, Refusal> {
        let mut arguments: Vec<(String, Value)> = Vec::with_capacity(input.fields.len());
        for (name, given) in input.fields {
            let at_fault = |fault: &str| Code::BadInput.because(format!("`{}` {fault}.", excerpt(&name, 80)));
            let field = self.fields.iter().find(|field| field.name == name);
            let mut value = match field {
                Some(Field { kind: Kind::Nested(shape), .. }) => match object_in(given).map_err(at_fault)? {
                    Some(object) => Some(Value::from_iter(shape.arguments(object)?)),
                    None => None,
                },
                Some(field) => field.read(given).map_err(|fault| at_fault(&fault))?,
                None if self.keeps(&name) => free_value(&name, &given).map_err(at_fault)?,
                None => return Err(self.unknown(&name)),
            };
            if self.is_update && value.is_none() && field.is_none_or(|field| !field.required) {
                value = Some(field.map_or(Ok("".into()), Field::cleared).map_err(at_fault)?);
            }
            if let Some(Value::String(text)) = &value {
                field.map_or(Limit::Blurb, |field| field.limit).check(&name, text)?;
            }
            match (value, arguments.iter().find(|(earlier, _)| *earlier == name)) {
                (Some(value), None) => arguments.push((name, value)),
                (Some(value), Some((_, earlier))) if value != *earlier => {
                    return Err(Code::BadInput.because(format!("`{name}` is given twice, with different values.")));
                }
                _ => {}
            }
        }
        Ok(arguments)
    }
}

fn schema_of<R: Request>() -> Value {
    let generator = SchemaSettings::default().with(|settings| settings.inline_subschemas = true).into_generator();
    generator.into_root_schema_for::<R>().to_value()
}
