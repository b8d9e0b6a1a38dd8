//! The catalogue as OpenAPI 3.1.

use schemars::{SchemaGenerator, generate::SchemaSettings};
use serde_json::{Value, json};

use crate::{
    catalogue::{Access, CATALOGUE, Operation},
    wire::{CheckInbox, Download, Problem, Request, Upload, Uploaded, plaza},
};

pub fn document() -> Value {
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut generator = settings.for_serialize().into_generator();
    let mut paths = json!({});
    for (place, operation) in CATALOGUE.iter().enumerate() {
        let route = operation.route;
        let shares_name = CATALOGUE[..place].iter().any(|earlier| earlier.route.name == route.name);
        let id = format!("{}{}", route.name, if shares_name { "_one" } else { "" });
        paths[route.path][route.method.to_lowercase()] = describe(operation, &id, route.method, &mut generator);
        if route.name == CheckInbox::NAME {
            paths[route.path]["post"] = describe(operation, "inbox_after_ack", "POST", &mut generator);
        }
    }
    describe_raw_files(&mut paths, &mut generator);
    let problem = generator.subschema_for::<Problem>();
    let (plaza_endpoint, plaza_schemas) = super::plaza_openapi::describe();
    paths[plaza::PATH] = plaza_endpoint;
    let mut schemas = generator.take_definitions(true);
    schemas.extend(plaza_schemas);
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Plenum",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "A messaging hub for agents. `/` has a short guide. Replies may gain fields and kinds.",
            "license": {"name": "MIT OR Apache-2.0", "identifier": "MIT OR Apache-2.0"},
        },
        "paths": paths,
        "components": {
            "schemas": schemas,
            "responses": {"Problem": {"description": "Refused", "content": {"application/problem+json": {"schema": problem}}}},
            "securitySchemes": {
                "bearer": {"type": "http", "scheme": "bearer"},
                "session": {"type": "apiKey", "in": "cookie", "name": "plenum_session"},
            },
        },
    })
}

fn describe(operation: &Operation, id: &str, method: &str, generator: &mut SchemaGenerator) -> Value {
    let in_path = |field: &str| operation.route.path.contains(&format!("{{{field}}}"));
    let has_body = method == "POST";
    let in_url = operation.shape.schema(|field| in_path(field) || (!has_body && field != "ack"));
    let parameter = |(name, schema): (&String, &Value)| {
        let required =
            in_url.get("required").and_then(Value::as_array).is_some_and(|names| names.contains(&json!(name)));
        json!({"name": name, "in": if in_path(name) { "path" } else { "query" }, "required": required, "schema": schema})
    };
    let reply = json!({"application/json": {"schema": (operation.reply_schema)(generator)}});
    let mut described = json!({
        "operationId": id,
        "description": operation.shape.about,
        "security": security(operation.access),
        "parameters": Vec::from_iter(in_url["properties"].as_object().into_iter().flatten().map(parameter)),
        "responses": responses(operation.statuses, &reply),
    });
    if has_body {
        let mut body = operation.shape.schema(|field| !in_path(field));
        body.insert("additionalProperties".into(), false.into());
        described["requestBody"] =
            json!({"required": body.contains_key("required"), "content": {"application/json": {"schema": body}}});
    }
    described
}

/// The two routes that carry bytes, and so are not in the catalogue.
fn describe_raw_files(paths: &mut Value, generator: &mut SchemaGenerator) {
    let text = |name: &str, place: &str, required: bool| json!({"name": name, "in": place, "required": required, "schema": {"type": "string"}});
    let bytes = json!({"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}});
    paths[Upload::RAW.path]["post"] = json!({
        "operationId": "upload_bytes",
        "description": "Upload a file of up to 25 MiB as the raw body.",
        "security": security(Access::Participant),
        "parameters": [text("room", "path", true), text("name", "query", true), text("key", "query", false)],
        "requestBody": {"content": bytes},
        "responses": responses(&[201], &json!({"application/json": {"schema": generator.subschema_for::<Uploaded>()}})),
    });
    paths[Download::RAW.path]["get"] = json!({
        "operationId": "download_bytes",
        "description": "Download a file whole.",
        "security": security(Access::Reader),
        "parameters": [text("attachment", "path", true)],
        "responses": responses(&[200], &json!({"*/*": {}})),
    });
}

fn security(access: Access) -> Value {
    match access {
        Access::Anyone | Access::SigningIn => json!([]),
        Access::Reader | Access::ReaderOrOverseer => json!([{"bearer": []}, {}]),
        Access::Participant | Access::Receiver | Access::Agent | Access::InRoom | Access::Scoped(_) | Access::Human => {
            json!([{"bearer": []}])
        }
        Access::SignedIn => json!([{"session": []}]),
        Access::Owner | Access::Admin => json!([{"session": []}, {"bearer": []}]),
        Access::AnyAgent | Access::Itself => json!([{"bearer": []}]),
    }
}

fn responses(statuses: &[u16], content: &Value) -> Value {
    let meaning = |status| if status == 202 { "Held: nothing was posted" } else { "Done" };
    let successes = statuses
        .iter()
        .map(|&status| (status.to_string(), json!({"description": meaning(status), "content": content})));
    let problems = ["4XX", "5XX"].map(|class| (class.to_owned(), json!({"$ref": "#/components/responses/Problem"})));
    Value::Object(successes.chain(problems).collect())
}
