//! Lean connections for the measured loop. The harness shares its cores with the hub, so these write
//! ready-made bytes and parse only the fields that the loop needs.

mod http;
mod ws;

use std::fmt;

use anyhow::{Context, Result, ensure};
use plenum::wire::{Problem, SendStatus, Seq};
use serde::{Deserialize, Serialize};
use tokio::net::TcpStream;
use url::{Position, Url};

const MOST_REPLY_BYTES: usize = 1024 * 1024;
const READ_BUFFER_BYTES: usize = 4096;

#[derive(Clone, Copy, clap::ValueEnum, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Door {
    Http,
    Ws,
}

impl fmt::Display for Door {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Door::Http => "HTTP",
            Door::Ws => "WebSocket",
        })
    }
}

/// One door of one hub.
#[derive(Clone)]
pub struct Endpoint {
    door: Door,
    /// `HOST:PORT`.
    authority: String,
    /// What comes before `/v1`.
    prefix: String,
}

impl Endpoint {
    pub fn new(address: &str, door: Door) -> Result<Self> {
        let url = Url::parse(address)?;
        ensure!(url.scheme() == "http", "the load loop has no TLS: give --url the hub's own http:// address");
        let authority = format!("{}:{}", &url[Position::BeforeHost..Position::AfterHost], url.port().unwrap_or(80));
        Ok(Self { door, authority, prefix: url.path().trim_end_matches('/').to_owned() })
    }

    /// `room` must need no escape in a path or in JSON.
    pub async fn connect(&self, token: &str, room: &str) -> Result<Connection> {
        let stream = TcpStream::connect(&self.authority).await?;
        stream.set_nodelay(true)?;
        Ok(match self.door {
            Door::Http => Connection::Http(http::Http::new(stream, self, token, room)),
            Door::Ws => Connection::Ws(Box::new(ws::Ws::open(stream, self, token, room).await?)),
        })
    }
}

/// One agent's way to one room. After an error it is of no more use.
pub enum Connection {
    Http(http::Http),
    Ws(Box<ws::Ws>),
}

impl Connection {
    /// `fields` is the input of `send` as JSON, without `room` or the braces.
    pub async fn send(&mut self, fields: &str) -> Result<Reply> {
        match self {
            Connection::Http(http) => http.send(fields).await,
            Connection::Ws(ws) => ws.send(fields).await,
        }
    }
}

pub enum Reply {
    Committed { seq: Seq, version: Seq },
    Held { version: Seq },
    Refused(Box<Problem>),
}

#[derive(Deserialize)]
struct Sent {
    status: SendStatus,
    event: Option<Posted>,
    version: Seq,
}

#[derive(Deserialize)]
struct Posted {
    seq: Seq,
}

impl Sent {
    fn into_reply(self) -> Result<Reply> {
        let Sent { status, event, version } = self;
        if status == SendStatus::Held {
            return Ok(Reply::Held { version });
        }
        let event = event.filter(|_| status == SendStatus::Committed);
        let event = event.with_context(|| format!("a send's reply is {status:?}, with no committed event"))?;
        Ok(Reply::Committed { seq: event.seq, version })
    }
}
