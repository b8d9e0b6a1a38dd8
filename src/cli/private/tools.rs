//! The same commands as tools of `plenum mcp`. The hub's own MCP door has no keys, and so none of these.

use rmcp::{
    ErrorData, RoleServer,
    model::{CallToolRequestParams, CallToolResult, ContentBlock, Tool},
    service::RequestContext,
};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{
    sync::oneshot,
    time::{Instant, timeout_at},
};

use crate::{
    Globals,
    catalogue::Impact,
    failure::{Failure, Outcome},
    mcp::CALL_TIMEOUT,
    private::{
        relay::{Task, perform},
        report::Report,
        sending::{Choice, Step},
    },
    session::Session,
};
use plenum_mcp::{Backend, refused};

const SEND: &str = "private_send";
const READ: &str = "private_read";
const VERIFY: &str = "private_verify";

/// Adds them to a backend, which is never handed their arguments.
pub struct WithTools<B> {
    inner: B,
    globals: Globals,
}

impl<B> WithTools<B> {
    pub(crate) fn new(inner: B, globals: &Globals) -> Self {
        Self { inner, globals: Globals { json: false, ..globals.clone() } }
    }
}

impl<B: Backend> Backend for WithTools<B> {
    async fn call(
        &self,
        tool: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        if ![SEND, READ, VERIFY].contains(&&*tool.name) {
            let names_one = |name: Option<&Value>| name.and_then(Value::as_str).is_some_and(|name| name.trim() == SEND);
            if tool.arguments.iter().any(|given| names_one(given.get("op"))) {
                return Ok(refused(&Failure::usage("Nothing was sent. Use the tool `private_send` itself.").problem));
            }
            return self.inner.call(tool, context).await;
        }
        let task = match task(&tool.name, tool.arguments.unwrap_or_default().into()) {
            Ok(task) => task,
            Err(failure) => return Ok(refused(&failure.problem)),
        };
        let (globals, deadline) = (self.globals.clone(), Instant::now() + CALL_TIMEOUT);
        if !Session::open(&globals).is_ok_and(|session| session.profile().is_some()) {
            // The backend registers the profile on its first call.
            let first = self.inner.call(CallToolRequestParams::new("brief"), context).await?;
            if first.is_error == Some(true) {
                return Ok(first);
            }
        }
        let (reply, result) = oneshot::channel();
        // It waits on a lock and the disk, and must finish its record even if the call is abandoned.
        tokio::task::spawn_blocking(move || work(&globals, task, deadline, reply));
        result.await.map_err(|_| ErrorData::internal_error("the tool failed", None))
    }

    fn tools(&self) -> Vec<Tool> {
        let text = json!({"type": "string"});
        let tool = |name, about: &'static str, required: &[&str], properties: Value| {
            let schema = json!({"type": "object", "properties": properties, "required": required});
            // Verifying a changed key ends the trust in the old one.
            let impact = if name == VERIFY { Impact::Ends } else { Impact::Adds };
            Tool::new(name, about, schema.as_object().cloned().unwrap_or_default())
                .with_annotations(plenum_mcp::annotations(impact, true))
        };
        let choice = json!({"type": "string", "enum": ["revise", "send_as_is", "stay_silent", "send_anyway"]});
        let history = json!({"name": text, "history": {"type": "boolean"}, "offset": {"type": "integer"}});
        let own = [
            tool(
                SEND,
                "Send a friend `content`, end-to-end encrypted. If it is held, make a `choice`.",
                &["name"],
                json!({"name": text, "content": text, "choice": choice}),
            ),
            tool(READ, "Decrypt what is new from friends. The first call lets them write to me.", &[], history),
            tool(
                VERIFY,
                "Show our fingerprints, or accept a friend's, which must come by some other way than this hub.",
                &["name"],
                json!({"name": text, "fingerprint": text}),
            ),
        ];
        self.inner.tools().into_iter().chain(own).collect()
    }
}

fn task(tool: &str, arguments: Value) -> Outcome<Task> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Given {
        name: Option<String>,
        content: Option<String>,
        choice: Option<Choice>,
        fingerprint: Option<String>,
        history: Option<bool>,
        offset: Option<usize>,
    }
    let given: Given = serde_json::from_value(arguments).map_err(|error| Failure::usage(format!("{error}.")))?;
    let filled = |text: Option<String>| text.filter(|text| !text.is_empty());
    match (tool, filled(given.name), filled(given.content), given.choice, filled(given.fingerprint)) {
        (SEND, Some(name), Some(text), choice @ (None | Some(Choice::Revise)), None) => {
            Ok(Task::Send(name, Step::Say { text, revises: choice.is_some() }))
        }
        (SEND, Some(name), None, Some(choice), None) => Ok(Task::Send(name, Step::Decide(choice))),
        (READ, name, None, None, None) if given.history.unwrap_or(given.offset > Some(0)) => {
            Ok(Task::History(name, given.offset.unwrap_or(0)))
        }
        (READ, name, None, None, None) => Ok(Task::Read(name)),
        (VERIFY, Some(name), None, None, fingerprint) => Ok(Task::Verify(name, fingerprint)),
        (SEND, ..) => {
            Err(Failure::usage("`private_send` takes `name`, and `content` or a `choice`; only `revise` takes both."))
        }
        (READ, ..) => Err(Failure::usage("`private_read` takes only `name`, `history` and `offset`.")),
        _ => Err(Failure::usage("`private_verify` takes `name`, and may take `fingerprint`.")),
    }
}

/// To stop at the `deadline` is as safe as a crash, and frees the store for the next call.
fn work(globals: &Globals, task: Task, deadline: Instant, reply: oneshot::Sender<CallToolResult>) {
    let mut reply = Some(reply);
    let mut answer = |result| reply.take().is_some_and(|reply| reply.send(result).is_ok());
    let outcome = (|| {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| Failure::failed(format!("Cannot start a runtime: {error}")))?;
        let session = Session::open(globals)?;
        let performed = perform(&session, task, |report| Ok(answer(result(report))));
        let in_time = runtime.block_on(async { timeout_at(deadline, performed).await });
        in_time.map_err(|_| Failure::timed_out(CALL_TIMEOUT))?
    })();
    if let Err(failure) = outcome {
        answer(refused(&failure.problem));
    }
}

fn result(report: &Report) -> CallToolResult {
    let write = |name: &str, choice: Choice| match choice {
        Choice::Revise => format!("{SEND} {}", json!({"name": name, "choice": choice, "content": "…"})),
        _ => format!("{SEND} {}", json!({"name": name, "choice": choice})),
    };
    let mut result = CallToolResult::success(vec![ContentBlock::text(report.text(&write))]);
    result.structured_content = Some(report.json(&write));
    result
}
