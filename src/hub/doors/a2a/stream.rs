//! Server-sent events, each a JSON-RPC response. Nothing is queued: a turn is read when the client can take it.

use std::{convert::Infallible, time::Duration};

use a2a::{JsonRpcId, JsonRpcResponse, StreamResponse};
use actix_web::{HttpResponse, web::Bytes};
use futures_util::{StreamExt, stream};
use serde_json::json;

use super::{fault::Fault, http, show};
use crate::features::tasks::Watch;

/// Common clients give up on a response that is silent for five seconds.
const KEEP_ALIVE: Duration = Duration::from_secs(3);

pub fn respond(id: JsonRpcId, first: StreamResponse, watch: Option<Box<Watch>>) -> HttpResponse {
    let opening = stream::iter([event(&id, &first)]);
    let rest = stream::unfold((id, watch), |(id, watch)| async move {
        let mut watch = watch?;
        Some(match watch.next().await.transpose()? {
            Ok(task) => (show::updates(&task).iter().map(|update| event(&id, update)).collect(), (id, Some(watch))),
            Err(refusal) => (frame(JsonRpcResponse::error(id.clone(), Fault::from(refusal).error())), (id, None)),
        })
    });
    let kept_alive = stream::unfold(opening.chain(rest).boxed_local(), |mut events| async move {
        let text = tokio::time::timeout(KEEP_ALIVE, events.next()).await.unwrap_or_else(|_| Some(":\n\n".into()))?;
        Some((Ok::<_, Infallible>(Bytes::from(text)), events))
    });
    // The header asks a proxy to pass each event on at once.
    http::json_response(200, "text/event-stream").insert_header(("x-accel-buffering", "no")).streaming(kept_alive)
}

fn event(id: &JsonRpcId, result: &StreamResponse) -> String {
    frame(JsonRpcResponse::success(id.clone(), json!(result)))
}

fn frame(response: JsonRpcResponse) -> String {
    format!("data: {}\n\n", json!(response))
}
