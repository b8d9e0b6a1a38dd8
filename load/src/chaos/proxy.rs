//! A loopback proxy on one node's link to Postgres, which breaks on demand.
//!
//! It knows no SQL. A request that carries one of the run's texts is a write, and Postgres's own replies say when that
//! has committed and which connection listens.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    net::{TcpListener, TcpStream, UnixStream},
    sync::watch,
    task::JoinSet,
    time::{sleep, timeout},
};

use super::text::MARK;
use crate::door::scan;

const READ_BYTES: usize = 16 * 1024;
const MAX_BUFFERED_BYTES: usize = 64 << 20;
/// The message that ends a prepared statement's request.
const SYNC: &[u8] = b"S\0\0\0\x04";
/// Some late commits come before the hub has fenced the room, and some after.
const MAX_DELAY_MICROS: u64 = 100_000;

/// How a connection breaks. Whatever stays open is closed when the fault ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Break {
    Cut,
    /// The hub reads the end of the stream, and Postgres hears nothing.
    HalfCloseToHub,
    /// Postgres reads the end of the stream, and the hub hears nothing.
    HalfCloseToPostgres,
    Silence,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Whole,
    /// Nothing moves, and all arrives afterwards.
    Stall,
    BreakAll(Break),
    BreakListeners(Break),
    /// Between each commit and its reply.
    LoseReplies(Break),
    /// The hub is cut off as it sends a write, which reaches Postgres later.
    DelayWrites,
}

struct Shared {
    mode: watch::Sender<Mode>,
    hits: AtomicU64,
}

pub struct Proxy {
    pub address: SocketAddr,
    shared: Arc<Shared>,
    _task: JoinSet<()>,
}

impl Proxy {
    pub async fn start(postgres_socket: PathBuf) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let shared = Arc::new(Shared { mode: watch::Sender::new(Mode::Whole), hits: AtomicU64::new(0) });
        let mut proxy = Self { address: listener.local_addr()?, shared: shared.clone(), _task: JoinSet::new() };
        proxy._task.spawn(async move {
            let mut connections = JoinSet::new();
            loop {
                let Ok((hub, _)) = listener.accept().await else { continue };
                while connections.try_join_next().is_some() {}
                let (shared, socket) = (shared.clone(), postgres_socket.clone());
                connections.spawn(async move { carry(hub, UnixStream::connect(socket).await?, &shared).await });
            }
        });
        Ok(proxy)
    }

    pub fn set(&self, mode: Mode) {
        self.shared.mode.send_replace(mode);
    }

    /// How many connections were really broken or held up, so far.
    pub fn hits(&self) -> u64 {
        self.shared.hits.load(Relaxed)
    }
}

impl Shared {
    fn mode(&self) -> Mode {
        *self.mode.borrow()
    }

    async fn until<T>(&self, pick: impl Fn(Mode) -> Option<T>) -> T {
        let mut mode = self.mode.subscribe();
        loop {
            if let Some(picked) = pick(*mode.borrow_and_update()) {
                return picked;
            }
            let _ = mode.changed().await;
        }
    }

    async fn healed(&self) {
        self.until(|mode| (mode == Mode::Whole).then_some(())).await;
    }

    async fn sit_out_stall(&self) {
        if self.mode() == Mode::Stall {
            self.hits.fetch_add(1, Relaxed);
            self.healed().await;
        }
    }
}

enum Ending {
    Break(Break),
    /// With the request that Postgres has yet to get.
    Delay(Vec<u8>),
}

async fn carry(mut hub: TcpStream, mut postgres: UnixStream, shared: &Shared) -> io::Result<()> {
    hub.set_nodelay(true)?;
    let is_writing = AtomicBool::new(false);
    let ((from_hub, to_hub), (from_postgres, to_postgres)) = (hub.split(), postgres.split());
    let ending = tokio::select! {
        how = shared.until(|mode| if let Mode::BreakAll(how) = mode { Some(how) } else { None }) => Ending::Break(how),
        request = carry_requests(from_hub, to_postgres, shared, &is_writing) => Ending::Delay(request?),
        how = carry_replies(from_postgres, to_hub, shared, &is_writing) => Ending::Break(how?),
    };
    shared.hits.fetch_add(1, Relaxed);
    match ending {
        Ending::Break(Break::Cut) => return Ok(()),
        Ending::Break(Break::HalfCloseToHub) => hub.shutdown().await?,
        Ending::Break(Break::HalfCloseToPostgres) => postgres.shutdown().await?,
        Ending::Break(Break::Silence) => {}
        Ending::Delay(request) => {
            drop(hub);
            sleep(Duration::from_micros(rand::random_range(0..MAX_DELAY_MICROS) >> rand::random_range(0..6))).await;
            postgres.write_all(&request).await?;
            let _ = timeout(Duration::from_secs(5), postgres.read_u8()).await;
            return Ok(());
        }
    }
    shared.healed().await;
    Ok(())
}

async fn read_more(from: &mut (impl AsyncRead + Unpin), buffer: &mut Vec<u8>) -> io::Result<()> {
    buffer.reserve(READ_BYTES);
    match from.read_buf(buffer).await? {
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        _ if buffer.len() > MAX_BUFFERED_BYTES => Err(io::ErrorKind::OutOfMemory.into()),
        _ => Ok(()),
    }
}

/// Ends with a write that is to be delayed.
async fn carry_requests(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    shared: &Shared,
    is_writing: &AtomicBool,
) -> io::Result<Vec<u8>> {
    let mut request = Vec::new();
    loop {
        read_more(&mut from, &mut request).await?;
        shared.sit_out_stall().await;
        let has_text = || scan::after(&request, MARK).is_some();
        match shared.mode() {
            Mode::LoseReplies(_) if has_text() => is_writing.store(true, Relaxed),
            Mode::DelayWrites if request.ends_with(SYNC) && has_text() => return Ok(request),
            _ => {}
        }
        to.write_all(&request).await?;
        request.clear();
    }
}

/// Ends when this one connection is to break.
async fn carry_replies(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    shared: &Shared,
    is_writing: &AtomicBool,
) -> io::Result<Break> {
    let (mut replies, mut understood, mut is_listener) = (Vec::new(), 0, false);
    let listeners_break = |mode| if let Mode::BreakListeners(how) = mode { Some(how) } else { None };
    loop {
        tokio::select! {
            read = read_more(&mut from, &mut replies) => read?,
            how = shared.until(listeners_break), if is_listener => return Ok(how),
        }
        shared.sit_out_stall().await;
        let mut is_ready = false;
        while let Some((tag, body)) = message(&replies[understood..]) {
            understood += 5 + body.len();
            is_ready = tag == b'Z';
            match (tag, body) {
                (b'C', b"LISTEN\0") => is_listener = true,
                (b'E', _) => is_writing.store(false, Relaxed),
                // Ready, with no error and outside a transaction: it has committed.
                (b'Z', b"I") if is_writing.swap(false, Relaxed) => {
                    if let Mode::LoseReplies(how) = shared.mode() {
                        return Ok(how);
                    }
                }
                _ => {}
            }
        }
        if is_ready || !is_writing.load(Relaxed) {
            to.write_all(&replies[..understood]).await?;
            replies.drain(..std::mem::take(&mut understood));
        }
    }
}

/// The tag and body of Postgres's next message, if all of it has come.
fn message(bytes: &[u8]) -> Option<(u8, &[u8])> {
    let (&tag, rest) = bytes.split_first()?;
    Some((tag, rest.get(4..u32::from_be_bytes(*rest.first_chunk()?) as usize)?))
}

#[cfg(test)]
mod tests {
    use sqlx::{Connection, PgConnection, postgres::PgListener};

    use super::*;
    use crate::hub::Postgres;

    async fn insert(connection: &mut PgConnection, text: &str) -> sqlx::Result<()> {
        sqlx::query("INSERT INTO notes VALUES ($1)").bind(text).execute(connection).await.map(drop)
    }

    async fn count(connection: &mut PgConnection) -> i64 {
        sqlx::query_scalar("SELECT count(*) FROM notes").fetch_one(connection).await.unwrap()
    }

    #[tokio::test]
    async fn each_aimed_fault_hits_its_target_and_nothing_else() {
        let hub_binary = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("plenum");
        let postgres = Postgres::create(&hub_binary).await.unwrap();
        let proxy = Proxy::start(postgres.socket()).await.unwrap();
        let url = postgres.url_through(proxy.address);
        let connect = async || PgConnection::connect(&url).await.unwrap();
        let mut bystander = connect().await;
        sqlx::query("CREATE TABLE notes (note text UNIQUE)").execute(&mut bystander).await.unwrap();

        proxy.set(Mode::LoseReplies(Break::Cut));
        assert!(matches!(insert(&mut connect().await, MARK).await, Err(sqlx::Error::Io(_))));
        assert_eq!((count(&mut bystander).await, proxy.hits()), (1, 1));
        // A write that fails keeps its reply.
        assert!(matches!(insert(&mut bystander, MARK).await, Err(sqlx::Error::Database(_))));
        // In a transaction, it is the reply to COMMIT that is lost.
        let mut writer = connect().await;
        let mut transaction = writer.begin().await.unwrap();
        insert(&mut transaction, &format!("{MARK}2")).await.unwrap();
        assert!(transaction.commit().await.is_err());
        assert_eq!((count(&mut bystander).await, proxy.hits()), (2, 2));

        proxy.set(Mode::DelayWrites);
        assert!(insert(&mut connect().await, &format!("{MARK}3")).await.is_err());
        let arrives = async { while count(&mut bystander).await < 3 {} };
        timeout(Duration::from_secs(60), arrives).await.unwrap();

        let mut listener = PgListener::connect(&url).await.unwrap();
        listener.listen("hints").await.unwrap();
        listener.eager_reconnect(false);
        proxy.set(Mode::BreakListeners(Break::Cut));
        assert!(!matches!(listener.try_recv().await, Ok(Some(_))));
        assert_eq!((count(&mut bystander).await, proxy.hits()), (3, 4));
    }
}
