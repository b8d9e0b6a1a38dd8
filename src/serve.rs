//! Putting the hub together, from its options to a listening server.

use std::{
    net::{SocketAddr, TcpListener, ToSocketAddrs},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context, bail};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use socket2::{Domain, Socket, Type};
use tokio::signal::unix::{SignalKind, signal};

use crate::{
    actors::{Actors, Courier},
    doors::{self, Front, Guard},
    ledger::{Ledger, cluster},
    ops::{self, Hub, Policy, Receptionist, Registration},
    rules::Deadline,
    wire::Time,
};

/// File descriptors kept free for the database, the logs and refusing connections.
const RESERVED_FILES: u64 = 256;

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
    fn outside_url(&self) -> Option<String> {
        self.database_url.clone().or_else(|| std::env::var("DATABASE_URL").ok()).filter(|url| !url.is_empty())
    }

    fn directory(&self) -> anyhow::Result<PathBuf> {
        let default = || dirs::data_local_dir().map(|data| data.join("plenum"));
        self.data_dir.clone().or_else(default).context("there is no home directory: pass --data-dir")
    }

    /// The database of the hub that runs on this storage, for an operator's command.
    pub fn running_url(&self) -> anyhow::Result<String> {
        if let Some(url) = self.outside_url() {
            return Ok(url);
        }
        let directory = self.directory()?;
        cluster::running_url(&directory)?.with_context(|| {
            format!("no hub is running on {}: start it, or pass its --data-dir or --database-url", directory.display())
        })
    }
}

#[derive(Clone, clap::Args)]
pub struct Options {
    /// The address to listen on
    #[arg(long, env = "PLENUM_LISTEN", default_value = "127.0.0.1:7420", value_name = "HOST:PORT")]
    listen: String,
    #[command(flatten)]
    storage: Storage,
    /// Who may register; required unless listening on loopback [default: open]
    #[arg(long, env = "PLENUM_REGISTRATION")]
    registration: Option<Registration>,
    /// Let anyone make a human's account, without an invitation link
    #[arg(long, env = "PLENUM_SIGN_UP")]
    sign_up: bool,
    /// The address at which others reach the hub, for the links that it hands out
    #[arg(long, env = "PLENUM_PUBLIC_URL", value_name = "URL", value_parser = origin)]
    public_url: Option<url::Url>,
    /// A proxy whose X-Forwarded-For and X-Forwarded-Proto are believed, such as 127.0.0.1 or 10.0.0.0/8
    #[arg(long, env = "PLENUM_TRUSTED_PROXY", value_name = "NETWORK", value_delimiter = ',')]
    #[arg(value_parser = crate::rules::address::parse_network)]
    trusted_proxy: Vec<ipnet::IpNet>,
    /// A host name that the hub answers to, beside localhost and IP addresses
    #[arg(long, env = "PLENUM_ALLOW_HOST", value_name = "NAME", value_delimiter = ',', value_parser = host_name)]
    allow_host: Vec<String>,
    /// Requests a second for each caller; 0 turns all rate limits off
    #[arg(long, env = "PLENUM_RATE_LIMIT", default_value_t = 1000, value_name = "N")]
    rate_limit: u32,
    /// Connections at once, if the limit on open files allows as many
    #[arg(long, env = "PLENUM_MAX_CONNECTIONS", default_value_t = 50_000, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_connections: u32,
    /// Threads that serve requests [default: one for each core, or half as many beside a private Postgres]
    #[arg(long, env = "PLENUM_THREADS", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512))]
    threads: Option<u16>,
    /// Private addresses that webhooks may be sent to, such as 127.0.0.1 or 10.0.0.0/8
    #[arg(long, env = "PLENUM_WEBHOOK_ALLOW", value_name = "NETWORK", value_delimiter = ',')]
    #[arg(value_parser = crate::rules::address::parse_network)]
    webhook_allow: Vec<ipnet::IpNet>,
    /// How long a token from `start` or `poll` lasts
    #[arg(long, env = "PLENUM_TOKEN_LIFETIME", default_value = "24h", value_name = "SPAN", value_parser = millis)]
    token_lifetime: i64,
    /// An OpenAI-compatible API that answers questions at reception; its key is read from PLENUM_RECEPTION_KEY
    #[arg(long, env = "PLENUM_RECEPTION_URL", value_name = "URL", hide_env_values = true)]
    #[arg(value_parser = api_url, requires = "reception_model")]
    reception_url: Option<url::Url>,
    /// The model to ask there
    #[arg(long, env = "PLENUM_RECEPTION_MODEL", value_name = "NAME", requires = "reception_url")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    reception_model: Option<String>,
    /// For tests: how long reception's model may take.
    #[arg(long, hide = true, default_value = "25s", value_parser = millis)]
    reception_timeout: i64,
    /// The deadline of an A2A task, unless its message or its agent's profile gives one
    #[arg(long, env = "PLENUM_A2A_DEADLINE", default_value = "24h", value_name = "SPAN", value_parser = millis)]
    a2a_deadline: i64,
    /// How long a blocking A2A call or a stream may last
    #[arg(long, env = "PLENUM_A2A_WAIT", default_value = "1h", value_name = "SPAN", value_parser = millis)]
    a2a_wait: i64,
    /// For tests: how long a send key lasts.
    #[arg(long, hide = true, default_value = "30m", value_parser = millis)]
    send_key_lifetime: i64,
    /// For tests: how long a confirm link lasts.
    #[arg(long, hide = true, default_value = "15m", value_parser = millis)]
    confirm_lifetime: i64,
    /// For tests: how long an actor may be unused.
    #[arg(long, hide = true, default_value_t = 60_000)]
    idle_millis: u64,
    /// For tests: how long a socket's client may take nothing.
    #[arg(long, hide = true, default_value_t = 10_000)]
    stall_millis: u64,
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

/// A hub that answers.
pub struct Ready {
    pub address: SocketAddr,
    pub registration: Registration,
    /// Makes the first human, while there is none.
    pub admin_link: Option<String>,
}

/// Runs the hub until it is signalled to stop. `ready` is called once it answers.
pub async fn serve(options: Options, ready: impl FnOnce(Ready)) -> anyhow::Result<()> {
    let address = options.listen.to_socket_addrs().ok().and_then(|mut addresses| addresses.next());
    let address =
        address.with_context(|| format!("--listen {:?} is not a HOST:PORT such as 127.0.0.1:7420", options.listen))?;
    let registration = match options.registration {
        Some(chosen) => chosen,
        None if address.ip().is_loopback() => Registration::Open,
        None => bail!(
            "other machines can reach {address}, so say who may register: --registration invite \
             (with codes from `plenum admin invite`) or --registration open"
        ),
    };
    let reception_timeout = Duration::from_millis(options.reception_timeout as u64);
    let receptionist = options.reception_url.zip(options.reception_model);
    let receptionist = receptionist.map(|(url, model)| Receptionist::new(url, model, reception_timeout)).transpose()?;
    let (cluster, url) = match options.storage.outside_url() {
        Some(url) => (None, url),
        None => {
            let cluster = cluster::Cluster::start(&options.storage.directory()?).await?;
            let url = cluster.url().to_owned();
            (Some(cluster), url)
        }
    };
    let listener =
        listen(address).with_context(|| format!("cannot listen on {address}; --listen picks another address"))?;
    let address = listener.local_addr()?;
    let ledger = Ledger::open(&url).await?;
    tokio::spawn(ledger.clone().sweep_forever());
    ledger.start_indexer()?;

    let courier = Courier::start(ledger.clone(), options.webhook_allow, doors::render_push).await?;
    let actors = Actors::start(ledger.clone(), courier, Duration::from_millis(options.idle_millis));
    let policy = Policy {
        registration,
        sign_up: options.sign_up,
        requests_per_sec: options.rate_limit,
        token_millis: options.token_lifetime,
        send_key_millis: options.send_key_lifetime,
        confirm_millis: options.confirm_lifetime,
        task_deadline_millis: options.a2a_deadline,
        task_wait_millis: options.a2a_wait,
    };
    let hub = Hub::start(ledger.clone(), actors, policy, receptionist).await?;
    let public_origin = options.public_url.as_ref().map(|url| url.origin().ascii_serialization());
    let origin = public_origin.clone().unwrap_or_else(|| format!("http://{address}"));
    let admin_link = ops::welcome(&ledger, &origin, true).await?.map(|link| link.url);
    let mut hosts = options.allow_host;
    hosts.extend(options.public_url.as_ref().and_then(url::Url::host_str).map(str::to_owned));
    let front = Front { public_origin, trusted_proxies: options.trusted_proxy };
    let most_connections = connections_within_file_limit(options.max_connections.into());
    let guard = Guard::new(hosts, front, most_connections, Duration::from_millis(options.stall_millis));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // A private Postgres needs its share of the cores, and threads that take turns on one only get in each other's way.
    let threads = options.threads.map_or(if cluster.is_some() { cores.div_ceil(2) } else { cores }, usize::from);
    let mut server = doors::open(listener, hub.clone(), guard, threads)?;
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    // The first poll starts the workers.
    if let std::task::Poll::Ready(ended) = futures_util::poll!(&mut server) {
        return Ok(ended?);
    }
    ready(Ready { address, registration, admin_link });
    let is_graceful = tokio::select! {
        ended = &mut server => return Ok(ended?),
        _ = interrupt.recv() => false,
        _ = terminate.recv() => true,
    };
    // Before the workers stop, as a pooled connection dies with the thread that opened it.
    let _ = tokio::time::timeout(Duration::from_secs(1), hub.save_activity()).await;
    let _ = tokio::time::timeout(Duration::from_secs(1), ledger.close()).await;
    let (_, ended) = tokio::join!(server.handle().stop(is_graceful), &mut server);
    ended?;
    if let Some(cluster) = cluster {
        cluster.stop().await;
    }
    Ok(())
}

fn listen(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    socket.set_reuse_address(true)?;
    socket.bind(&address.into())?;
    // Every agent reconnects at once after a restart.
    socket.listen(4096)?;
    Ok(socket.into())
}

fn connections_within_file_limit(wanted: u64) -> usize {
    let (soft, hard) = getrlimit(Resource::RLIMIT_NOFILE).unwrap_or((1024, 1024));
    let raised = (wanted + RESERVED_FILES).clamp(soft, hard);
    let files = if setrlimit(Resource::RLIMIT_NOFILE, raised, hard).is_ok() { raised } else { soft };
    wanted.min(files.saturating_sub(RESERVED_FILES).max(files / 2)) as usize
}
