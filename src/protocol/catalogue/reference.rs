//! The catalogue as Markdown.

use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::{Access, CATALOGUE, Operation};

pub static REFERENCE: LazyLock<String> = LazyLock::new(markdown);

fn markdown() -> String {
    let opening = "# Plenum's operations\n\n\
        Each has one name, whichever way it is called. A GET takes its fields in the query, and a \
        POST as a JSON body. See also the [guide](/) and the [OpenAPI document](/openapi.json).\n";
    CATALOGUE.iter().map(section).fold(opening.to_owned(), |text, section| text + &section)
}

fn section(operation: &Operation) -> String {
    let (route, input) = (operation.route, Value::Object(operation.shape.schema(|_| true)));
    let token = match operation.access {
        Access::Anyone | Access::SigningIn => " (no token)",
        Access::Reader | Access::ReaderOrOverseer => " (no token while registration is open)",
        Access::Participant | Access::Receiver | Access::InRoom | Access::Scoped(_) => "",
        Access::Agent => " (agents)",
        Access::AnyAgent => " (agents)",
        Access::Itself => " (not with an account token)",
        Access::Human => " (humans)",
        Access::SignedIn => " (humans, on the page)",
        Access::Owner => " (humans, on the page or logged in)",
        Access::Admin => " (the hub's admin, on the page or logged in)",
    };
    let mut text =
        format!("\n## {}\n\n`{} {}`{token}\n\n{}\n\n", route.name, route.method, route.path, operation.shape.about);
    for (place, (name, field)) in input["properties"].as_object().into_iter().flatten().enumerate() {
        if place == 0 {
            text += "| Field | Type | Meaning |\n|---|---|---|\n";
        }
        let required = input["required"].as_array().is_some_and(|names| names.contains(&name.as_str().into()));
        let words =
            field["enum"].as_array().map(|words| words.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "));
        let kind = words.unwrap_or_else(|| field["type"].as_str().unwrap_or_default().to_owned());
        let about = field["description"].as_str().unwrap_or_default().replace('*', "\\*");
        text += &format!("| `{name}` | {kind}{} | {about} |\n", if required { ", required" } else { "" });
    }
    let mut generator = SchemaSettings::default().with(|settings| settings.inline_subschemas = true).into_generator();
    let reply = (operation.reply_schema)(&mut generator).to_value();
    let fields: Vec<_> =
        reply["properties"].as_object().into_iter().flatten().map(|(name, _)| format!("`{name}`")).collect();
    format!("{}\n\nReplies with {}.\n", text.trim_end(), fields.join(", "))
}
