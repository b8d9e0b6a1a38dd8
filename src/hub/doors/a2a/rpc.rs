//! The JSON-RPC envelope, and the version check.

use a2a::{A2AError, JsonRpcId, JsonRpcRequest, JsonRpcResponse, StreamResponse, error_code, methods::*};
use actix_web::{HttpRequest, HttpResponse, web};
use serde_json::{Value, json};

use super::{agent_in, directory, fault::Fault, http, methods, params::complaint, stream};
use crate::{
    doors::body::read_for_tree, features::tasks::Watch, pipeline::Hub, rules::limits::KEY_BYTES, work, writing::quoted,
};

const JSON: &str = "application/json";

pub enum Answer {
    Result(Value),
    /// The first event, and where the rest come from.
    Stream(Box<StreamResponse>, Option<Box<Watch>>),
}

impl Answer {
    pub fn of(result: impl serde::Serialize) -> Self {
        Answer::Result(json!(result))
    }
}

pub async fn serve(hub: web::Data<Hub>, request: HttpRequest, body: web::Payload) -> HttpResponse {
    let (id, answer) = match read(&request, body).await {
        Ok(rpc) => (rpc.id.clone(), answer(hub, &request, rpc).await),
        Err(fault) => (JsonRpcId::Null, Err(fault)),
    };
    match answer {
        Ok(Answer::Result(result)) => http::json_response(200, JSON).json(JsonRpcResponse::success(id, result)),
        Ok(Answer::Stream(first, watch)) => stream::respond(id, *first, watch),
        Err(fault) => {
            let mut response = match &fault {
                Fault::Protocol(_) => http::json_response(200, JSON),
                Fault::Hub(refusal) => http::refusal_response(refusal, JSON),
            };
            response.json(JsonRpcResponse::error(id, fault.error()))
        }
    }
}

async fn read(request: &HttpRequest, body: web::Payload) -> Result<JsonRpcRequest, Fault> {
    let body = read_for_tree(request, body.into_inner()).await.map_err(Fault::Hub)?;
    let given: Value = serde_json::from_slice(&body)
        .map_err(|error| A2AError::parse_error(complaint("The body is not JSON", &error)))?;
    if !given.is_object() {
        return Err(A2AError::invalid_request("Send one JSON-RPC request, as an object. There are no batches.").into());
    }
    let rpc: JsonRpcRequest = serde_json::from_value(given)
        .map_err(|error| A2AError::invalid_request(complaint("This is not a JSON-RPC request", &error)))?;
    // Every event of a stream repeats it.
    if matches!(&rpc.id, JsonRpcId::String(id) if id.len() > KEY_BYTES) {
        return Err(A2AError::invalid_request(format!("`id` is at most {KEY_BYTES} bytes.")).into());
    }
    Ok(rpc)
}

async fn answer(hub: web::Data<Hub>, request: &HttpRequest, rpc: JsonRpcRequest) -> Result<Answer, Fault> {
    let call = http::call(hub, request).await?;
    if rpc.jsonrpc != "2.0" {
        return Err(A2AError::invalid_request(r#"`jsonrpc` must be "2.0"."#).into());
    }
    check_version(request)?;
    let (method, params) = (rpc.method.as_str(), rpc.params.unwrap_or_else(|| json!({})));
    match agent_in(request) {
        _ if !is_valid(method) => {
            let detail = format!("A2A 1.0 has no method {}. To start, use `{SEND_MESSAGE}`.", quoted(method));
            Err(A2AError::new(error_code::METHOD_NOT_FOUND, detail).into())
        }
        _ if method == GET_EXTENDED_AGENT_CARD => {
            Err(A2AError::unsupported_operation("There is no extended card. The public one says all.").into())
        }
        Some(agent) => work::charged_to(call.share(), methods::answer(call, agent, method, params)).await,
        None => {
            let origin = http::arrival(request).origin;
            work::charged_to(call.share(), directory::answer(call, &origin, method, params)).await
        }
    }
}

/// Only the major and minor numbers count, and the specification reads no version as 0.3.
fn check_version(request: &HttpRequest) -> Result<(), A2AError> {
    let in_header =
        request.headers().get(a2a::SVC_PARAM_VERSION).map(|value| String::from_utf8_lossy(value.as_bytes()));
    let mut query = url::form_urlencoded::parse(request.query_string().as_bytes());
    let in_query = query.find(|(name, _)| name.eq_ignore_ascii_case(a2a::SVC_PARAM_VERSION)).map(|(_, value)| value);
    let given = in_header.or(in_query).filter(|given| !given.is_empty()).unwrap_or("0.3".into());
    if given.split('.').take(2).eq(a2a::VERSION.split('.')) {
        return Ok(());
    }
    let detail = format!(
        "This hub speaks A2A {0}, not {1}. Send the header `A2A-Version: {0}`; without it, 0.3 is assumed.",
        a2a::VERSION,
        quoted(&given)
    );
    Err(A2AError::new(error_code::VERSION_NOT_SUPPORTED, detail))
}
