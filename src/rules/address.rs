//! Which addresses the hub may call for a participant. It must not become their way into its own network.

use std::{net::IpAddr, sync::LazyLock};

use ipnet::IpNet;
use url::{Host, Url};

use crate::{
    wire::{Code, Refusal},
    writing::quoted,
};

/// What IANA's special-purpose registries say is not globally reachable, with multicast and the IPv6 ranges
/// that carry an IPv4 address inside.
static NOT_PUBLIC: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24
     192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3
     ::/3 4000::/2 8000::/1 2001::/23 2001:db8::/32 2002::/16 3fff::/20"
        .split_whitespace()
        .map(|network| network.parse().expect("a well-formed network"))
        .collect()
});

pub fn may_call(address: IpAddr, allowed: &[IpNet]) -> bool {
    let address = address.to_canonical();
    let is_in = |networks: &[IpNet]| networks.iter().any(|network| network.contains(&address));
    is_in(allowed) || !is_in(&NOT_PUBLIC)
}

/// What can be told without a lookup. A name's addresses are checked each time that it is dialled.
pub fn check_url(given: &str, allowed: &[IpNet]) -> Result<Url, Refusal> {
    let url = Url::parse(given.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url =
        url.ok_or_else(|| Code::BadInput.because(format!("`url` {} is not an http or https URL.", quoted(given))))?;
    let addresses: Vec<IpAddr> = match url.host() {
        Some(Host::Ipv4(address)) => vec![address.into()],
        Some(Host::Ipv6(address)) => vec![address.into()],
        Some(Host::Domain(name)) if name.trim_end_matches('.').rsplit('.').next() == Some("localhost") => {
            vec![std::net::Ipv4Addr::LOCALHOST.into(), std::net::Ipv6Addr::LOCALHOST.into()]
        }
        _ => return Ok(url),
    };
    match addresses.into_iter().any(|address| may_call(address, allowed)) {
        true => Ok(url),
        false => Err(Code::TargetRefused.because(REFUSED)),
    }
}

pub const REFUSED: &str =
    "The address is private, loopback or link-local. The operator can allow it with --webhook-allow.";

pub fn parse_network(given: &str) -> Result<IpNet, &'static str> {
    let network = given.trim().parse().or_else(|_| given.trim().parse::<IpAddr>().map(IpNet::from));
    network.map_err(|_| "give an address or a network, such as 127.0.0.1 or 10.0.0.0/8")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_spelling_of_an_inner_address_passes() {
        for host in "127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 0.0.0.0 localhost LOCALHOST. a.localhost 10.1.2.3
            172.31.0.1 192.168.1.1 169.254.169.254 100.100.100.200 224.0.0.1 255.255.255.255 example.com@127.0.0.1
            [::1] [::] [::ffff:127.0.0.1] [::127.0.0.1] [64:ff9b::a00:1] [2002:7f00:1::] [fe80::1] [fd00:ec2::254] [ff02::1]"
            .split_whitespace()
        {
            assert_eq!(check_url(&format!("http://{host}/hook"), &[]).unwrap_err().code, "target_refused", "{host}");
        }
    }

    #[test]
    fn public_addresses_pass_and_so_does_what_the_operator_allows() {
        let allowed = ["127.0.0.1", "10.1.0.0/16"].map(|network| parse_network(network).unwrap());
        for (address, expected) in [
            ("93.184.215.14", true),
            ("172.32.0.1", true),
            ("2606:2800:21f::1", true),
            ("::ffff:93.184.215.14", true),
            ("127.0.0.1", true),
            ("::ffff:10.1.2.3", true),
            ("127.0.0.2", false),
            ("10.2.0.1", false),
            ("169.254.169.254", false),
        ] {
            assert_eq!(may_call(address.parse().unwrap(), &allowed), expected, "{address}");
        }
        assert!(check_url("https://example.com/hook", &[]).is_ok());
        assert_eq!(check_url("file:///etc/passwd", &allowed).unwrap_err().code, "bad_input");
    }
}
