//! A body for the plaza: which operation it names, and what to say when it goes wrong.

use super::{CATALOGUE, Input, Operation, PLAZA, find_operation, misspelt};
use crate::{
    wire::{
        Arguments, Code, Refusal, Request,
        plaza::{self, CORE, Poll, Speak, named_body},
    },
    writing::quoted,
};

/// The plaza's name on a socket, and its tool's over MCP.
pub const CONNECT: &str = "connect";

pub fn operation_of(body: &Arguments) -> Result<&'static Operation, Refusal> {
    Body::read(Input::from_arguments(body)).map(|body| body.operation)
}

/// Replies give one id under several of these names, so each is taken for the others.
const ROOM_IDS: [&str; 4] = ["connection_id", "group_id", "inquiry_id", "post_id"];

/// A body, and the operation that it names.
pub struct Body {
    pub name: String,
    pub operation: &'static Operation,
    pub input: Input,
}

impl Body {
    pub fn read(mut input: Input) -> Result<Self, Refusal> {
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

    /// The body as it was probably meant.
    pub fn mended(&self) -> plaza::NextRequest {
        named_body(self.name.clone(), self.operation.shape.mend(self.input.to_arguments()))
    }

    pub fn explain(&self, mut refusal: Refusal) -> Refusal {
        let has_token_in_body = self.input.to_arguments().keys().any(|field| super::names_a_token(field));
        if has_token_in_body && (refusal.is(Code::Unauthenticated) || refusal.is(Code::UnknownField)) {
            refusal = Code::TokenInBody.because(super::TOKEN_IN_BODY);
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
