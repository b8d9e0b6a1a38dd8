//! The two HTTP routes whose bodies are files, not JSON.

use std::time::Duration;

use actix_web::{
    HttpRequest, HttpResponse,
    body::SizedStream,
    http::header::{self, HeaderName, HeaderValue},
    web,
};
use futures_util::{StreamExt, stream};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{
    Guard,
    http::{action_form, add_from_head, call, json_response, problem_response, problem_response_to},
};
use crate::{
    catalogue::Input,
    features::attachments::{Intake, Outflow},
    pipeline::Hub,
    wire::{Code, Download, Refusal, Route, Upload, Uploaded},
};

/// Whatever the uploader stated, a browser must not run a file, embed it in another site or keep a copy.
const INERT: [(HeaderName, &str); 5] = [
    (header::CONTENT_TYPE, "application/octet-stream"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'"),
    (header::CROSS_ORIGIN_RESOURCE_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];
const ESCAPED_IN_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const NOT_RAW: &str = "The body must be the file's own bytes, not a form and not encoded: curl --data-binary @FILE \
    -H 'Authorization: Bearer TOKEN' 'HUB/v1/rooms/ROOM/attachments?name=FILE'";

/// Matched by hand, as a pattern given to actix would run a regular expression on every request to the hub.
pub fn routes(config: &mut web::ServiceConfig) {
    let scope = |route: Route| {
        let is_here = actix_web::guard::fn_guard(move |context| {
            let path = context.head().uri.path();
            path.contains("/attachments") && route.captures(path).is_some()
        });
        web::scope("").guard(is_here)
    };
    let upload = async |hub, guard, request: HttpRequest, body| match request.method().as_str() {
        "POST" => upload(hub, guard, request, body).await,
        _ => wrong_method(Upload::RAW),
    };
    let download = async |hub, request: HttpRequest| match request.method().as_str() {
        "GET" | "HEAD" => download(hub, request).await,
        _ => wrong_method(Download::RAW),
    };
    config.service(scope(Upload::RAW).default_service(web::to(upload)));
    config.service(scope(Download::RAW).default_service(web::to(download)));
}

fn wrong_method(route: Route) -> HttpResponse {
    let mut response = problem_response(&Code::WrongMethod.because(format!("{} takes {}.", route.path, route.method)));
    response.headers_mut().insert(header::ALLOW, HeaderValue::from_static(route.method));
    response
}

async fn upload(
    hub: web::Data<Hub>,
    guard: web::Data<Guard>,
    request: HttpRequest,
    body: web::Payload,
) -> HttpResponse {
    // As long as the kernel gives a client that reads nothing.
    match receive(hub, &request, body, guard.stall * 3).await {
        Ok(uploaded) => json_response(201, "application/json").body(action_form(&request).encode(&uploaded)),
        Err(refusal) => problem_response_to(&request, &refusal),
    }
}

async fn receive(
    hub: web::Data<Hub>,
    request: &HttpRequest,
    mut body: web::Payload,
    most_idle: Duration,
) -> Result<Uploaded, Refusal> {
    let call = call(hub, request).await?;
    let stated = |name| request.headers().get(name).and_then(|value| value.to_str().ok()).map(str::to_ascii_lowercase);
    let media_type = stated(header::CONTENT_TYPE).unwrap_or_default();
    if media_type.starts_with("multipart/form-data")
        || stated(header::CONTENT_ENCODING).is_some_and(|how| how != "identity")
    {
        return Err(Code::BadInput.because(NOT_RAW));
    }
    let mut input = input(Upload::RAW, request)?;
    if !input.has("media_type") {
        input.add_text("media_type", media_type);
    }
    let declared_bytes = stated(header::CONTENT_LENGTH).and_then(|length| length.parse().ok());
    let mut intake = Intake::start(call, input, declared_bytes).await?;
    let idle = |_| Code::SlowRequest.because(format!("Nothing of the file came for {most_idle:?}. It was not kept."));
    while let Some(bytes) = tokio::time::timeout(most_idle, body.next()).await.map_err(idle)? {
        intake.take(&bytes.map_err(|_| Code::BadInput.because("The body broke off. It was not kept."))?).await?;
    }
    intake.finish().await
}

async fn download(hub: web::Data<Hub>, request: HttpRequest) -> HttpResponse {
    let start = async { Outflow::start(call(hub, &request).await?, input(Download::RAW, &request)?).await };
    let outflow = match start.await {
        Ok(outflow) => outflow,
        Err(refusal) => return problem_response_to(&request, &refusal),
    };
    let mut response = HttpResponse::Ok();
    for header in INERT {
        response.insert_header(header);
    }
    response.insert_header((header::CONTENT_DISPOSITION, disposition(&outflow.attachment.name)));
    let length = outflow.bytes_left() as u64;
    // An error cuts the connection short of the stated length, so that no client takes a part for the whole.
    let chunks = stream::try_unfold(outflow, async |mut outflow| {
        Ok::<_, Refusal>(outflow.next_chunk().await?.map(|chunk| (web::Bytes::from(chunk), outflow)))
    });
    // actix would read the whole file for a HEAD, only to drop it.
    let most_chunks = if request.method() == "HEAD" { 0 } else { usize::MAX };
    response.body(SizedStream::new(length, chunks.take(most_chunks)))
}

fn input(route: Route, request: &HttpRequest) -> Result<Input, Refusal> {
    let (mut input, from_path) = (Input::default(), route.captures(request.uri().path()).unwrap_or_default());
    add_from_head(&mut input, request, from_path, route.method == "POST")?;
    Ok(input)
}

/// By RFC 6266: the name itself, after a plain one for the clients that read no other.
fn disposition(name: &str) -> String {
    let plain: String =
        name.chars().map(|c| if c.is_ascii_alphanumeric() || "-_.".contains(c) { c } else { '_' }).collect();
    format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{}", utf8_percent_encode(name, ESCAPED_IN_NAME))
}
