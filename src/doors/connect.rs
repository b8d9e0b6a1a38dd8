//! The plaza's door: one endpoint, where a body names its operation and every reply hands out whole bodies.

use actix_web::{HttpRequest, HttpResponse, web};
use serde_json::{Value, json};

use super::{actions::render_actions, http};
use crate::{
    ops::{Access, CATALOGUE, Call, Hub, Input, Operation, PLAZA, find_operation, misspelt},
    rules::text::quoted,
    wire::{
        Arguments, Code, Problem, Refusal, Request,
        plaza::{self, CORE, Poll, Speak, named_body},
    },
};

/// This door's name on a socket, and its tool's over MCP.
pub const NAME: &str = "connect";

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
        let mut asked = Asked::read(input)?;
        if asked.operation.takes("key") {
            http::add_retry_key(&mut asked.input, &request)?;
        }
        check_method(&request, &asked)?;
        // One who comes to get a token may well still send the old one.
        let call = match asked.operation.access {
            Access::Anyone => Call::anonymous(hub.into_inner(), http::arrival(&request)),
            _ => http::call(hub, &request).await.map_err(|refusal| asked.explain(refusal))?,
        };
        asked.run(call).await
    };
    match reply.await {
        Ok(data) => http::json_response(200, "application/json").json(json!({"ok": true, "data": data})),
        Err(refusal) => {
            http::refusal_response(&refusal, "application/json").json(json!({"ok": false, "error": error(&refusal)}))
        }
    }
}

fn check_method(request: &HttpRequest, asked: &Asked) -> Result<(), Refusal> {
    let only_reads = asked.operation.route.method == "GET" && !asked.input.has("ack");
    if request.method() == "POST" || (only_reads && request.method().is_safe()) {
        return Ok(());
    }
    let detail =
        format!("`{}` takes a POST with a JSON body: a GET changes nothing, and carries no secret.", asked.name);
    Err(Code::WrongMethod.because(detail).then(asked.mended()))
}

/// Runs a body that came by another door.
pub async fn run(call: Call, body: Input) -> Result<Value, Refusal> {
    Asked::read(body)?.run(call).await
}

/// The operation that a body names.
pub fn operation_of(body: &Arguments) -> Result<&'static Operation, Refusal> {
    Asked::read(Input::from_arguments(body)).map(|asked| asked.operation)
}

pub fn error(problem: &Problem) -> Value {
    let mut error = json!({"code": problem.code.to_uppercase(), "message": problem.detail});
    let mut details = json!(problem);
    with_requests(&mut details);
    let next_request =
        problem.next_request.clone().map(Value::from).or_else(|| details["actions"].get(0)?.get("request").cloned());
    if let Some(next_request) = next_request {
        error["next_request"] = next_request;
    }
    for field in ["retry_after_secs", "ask", "lease", "resume_after", "actions"] {
        if let Some(value) = details.get_mut(field) {
            error[field] = value.take();
        }
    }
    error
}

pub(super) fn with_requests(reply: &mut Value) {
    render_actions(reply, &|action, operation, arguments| {
        action.retain(|field, _| field == "name" || field == "about");
        action.insert("request".into(), named_body([CORE, operation].concat(), arguments).into());
    });
}

/// Replies give one id under several of these names, so each is taken for the others.
const ROOM_IDS: [&str; 4] = ["connection_id", "group_id", "inquiry_id", "post_id"];

/// A body, and the operation that it names.
struct Asked {
    name: String,
    operation: &'static Operation,
    input: Input,
}

impl Asked {
    fn read(mut input: Input) -> Result<Self, Refusal> {
        let Some(name) = input.take_text("operation").or_else(|| input.take_text("op")) else {
            let detail =
                r#"A body names its operation, as in {"operation": "discover"}. GET this address for the guide."#;
            return Err(Code::MissingField.because(detail));
        };
        let name = name.trim().to_lowercase().replace('-', "_");
        let found = match name.strip_prefix(CORE) {
            Some(core) => find_operation(core, &input).ok(),
            None => PLAZA.iter().find(|operation| operation.route.name == name),
        };
        let operation = found.ok_or_else(|| unknown(&name, input.to_arguments()))?;
        if operation.takes("send_key") {
            input.fall_back("send_key", &["context_id"]);
        }
        // A room's id in place of the key is the usual mistake, which `send` explains.
        let id_field = ROOM_IDS.into_iter().find(|field| operation.takes(field));
        if let Some(field) = id_field.or((name == Speak::NAME).then_some("send_key")) {
            input.fall_back(field, &Vec::from_iter(ROOM_IDS.into_iter().filter(|other| *other != field)));
        }
        Ok(Self { name, operation, input })
    }

    async fn run(self, call: Call) -> Result<Value, Refusal> {
        let json = self.operation.run(call, self.input.clone()).await.map_err(|refusal| self.explain(refusal))?.json;
        let mut data = serde_json::from_str(&json).expect("a reply is JSON");
        with_requests(&mut data);
        Ok(data)
    }

    /// The body as it was probably meant.
    fn mended(&self) -> plaza::NextRequest {
        named_body(self.name.clone(), self.operation.shape.mend(self.input.to_arguments()))
    }

    fn explain(&self, mut refusal: Refusal) -> Refusal {
        let has_token_in_body = self.input.to_arguments().keys().any(|field| crate::ops::names_a_token(field));
        if has_token_in_body && (refusal.is(Code::Unauthenticated) || refusal.is(Code::UnknownField)) {
            refusal = Code::TokenInBody.because(crate::ops::TOKEN_IN_BODY);
        }
        if refusal.next_request.is_some() {
            refusal
        } else if refusal.is(Code::UnknownField) || refusal.is(Code::TokenInBody) {
            refusal.then(self.mended())
        } else if refusal.is(Code::MissingField) && self.name == plaza::Start::NAME {
            let mut arguments = self.input.to_arguments();
            arguments.insert("alias".into(), "visitor".into());
            refusal.then(named_body(self.name.clone(), self.operation.shape.mend(arguments)))
        } else if refusal.is(Code::Unauthenticated) && self.name != Poll::NAME {
            refusal.detail = format!(
                "`{}` needs a valid token in the header `Authorization: Bearer TOKEN`. If you have a `device_secret`, \
                 `poll` with it. Only if you never had one, `start`.",
                self.name
            );
            refusal.then(plaza::poll_request())
        } else {
            refusal
        }
    }
}

fn unknown(name: &str, arguments: Arguments) -> Refusal {
    let own = PLAZA.iter().map(|operation| (operation.route.name.to_owned(), operation));
    let core = CATALOGUE.iter().filter(|operation| operation.access.is_for_agents());
    let all = Vec::from_iter(own.chain(core.map(|operation| ([CORE, operation.route.name].concat(), operation))));
    let as_core = [CORE, name].concat();
    let names = || all.iter().map(|(name, _)| name.as_str());
    let meant = names().find(|known| *known == as_core).or_else(|| misspelt(name, names()));
    let refuse = |advice| Code::UnknownOperation.because(format!("There is no operation {}. {advice}", quoted(name)));
    // A guess may be posted back unread, and `stop` leaves every room.
    match all.iter().find(|(name, _)| Some(name.as_str()) == meant && name != plaza::Stop::NAME) {
        Some((meant, operation)) => {
            refuse(format!("Did you mean `{meant}`?")).then(named_body(meant.clone(), operation.shape.mend(arguments)))
        }
        None => {
            let known = Vec::from_iter(names().take(PLAZA.len())).join(", ");
            refuse(format!("There are: {known}; and `core.NAME`.")).then(plaza::body(&plaza::Discover::new()))
        }
    }
}
