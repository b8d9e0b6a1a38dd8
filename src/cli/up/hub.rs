//! The hub that `up` starts where none is running.

use std::{cell::RefCell, io::ErrorKind, time::Duration};

use reqwest::Url;
use tokio::net::TcpStream;
use tokio_util::sync::CancellationToken;

use super::{board::Board, service::Service};
use crate::failure::{Failure, Outcome};

pub const NAME: &str = "hub";
const CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// What to listen on, if `address` is this machine's own and nothing listens there.
pub async fn can_be_started(address: &str) -> Option<String> {
    let url = Url::parse(address).ok().filter(|url| url.scheme() == "http" && url.path() == "/")?;
    let host = url.host_str().filter(|host| ["127.0.0.1", "localhost", "[::1]"].contains(host))?;
    let listen = format!("{host}:{}", url.port_or_known_default()?);
    TcpStream::connect(&listen).await.is_err_and(|error| error.kind() == ErrorKind::ConnectionRefused).then_some(listen)
}

pub struct OwnHub {
    service: Service,
    /// Present while the hub has no admin.
    pub admin_link: RefCell<Option<String>>,
}

impl OwnHub {
    pub fn new(listen: &str) -> Self {
        // Its greeting has the link before this.
        let service =
            Service::new(NAME, vec!["serve".into(), format!("--listen={listen}")], "Try, in another terminal");
        // In a project's shell that is the project's database, and no place for a hub.
        Self { service: Service { unset: &["DATABASE_URL"], ..service }, admin_link: RefCell::default() }
    }

    pub async fn keep(&self, board: &Board, stop: &CancellationToken) {
        let hear = |line: &str| {
            if line.starts_with("  http") && line.contains("/join#") {
                self.admin_link.replace(Some(line.trim().to_owned()));
            } else if line.starts_with("plenum: ") || line.contains(" ERROR ") || line.contains(" WARN ") {
                board.log(&format!("{NAME} | {line}"));
            }
        };
        self.service.keep(board, stop, hear).await;
    }

    pub fn is_ready(&self) -> bool {
        self.service.is_ready.get()
    }

    pub async fn first_start(&self) -> Outcome<()> {
        while !self.is_ready() {
            if self.service.deaths.get() > 0 {
                return Err(Failure::failed("The hub did not start. `plenum serve` shows all that it says."));
            }
            tokio::time::sleep(CHECK_INTERVAL).await;
        }
        Ok(())
    }
}
