//! What is checked before any door: that no web page is reaching in, that there is space, and that the hub is not
//! stopping. Each request also gets its id here.

use std::{
    any::Any,
    net::IpAddr,
    sync::Arc,
    time::{Duration, Instant},
};

use actix_web::{
    Error, HttpRequest,
    body::{BoxBody, MessageBody},
    dev::{Extensions, ServiceRequest, ServiceResponse},
    http::{ConnectionType, header, uri::Authority},
    middleware::Next,
    web,
};
use tokio::{net::TcpStream, sync::OwnedSemaphorePermit, sync::Semaphore};
use tracing::Level;

use super::{Front, http::problem_response, monitoring, proxy::direct_peer, under_way::UnderWay};
use crate::{
    catalogue::CATALOGUE,
    logging::RequestId,
    metrics::METRICS,
    pipeline::{Hub, drain::stopping, monitoring::Connections, peer::Peer},
    wire::{Code, Refusal},
    writing::quoted,
};

/// Connections accepted past the limit, only to be told so.
pub const SPARE_CONNECTIONS: usize = 64;
const REQUEST_ID: header::HeaderName = header::HeaderName::from_static("x-request-id");

pub struct Guard {
    pub(super) hub: Arc<Hub>,
    /// Host names that the hub answers to, beside `localhost` and any IP address.
    allowed_hosts: Vec<String>,
    pub(super) front: Front,
    pub(super) most_connections: usize,
    places: Arc<Semaphore>,
    /// How long a client may take nothing of what is waiting for it.
    pub(super) stall: Duration,
}

struct ConnectionPermit(#[expect(dead_code, reason = "held until the connection ends")] OwnedSemaphorePermit);

impl Guard {
    pub fn new(
        hub: Arc<Hub>,
        allowed_hosts: Vec<String>,
        front: Front,
        most_connections: usize,
        stall: Duration,
    ) -> Self {
        Self { hub, allowed_hosts, front, most_connections, places: Arc::new(Semaphore::new(most_connections)), stall }
    }

    /// How long a request's head, its body or a socket's message may take to arrive.
    pub(super) fn patience(&self) -> Duration {
        self.stall * 3
    }

    pub(super) fn admit(&self, connection: &dyn Any, data: &mut Extensions) {
        if let Ok(place) = self.places.clone().try_acquire_owned() {
            data.insert(ConnectionPermit(place));
        }
        let Some(stream) = connection.downcast_ref::<TcpStream>() else { return };
        if let (Ok(client), Ok(hub)) = (stream.peer_addr(), stream.local_addr())
            && let Some(peer) = Peer::on_loopback(client, hub)
        {
            data.insert(Arc::new(peer));
        }
        let _ = stream.set_nodelay(true);
        // actix stops running a socket's actor while its peer takes nothing, so only the kernel can end that.
        #[cfg(target_os = "linux")]
        let _ = socket2::SockRef::from(stream).set_tcp_user_timeout(Some(self.stall * 3));
    }

    pub(super) fn connections(&self) -> Connections {
        Connections { open: self.most_connections - self.places.available_permits(), most: self.most_connections }
    }

    /// Whether the caller is on this machine. A proxy's clients seem to be, so with any sign of one nobody is.
    pub(super) fn is_local(&self, request: &HttpRequest) -> bool {
        let Front { public_origin, trusted_proxies } = &self.front;
        let is_public = public_origin.is_some() || !trusted_proxies.is_empty() || !self.allowed_hosts.is_empty();
        !is_public && direct_peer(request).is_some()
    }

    fn check(&self, request: &ServiceRequest) -> Result<(), Refusal> {
        if self.hub.is_stopping() && !monitoring::PATHS.contains(&request.path()) {
            return Err(stopping());
        }
        if request.conn_data::<ConnectionPermit>().is_none() {
            return Err(
                Code::Busy.because(format!("The hub is at its limit of {} connections.", self.most_connections))
            );
        }
        let text_of = |name| request.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
        let host = text_of(header::HOST).unwrap_or_default();
        if !self.answers_to(&host) {
            let detail =
                format!("This hub does not answer to {}. Its operator can add it with --allow-host.", quoted(&host));
            return Err(Code::ForeignHost.because(detail));
        }
        let same_site =
            |origin: &str| origin.split_once("://").is_some_and(|(_, from)| from.eq_ignore_ascii_case(&host));
        match text_of(header::ORIGIN) {
            Some(origin) if !same_site(&origin) && self.front.public_origin.as_deref() != Some(&origin) => {
                Err(Code::ForeignOrigin.because(format!("Pages from {} may not call this hub.", quoted(&origin))))
            }
            _ => Ok(()),
        }
    }

    /// A page can point a name of its own at this machine, but it cannot pose as an address or as `localhost`.
    fn answers_to(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host().trim_matches(['[', ']']).trim_end_matches('.');
        let mut names = self.allowed_hosts.iter().map(String::as_str).chain(["localhost"]);
        name.parse::<IpAddr>().is_ok() || names.any(|allowed| allowed.eq_ignore_ascii_case(name))
    }
}

pub async fn screen(
    guard: web::Data<Guard>,
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> Result<ServiceResponse<BoxBody>, Error> {
    // Counted before the check, so that a stop either waits for the request or refuses it.
    let under_way = UnderWay::begin();
    let id = RequestId::new(request.headers().get(REQUEST_ID));
    let started = tracing::enabled!(Level::DEBUG).then(Instant::now);
    let mut response = match guard.check(&request) {
        Ok(()) => id.clone().marking(next.call(request)).await?.map_into_boxed_body(),
        Err(refusal) => {
            let mut response = problem_response(&refusal);
            response.head_mut().set_connection_type(ConnectionType::Close);
            request.into_response(response)
        }
    };
    if response.status().as_u16() >= 400 {
        METRICS.count_http_error(response.status().as_u16());
    }
    if started.is_some() || response.status() == 500 {
        id.clone().marking_now(|| log(&response, started));
    }
    response.headers_mut().insert(REQUEST_ID, id.into_header());
    Ok(under_way.end_with(response))
}

/// Gives the route's pattern, as a path names rooms and people, and a query can hold text.
fn log(response: &ServiceResponse, started: Option<Instant>) {
    let request = response.request();
    let operation = CATALOGUE.iter().find(|operation| operation.route.captures(request.path()).is_some());
    let route = operation.map(|operation| operation.route.path.to_owned()).or_else(|| request.match_pattern());
    let (method, status) = (request.method().as_str(), response.status().as_u16());
    let micros = started.map(|started| started.elapsed().as_micros() as u64);
    match status {
        500 => tracing::error!(method, route, status, micros, "answered"),
        _ => tracing::debug!(method, route, status, micros, "answered"),
    }
}
