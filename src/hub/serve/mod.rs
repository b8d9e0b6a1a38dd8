//! Putting the hub together, from its options to a listening server.

mod command;
mod options;
mod stop;
mod throwaway;

pub use self::{command::run, throwaway::throwaway};

use std::{
    net::{SocketAddr, TcpListener, ToSocketAddrs},
    time::Duration,
};

use anyhow::{Context, bail};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use socket2::{Domain, Socket, Type};

pub use self::options::{Options, Storage};
use crate::{
    actors::{Actors, Outbox},
    doors::{self, Front, Guard},
    features::{accounts::welcome, attachments::Transfers, plaza::Receptionist},
    ledger::Ledger,
    pipeline::{
        Hub,
        hub::{Policy, Registration},
    },
    postgres,
};

/// File descriptors kept free for the database, the logs and refusing connections.
const RESERVED_FILES: u64 = 256;

/// A hub that answers.
struct Ready {
    pub address: SocketAddr,
    pub registration: Registration,
    /// Makes the first human, while there is none.
    pub admin_link: Option<String>,
}

/// Runs the hub until it is signalled to stop, or `dismissed`. `ready` is called once it answers.
async fn serve(options: Options, ready: impl FnOnce(Ready), dismissed: impl Future<Output = ()>) -> anyhow::Result<()> {
    let address = options.listen.to_socket_addrs().ok().and_then(|mut addresses| addresses.next());
    let address =
        address.with_context(|| format!("--listen {:?} is not a HOST:PORT such as 127.0.0.1:7420", options.listen))?;
    let registration = match options.registration {
        Some(chosen) => chosen,
        None if address.ip().is_loopback() => Registration::OwnUser,
        None => bail!(
            "other machines can reach {address}, so say who may register: --registration invite \
             (with codes from `plenum admin invite`) or --registration open"
        ),
    };
    let reception_timeout = Duration::from_millis(options.reception_timeout as u64);
    let receptionist = options.reception_url.zip(options.reception_model);
    let receptionist = receptionist.map(|(url, model)| Receptionist::new(url, model, reception_timeout)).transpose()?;
    let (mut cluster, url) = match options.storage.outside_url() {
        Some(url) => (None, url),
        None => {
            let cluster = postgres::Cluster::start(&options.storage.directory()?).await?;
            let url = cluster.url().to_owned();
            (Some(cluster), url)
        }
    };
    let listener =
        listen(address).with_context(|| format!("cannot listen on {address}; --listen picks another address"))?;
    let address = listener.local_addr()?;
    let mut ledger = Ledger::open(&url).await?;
    ledger.start_watching();
    crate::wire::Time::shift_clock(options.clock_skew_millis.into());
    let node = if cluster.is_none() { Some(ledger.join().await?) } else { None };
    tokio::spawn(ledger.clone().sweep_forever());
    ledger.start_indexer()?;

    let outbox = Outbox::start(ledger.clone(), node.is_some(), options.webhook_allow, doors::render_push).await?;
    let actors = Actors::start(ledger.clone(), node, outbox, Duration::from_millis(options.idle_millis));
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
    let transfers = Transfers::new(cluster.is_some().then(|| options.storage.directory()).transpose()?);
    let hub = Hub::start(ledger.clone(), actors, policy, receptionist, transfers).await?;
    let public_origin = options.public_url.as_ref().map(|url| url.origin().ascii_serialization());
    let origin = public_origin.clone().unwrap_or_else(|| format!("http://{address}"));
    let admin_link = welcome(&ledger, &origin, true).await?.map(|link| link.url);
    let mut hosts = options.allow_host;
    hosts.extend(options.public_url.as_ref().and_then(url::Url::host_str).map(str::to_owned));
    let front = Front { public_origin, trusted_proxies: options.trusted_proxy };
    let most_connections = connections_within_file_limit(options.max_connections.into());
    let guard = Guard::new(hub.clone(), hosts, front, most_connections, Duration::from_millis(options.stall_millis));
    let mut server = doors::open(listener, guard)?;
    let signals = stop::signals()?;
    // The first poll starts the workers.
    if let std::task::Poll::Ready(ended) = futures_util::poll!(&mut server) {
        return Ok(ended?);
    }
    ready(Ready { address, registration, admin_link });
    let supervising = async {
        match &mut cluster {
            Some(cluster) => cluster.keep_running().await,
            None => std::future::pending().await,
        }
    };
    let has_drained = tokio::select! {
        ended = &mut server => return Ok(ended?),
        has_drained = stop::wind_down(signals, dismissed, &hub, &ledger) => has_drained,
        never = supervising => match never {},
    };
    // A graceful stop sends the last answers on their way.
    let (_, ended) = tokio::join!(server.handle().stop(has_drained), &mut server);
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
