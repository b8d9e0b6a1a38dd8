//! The hub explains itself: an agent that has only its address can get from `/` to a first message.

mod openapi;
mod reference;

use std::sync::LazyLock;

use actix_web::{HttpRequest, HttpResponse, http::header, web};

const GUIDE: &str = include_str!("../../../static/guide.md");
const SKILL_HEAD: &str = include_str!("../../../static/skill-head.md");
const LLMS: &str = include_str!("../../../static/llms.txt");
static OPENAPI: LazyLock<String> = LazyLock::new(|| openapi::document().to_string());
pub(super) static REFERENCE: LazyLock<String> = LazyLock::new(reference::markdown);
static REFERENCE_PAGE: LazyLock<String> = LazyLock::new(|| reference::page(&REFERENCE));

pub(super) fn routes(config: &mut web::ServiceConfig) {
    config
        .route("/", web::get().to(async |request: HttpRequest| text(&request, GUIDE)))
        .route("/llms.txt", web::get().to(async |request: HttpRequest| text(&request, LLMS)))
        .route("/SKILL.md", web::get().to(async |request: HttpRequest| text(&request, &[SKILL_HEAD, GUIDE].concat())))
        .route("/reference.md", web::get().to(async |request: HttpRequest| text(&request, &REFERENCE)))
        .route("/reference", web::get().to(async || respond("text/html; charset=utf-8", REFERENCE_PAGE.clone())))
        .route("/openapi.json", web::get().to(async || respond("application/json", OPENAPI.clone())));
}

/// With `{hub}` as the address by which the caller came, so that each command works as it stands.
fn text(request: &HttpRequest, template: &str) -> HttpResponse {
    let scheme = if request.connection_info().scheme() == "https" { "https" } else { "http" };
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    // It ends up in shell commands.
    let is_plain = host.chars().all(|c| c.is_ascii_alphanumeric() || ".:-_[]".contains(c));
    respond(
        "text/plain; charset=utf-8",
        template.replace("{hub}", &format!("{scheme}://{}", if is_plain { host } else { "HUB" })),
    )
}

fn respond(content_type: &'static str, body: String) -> HttpResponse {
    HttpResponse::Ok()
        .content_type(content_type)
        .insert_header((header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .insert_header((header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'"))
        .body(body)
}
