//! The hub's log, and the id that ties a line to its request.

use std::{fmt, io::IsTerminal};

use actix_web::http::header::HeaderValue;
use tracing::{Event, Subscriber};
use tracing_subscriber::{
    EnvFilter,
    filter::{LevelFilter, Targets},
    fmt::{FmtContext, FormatEvent, FormatFields, format, format::Writer},
    prelude::*,
    registry::LookupSpan,
};

const MAX_ID_BYTES: usize = 128;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    /// One object on each line
    Json,
}

pub fn start(style: LogFormat) {
    let wanted = EnvFilter::try_from_default_env().unwrap_or_else(|_| "warn,plenum=info".into());
    // Libraries dump frames and headers at their chattier levels, so no setting reaches those.
    let safe = Targets::new()
        .with_default(LevelFilter::INFO)
        .with_target("plenum", LevelFilter::TRACE)
        .with_target("rmcp", LevelFilter::OFF)
        // It warns of each connection that a stopping Postgres has closed. The hub reports a real outage itself.
        .with_target("sqlx_core::pool::connection", LevelFilter::ERROR);
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    let lines = match style {
        LogFormat::Text => {
            let is_terminal = std::io::stderr().is_terminal();
            lines.with_ansi(is_terminal).event_format(WithRequestId(format().with_ansi(is_terminal), style)).boxed()
        }
        LogFormat::Json => {
            std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
            let json = format().json().flatten_event(true).with_current_span(false).with_span_list(false);
            lines.json().event_format(WithRequestId(json, style)).boxed()
        }
    };
    tracing_subscriber::registry().with(lines).with(wanted).with(safe).init();
}

tokio::task_local! {
    /// Not a span, which every request would pay for whether or not it logs.
    static REQUEST: RequestId;
}

#[derive(Clone)]
pub enum RequestId {
    Given(HeaderValue),
    Made(u64),
}

impl RequestId {
    /// A caller's own is kept if it needs no escaping in any log.
    pub fn new(given: Option<&HeaderValue>) -> Self {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.:/+=".contains(byte);
        let given = given.filter(|id| (1..=MAX_ID_BYTES).contains(&id.len()) && id.as_bytes().iter().all(is_plain));
        given.map_or_else(|| Self::Made(rand::random()), |id| Self::Given(id.clone()))
    }

    pub fn current() -> Option<Self> {
        REQUEST.try_with(Self::clone).ok()
    }

    /// Every line that `work` logs has this id.
    pub fn marking<F: Future>(self, work: F) -> impl Future<Output = F::Output> {
        REQUEST.scope(self, work)
    }

    pub fn marking_now(self, work: impl FnOnce()) {
        REQUEST.sync_scope(self, work);
    }

    pub fn into_header(self) -> HeaderValue {
        match self {
            Self::Given(id) => id,
            Self::Made(number) => {
                let digits: [u8; 16] =
                    std::array::from_fn(|place| b"0123456789abcdef"[(number >> (4 * place)) as usize & 0xf]);
                HeaderValue::from_bytes(&digits).expect("digits fit in a header")
            }
        }
    }
}

struct WithRequestId<F>(F, LogFormat);

impl<S, N, F> FormatEvent<S, N> for WithRequestId<F>
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
    F: FormatEvent<S, N>,
{
    fn format_event(&self, context: &FmtContext<'_, S, N>, mut out: Writer<'_>, event: &Event<'_>) -> fmt::Result {
        let Some(id) = RequestId::current().map(RequestId::into_header) else {
            return self.0.format_event(context, out, event);
        };
        let mut line = String::new();
        self.0.format_event(context, Writer::new(&mut line), event)?;
        let (line, id) = (line.trim_end(), id.to_str().unwrap_or_default());
        match self.1 {
            LogFormat::Text => writeln!(out, "{line} request_id={id}"),
            LogFormat::Json => writeln!(out, r#"{},"request_id":"{id}"}}"#, line.strip_suffix('}').unwrap_or(line)),
        }
    }
}
