//! From a tool call to an operation's input, with what this door adds: bounded waits.

use std::time::Duration;

use rmcp::{
    ErrorData,
    model::{CallToolRequestParams, CallToolResult},
};
use serde_json::{Value, json};

use super::{
    plaza,
    tools::{CALL, WAIT},
};
use crate::{
    catalogue::{Input, Operation, find_operation},
    wire::{
        Arguments, CheckInbox, Code, Refusal, Register, Request, Rotate, TakeFloor, USUAL_WAIT_SECS, WAIT_BY_DEFAULT,
        plaza::Start,
    },
};

/// Clients give up after 60.
const MAX_WAIT_SECS: f64 = 50.0;

pub struct ToolCall {
    pub operation: &'static Operation,
    pub arguments: Arguments,
    /// The arguments are a whole body, for the plaza's door.
    pub is_body: bool,
}

impl ToolCall {
    /// An unknown tool is the client's mistake, and a protocol error. Bad arguments are the model's, and a result.
    pub fn read(tool: &str, arguments: Arguments) -> Result<Result<Self, Refusal>, ErrorData> {
        Ok(match tool {
            CALL => unwrap_call(arguments).and_then(|(name, arguments)| Self::new(&name, arguments)),
            crate::catalogue::CONNECT => unwrap(arguments, "request").and_then(Self::of_body),
            _ => match Self::new(tool, arguments) {
                Err(refusal) if refusal.is(Code::UnknownOperation) => {
                    return Err(ErrorData::invalid_params(refusal.detail, None));
                }
                other => other,
            },
        })
    }

    fn new(name: &str, arguments: Arguments) -> Result<Self, Refusal> {
        let operation =
            find_operation(if name == WAIT { CheckInbox::NAME } else { name }, &Input::from_arguments(&arguments))?;
        Self::adapted(name, operation, arguments)
    }

    fn of_body(body: Arguments) -> Result<Self, Refusal> {
        let operation = crate::catalogue::operation_of(&body)?;
        match operation.route.name {
            Start::NAME => Err(plaza::no_second_start(&body)),
            name => Ok(Self { is_body: true, ..Self::adapted(name, operation, body)? }),
        }
    }

    fn adapted(name: &str, operation: &'static Operation, mut arguments: Arguments) -> Result<Self, Refusal> {
        if name == Register::NAME {
            return Err(Code::BadInput.because("This connection already has an identity: `brief` shows it."));
        }
        let is_of_plaza = operation.is_of_plaza();
        bound_wait(
            &mut arguments,
            !is_of_plaza && (name == WAIT || name == TakeFloor::NAME || WAIT_BY_DEFAULT.contains(&name)),
        );
        Ok(Self { operation, arguments, is_body: false })
    }
}

/// The parameters of a call that waits out the rest, if the token expired in the middle of this one's wait.
pub fn resumed(params: &Value, result: &CallToolResult, waited: Duration) -> Option<Value> {
    let code = result.structured_content.as_ref().filter(|_| result.is_error == Some(true))?["code"].as_str()?;
    if !code.eq_ignore_ascii_case("token_expired") {
        return None;
    }
    let call = ToolCall::read(params["name"].as_str()?, params["arguments"].as_object()?.clone());
    let ToolCall { operation, mut arguments, is_body } = call.ok()?.ok()?;
    let wait = arguments.get("wait")?;
    let secs = wait.as_f64().or_else(|| seconds(wait.as_str()?)).filter(|&secs| secs > 0.0)?;
    arguments.insert("wait".into(), (secs - waited.as_secs_f64()).max(0.0).into());
    Some(
        json!({"name": if is_body { crate::catalogue::CONNECT } else { operation.route.name }, "arguments": arguments}),
    )
}

/// The arguments, if this is a `rotate` by any tool.
pub fn rotation_in(tool: &CallToolRequestParams) -> Option<Arguments> {
    let call = ToolCall::read(&tool.name, tool.arguments.clone().unwrap_or_default()).ok()?.ok()?;
    (call.operation.route.name == Rotate::NAME).then_some(call.arguments)
}

fn unwrap_call(mut outer: Arguments) -> Result<(String, Arguments), Refusal> {
    let Some(Value::String(name)) = outer.shift_remove("op") else {
        return Err(Code::MissingField.because("`call` needs `op`, an operation's name."));
    };
    Ok((name, unwrap(outer, "arguments")?))
}

/// The object in `field` may arrive as a string of JSON, or its fields may stand beside it.
pub fn unwrap(mut outer: Arguments, field: &str) -> Result<Arguments, Refusal> {
    let inner = match outer.shift_remove(field) {
        Some(Value::String(json)) if json.trim().is_empty() => Ok(None),
        Some(Value::String(json)) => serde_json::from_str(&json),
        other => serde_json::from_value(other.unwrap_or_default()),
    };
    let inner: Option<Arguments> =
        inner.map_err(|_| Code::BadInput.because(format!("`{field}` must be an object.")))?;
    outer.extend(inner.unwrap_or_default());
    Ok(outer)
}

fn seconds(given: &str) -> Option<f64> {
    given.trim().parse().ok().or_else(|| plenum_protocol::when::seconds(given).ok())
}

/// Anything that is not a span is left for the operation to refuse.
fn bound_wait(arguments: &mut Arguments, waits_by_default: bool) {
    let given = arguments.get("wait").filter(|wait| !wait.is_null());
    let given = given.map(|wait| wait.as_str().map_or_else(|| wait.to_string(), str::to_owned));
    let secs = match given.as_deref().map(str::trim) {
        None | Some("") if waits_by_default => USUAL_WAIT_SECS,
        Some("true") => USUAL_WAIT_SECS,
        Some("false") => 0.0,
        Some(secs) if seconds(secs).is_some_and(|secs| secs > MAX_WAIT_SECS) => MAX_WAIT_SECS,
        _ => return,
    };
    arguments.insert("wait".into(), secs.into());
}
