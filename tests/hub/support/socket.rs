use std::collections::VecDeque;

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::{TcpSocket, TcpStream};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{self, Message, client::IntoClientRequest},
};

use super::{Agent, PATIENCE, list};

/// A WebSocket that speaks plain JSON, and reads only when it is asked to.
pub struct RawSocket {
    pub stream: WebSocketStream<TcpStream>,
    /// Frames that came while another was awaited.
    pub skipped: VecDeque<Value>,
    calls: u64,
}

impl RawSocket {
    /// Fails with the status of a refused handshake.
    pub async fn open(agent: &Agent, headers: &[(&'static str, &str)]) -> Result<Self, u16> {
        Self::open_at("/v1/ws", agent, headers).await
    }

    /// As a page does that may have no account.
    pub async fn watch(agent: &Agent) -> Result<Self, u16> {
        Self::open_at("/v1/ws?watch=true", agent, &[]).await
    }

    async fn open_at(path: &str, agent: &Agent, headers: &[(&'static str, &str)]) -> Result<Self, u16> {
        let address = agent.url.trim_start_matches("http://");
        let mut request = format!("ws://{address}{path}").into_client_request().unwrap();
        request.headers_mut().extend(agent.headers.clone());
        let bearer = agent.token.as_ref().map(|token| format!("Bearer {token}"));
        for (name, value) in headers.iter().copied().chain(bearer.as_deref().map(|value| ("authorization", value))) {
            request.headers_mut().insert(name, value.parse().unwrap());
        }
        let socket = TcpSocket::new_v4().unwrap();
        // A fixed buffer, or the kernel would read tens of megabytes on behalf of a stalled client.
        socket.set_recv_buffer_size(128 * 1024).unwrap();
        let connection = socket.connect(address.parse().unwrap()).await.unwrap();
        connection.set_nodelay(true).unwrap();
        match tokio_tungstenite::client_async(request, connection).await {
            Ok((stream, _)) => Ok(Self { stream, skipped: VecDeque::new(), calls: 0 }),
            Err(tungstenite::Error::Http(response)) => Err(response.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }

    pub async fn write(&mut self, frame: impl Into<Message>) {
        self.stream.send(frame.into()).await.unwrap();
    }

    /// Sends a request, and returns the id that its reply will have.
    pub async fn start(&mut self, op: &str, mut input: Value) -> Value {
        self.calls += 1;
        (input["id"], input["op"]) = (json!(self.calls), json!(op));
        self.write(input.to_string()).await;
        json!(self.calls)
    }

    pub async fn reply_to(&mut self, id: &Value) -> Value {
        self.first(|frame| frame.get("id") == Some(id)).await
    }

    /// The whole frame of the reply.
    pub async fn call(&mut self, op: &str, input: Value) -> Value {
        let id = self.start(op, input).await;
        self.reply_to(&id).await
    }

    /// The data of a call that must succeed.
    pub async fn ok(&mut self, op: &str, input: Value) -> Value {
        let mut reply = self.call(op, input).await;
        assert_eq!(reply["ok"], true, "{op}: {reply}");
        reply["data"].take()
    }

    pub async fn push(&mut self, kind: &str) -> Value {
        self.first(|frame| frame["type"] == kind).await
    }

    /// The `seq` of every pushed event, until `last` has come.
    pub async fn seqs_through(&mut self, last: i64) -> Vec<i64> {
        let mut seqs = Vec::new();
        while seqs.last().is_none_or(|&seq| seq < last) {
            let frame = self.push("events").await;
            seqs.extend(list(&frame["events"]).iter().map(|event| event["seq"].as_i64().unwrap()));
        }
        seqs
    }

    /// Reads to the end, into `skipped`.
    pub async fn close_code(&mut self) -> u16 {
        loop {
            match self.read().await {
                Ok(frame) => self.skipped.push_back(frame),
                Err(code) => return code,
            }
        }
    }

    async fn first(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(place) = self.skipped.iter().position(&wanted) {
            return self.skipped.remove(place).unwrap();
        }
        loop {
            match self.read().await {
                Ok(frame) if wanted(&frame) => return frame,
                Ok(frame) => self.skipped.push_back(frame),
                Err(code) => panic!("the hub closed the socket with {code}"),
            }
        }
    }

    /// The next JSON frame, or the close code.
    async fn read(&mut self) -> Result<Value, u16> {
        let read = async {
            loop {
                match self.stream.next().await.expect("an open socket").unwrap() {
                    Message::Text(text) => return Ok(serde_json::from_str(&text).unwrap()),
                    Message::Close(close) => return Err(close.expect("a close code").code.into()),
                    _ => {}
                }
            }
        };
        tokio::time::timeout(PATIENCE, read).await.expect("a frame")
    }
}
