//! The HTTP door: a route names the operation, and the path, query, headers and body make up its input.

use actix_web::{
    HttpRequest, HttpResponse,
    http::{StatusCode, header},
    web,
};
use percent_encoding::percent_decode_str;

use super::{Guard, cookie, pages, ws};
use crate::{
    catalogue::{Access, CATALOGUE, Input, Operation},
    features::accounts::identity::new_secret,
    pipeline::{Arrival, Call, Hub},
    wire::{
        ActionForm, CheckInbox, Code, Problem, Refusal, Request,
        account::{LogIn, SignOut},
    },
    writing::quoted,
};

pub async fn serve(hub: web::Data<Hub>, request: HttpRequest, body: web::Payload) -> HttpResponse {
    if let Some(page) = pages::serve(&request) {
        return page;
    }
    match answer(hub, &request, body).await {
        Ok(response) => response,
        Err(refusal) => {
            let mut response = problem_response_to(&request, &refusal);
            if refusal.is(Code::WrongMethod)
                && let Ok(allowed) = methods_at(request.path()).join(", ").try_into()
            {
                response.headers_mut().insert(header::ALLOW, allowed);
            }
            response
        }
    }
}

async fn answer(hub: web::Data<Hub>, request: &HttpRequest, body: web::Payload) -> Result<HttpResponse, Refusal> {
    let (operation, from_path) = route(request)?;
    let mut call = match call(hub.clone(), request).await {
        // A retry may well send the token that the first attempt ended.
        Err(refusal) if refusal.is(Code::Unauthenticated) && operation.route.name == crate::wire::Rotate::NAME => {
            Call::anonymous(hub.into_inner(), arrival(request))
        }
        call => call?,
    };
    let signs_in = operation.access == Access::SigningIn && !request.headers().contains_key(header::AUTHORIZATION);
    let session = signs_in.then(|| new_secret("plenum_session"));
    if let Some(session) = &session {
        call = call.offering_session(session.clone());
    }
    let mut input = Input::parse(&super::body::read(request, body).await?)?;
    add_from_head(&mut input, request, from_path, operation.takes("key"))?;
    if request.method() != "POST" && input.has("ack") {
        return Err(Code::BadInput.because("A GET changes nothing. To `ack` as well, use POST."));
    }
    let reply = call.run(operation, input, action_form(request)).await?;
    let mut response = json_response(reply.status, "application/json");
    if (signs_in && operation.route.name != LogIn::NAME) || operation.route.name == SignOut::NAME {
        let is_behind_tls = arrival(request).origin.starts_with("https:");
        response.insert_header((header::SET_COOKIE, cookie::setting(session.as_deref(), is_behind_tls)));
    }
    Ok(response.body(reply.json))
}

type PathFields<'r> = Vec<(&'static str, &'r str)>;

/// The inbox takes a POST too, which may ack as it looks.
fn methods_of(operation: &Operation) -> impl Iterator<Item = &'static str> {
    [operation.route.method].into_iter().chain((operation.route.name == CheckInbox::NAME).then_some("POST"))
}

fn methods_at(path: &str) -> Vec<&'static str> {
    let here = CATALOGUE.iter().filter(|operation| operation.route.captures(path).is_some());
    here.flat_map(methods_of).chain((path == ws::PATH).then_some("GET")).collect()
}

fn route(request: &HttpRequest) -> Result<(&'static Operation, PathFields<'_>), Refusal> {
    let (method, path) = (request.method().as_str(), request.uri().path());
    let mut candidates = CATALOGUE.iter().filter(|operation| methods_of(operation).any(|taken| taken == method));
    if let Some(found) = candidates.find_map(|operation| Some((operation, operation.route.captures(path)?))) {
        return Ok(found);
    }
    let other_methods = methods_at(path);
    if !other_methods.is_empty() {
        return Err(Code::WrongMethod.because(format!("{} takes {}.", quoted(path), other_methods.join(" or "))));
    }
    Err(Code::UnknownOperation.because(format!("There is no route {}. /reference.md lists them.", quoted(path))))
}

pub async fn call(hub: web::Data<Hub>, request: &HttpRequest) -> Result<Call, Refusal> {
    let token = request.headers().get(header::AUTHORIZATION).map(|value| {
        let words = value.to_str().ok().and_then(|value| value.trim().split_once(' '));
        let token = words.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
        token.ok_or_else(|| Code::Unauthenticated.because("The header must read `Authorization: Bearer TOKEN`."))
    });
    let call = Call::anonymous(hub.into_inner(), arrival(request));
    match token.transpose()? {
        Some(token) => call.bearing(token).await,
        None => match cookie::session(request) {
            Some(session) => call.in_session(&session).await,
            None => Ok(call),
        },
    }
}

pub fn arrival(request: &HttpRequest) -> Arrival {
    request.app_data::<web::Data<Guard>>().expect("every door has the guard").front.arrival(request)
}

/// The fields of the path, the query and the headers.
pub fn add_from_head(
    input: &mut Input,
    request: &HttpRequest,
    from_path: PathFields,
    takes_key: bool,
) -> Result<(), Refusal> {
    for (field, text) in from_path {
        input.add_text(field, unescape(text)?);
    }
    for pair in request.query_string().split('&').filter(|pair| !pair.is_empty()) {
        let pair = pair.replace('+', " ");
        let (field, text) = pair.split_once('=').unwrap_or((&pair, "true"));
        input.add_text(unescape(field)?, unescape(text)?);
    }
    if takes_key { add_retry_key(input, request) } else { Ok(()) }
}

pub fn add_retry_key(input: &mut Input, request: &HttpRequest) -> Result<(), Refusal> {
    if let Some(key) = request.headers().get("idempotency-key") {
        let key =
            str::from_utf8(key.as_bytes()).map_err(|_| Code::BadInput.because("Idempotency-Key is not UTF-8."))?;
        input.add_text("key", key.strip_prefix('"').and_then(|key| key.strip_suffix('"')).unwrap_or(key));
    }
    Ok(())
}

fn unescape(text: &str) -> Result<String, Refusal> {
    let not_text = |_| Code::BadInput.because(format!("{} in the URL is not percent-encoded UTF-8.", quoted(text)));
    Ok(percent_decode_str(text).decode_utf8().map_err(not_text)?.into_owned())
}

pub fn problem_response(problem: &Problem) -> HttpResponse {
    refusal_response(problem, "application/problem+json").json(problem)
}

pub fn problem_response_to(request: &HttpRequest, problem: &Problem) -> HttpResponse {
    refusal_response(problem, "application/problem+json").body(action_form(request).encode(problem))
}

pub fn action_form(request: &HttpRequest) -> ActionForm {
    let wants_frames = request.headers().get("prefer").is_some_and(|value| value == ActionForm::PREFER_FRAMES);
    if wants_frames { ActionForm::Frame } else { ActionForm::Http }
}

pub fn refusal_response(problem: &Problem, content_type: &'static str) -> actix_web::HttpResponseBuilder {
    let mut response = json_response(problem.status, content_type);
    if let Some(secs) = problem.retry_after_secs {
        response.insert_header((header::RETRY_AFTER, secs));
    }
    if problem.status == 401 {
        response.insert_header((header::WWW_AUTHENTICATE, "Bearer"));
    }
    response
}

pub fn json_response(status: u16, content_type: &'static str) -> actix_web::HttpResponseBuilder {
    let mut response = HttpResponse::build(StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR));
    response
        .insert_header((header::CONTENT_TYPE, header::HeaderValue::from_static(content_type)))
        .insert_header((header::X_CONTENT_TYPE_OPTIONS, header::HeaderValue::from_static("nosniff")))
        .insert_header((header::CACHE_CONTROL, header::HeaderValue::from_static("no-store")));
    response
}
