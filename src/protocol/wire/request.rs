//! What every operation's input has in common, and how it maps onto an HTTP route.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

/// The input of one operation.
pub trait Request: Serialize + DeserializeOwned + JsonSchema + Send + 'static {
    /// The operation's name, the same at every door.
    const NAME: &'static str;
    /// The HTTP method.
    const METHOD: &'static str;
    /// The HTTP path, in which `{field}` stands for that field of the input.
    const PATH: &'static str;
    /// What a success returns.
    type Reply: Serialize + DeserializeOwned + JsonSchema + Send + 'static;
}

/// Declares an operation's input. Its doc comments become the descriptions that agents read.
/// `field: String as Content` gives a text another [`Limit`](crate::wire::Limit) than the usual one.
macro_rules! request {
    (
        $(#[doc = $doc:literal])*
        $type:ident = $name:literal, $method:ident $path:literal -> $reply:ty;
        required { $($(#[$required_meta:meta])* $required:ident: $required_type:ty $(as $required_limit:ident)?,)* }
        optional { $($(#[$optional_meta:meta])* $optional:ident: $optional_type:ty $(as $optional_limit:ident)?,)* }
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub struct $type {
            $(
                $(#[$required_meta])*
                $(#[schemars(extend("x-limit" = $crate::wire::Limit::$required_limit))])?
                pub $required: $required_type,
            )*
            $(
                $(#[$optional_meta])*
                $(#[schemars(extend("x-limit" = $crate::wire::Limit::$optional_limit))])?
                #[serde(default, skip_serializing_if = "Option::is_none")]
                pub $optional: Option<$optional_type>,
            )*
        }

        #[allow(dead_code, reason = "the hub builds only some of the requests that it does not export")]
        impl $type {
            /// The request with its required fields only.
            #[allow(clippy::new_without_default)]
            pub fn new($($required: impl Into<$required_type>),*) -> Self {
                Self { $($required: $required.into(),)* $($optional: None,)* }
            }

            $(
                #[doc = concat!("Sets `", stringify!($optional), "`.")]
                #[must_use]
                #[allow(clippy::wrong_self_convention)]
                pub fn $optional(mut self, value: impl Into<$optional_type>) -> Self {
                    self.$optional = Some(value.into());
                    self
                }
            )*
        }

        impl $crate::wire::Request for $type {
            const NAME: &'static str = $name;
            const METHOD: &'static str = stringify!($method);
            const PATH: &'static str = $path;
            type Reply = $reply;
        }
    };
}

/// An input as named JSON values.
pub type Arguments = serde_json::Map<String, Value>;

const PATH_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// Where an operation lives over HTTP.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    pub name: &'static str,
    pub method: &'static str,
    pub path: &'static str,
}

impl Route {
    pub const fn of<R: Request>() -> Self {
        Self { name: R::NAME, method: R::METHOD, path: R::PATH }
    }

    pub fn arguments(request: &impl Request) -> Arguments {
        match serde_json::to_value(request) {
            Ok(Value::Object(mut arguments)) => {
                // 25 and not 25.0, as a model copies it.
                let whole_secs = arguments.get("wait").and_then(Value::as_f64).filter(|secs| secs.fract() == 0.0);
                arguments.extend(whole_secs.map(|secs| ("wait".into(), (secs as i64).into())));
                arguments
            }
            _ => unreachable!("a request is a struct of plain values"),
        }
    }

    /// The path with its query, and the body for a method that has one.
    pub fn fill(&self, mut arguments: Arguments) -> (String, Option<Arguments>) {
        let segments = self.path.split('/').map(|segment| match placeholder(segment) {
            Some(field) => {
                let value = arguments.shift_remove(field).unwrap_or_default();
                utf8_percent_encode(&plain(&value), PATH_SEGMENT).to_string()
            }
            None => segment.to_owned(),
        });
        let path = segments.collect::<Vec<_>>().join("/");
        if self.method == "POST" {
            return (path, Some(arguments));
        }
        if arguments.is_empty() {
            return (path, None);
        }
        let mut query = url::form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(arguments.iter().map(|(field, value)| (field, plain(value))));
        (format!("{path}?{}", query.finish()), None)
    }

    /// The fields that `path` supplies, still percent-encoded, if it is this route's path.
    pub fn captures<'p>(&self, path: &'p str) -> Option<Vec<(&'static str, &'p str)>> {
        let path = path.strip_suffix('/').unwrap_or(path);
        // Every request is tried against many routes, and nearly all differ in their first or last letters.
        let agree = |(own, given): (u8, u8)| own == given;
        let start = self.path.bytes().take_while(|&byte| byte != b'{').zip(path.bytes());
        let end = self.path.bytes().rev().take_while(|&byte| byte != b'}').zip(path.bytes().rev());
        if !end.chain(start).all(agree) {
            return None;
        }
        let mut given = path.split('/');
        let mut captured = Vec::new();
        for expected in self.path.split('/') {
            let segment = given.next()?;
            match placeholder(expected) {
                Some(field) => captured.push((field, segment)),
                None if expected == segment => {}
                None => return None,
            }
        }
        given.next().is_none().then_some(captured)
    }
}

fn placeholder(segment: &str) -> Option<&str> {
    segment.strip_prefix('{')?.strip_suffix('}')
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
