//! `plenum connect`: any operation of the plaza.

mod arrival;
mod body;

use serde_json::Value;

use crate::{
    Globals,
    catalogue::{Operation, operation_of},
    command_line,
    content::{Content, check_stdin_is_unused},
    failure::{Exit, Failure, Outcome},
    output, retry,
    session::Session,
    text,
    wire::{
        Arguments, Request, Rotate,
        plaza::{DeviceRequest, Poll, Start, given_secret},
    },
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Such as start, discover, inbox or marketplace. Or a whole body as JSON, or `-` to read one from stdin
    operation: String,
    /// Its fields; `a.b=c` nests. A word that is no field is the content, which `-` or leaving it out reads from stdin
    #[arg(value_name = "FIELD=VALUE")]
    fields: Vec<String>,
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        if self.operation == "-" {
            let run = async |json: String| post(globals, body::read(&json, &self.fields)?).await;
            return Content::on_stdin().deliver(run).await;
        }
        let mut body = body::read(&self.operation, &self.fields)?;
        let needs_content = operation_of(&body).is_ok_and(|it| it.shape.required().any(|field| field == "content"));
        let content = match body.get("content") {
            Some(content) if content == "-" && !body::is_json(&self.operation) => Content::on_stdin(),
            None if needs_content => Content::default(),
            _ => {
                if operation_of(&body).is_ok_and(|it| it.takes("content")) {
                    check_stdin_is_unused()?;
                }
                return post(globals, body).await;
            }
        };
        let run = async |text: String| {
            body.insert("content".into(), text.into());
            post(globals, body).await
        };
        content.deliver(run).await
    }
}

async fn post(globals: &Globals, body: Arguments) -> Outcome {
    // One that this release does not know is for the hub to run or to explain.
    let operation = operation_of(&body).ok();
    let waits = body.contains_key("wait");
    let data = match operation.map(|operation| operation.route.name) {
        Some(Start::NAME) => arrival::start(globals, body).await?,
        Some(Poll::NAME) => arrival::poll(globals, &body).await?,
        Some(Rotate::NAME) => return super::identity::rotate(globals, given_secret(&body).map(Into::into)).await,
        Some(DeviceRequest::NAME) => arrival::request_device(globals, body).await?,
        _ => call(&Session::open(globals)?, operation, body).await?,
    };
    output::print(&match globals.json {
        true => text::json(&data),
        false => text::plaza(&data, &|request| command_line::write_body(globals, request)),
    })?;
    let news = Vec::from_iter(["items", "rooms", "events"].into_iter().filter_map(|list| data[list].as_array()));
    Ok(match data["status"].as_str() {
        Some("held") => Exit::Held,
        _ if waits && !news.is_empty() && news.iter().all(|list| list.is_empty()) => Exit::NothingCame,
        _ => Exit::Done,
    })
}

/// A write is retried, under a key if it takes one. A read is not, so that a hub that is down is reported at once.
async fn call(session: &Session<'_>, operation: Option<&Operation>, mut body: Arguments) -> Outcome<Value> {
    let checked = retry::briefly(async || session.guard().check(operation, &body).await).await;
    checked.map_err(|error| session.explain(error))?;
    let Some(operation) = operation.filter(|operation| operation.route.method != "GET") else {
        return session.client.connect(&body.into()).await.map_err(|error| session.explain(error));
    };
    if operation.takes("key") {
        body.entry("key").or_insert_with(|| retry::fresh_key().into());
    }
    let body = Value::Object(body);
    let sent = retry::briefly(async || session.client.connect(&body).await).await;
    sent.map_err(|error| session.explain(error)).map_err(|failure: Failure| match body["key"].as_str() {
        Some(key) if failure.exit == Exit::Unreachable => {
            let field = command_line::quote(key);
            failure.advising("key", key, format!("It may have gone through. To repeat it safely, add key={field}"))
        }
        _ => failure,
    })
}
