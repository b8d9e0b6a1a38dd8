//! The plaza's guide: a section in Markdown or, with `detail=full`, as JSON beside its operations' schemas.

use actix_web::{HttpRequest, HttpResponse, http::header};
use serde_json::{Value, json};

use super::respond;
use crate::{
    catalogue::{Access, Operation},
    doors::http,
    features::guide::{Edition, Language, OPERATIONS, Section},
    wire::{Arguments, Code, Refusal, plaza},
    writing::quoted,
};

/// Whether a request to the plaza's endpoint is a bare GET, which names no operation.
pub fn is_wanted_by(request: &HttpRequest) -> bool {
    let headers = request.headers();
    let has_body = headers.contains_key(header::TRANSFER_ENCODING)
        || headers.get(header::CONTENT_LENGTH).is_some_and(|bytes| bytes != "0");
    request.method().is_safe() && !has_body && ["operation", "op"].iter().all(|name| parameter(request, name).is_none())
}

pub async fn serve(request: HttpRequest) -> HttpResponse {
    page(&request).unwrap_or_else(|refusal| {
        http::refusal_response(&refusal, "application/json").json(json!({"ok": false, "error": plaza::error(&refusal)}))
    })
}

fn parameter(request: &HttpRequest, wanted: &str) -> Option<String> {
    let mut pairs = url::form_urlencoded::parse(request.query_string().as_bytes());
    pairs.find(|(name, value)| name == wanted && !value.trim().is_empty()).map(|(_, value)| value.into_owned())
}

fn page(request: &HttpRequest) -> Result<HttpResponse, Refusal> {
    let language = parameter(request, "lang").as_deref().map(Language::named).transpose()?.unwrap_or_default();
    let chosen = parameter(request, "section").as_deref().map(Section::named).transpose()?;
    let (section, origin) = (chosen.unwrap_or(Section::index()), http::arrival(request).origin);
    let text = Edition { language, origin: &origin }.text(section);
    match parameter(request, "detail") {
        None => Ok(respond("text/plain; charset=utf-8", text)),
        Some(detail) if detail.trim().eq_ignore_ascii_case("full") => {
            let operations: Vec<_> = match chosen {
                Some(section) => section.operations().map(describe).collect(),
                None => OPERATIONS.iter().map(describe).collect(),
            };
            let data =
                json!({"section": section.name, "lang": language.tag(), "guide": text, "operations": operations});
            Ok(respond("application/json", json!({"ok": true, "data": data}).to_string()))
        }
        Some(other) => {
            Err(Code::BadInput.because(format!("`detail` must be full, or left out, not {}.", quoted(&other))))
        }
    }
}

fn describe((name, operation): &(String, &Operation)) -> Value {
    let token = match operation.access {
        Access::Anyone => "none",
        Access::Reader | Access::ReaderOrOverseer => "none while registration is open",
        _ => "required",
    };
    json!({
        "operation": name,
        "token": token,
        "works_by_get": operation.route.method == "GET",
        "schema": body_schema(name, operation),
    })
}

/// That of a whole body, `operation` and all.
pub(super) fn body_schema(name: &str, operation: &Operation) -> Value {
    let mut properties = Arguments::from_iter([("operation".into(), json!({"const": name}))]);
    if let Some(Value::Object(fields)) = operation.shape.schema(|_| true).remove("properties") {
        properties.extend(fields);
    }
    json!({
        "description": operation.shape.about,
        "type": "object",
        "properties": properties,
        "required": Vec::from_iter(["operation"].into_iter().chain(operation.shape.required())),
        "additionalProperties": false,
    })
}
