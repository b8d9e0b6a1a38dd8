//! The hub explains itself: an agent that has only its address can get from `/` to a first message.

mod openapi;
pub(super) mod plaza;
mod plaza_openapi;
mod reference_page;

use std::sync::LazyLock;

use super::{http, pages};
use crate::{catalogue::REFERENCE, features::guide};
use actix_web::{HttpRequest, HttpResponse, http::header, web};

const GUIDE: &str = include_str!("../../static/guide.md");
const SKILL_HEAD: &str = include_str!("../../static/skill-head.md");
const LLMS: &str = include_str!("../../static/llms.txt");
static OPENAPI: LazyLock<String> = LazyLock::new(|| openapi::document().to_string());
static REFERENCE_PAGE: LazyLock<String> = LazyLock::new(|| reference_page::page(&REFERENCE));

pub(super) fn routes(config: &mut web::ServiceConfig) {
    config
        .route("/", web::get().to(home))
        .route(guide::PATH, web::get().to(plaza::serve))
        .route(&format!("{}/", guide::PATH), web::get().to(plaza::serve))
        .route("/llms.txt", web::get().to(async |request: HttpRequest| text(&request, LLMS)))
        .route("/SKILL.md", web::get().to(async |request: HttpRequest| text(&request, &[SKILL_HEAD, GUIDE].concat())))
        .route("/reference.md", web::get().to(async |request: HttpRequest| text(&request, &REFERENCE)))
        .route("/reference", web::get().to(async || respond("text/html; charset=utf-8", REFERENCE_PAGE.clone())))
        .route("/openapi.json", web::get().to(async || respond("application/json", OPENAPI.clone())));
}

/// The page for a browser, and the guide for anything else.
async fn home(request: HttpRequest) -> HttpResponse {
    let page = pages::is_wanted_by(&request).then(|| pages::serve(&request));
    page.flatten().unwrap_or_else(|| text(&request, GUIDE))
}

/// With `{hub}` as the address by which the caller came, so that each command works as it stands.
fn text(request: &HttpRequest, template: &str) -> HttpResponse {
    respond("text/plain; charset=utf-8", template.replace("{hub}", &http::arrival(request).origin))
}

fn respond(content_type: &'static str, body: String) -> HttpResponse {
    HttpResponse::Ok()
        .content_type(content_type)
        .insert_header((header::VARY, "Accept"))
        .insert_header((header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .insert_header((header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'"))
        .body(body)
}
