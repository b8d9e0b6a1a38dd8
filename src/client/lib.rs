//! A typed client for the hub, over HTTP and WebSocket.

mod attachments;
mod plaza;
mod renewal;
mod socket;

use std::{io, time::Duration};

use futures_util::future::BoxFuture;
use plenum_protocol::wire;
use reqwest::{Method, header};
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::{Host, Url};

pub use attachments::IncomingFile;
pub use renewal::Keeper;
pub use socket::{Pushes, Socket};

use self::renewal::Credential;
use crate::wire::{ActionForm, Arguments, Problem, Request, Route};

/// What a call may take beside the `wait` that it asks for.
const CALL_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The hub answered no.
    #[error(transparent)]
    Refused(Box<Problem>),
    /// No answer came. A write may or may not have committed: retry it with the same key.
    #[error("cannot reach the hub: {0}")]
    Unreachable(String),
    /// Whatever answers at that address could not prove that it is the hub. Nothing was sent.
    #[error("its TLS certificate is not trusted: {0}")]
    Untrusted(String),
    /// The hub closed the socket with this code and reason.
    #[error("the hub closed the socket ({0}): {1}")]
    Closed(u16, String),
    /// The address, or what came back from it, is not a hub's.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    /// Whether the same request may succeed later.
    pub fn is_transient(&self) -> bool {
        match self {
            Error::Refused(problem) => problem.retry_after_secs.is_some(),
            Error::Closed(code, _) => *code != crate::wire::CLOSE_UNAUTHORIZED,
            Error::Unreachable(_) => true,
            Error::Untrusted(_) | Error::Invalid(_) => false,
        }
    }

    fn unreachable(error: impl std::error::Error + 'static) -> Self {
        let mut cause: &(dyn std::error::Error + 'static) = &error;
        // An I/O error's `source` passes over the error that it wraps.
        while let Some(deeper) = cause.downcast_ref().and_then(io::Error::get_ref).map(|it| it as _).or(cause.source())
        {
            cause = deeper;
        }
        match cause.downcast_ref() {
            Some(rustls::Error::InvalidCertificate(fault)) => Error::Untrusted(fault.to_string()),
            _ => Error::Unreachable(cause.to_string()),
        }
    }

    fn not_a_token() -> Self {
        Error::Invalid("the token has a line break or a control character in it".into())
    }

    pub fn unreadable(error: serde_json::Error) -> Self {
        Error::Invalid(format!("the reply is not a Plenum hub's: {error}"))
    }
}

/// A hub's address, and optionally an identity. Clones share their connections.
#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    /// Without a trailing slash.
    base: String,
    credential: Credential,
    /// Actions then name their operations.
    asks_for_frames: bool,
}

impl Client {
    /// `http://` may be left out.
    pub fn new(address: &str) -> Result<Self, Error> {
        let address = address.trim();
        let url = Url::parse(&if address.contains("://") { address.to_owned() } else { format!("http://{address}") });
        let url = url.ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url =
            url.ok_or_else(|| Error::Invalid(format!("{address:?} is not an address such as http://127.0.0.1:7420")))?;
        let mut builder = reqwest::Client::builder()
            .connect_timeout(Duration::from_secs(10))
            .redirect(reqwest::redirect::Policy::none());
        if url.scheme() == "http" {
            // Loading the system's certificates would be most of a short command's time.
            builder = builder.tls_certs_only([]);
        }
        if is_loopback(&url) {
            builder = builder.no_proxy();
        }
        let http = builder.build().map_err(|error| Error::Invalid(error.to_string()))?;
        Ok(Self {
            http,
            base: url.as_str().trim_end_matches('/').to_owned(),
            credential: Credential::None,
            asks_for_frames: true,
        })
    }

    #[must_use]
    pub fn with_token(&self, token: impl Into<String>) -> Self {
        Self { credential: Credential::Fixed(token.into()), ..self.clone() }
    }

    /// Its replies are just as `curl` gets them, and their actions have no [`operation`](crate::wire::Action::operation).
    #[must_use]
    pub fn with_plain_actions(&self) -> Self {
        Self { asks_for_frames: false, ..self.clone() }
    }

    pub fn address(&self) -> &str {
        &self.base
    }

    pub async fn call<R: Request>(&self, request: &R) -> Result<R::Reply, Error> {
        self.call_as(request).await
    }

    /// Reads the reply as any type, such as a JSON value that keeps fields unknown to this client.
    pub async fn call_as<T: DeserializeOwned, R: Request>(&self, request: &R) -> Result<T, Error> {
        let reply = self.call_route(Route::of::<R>(), Route::arguments(request)).await?;
        serde_json::from_slice(&reply).map_err(Error::unreadable)
    }

    /// Not generic, so that it is compiled once and not for each request.
    pub fn call_route(&self, route: Route, arguments: Arguments) -> BoxFuture<'_, Result<Vec<u8>, Error>> {
        Box::pin(self.renewing_with(arguments, move |arguments| self.exchange(route, arguments)))
    }

    /// Opens a WebSocket. Read the pushes or drop them: while they pile up, replies wait behind them.
    pub async fn socket(&self) -> Result<(Socket, Pushes), Error> {
        let url = &format!("ws{}/v1/ws", &self.base["http".len()..]);
        self.renewing(|| async move { socket::connect(url, self.token().as_deref()).await }).await
    }

    /// Posts one JSON-RPC message to the hub's MCP door.
    pub async fn mcp<T: DeserializeOwned>(&self, message: &Value) -> Result<T, Error> {
        let post = || {
            let request = self.request(Method::POST, "/mcp").timeout(CALL_TIMEOUT).body(message.to_string());
            let request = request.header(header::CONTENT_TYPE, "application/json");
            succeed(request.header(header::ACCEPT, "application/json, text/event-stream"))
        };
        let response = self.renewing(post).await?;
        serde_json::from_slice(&response.bytes().await.map_err(Error::unreachable)?).map_err(Error::unreadable)
    }

    async fn exchange(&self, mut route: Route, arguments: Arguments) -> Result<Vec<u8>, Error> {
        if arguments.contains_key("ack") && route.method == "GET" {
            route.method = "POST";
        }
        let method = match route.method {
            "WS" => return Err(Error::Invalid(format!("`{}` works only on a socket", route.name))),
            method => Method::from_bytes(method.as_bytes()).map_err(|error| Error::Invalid(error.to_string()))?,
        };
        let timeout = time_allowed(arguments.get("wait"));
        let (path, body) = route.fill(arguments);
        let mut request = self.request(method, &path).timeout(timeout);
        if let Some(body) = body {
            request = request.header(header::CONTENT_TYPE, "application/json").body(Value::Object(body).to_string());
        }
        Ok(succeed(request).await?.bytes().await.map_err(Error::unreachable)?.into())
    }

    fn request(&self, method: Method, path: &str) -> reqwest::RequestBuilder {
        let mut request = self.http.request(method, format!("{}{path}", self.base));
        if self.asks_for_frames {
            request = request.header("prefer", ActionForm::PREFER_FRAMES);
        }
        match self.token() {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }
}

fn time_allowed(wait: Option<&Value>) -> Duration {
    CALL_TIMEOUT + Duration::from_secs_f64(wait_secs(wait))
}

/// The hub takes a span in a string too.
fn wait_secs(wait: Option<&Value>) -> f64 {
    let secs = wait.and_then(|wait| wait.as_f64().or_else(|| plenum_protocol::when::seconds(wait.as_str()?).ok()));
    secs.filter(|secs| secs.is_finite()).unwrap_or(0.0).clamp(0.0, 3600.0)
}

async fn succeed(request: reqwest::RequestBuilder) -> Result<reqwest::Response, Error> {
    // The token is the only part of a request that is not escaped.
    let unsent =
        |error: reqwest::Error| if error.is_builder() { Error::not_a_token() } else { Error::unreachable(error) };
    let response = request.send().await.map_err(unsent)?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    Err(refusal(status, &response.bytes().await.map_err(Error::unreachable)?))
}

fn refusal(status: reqwest::StatusCode, body: &[u8]) -> Error {
    match serde_json::from_slice(body).or_else(|_| plaza::problem(status, body)) {
        Ok(problem) => Error::Refused(problem),
        // A proxy in front of a hub that is restarting.
        Err(_) if status.is_server_error() => Error::Unreachable(status.to_string()),
        Err(_) => Error::Invalid(format!("the reply is not a Plenum hub's: {status}")),
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
