//! Sends over one WebSocket, one at a time.

use anyhow::{Context, Result, bail, ensure};
use futures_util::{SinkExt, StreamExt};
use plenum::wire::Problem;
use serde::Deserialize;
use tokio::net::TcpStream;
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{Message, client::IntoClientRequest, protocol::WebSocketConfig},
};

use super::{Endpoint, MOST_REPLY_BYTES, READ_BUFFER_BYTES, Reply, Sent};

pub struct Ws {
    stream: WebSocketStream<TcpStream>,
    room: String,
    last_id: u64,
}

#[derive(Deserialize)]
struct Frame {
    id: Option<u64>,
    data: Option<Sent>,
    error: Option<Box<Problem>>,
}

impl Ws {
    pub async fn open(stream: TcpStream, endpoint: &Endpoint, token: &str, room: &str) -> Result<Self> {
        let mut request = format!("ws://{}{}/v1/ws", endpoint.authority, endpoint.prefix).into_client_request()?;
        request.headers_mut().insert("authorization", format!("Bearer {token}").parse()?);
        // tungstenite zeroes its read buffer before every read, and the default is 128 KiB.
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
        let config = config.max_message_size(Some(MOST_REPLY_BYTES));
        let (stream, _) = tokio_tungstenite::client_async_with_config(request, stream, Some(config)).await?;
        Ok(Self { stream, room: room.to_owned(), last_id: 0 })
    }

    pub async fn send(&mut self, fields: &str) -> Result<Reply> {
        self.last_id += 1;
        let request = format!(r#"{{"id":{},"op":"send","room":"{}",{fields}}}"#, self.last_id, self.room);
        self.stream.send(Message::text(request)).await?;
        loop {
            let text = match self.stream.next().await.context("the hub closed the socket")?? {
                Message::Text(text) => text,
                Message::Close(Some(close)) => bail!("the hub closed the socket: {} {:?}", close.code, &*close.reason),
                _ => continue,
            };
            let frame: Frame = serde_json::from_str(&text).context("a frame is not a Plenum hub's")?;
            ensure!(frame.id.is_none_or(|id| id == self.last_id), "a reply came for a request that is not open");
            match (frame.data, frame.error) {
                (Some(sent), _) => return sent.into_reply(),
                (None, Some(problem)) => return Ok(Reply::Refused(problem)),
                // A push, such as an inbox hint.
                (None, None) => {}
            }
        }
    }
}
