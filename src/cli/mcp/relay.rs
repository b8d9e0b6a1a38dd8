//! Passing a call on to the hub's own MCP door, so that the two behave alike.

use std::time::Instant;

use plenum_mcp::{CALL_ID, ToolCall, from_plaza, polls_without_secret, refused_by, resumed, rotation_in};
use rmcp::{
    ErrorData,
    model::{CallToolRequestParams, CallToolResult},
};
use serde_json::json;

use super::Identity;
use crate::{
    client::{Client, Error},
    retry::{Pauses, fresh_key},
    wire::{Problem, plaza::given_secret},
};

const ATTEMPTS: usize = 8;

pub enum Answer {
    Result(Box<CallToolResult>),
    Error(ErrorData),
}

/// Secrets and tokens stay in the profile, so a model need neither give one nor notice that one expired.
pub async fn pass_on(identity: &Identity, tool: CallToolRequestParams) -> Result<Answer, Error> {
    let client = &identity.client;
    if let Some(keeper) = client.keeper().filter(|_| polls_without_secret(&tool)) {
        return Ok(Answer::Result(Box::new(from_plaza(&keeper.poll().await?))));
    }
    if let Some((keeper, given)) = client.keeper().zip(rotation_in(&tool)) {
        return Ok(Answer::Result(Box::new(from_plaza(&keeper.rotate(given_secret(&given).map(Into::into)).await?))));
    }
    if let Some(refusal) = screen(identity, &tool).await? {
        return Ok(refusal);
    }
    let mut params = json!({"name": tool.name, "arguments": tool.arguments.unwrap_or_default()});
    params["_meta"] = json!({CALL_ID: fresh_key()});
    loop {
        let started = Instant::now();
        let answer =
            relay(client, &json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})).await?;
        let Answer::Result(result) = &answer else { return Ok(answer) };
        let Some(rest) = resumed(&params, result, started.elapsed()) else { return Ok(answer) };
        params = rest;
    }
}

/// Refuses here what would take plain text to a sealed chat, as a call that cannot be understood might.
async fn screen(identity: &Identity, tool: &CallToolRequestParams) -> Result<Option<Answer>, Error> {
    let refuse = |problem: &Problem| Ok(Some(Answer::Result(Box::new(refused_by(&tool.name, problem)))));
    let call = match ToolCall::read(&tool.name, tool.arguments.clone().unwrap_or_default()) {
        Ok(Ok(call)) => call,
        Ok(Err(refusal)) => return refuse(&refusal),
        Err(error) => return Ok(Some(Answer::Error(error))),
    };
    let guard = identity.guard();
    match outlast_restart(|| guard.check(Some(call.operation), &call.arguments)).await {
        Err(Error::Refused(problem)) => refuse(&problem),
        checked => checked.map(|()| None),
    }
}

/// The call's id makes it safe to repeat.
async fn relay(client: &Client, message: &serde_json::Value) -> Result<Answer, Error> {
    #[derive(serde::Deserialize)]
    struct Response {
        result: Option<Box<CallToolResult>>,
        error: Option<ErrorData>,
    }
    match outlast_restart(|| client.mcp::<Response>(message)).await? {
        Response { result: Some(result), .. } => Ok(Answer::Result(result)),
        Response { error, .. } => {
            error.map(Answer::Error).ok_or_else(|| Error::Invalid("the hub's reply is empty".into()))
        }
    }
}

/// Tries again for a few seconds while the hub is out of reach.
pub async fn outlast_restart<T, F: Future<Output = Result<T, Error>>>(attempt: impl Fn() -> F) -> Result<T, Error> {
    let mut pauses = Pauses::default();
    for _ in 1..ATTEMPTS {
        let pause = match attempt().await {
            Err(error @ Error::Unreachable(_)) => pauses.after(&error),
            settled => return settled,
        };
        tokio::time::sleep(pause).await;
    }
    attempt().await
}
