//! The real binary, with a real Postgres, over real sockets. One crate, so that it links once.

mod attachments;
mod cli;
mod cluster;
mod support;
