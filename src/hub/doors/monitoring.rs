//! The routes for load balancers and Prometheus. They answer while the hub stops, too.

use actix_web::{HttpRequest, HttpResponse, web};

use super::{Guard, http};
use crate::{
    pipeline::{Hub, monitoring},
    wire::Refusal,
};

const HEALTH: &str = "/healthz";
const READINESS: &str = "/readyz";
const METRICS: &str = "/metrics";
pub const PATHS: [&str; 3] = [HEALTH, READINESS, METRICS];
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub fn routes(config: &mut web::ServiceConfig) {
    config.route(HEALTH, web::to(async || ok())).route(READINESS, web::to(readiness)).route(METRICS, web::to(metrics));
}

fn ok() -> HttpResponse {
    http::json_response(200, "text/plain").body("ok\n")
}

async fn readiness(hub: web::Data<Hub>) -> HttpResponse {
    hub.check_ready().map_or_else(|refusal| http::problem_response(&refusal), |()| ok())
}

async fn metrics(hub: web::Data<Hub>, guard: web::Data<Guard>, request: HttpRequest) -> HttpResponse {
    let scrape = async {
        let text = monitoring::metrics(http::call(hub, &request).await?, guard.is_local(&request), guard.connections())
            .await?;
        Ok(http::json_response(200, OPEN_METRICS).body(text))
    };
    scrape.await.unwrap_or_else(|refusal: Refusal| http::problem_response(&refusal))
}
