//! Where a request really came from, and by which address it reached the hub.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::Arc,
};

use actix_web::{
    HttpRequest,
    http::{Version, header},
};
use ipnet::IpNet;

use crate::pipeline::{Arrival, peer::Peer};

/// How the names of the headers that proxies add begin.
const PROXY_HEADERS: [&str; 9] = [
    "forwarded",
    "x-forwarded-",
    "via",
    "x-real-ip",
    "x-client-ip",
    "true-client-ip",
    "cf-connecting-ip",
    "x-original-",
    "x-envoy-",
];

/// What the operator has said of whatever stands in front of the hub.
pub struct Front {
    /// A scheme and a host, with no path.
    pub public_origin: Option<String>,
    pub trusted_proxies: Vec<IpNet>,
}

impl Front {
    pub(super) fn arrival(&self, request: &HttpRequest) -> Arrival {
        let peer = request.peer_addr().map_or(Ipv4Addr::UNSPECIFIED.into(), |address| address.ip().to_canonical());
        let origin = self.public_origin.as_deref().map_or_else(|| self.origin(request, peer).into(), Into::into);
        Arrival { address: self.client(request, peer), origin, peer: direct_peer(request).cloned() }
    }

    /// Each proxy appends the address that it saw, and all to the left of the last one trusted is hearsay.
    fn client(&self, request: &HttpRequest, peer: IpAddr) -> IpAddr {
        if !self.trusts(peer) {
            return peer;
        }
        let lists = request.headers().get_all("x-forwarded-for").map(|list| list.to_str().unwrap_or_default());
        let hops = Vec::from_iter(lists.flat_map(|list| list.split(',')).map(str::trim));
        let parse = |hop: &str| hop.parse().or_else(|_| hop.parse().map(|address: SocketAddr| address.ip())).ok();
        let mut hops = hops.into_iter().rev().map_while(parse).map(|hop| hop.to_canonical());
        hops.find(|&hop| !self.trusts(hop)).unwrap_or(peer)
    }

    fn origin(&self, request: &HttpRequest, peer: IpAddr) -> String {
        let text_of = |name| request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let is_tls = text_of(header::ORIGIN.as_str()).starts_with("https://")
            || (self.trusts(peer) && text_of("x-forwarded-proto").starts_with("https"));
        // It ends up in links and in shell commands.
        let is_plain = |host: &&str| host.chars().all(|c| c.is_ascii_alphanumeric() || ".:-_[]".contains(c));
        let host = Some(text_of(header::HOST.as_str())).filter(is_plain).unwrap_or("HUB");
        [if is_tls { "https://" } else { "http://" }, host].concat()
    }

    fn trusts(&self, address: IpAddr) -> bool {
        self.trusted_proxies.iter().any(|network| network.contains(&address))
    }
}

/// The caller's connection, if it is on loopback and the request shows no sign of having been passed on.
pub(super) fn direct_peer(request: &HttpRequest) -> Option<&Arc<Peer>> {
    let (peer, headers) = (request.conn_data()?, request.headers());
    let is_forwarded = headers.keys().any(|name| PROXY_HEADERS.iter().any(|start| name.as_str().starts_with(start)))
        // What nginx speaks when it is told nothing but `proxy_pass`.
        || request.version() == Version::HTTP_10
        || !headers.get(header::HOST).and_then(|host| host.to_str().ok()).is_some_and(is_loopback_host);
    (!is_forwarded).then_some(peer)
}

fn is_loopback_host(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(host, |(name, _)| name);
    let name = name.trim_matches(['[', ']']).trim_end_matches('.');
    name.parse().map_or(name.eq_ignore_ascii_case("localhost"), |address: IpAddr| address.to_canonical().is_loopback())
}
