//! Reading a request's body, within its bounds of size, time and memory.

use std::sync::Arc;

use actix_web::{HttpMessage, HttpRequest, dev::Payload, http::header, web};
use futures_util::{FutureExt, StreamExt};
use tokio::time::{Instant, timeout_at};

use super::{
    Guard,
    budget::{Claim, REQUESTS, spent},
};
use crate::{
    catalogue::MAX_INPUT_BYTES,
    wire::{Code, Refusal},
};

/// As a tree, `[0,0,0…]` takes some forty times its length.
const MAX_VALUES: usize = 100_000;
const VALUE_BYTES: usize = 128;

/// The body counts against the hub's budget for as long as the request lasts.
pub async fn read(request: &HttpRequest, body: web::Payload) -> Result<Vec<u8>, Refusal> {
    let (bytes, claim) = gather(request, body.into_inner()).await?;
    keep(request, claim);
    Ok(bytes)
}

/// For a door that parses all of it into a tree, which is then what counts.
pub async fn read_for_tree(request: &HttpRequest, body: Payload) -> Result<Vec<u8>, Refusal> {
    let (bytes, mut claim) = gather(request, body).await?;
    let values = count_values(&bytes);
    if values > MAX_VALUES {
        return Err(Code::TooLarge.because(format!("A request's JSON has at most {MAX_VALUES} values.")));
    }
    claim.resize(bytes.len() + values * VALUE_BYTES).then_some(()).ok_or_else(spent)?;
    keep(request, claim);
    Ok(bytes)
}

fn keep(request: &HttpRequest, claim: Claim) {
    if !claim.is_empty() {
        request.extensions_mut().insert(Arc::new(claim));
    }
}

async fn gather(request: &HttpRequest, mut body: Payload) -> Result<(Vec<u8>, Claim), Refusal> {
    let too_large = || Code::TooLarge.because(format!("A request's body is at most {MAX_INPUT_BYTES} bytes."));
    let declared = request.headers().get(header::CONTENT_LENGTH).and_then(|value| value.to_str().ok()?.parse().ok());
    if declared.is_some_and(|bytes: usize| bytes > MAX_INPUT_BYTES) {
        return Err(too_large());
    }
    let (mut bytes, mut claim, mut first_wait) = (Vec::new(), Claim::on(&REQUESTS), None);
    loop {
        // Most bodies come with their head, and need no timer.
        let chunk = match body.next().now_or_never() {
            Some(chunk) => chunk,
            None => {
                let patience = request.app_data::<web::Data<Guard>>().expect("every door has the guard").patience();
                let slow = |_| Code::SlowRequest.because(format!("The body did not arrive within {patience:?}."));
                timeout_at(*first_wait.get_or_insert_with(Instant::now) + patience, body.next()).await.map_err(slow)?
            }
        };
        let Some(chunk) = chunk else { return Ok((bytes, claim)) };
        let chunk = chunk.map_err(|_| Code::BadInput.because("The body broke off."))?;
        let length = bytes.len() + chunk.len();
        if length > MAX_INPUT_BYTES {
            return Err(too_large());
        }
        // By what has come, not what was declared, so that to hold memory one must send half as much.
        let capacity = length.next_power_of_two().min(declared.unwrap_or(MAX_INPUT_BYTES)).max(length);
        // Less one, so that a body that stays under a step claims none.
        claim.resize(capacity.saturating_sub(1)).then_some(()).ok_or_else(spent)?;
        bytes.reserve_exact(capacity - bytes.len());
        bytes.extend_from_slice(&chunk);
    }
}

/// Roughly, and without parsing: the marks outside strings that a value or a field's name follows.
fn count_values(json: &[u8]) -> usize {
    let (mut bytes, mut in_string, mut count) = (json.iter(), false, 0);
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            b',' | b':' | b'[' | b'{' if !in_string => count += 1,
            _ => {}
        }
    }
    count
}
