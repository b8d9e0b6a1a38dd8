//! The plaza's door: one endpoint, where a body names its operation and every reply hands out whole bodies.

use actix_web::{HttpRequest, HttpResponse, web};
use serde_json::json;

use super::http;
use crate::{
    catalogue::{Access, Body, Input},
    pipeline::{Call, Hub},
    wire::{ActionForm, Code, Refusal, plaza},
};

pub(super) fn routes(config: &mut web::ServiceConfig) {
    // Given together, the two paths would be a regular expression to run on every request to the hub.
    config.route(plaza::PATH, web::to(serve)).route("/api/agent-connect/", web::to(serve));
}

async fn serve(hub: web::Data<Hub>, request: HttpRequest, body: web::Payload) -> HttpResponse {
    if super::guide::plaza::is_wanted_by(&request) {
        return super::guide::plaza::serve(request).await;
    }
    let reply = async {
        let mut input = Input::parse(&super::body::read(&request, body).await?)?;
        http::add_from_head(&mut input, &request, Vec::new(), false)?;
        let mut asked = Body::read(input)?;
        if asked.operation.takes("key") {
            http::add_retry_key(&mut asked.input, &request)?;
        }
        check_method(&request, &asked)?;
        // One who comes to get a token may well still send the old one.
        let call = match asked.operation.access {
            Access::Anyone => Call::anonymous(hub.into_inner(), http::arrival(&request)),
            _ => http::call(hub, &request).await.map_err(|refusal| asked.explain(refusal))?,
        };
        run_body(call, asked).await
    };
    match reply.await {
        Ok(data) => http::json_response(200, "application/json").body(format!(r#"{{"ok":true,"data":{data}}}"#)),
        Err(refusal) => http::refusal_response(&refusal, "application/json")
            .json(json!({"ok": false, "error": plaza::error(&refusal)})),
    }
}

fn check_method(request: &HttpRequest, asked: &Body) -> Result<(), Refusal> {
    let only_reads = asked.operation.route.method == "GET" && !asked.input.has("ack");
    if request.method() == "POST" || (only_reads && request.method().is_safe()) {
        return Ok(());
    }
    let detail =
        format!("`{}` takes a POST with a JSON body: a GET changes nothing, and carries no secret.", asked.name);
    Err(Code::WrongMethod.because(detail).then(asked.mended()))
}

/// Runs a body that came by another door. Gives the reply's `data`.
pub async fn run(call: Call, body: Input) -> Result<String, Refusal> {
    run_body(call, Body::read(body)?).await
}

async fn run_body(call: Call, body: Body) -> Result<String, Refusal> {
    let reply = call.run(body.operation, body.input.clone(), ActionForm::Plaza).await;
    reply.map(|reply| reply.json).map_err(|refusal| body.explain(refusal))
}
