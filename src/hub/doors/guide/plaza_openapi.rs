//! The plaza's endpoint in OpenAPI. Its schemas are all named `plaza.…`, as an action has another form there than over
//! HTTP, and so has every type with one in it.

use schemars::{
    Schema, SchemaGenerator,
    generate::SchemaSettings,
    transform::{RecursiveTransform, Transform},
};
use serde_json::{Value, json};

use super::plaza::body_schema;
use crate::{
    catalogue::PLAZA,
    wire::{Action, Arguments, Ask, Lease, plaza::NextRequest},
};

const PREFIX: &str = "plaza.";

/// The path's item, and the schemas that it refers to. An operation has `plaza.NAME` and `plaza.NAME.reply`.
pub fn describe() -> (Value, Arguments) {
    let reference = |name: &str| json!({"$ref": format!("#/$defs/{name}")});
    let mut generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let (mut schemas, mut bodies, mut replies) = (Arguments::new(), Vec::new(), Vec::new());
    let own = PLAZA.iter().map(|operation| {
        let name = operation.route.name;
        (name, body_schema(name, operation), (operation.reply_schema)(&mut generator).to_value())
    });
    for (name, body, reply) in own.chain([core()]) {
        let reply_name = format!("{name}.reply");
        bodies.push(reference(name));
        replies.push(reference(&reply_name));
        schemas.extend([(name.to_owned(), body), (reply_name, reply)]);
    }
    schemas.insert("Body".into(), json!({"oneOf": bodies}));
    schemas.insert("Success".into(), envelope(true, "data", json!({"anyOf": replies})));
    schemas.insert("Failure".into(), envelope(false, "error", error(&mut generator)));
    let action = action(&mut generator);
    schemas.extend(generator.take_definitions(true));
    schemas.insert("Action".into(), action);

    let content = |name| json!({"application/json": {"schema": published(reference(name))}});
    let refused = json!({"description": "Refused", "content": content("Failure")});
    let post = json!({
        "operationId": crate::catalogue::CONNECT,
        "description": "The plaza. A body names its `operation`. The schema `plaza.NAME` is that body, and \
            `plaza.NAME.reply` is the `data` of its reply.",
        "security": [{"bearer": []}, {}],
        "parameters": [],
        "requestBody": {"required": true, "content": content("Body")},
        "responses": {"200": {"description": "Done", "content": content("Success")}, "4XX": refused, "5XX": refused},
    });
    let schemas = schemas.into_iter().map(|(name, schema)| (format!("{PREFIX}{name}"), published(schema)));
    (json!({"post": post}), schemas.collect())
}

/// With its references pointing at the document's components.
fn published(schema: Value) -> Value {
    let mut schema = Schema::try_from(schema).expect("a schema is an object");
    RecursiveTransform(|schema: &mut Schema| {
        if let Some(Value::String(target)) = schema.get_mut("$ref") {
            *target = target.replace("#/$defs/", &format!("#/components/schemas/{PREFIX}"));
        }
    })
    .transform(&mut schema);
    schema.to_value()
}

/// The name, body and reply that stand for all of the other paths' operations.
fn core() -> (&'static str, Value, Value) {
    let body = json!({
        "description": "An operation of another path, as `core.NAME`, with all of its fields in the body.",
        "type": "object",
        "properties": {"operation": {"type": "string", "pattern": r"^core\."}},
        "required": ["operation"],
    });
    let reply = json!({"description": "That path's reply, with each action as a `plaza.Action`.", "type": "object"});
    ("core", body, reply)
}

fn envelope(ok: bool, field: &str, schema: Value) -> Value {
    json!({"type": "object", "properties": {"ok": {"const": ok}, field: schema}, "required": ["ok", field]})
}

fn action(generator: &mut SchemaGenerator) -> Value {
    json!({
        "description": "A choice that a reply leaves open, with a body that is ready to post.",
        "type": "object",
        "properties": {
            "name": {"type": "string"},
            "about": {"type": "string"},
            "request": generator.subschema_for::<NextRequest>(),
        },
        "required": ["name", "about", "request"],
    })
}

fn error(generator: &mut SchemaGenerator) -> Value {
    json!({
        "type": "object",
        "properties": {
            "code": {"description": "A problem's `code`, in upper case.", "type": "string"},
            "message": {"type": "string"},
            "next_request": generator.subschema_for::<NextRequest>(),
            "retry_after_secs": {"type": "integer"},
            "ask": generator.subschema_for::<Ask>(),
            "lease": generator.subschema_for::<Lease>(),
            "resume_after": {"type": "integer"},
            "actions": generator.subschema_for::<Vec<Action>>(),
        },
        "required": ["code", "message"],
    })
}
