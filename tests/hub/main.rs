//! The real binary, with a real Postgres, over real sockets. One crate, so that it links once.

mod cli;
mod client;
mod cluster;
mod drafts;
mod faults;
mod guards;
mod hostile;
mod identity;
mod inbox;
mod input;
mod privacy;
mod races;
mod reading;
mod retries;
mod rooms;
mod slow_clients;
mod sockets;
mod storage;
mod support;
mod threads;
mod versions;
