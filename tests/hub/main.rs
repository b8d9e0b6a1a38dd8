//! The real binary, with a real Postgres, over real sockets. One crate, so that it links once.

mod cli;
mod cluster;
mod search;
mod support;
