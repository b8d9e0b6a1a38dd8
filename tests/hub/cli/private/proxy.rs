//! A loopback proxy that records all requests, and can keep one request from the hub, or one reply from the client.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
};

use tokio::{
    net::{TcpListener, TcpStream},
    sync::oneshot,
    task::JoinHandle,
};

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leg {
    Request,
    Reply,
}

struct Trap {
    words: String,
    leg: Leg,
    sprung: oneshot::Sender<()>,
}

pub struct Proxy {
    pub url: String,
    trap: Arc<Mutex<Option<Trap>>>,
    requests: Arc<Mutex<Vec<u8>>>,
    hangs: Arc<AtomicBool>,
    accepting: JoinHandle<()>,
}

impl Proxy {
    pub async fn before(hub: &TestHub) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (url, trap) = (format!("http://{}", listener.local_addr().unwrap()), Arc::new(Mutex::new(None)));
        let (address, shared) = (hub.url.trim_start_matches("http://").to_owned(), trap.clone());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let hangs = Arc::new(AtomicBool::new(false));
        let (record, is_hanging, mut ignored) = (requests.clone(), hangs.clone(), Vec::new());
        let accepting = tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                if is_hanging.load(Ordering::SeqCst) {
                    ignored.push(client);
                    continue;
                }
                tokio::spawn(carry(
                    client,
                    TcpStream::connect(&address).await.unwrap(),
                    shared.clone(),
                    record.clone(),
                ));
            }
        });
        Self { url, trap, requests, hangs, accepting }
    }

    /// New connections are accepted, and never answered.
    pub fn hang(&self) {
        self.hangs.store(true, Ordering::SeqCst);
    }

    pub fn all_requests(&self) -> String {
        String::from_utf8_lossy(&self.requests.lock().unwrap()).into_owned()
    }

    /// Runs a command until that leg of `operation`, and there kills it. Returns what it had printed.
    pub async fn kill_at(&self, operation: &str, leg: Leg, user: &User, line: &str) -> String {
        let (sprung, caught) = oneshot::channel();
        *self.trap.lock().unwrap() = Some(Trap { words: format!(r#""operation":"{operation}""#), leg, sprung });
        let mut child = user.command(line).spawn().unwrap();
        tokio::select! {
            caught = tokio::time::timeout(PATIENCE, caught) => caught.unwrap().unwrap(),
            _ = child.wait() => panic!("`{line}` ended before the {leg:?} of {operation}"),
        }
        child.start_kill().unwrap();
        let ran = Ran::when_done(child).await;
        assert_eq!(ran.code, None, "{ran:?}");
        ran.out
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.accepting.abort();
    }
}

async fn carry(
    mut client: TcpStream,
    mut hub: TcpStream,
    trap: Arc<Mutex<Option<Trap>>>,
    record: Arc<Mutex<Vec<u8>>>,
) -> std::io::Result<()> {
    let (mut request, mut reply, mut caught) = (vec![0; 1 << 16], vec![0; 1 << 16], None);
    loop {
        tokio::select! {
            read = client.read(&mut request) => {
                let bytes @ [_, ..] = &request[..read?] else { return Ok(()) };
                record.lock().unwrap().extend(bytes);
                let is_wanted = |trap: &mut Trap| String::from_utf8_lossy(bytes).contains(&trap.words);
                caught = caught.or(trap.lock().unwrap().take_if(is_wanted));
                if caught.as_ref().is_some_and(|trap| trap.leg == Leg::Request) {
                    break;
                }
                hub.write_all(bytes).await?;
            }
            read = hub.read(&mut reply) => {
                let bytes @ [_, ..] = &reply[..read?] else { return Ok(()) };
                if caught.is_some() {
                    break;
                }
                client.write_all(bytes).await?;
            }
        }
    }
    let _ = caught.unwrap().sprung.send(());
    client.read_to_end(&mut Vec::new()).await.map(drop)
}
