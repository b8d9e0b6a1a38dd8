//! A way on from a reply: an operation with its arguments, which each door writes in its own form.

use std::cell::Cell;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser::SerializeMap};
use serde_json::Value;

use super::{
    Arguments, Request, Route, Seq,
    plaza::{CORE, named_body},
};
use crate::catalogue::CATALOGUE;

const USUAL_REPLY_BYTES: usize = 512;

/// A choice that a reply leaves open, as a request that is ready to send.
#[derive(Clone, Debug, PartialEq, JsonSchema)]
pub struct Action {
    pub name: String,
    pub about: String,
    pub method: String,
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<serde_json::Map<String, Value>>,
    /// Unknown to a client that was given the HTTP form alone.
    #[serde(skip)]
    operation: Option<(String, Arguments)>,
}

impl Action {
    /// The MCP tool that reaches every operation with no tool of its own.
    pub const CALL_TOOL: &str = "call";

    /// A required text that is empty is left out, for the caller to write.
    pub fn new<R: Request>(name: &str, about: impl Into<String>, request: &R) -> Self {
        let mut arguments = Route::arguments(request);
        arguments.retain(|_, value| value != "");
        let (path, body) = Route::of::<R>().fill(arguments.clone());
        let operation = Some((R::NAME.into(), arguments));
        Self { name: name.into(), about: about.into(), method: R::METHOD.into(), path, body, operation }
    }

    /// The operation's name and its whole input.
    pub fn operation(&self) -> Option<(&str, serde_json::Map<String, Value>)> {
        self.operation.as_ref().map(|(name, arguments)| (name.as_str(), arguments.clone()))
    }

    /// Changes or removes `seen`, if it carries one.
    pub fn set_seen(&mut self, seen: Option<Seq>) {
        for arguments in self.body.iter_mut().chain(self.operation.iter_mut().map(|(_, arguments)| arguments)) {
            if let (Some(_), Some(seen)) = (arguments.shift_remove("seen"), seen) {
                arguments.insert("seen".into(), seen.into());
            }
        }
    }

    /// The MCP tool that runs an operation, and its arguments.
    pub fn tool_for(operation: &str, arguments: Arguments) -> (&str, Arguments) {
        if CATALOGUE.iter().any(|known| known.route.name == operation && known.tool.is_some()) {
            return (operation, arguments);
        }
        (
            Self::CALL_TOOL,
            Arguments::from_iter([("op".into(), operation.into()), ("arguments".into(), arguments.into())]),
        )
    }
}

/// How a door writes the actions in its replies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ActionForm {
    /// A `method`, a `path` and a `body`.
    Http,
    /// The same, and a `frame` for a socket.
    Frame,
    /// An MCP `tool` and its `arguments`.
    Tool,
    /// A `request` for the plaza.
    Plaza,
}

thread_local! {
    /// Serde passes no context down to a field.
    static FORM: Cell<ActionForm> = const { Cell::new(ActionForm::Http) };
}

impl ActionForm {
    /// With this value, an HTTP request's `Prefer` header asks for [`ActionForm::Frame`].
    pub const PREFER_FRAMES: &str = "frames";

    pub fn encode(self, reply: &impl Serialize) -> String {
        let mut json = Vec::with_capacity(USUAL_REPLY_BYTES);
        self.during(|| serde_json::to_writer(&mut json, reply)).expect("a reply is plain data");
        String::from_utf8(json).expect("JSON is UTF-8")
    }

    pub fn to_value(self, reply: &impl Serialize) -> Value {
        self.during(|| serde_json::to_value(reply)).expect("a reply is plain data")
    }

    fn during<T>(self, write: impl FnOnce() -> T) -> T {
        let before = FORM.replace(self);
        let written = write();
        FORM.set(before);
        written
    }
}

impl Serialize for Action {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("name", &self.name)?;
        fields.serialize_entry("about", &self.about)?;
        let form = FORM.get();
        match (form, (form != ActionForm::Http).then(|| self.operation()).flatten()) {
            (ActionForm::Tool, Some((operation, arguments))) => {
                let (tool, arguments) = Self::tool_for(operation, arguments);
                fields.serialize_entry("tool", tool)?;
                fields.serialize_entry("arguments", &arguments)?;
            }
            (ActionForm::Plaza, Some((operation, arguments))) => {
                fields.serialize_entry("request", &named_body([CORE, operation].concat(), arguments))?;
            }
            (_, framed) => {
                fields.serialize_entry("method", &self.method)?;
                fields.serialize_entry("path", &self.path)?;
                self.body.iter().try_for_each(|body| fields.serialize_entry("body", body))?;
                if let Some((operation, mut frame)) = framed {
                    frame.shift_insert(0, "op".into(), operation.into());
                    fields.serialize_entry("frame", &frame)?;
                }
            }
        }
        fields.end()
    }
}

impl<'de> Deserialize<'de> for Action {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct AnyForm {
            name: String,
            about: String,
            method: String,
            path: String,
            body: Option<Arguments>,
            frame: Option<Arguments>,
            tool: Option<String>,
            arguments: Arguments,
            request: Option<Arguments>,
        }
        let named_by = |field: &str, mut arguments: Arguments| {
            Some((arguments.shift_remove(field)?.as_str()?.trim_start_matches(CORE).to_owned(), arguments))
        };
        let AnyForm { name, about, method, path, body, frame, tool, arguments, request } =
            AnyForm::deserialize(deserializer)?;
        let operation = match (frame, request, tool) {
            (Some(frame), ..) => named_by("op", frame),
            (_, Some(request), _) => named_by("operation", request),
            (.., Some(tool)) if tool == Self::CALL_TOOL => named_by("op", arguments)
                .and_then(|(operation, outer)| Some((operation, outer.get("arguments")?.as_object()?.clone()))),
            (.., tool) => tool.map(|tool| (tool, arguments)),
        };
        Ok(Self { name, about, method, path, body, operation })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::wire::{Read, ReleaseLease};

    #[test]
    fn every_form_but_the_plain_one_gives_back_the_operation() {
        let read = Action::new("read", "", &Read::new("茶室").after(3));
        assert_eq!(read.path, "/v1/rooms/%E8%8C%B6%E5%AE%A4/events?after=3");
        assert_eq!(json!(read.operation()), json!(["read", {"room": "茶室", "after": 3}]));
        for action in [read, Action::new("release", "", &ReleaseLease::new("42", "l1-1"))] {
            for form in [ActionForm::Frame, ActionForm::Tool, ActionForm::Plaza] {
                assert_eq!(Action::deserialize(form.to_value(&action)).unwrap().operation(), action.operation());
            }
            assert_eq!(Action::deserialize(json!(action)).unwrap().operation(), None);
        }
    }
}
