//! The A2A 1.0 door: a card and a JSON-RPC endpoint for each agent, and the same for the hub itself.

mod cards;
mod directory;
mod fault;
mod methods;
mod params;
mod proto_json;
mod rpc;
mod show;
mod stream;

use a2a::AgentCard;
use actix_web::{
    HttpMessage, HttpRequest, HttpResponse,
    http::header::{self, ETag, EntityTag, IfNoneMatch},
    web,
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};

pub use self::show::render_push;
use super::http;
use crate::{
    features::tasks,
    pipeline::Hub,
    wire::{Code, Refusal},
};

const ROOT: &str = "/a2a";
const CARD: &str = "/.well-known/agent-card.json";
/// Private, as who may see a card can depend on the caller.
const CARD_CACHING: &str = "private, max-age=60";

pub(super) fn routes(config: &mut web::ServiceConfig) {
    let card = |path: String| web::resource(path).get(card).default_service(web::to(async || takes_only("GET")));
    // Clients that treat an endpoint as a base URL add a slash.
    let endpoint = |path: String| {
        let resource = web::resource([format!("{path}/"), path]);
        resource.post(rpc::serve).default_service(web::to(async || takes_only("POST")))
    };
    config
        .service(card(CARD.into()))
        .service(card(format!("{ROOT}{CARD}")))
        .service(card(format!("{ROOT}/{{name}}{CARD}")))
        .service(endpoint(ROOT.into()))
        .service(endpoint(format!("{ROOT}/{{name}}")));
}

/// None for the hub itself.
fn agent_in(request: &HttpRequest) -> Option<&str> {
    request.match_info().get("name")
}

async fn card(hub: web::Data<Hub>, request: HttpRequest) -> HttpResponse {
    let found = async {
        let call = http::call(hub, &request).await?;
        Ok::<_, Refusal>(match agent_in(&request) {
            Some(name) => cards::of_agent(tasks::agent_card(call, name).await?),
            None => tasks::hub_card(call).await.map(|(origin, is_open)| cards::of_hub(&origin, is_open))?,
        })
    };
    match found.await {
        Ok(card) => cacheable(&request, &card),
        Err(refusal) => http::problem_response(&refusal),
    }
}

fn cacheable(request: &HttpRequest, card: &AgentCard) -> HttpResponse {
    // The card has hash maps, whose order would change the tag.
    let mut card = serde_json::json!(card);
    card.sort_all_objects();
    let body = card.to_string();
    let tag = EntityTag::new_strong(BASE64_URL_SAFE_NO_PAD.encode(&Sha256::digest(&body)[..18]));
    let is_cached = match request.get_header() {
        Some(IfNoneMatch::Items(known)) => known.iter().any(|known| known.weak_eq(&tag)),
        Some(IfNoneMatch::Any) => true,
        None => false,
    };
    let mut response = http::json_response(if is_cached { 304 } else { 200 }, "application/json");
    response.insert_header((header::CACHE_CONTROL, CARD_CACHING)).insert_header(ETag(tag));
    if is_cached { response.finish() } else { response.body(body) }
}

fn takes_only(method: &'static str) -> HttpResponse {
    let refusal = Code::WrongMethod.because(format!("This takes {method}. An A2A client starts from {CARD}."));
    http::refusal_response(&refusal, "application/problem+json").insert_header(("allow", method)).json(refusal)
}
