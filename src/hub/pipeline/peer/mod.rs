//! Whether the other end of a loopback connection is a program of the hub's own system user.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(test, not(target_os = "linux")))]
mod lsof;

use std::net::SocketAddr;

use tokio::sync::OnceCell;

#[cfg(target_os = "linux")]
use self::linux::is_own;
#[cfg(not(target_os = "linux"))]
use self::lsof::is_own;

/// These connect for others, and may do so as the hub's user with no header that says it.
const PROXIES: [&str; 18] = [
    "apache2",
    "caddy",
    "cloudflared",
    "envoy",
    "frpc",
    "haproxy",
    "httpd",
    "lighttpd",
    "nginx",
    "ngrok",
    "openresty",
    "socat",
    "squid",
    "ssh",
    "stunnel",
    "tailscaled",
    "traefik",
    "varnishd",
];

/// A client's connection. The system is asked about it once, and only if a call without a token depends on it.
pub struct Peer {
    client: SocketAddr,
    hub: SocketAddr,
    is_own: OnceCell<bool>,
}

impl Peer {
    /// None unless the client is on loopback.
    pub fn on_loopback(client: SocketAddr, hub: SocketAddr) -> Option<Self> {
        let [client, hub] = [client, hub].map(|end| SocketAddr::new(end.ip().to_canonical(), end.port()));
        client.ip().is_loopback().then(|| Self { client, hub, is_own: OnceCell::new() })
    }

    /// False too where the system does not say.
    pub(crate) async fn is_own_user(&self) -> bool {
        let asked = self.is_own.get_or_try_init(|| is_own(self.client, self.hub, nix::unistd::geteuid().as_raw()));
        let unknown = |error| tracing::warn!(%error, "cannot tell whose a connection is, so it needs an invitation");
        asked.await.map_err(unknown) == Ok(&true)
    }
}

fn is_proxy(program: &str) -> bool {
    PROXIES.iter().any(|proxy| program.strip_prefix(proxy).is_some_and(|rest| !rest.starts_with(char::is_alphabetic)))
}

#[cfg(test)]
mod tests {
    use std::net::{TcpListener, TcpStream};

    use super::*;

    async fn check(is_own: impl AsyncFn(SocketAddr, SocketAddr, u32) -> std::io::Result<bool>) {
        let me = nix::unistd::geteuid().as_raw();
        // A machine may have no IPv6.
        for listener in [TcpListener::bind("127.0.0.1:0").unwrap()].into_iter().chain(TcpListener::bind("[::1]:0")) {
            let hub = listener.local_addr().unwrap();
            let connection = TcpStream::connect(hub).unwrap();
            let (_accepted, client) = listener.accept().unwrap();
            assert!(is_own(client, hub, me).await.unwrap());
            assert!(!is_own(client, hub, me + 1).await.unwrap());
            // Linux says that a closed socket is root's, and answers for a listener on the client's port.
            connection.shutdown(std::net::Shutdown::Both).unwrap();
            drop(connection);
            assert!(!is_own(client, hub, 0).await.unwrap());
            assert!(!is_own(hub, hub, me).await.unwrap());
        }
    }

    #[tokio::test]
    async fn only_an_open_connection_of_that_user_is_its_own() {
        check(is_own).await;
        if std::path::Path::new(lsof::PROGRAM).exists() {
            check(lsof::is_own).await;
        }
    }
}
