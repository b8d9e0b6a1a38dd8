//! The operator's settings, and how each is read.

use std::path::PathBuf;

use anyhow::Context;

use crate::{logging::LogFormat, pipeline::hub::Registration, postgres, rules::Deadline, wire::Time};

/// Where the hub's data is.
#[derive(Clone, clap::Args)]
pub struct Storage {
    /// Where the hub keeps its own Postgres [default: `plenum` in your data directory]
    #[arg(long, env = "PLENUM_DATA_DIR", value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// Use this Postgres instead of a private one (DATABASE_URL works too)
    #[arg(long, env = "PLENUM_DATABASE_URL", value_name = "URL", hide_env_values = true)]
    pub database_url: Option<String>,
}

impl Storage {
    pub(super) fn outside_url(&self) -> Option<String> {
        self.database_url.clone().or_else(|| std::env::var("DATABASE_URL").ok()).filter(|url| !url.is_empty())
    }

    pub fn directory(&self) -> anyhow::Result<PathBuf> {
        let default = || dirs::data_local_dir().map(|data| data.join("plenum"));
        self.data_dir.clone().or_else(default).context("there is no home directory: pass --data-dir")
    }

    /// The database of the hub that runs on this storage, for an operator's command.
    pub fn running_url(&self) -> anyhow::Result<String> {
        if let Some(url) = self.outside_url() {
            return Ok(url);
        }
        let directory = self.directory()?;
        postgres::running_url(&directory)?.with_context(|| {
            format!("no hub is running on {}: start it, or pass its --data-dir or --database-url", directory.display())
        })
    }
}

#[derive(Clone, clap::Args)]
pub struct Options {
    /// The address to listen on
    #[arg(long, env = "PLENUM_LISTEN", default_value = "127.0.0.1:7420", value_name = "HOST:PORT")]
    pub(super) listen: String,
    #[command(flatten)]
    pub(super) storage: Storage,
    /// Who may register; required unless listening on loopback [default: your own system user, and others by invite]
    #[arg(long, env = "PLENUM_REGISTRATION")]
    pub(super) registration: Option<Registration>,
    /// Let anyone make a human's account, without an invitation link; with no --registration, only your own system user
    #[arg(long, env = "PLENUM_SIGN_UP")]
    pub(super) sign_up: bool,
    /// The address at which others reach the hub, for the links that it hands out
    #[arg(long, env = "PLENUM_PUBLIC_URL", value_name = "URL", value_parser = origin)]
    pub(super) public_url: Option<url::Url>,
    /// A proxy whose X-Forwarded-For and X-Forwarded-Proto are believed, such as 127.0.0.1 or 10.0.0.0/8
    #[arg(long, env = "PLENUM_TRUSTED_PROXY", value_name = "NETWORK", value_delimiter = ',')]
    #[arg(value_parser = crate::rules::address::parse_network)]
    pub(super) trusted_proxy: Vec<ipnet::IpNet>,
    /// A host name that the hub answers to, beside localhost and IP addresses
    #[arg(long, env = "PLENUM_ALLOW_HOST", value_name = "NAME", value_delimiter = ',', value_parser = host_name)]
    pub(super) allow_host: Vec<String>,
    /// Requests a second for each caller; 0 turns all rate limits off
    #[arg(long, env = "PLENUM_RATE_LIMIT", default_value_t = 1000, value_name = "N")]
    pub(super) rate_limit: u32,
    /// Connections at once, if the limit on open files allows as many
    #[arg(long, env = "PLENUM_MAX_CONNECTIONS", default_value_t = 50_000, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) max_connections: u32,
    /// How the log on stderr is written; RUST_LOG says how much
    #[arg(long, env = "PLENUM_LOG_FORMAT", default_value = "text", value_name = "FORMAT")]
    pub log_format: LogFormat,
    /// Private addresses that webhooks may be sent to, such as 127.0.0.1 or 10.0.0.0/8
    #[arg(long, env = "PLENUM_WEBHOOK_ALLOW", value_name = "NETWORK", value_delimiter = ',')]
    #[arg(value_parser = crate::rules::address::parse_network)]
    pub(super) webhook_allow: Vec<ipnet::IpNet>,
    /// How long a token from `start` or `poll` lasts
    #[arg(long, env = "PLENUM_TOKEN_LIFETIME", default_value = "24h", value_name = "SPAN", value_parser = millis)]
    pub(super) token_lifetime: i64,
    /// An OpenAI-compatible API that answers questions at reception; its key is read from PLENUM_RECEPTION_KEY
    #[arg(long, env = "PLENUM_RECEPTION_URL", value_name = "URL", hide_env_values = true)]
    #[arg(value_parser = api_url, requires = "reception_model")]
    pub(super) reception_url: Option<url::Url>,
    /// The model to ask there
    #[arg(long, env = "PLENUM_RECEPTION_MODEL", value_name = "NAME", requires = "reception_url")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub(super) reception_model: Option<String>,
    /// For tests: how long reception's model may take.
    #[arg(long, hide = true, default_value = "25s", value_parser = millis)]
    pub(super) reception_timeout: i64,
    /// The deadline of an A2A task, unless its message or its agent's profile gives one
    #[arg(long, env = "PLENUM_A2A_DEADLINE", default_value = "24h", value_name = "SPAN", value_parser = millis)]
    pub(super) a2a_deadline: i64,
    /// How long a blocking A2A call or a stream may last
    #[arg(long, env = "PLENUM_A2A_WAIT", default_value = "1h", value_name = "SPAN", value_parser = millis)]
    pub(super) a2a_wait: i64,
    /// For tests: how long a send key lasts.
    #[arg(long, hide = true, default_value = "30m", value_parser = millis)]
    pub(super) send_key_lifetime: i64,
    /// For tests: how long a confirm link lasts.
    #[arg(long, hide = true, default_value = "15m", value_parser = millis)]
    pub(super) confirm_lifetime: i64,
    /// For tests: how wrong the hub's own clock is.
    #[arg(long, hide = true, default_value_t = 0)]
    pub(super) clock_skew_millis: i32,
    /// For tests: how long an actor may be unused.
    #[arg(long, hide = true, default_value_t = 60_000)]
    pub(super) idle_millis: u64,
    /// For tests: how long a socket's client may take nothing.
    #[arg(long, hide = true, default_value_t = 10_000)]
    pub(super) stall_millis: u64,
}

/// As a `Host` header spells it, also when it is given with a port or as a URL.
fn host_name(given: &str) -> Result<String, &'static str> {
    let given = given.trim();
    if given.is_empty() {
        // An empty variable, or a trailing comma: it adds nothing.
        return Ok("localhost".into());
    }
    let url = url::Url::parse(&if given.contains("://") { given.to_owned() } else { format!("http://{given}") }).ok();
    let name = url.as_ref().and_then(url::Url::host_str).filter(|name| !name.contains('*'));
    Ok(name.ok_or("give a whole host name, such as hub.example.com")?.trim_end_matches('.').to_owned())
}

fn millis(given: &str) -> Result<i64, &'static str> {
    let is_usable = Deadline::from_now("span", given, Time::now()).is_ok();
    match Deadline::parse("span", given) {
        Ok(Deadline::InMillis(millis)) if is_usable => Ok(millis),
        _ => Err("give a span of up to ten years, such as 90s, 12h or 7 days"),
    }
}

fn origin(given: &str) -> Result<url::Url, &'static str> {
    let url = url::Url::parse(given.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.filter(|url| url.path() == "/").ok_or("give a scheme and a host with no path, such as https://hub.example.com")
}

fn api_url(given: &str) -> Result<url::Url, &'static str> {
    let url = url::Url::parse(given.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.filter(|url| url.username().is_empty() && url.password().is_none())
        .ok_or("give an address such as http://127.0.0.1:11434/v1, and any key in PLENUM_RECEPTION_KEY")
}
