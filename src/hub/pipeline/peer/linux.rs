//! Asking Linux for one socket, by `sock_diag(7)`. Reading `/proc/net/tcp` would walk every socket on the machine.

use std::{
    fs,
    io::{self, Read},
    net::{IpAddr, SocketAddr},
    path::{Path, PathBuf},
};

use nix::libc;
use socket2::{Socket, Type};

const SOCK_DIAG_BY_FAMILY: u16 = 20;
const TCP_ESTABLISHED: u8 = 1;
const REQUEST_BYTES: u32 = 72;
/// Offsets in a reply, which is an `nlmsghdr` and then an `inet_diag_msg` or an error's number.
const TYPE_AT: usize = 4;
const ERROR_AT: usize = 16;
const STATE_AT: usize = 17;
const USER_AT: usize = 80;
const INODE_AT: usize = 84;

pub async fn is_own(client: SocketAddr, hub: SocketAddr, user: u32) -> io::Result<bool> {
    match user_and_inode(client, hub)? {
        Some((owner, inode)) if owner == user => Ok(!tokio::task::spawn_blocking(move || is_a_proxys(inode)).await??),
        _ => Ok(false),
    }
}

/// Of the client's socket, while it is open: a closed one is said to be root's.
fn user_and_inode(client: SocketAddr, hub: SocketAddr) -> io::Result<Option<(u32, u32)>> {
    let kernel = Socket::new(libc::AF_NETLINK.into(), Type::DGRAM, Some(libc::NETLINK_SOCK_DIAG.into()))?;
    // The reply is queued before `send` returns.
    kernel.set_nonblocking(true)?;
    kernel.send(&request(client, hub))?;
    let mut reply = [0; 512];
    let length = (&kernel).read(&mut reply)?;
    let number = |at: usize| u32::from_ne_bytes(std::array::from_fn(|byte| reply[at + byte]));
    if reply[TYPE_AT..].starts_with(&SOCK_DIAG_BY_FAMILY.to_ne_bytes()) && length >= INODE_AT + 4 {
        return Ok((reply[STATE_AT] == TCP_ESTABLISHED).then(|| (number(USER_AT), number(INODE_AT))));
    }
    match number(ERROR_AT).cast_signed().wrapping_neg() {
        libc::ENOENT => Ok(None),
        error => Err(io::Error::from_raw_os_error(error)),
    }
}

/// An `nlmsghdr` and an `inet_diag_req_v2`.
fn request(client: SocketAddr, hub: SocketAddr) -> Vec<u8> {
    let family = if client.is_ipv4() { libc::AF_INET } else { libc::AF_INET6 };
    let address = |end: SocketAddr| match end.ip() {
        IpAddr::V4(address) => [&address.octets()[..], &[0; 12]].concat(),
        IpAddr::V6(address) => address.octets().into(),
    };
    let (sequence_and_sender, any_state, any_interface, no_cookie) = ([0; 8], [0xff; 4], [0; 4], [0xff; 8]);
    [
        &REQUEST_BYTES.to_ne_bytes()[..],
        &SOCK_DIAG_BY_FAMILY.to_ne_bytes(),
        &(libc::NLM_F_REQUEST as u16).to_ne_bytes(),
        &sequence_and_sender,
        &[family as u8, libc::IPPROTO_TCP as u8, 0, 0],
        &any_state,
        &client.port().to_be_bytes(),
        &hub.port().to_be_bytes(),
        &address(client),
        &address(hub),
        &any_interface,
        &no_cookie,
    ]
    .concat()
}

fn is_a_proxys(inode: u32) -> io::Result<bool> {
    let socket = PathBuf::from(format!("socket:[{inode}]"));
    let is_proxy = |process: &Path| fs::read_to_string(process.join("comm")).is_ok_and(|name| super::is_proxy(&name));
    let has_socket = |process: &Path| {
        let mut files = fs::read_dir(process.join("fd")).into_iter().flatten().flatten();
        files.any(|file| fs::read_link(file.path()).is_ok_and(|target| target == socket))
    };
    Ok(fs::read_dir("/proc")?.flatten().map(|entry| entry.path()).any(|it| is_proxy(&it) && has_socket(&it)))
}
