//! The HTTP client for URLs that participants give. It dials only addresses that may be called.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use ipnet::IpNet;
use reqwest::{
    RequestBuilder,
    dns::{Name, Resolve, Resolving},
};

use crate::rules::address;

pub const TIMEOUT_SECS: i32 = 10;

#[derive(Clone)]
pub struct CheckedClient {
    http: reqwest::Client,
    allowed: Arc<[IpNet]>,
}

impl CheckedClient {
    pub fn new(allowed: Arc<[IpNet]>) -> reqwest::Result<Self> {
        let builder = || {
            reqwest::Client::builder()
                .dns_resolver(CheckedResolver(allowed.clone()))
                // A proxy or a redirect would dial an address that was never checked.
                .no_proxy()
                .redirect(reqwest::redirect::Policy::none())
                .pool_max_idle_per_host(0)
                .timeout(Duration::from_secs(TIMEOUT_SECS as u64))
                .user_agent(concat!("plenum/", env!("CARGO_PKG_VERSION")))
        };
        // A system without root certificates can still run a hub; only its https deliveries fail.
        let http = builder().build().or_else(|_| builder().tls_certs_only([]).build())?;
        Ok(Self { http, allowed })
    }

    pub fn post(&self, url: &str) -> anyhow::Result<RequestBuilder> {
        // An address in the URL is dialled without the resolver, and the operator's list may have changed.
        Ok(self.http.post(address::check_url(url, &self.allowed)?))
    }
}

/// Checks the very addresses that will be dialled, so a name cannot change its answer after the check.
struct CheckedResolver(Arc<[IpNet]>);

impl Resolve for CheckedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let allowed = self.0.clone();
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let callable: Vec<SocketAddr> = found.filter(|found| address::may_call(found.ip(), &allowed)).collect();
            if callable.is_empty() { Err(address::REFUSED.into()) } else { Ok(Box::new(callable.into_iter()) as _) }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_name_resolves_only_to_what_may_be_called() {
        let resolve = async |allowed: &[&str]| {
            let resolver =
                CheckedResolver(allowed.iter().map(|network| address::parse_network(network).unwrap()).collect());
            let found = resolver.resolve("localhost".parse().unwrap()).await.map_err(|error| error.to_string())?;
            Ok(found.map(|found| found.ip().to_string()).collect::<std::collections::BTreeSet<_>>())
        };
        assert_eq!(resolve(&[]).await, Err(address::REFUSED.to_owned()));
        assert_eq!(resolve(&["127.0.0.1"]).await, Ok(["127.0.0.1".to_owned()].into()));
    }
}
