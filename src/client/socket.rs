//! The client's end of a WebSocket.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
};

use futures_util::{SinkExt, StreamExt, stream::SplitSink, stream::SplitStream};
use serde::Deserialize;
use serde_json::{Value, value::RawValue};
use tokio::{
    net::TcpStream,
    sync::{mpsc, oneshot},
};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream,
    tungstenite::{self, Message, client::IntoClientRequest, protocol::WebSocketConfig},
};

use super::{Error, refusal};
use crate::wire::{Problem, Push, Request, Route};

const QUEUED_FRAMES: usize = 256;

type Stream = WebSocketStream<MaybeTlsStream<TcpStream>>;
type Answer = Result<Box<RawValue>, Error>;
/// None once the socket has ended.
type Awaited = Arc<Mutex<Option<HashMap<u64, oneshot::Sender<Answer>>>>>;

/// Makes calls on a socket. They may overlap, and reach the hub in the order in which they were first polled.
/// Dropping it closes the socket.
pub struct Socket {
    frames: mpsc::Sender<Message>,
    awaited: Awaited,
    next_id: AtomicU64,
}

/// What the hub sends unasked.
pub struct Pushes(mpsc::Receiver<Result<Push, Error>>);

impl Pushes {
    /// An error means that the socket has ended.
    pub async fn next(&mut self) -> Result<Push, Error> {
        self.0.recv().await.unwrap_or_else(|| Err(ended()))
    }
}

impl Socket {
    pub async fn call<R: Request>(&self, request: &R) -> Result<R::Reply, Error> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let mut frame = Route::arguments(request);
        frame.extend([("id".to_owned(), id.into()), ("op".to_owned(), R::NAME.into())]);
        let (reply, answer) = oneshot::channel();
        lock(&self.awaited).as_mut().ok_or_else(ended)?.insert(id, reply);
        self.frames.send(Message::text(Value::Object(frame).to_string())).await.map_err(|_| ended())?;
        serde_json::from_str(answer.await.map_err(|_| ended())??.get()).map_err(Error::unreadable)
    }
}

pub(super) async fn connect(url: &str, token: Option<&str>) -> Result<(Socket, Pushes), Error> {
    let mut request = url.into_client_request().map_err(|error| Error::Invalid(error.to_string()))?;
    if let Some(token) = token {
        let bearer = format!("Bearer {token}").parse().map_err(|_| Error::not_a_token())?;
        request.headers_mut().insert("authorization", bearer);
    }
    let config = WebSocketConfig::default().read_buffer_size(16 * 1024);
    let connecting = tokio_tungstenite::connect_async_with_config(request, Some(config), true);
    let stream = match tokio::time::timeout(super::CALL_TIMEOUT, connecting).await.map_err(Error::unreachable)? {
        Ok((stream, _)) => stream,
        Err(tungstenite::Error::Http(response)) => {
            return Err(refusal(response.status(), response.body().as_deref().unwrap_or_default()));
        }
        Err(error) => return Err(Error::unreachable(error)),
    };
    let (sink, stream) = stream.split();
    let (frames, outgoing) = mpsc::channel(QUEUED_FRAMES);
    let (pushes, incoming) = mpsc::channel(QUEUED_FRAMES);
    let awaited = Arc::new(Mutex::new(Some(HashMap::new())));
    tokio::spawn(write(sink, outgoing));
    tokio::spawn(read(stream, awaited.clone(), pushes));
    Ok((Socket { frames, awaited, next_id: AtomicU64::new(1) }, Pushes(incoming)))
}

async fn write(mut sink: SplitSink<Stream, Message>, mut outgoing: mpsc::Receiver<Message>) -> tungstenite::Result<()> {
    while let Some(frame) = outgoing.recv().await {
        sink.feed(frame).await?;
        if outgoing.is_empty() {
            sink.flush().await?;
        }
    }
    sink.close().await
}

async fn read(mut stream: SplitStream<Stream>, awaited: Awaited, pushes: mpsc::Sender<Result<Push, Error>>) {
    #[derive(Deserialize)]
    struct Frame {
        id: Option<u64>,
        data: Option<Box<RawValue>>,
        error: Option<Box<Problem>>,
    }
    let end = loop {
        // The hub pings a quiet socket twice in this time, so silence means that the link is dead.
        let text = match tokio::time::timeout(std::time::Duration::from_secs(75), stream.next()).await {
            Ok(Some(Ok(Message::Text(text)))) => text,
            Ok(Some(Ok(Message::Close(Some(close))))) => {
                break Error::Closed(close.code.into(), close.reason.to_string());
            }
            Ok(Some(Ok(_))) => continue,
            Ok(Some(Err(error))) => break Error::unreachable(error),
            Ok(None) | Err(_) => break ended(),
        };
        match serde_json::from_str(&text) {
            Ok(Frame { id: Some(id), data, error }) => {
                if let Some(reply) = lock(&awaited).as_mut().and_then(|awaited| awaited.remove(&id)) {
                    let _ = reply.send(data.ok_or_else(|| error.map_or_else(ended, Error::Refused)));
                }
            }
            _ if pushes.is_closed() => {}
            _ => match serde_json::from_str(&text) {
                Ok(push) => drop(pushes.send(Ok(push)).await),
                Err(error) => break Error::unreadable(error),
            },
        }
    };
    lock(&awaited).take();
    let _ = pushes.send(Err(end)).await;
}

fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

fn ended() -> Error {
    Error::Unreachable("the socket has ended".into())
}
