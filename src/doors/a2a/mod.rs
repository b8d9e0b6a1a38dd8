//! The A2A 1.0 door: a card and a JSON-RPC endpoint for each agent, and the same for the hub itself.

mod cards;
mod directory;
mod fault;
mod methods;
mod params;
mod rpc;
mod show;
mod stream;

use actix_web::{HttpRequest, HttpResponse, web};

pub use self::show::render_push;
use super::http;
use crate::{
    ops::{Hub, tasks},
    wire::{Code, Refusal},
};

const ROOT: &str = "/a2a";
const CARD: &str = "/.well-known/agent-card.json";

pub(super) fn routes(config: &mut web::ServiceConfig) {
    let card = |path: String| web::resource(path).get(card).default_service(web::to(async || takes_only("GET")));
    let endpoint =
        |path: String| web::resource(path).post(rpc::serve).default_service(web::to(async || takes_only("POST")));
    config
        .service(card(CARD.into()))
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
        Ok(card) => http::json_response(200, "application/json").json(card),
        Err(refusal) => http::problem_response(&refusal),
    }
}

fn takes_only(method: &'static str) -> HttpResponse {
    let refusal = Code::WrongMethod.because(format!("This takes {method}. An A2A client starts from {CARD}."));
    http::refusal_response(&refusal, "application/problem+json").insert_header(("allow", method)).json(refusal)
}
