//! Lean connections for the measured loop. The harness shares its cores with the hub, so these write
//! ready-made bytes and parse only the fields that the loop needs.

pub mod http;
mod link;
pub mod scan;
pub mod ws;

use std::{fmt, io::Write, net::SocketAddr};

use anyhow::{Result, ensure};
use serde::Serialize;
use url::{Position, Url};

pub use link::Link;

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

/// Where a hub listens.
#[derive(Clone)]
pub struct Endpoint {
    /// `HOST:PORT`.
    authority: String,
    /// What comes before `/v1`.
    prefix: String,
}

impl Endpoint {
    pub fn new(address: &str) -> Result<Self> {
        let url = Url::parse(address)?;
        ensure!(url.scheme() == "http", "the load loop has no TLS: give --url the hub's own http:// address");
        let authority = format!("{}:{}", &url[Position::BeforeHost..Position::AfterHost], url.port().unwrap_or(80));
        Ok(Self { authority, prefix: url.path().trim_end_matches('/').to_owned() })
    }

    pub fn at(address: SocketAddr) -> Self {
        Self { authority: address.to_string(), prefix: String::new() }
    }

    pub async fn http(&self) -> Result<Link> {
        Link::tcp(&self.authority).await
    }

    pub async fn socket(&self, token: &str) -> Result<Link> {
        ws::open(&self.authority, &format!("{}/v1/ws", self.prefix), &format!("Authorization: Bearer {token}\r\n"))
            .await
    }

    /// A request's head without its last, empty line. `route` follows `/v1/` and must need no escape.
    pub fn push_head(&self, out: &mut Vec<u8>, method: &str, route: fmt::Arguments, token: &str) {
        let Self { authority, prefix } = self;
        let _ = write!(
            out,
            "{method} {prefix}/v1/{route} HTTP/1.1\r\nHost: {authority}\r\nAuthorization: Bearer {token}\r\n"
        );
    }
}
