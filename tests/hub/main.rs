//! The real binary, with a real Postgres, over real sockets. One crate, so that it links once.

mod a2a;
mod asks;
mod attachments;
mod bounds;
mod charge;
mod cli;
mod doors;
mod engine;
mod identity;
mod inbox;
mod keeping;
mod messages;
mod nodes;
mod owners;
mod plaza;
mod plaza_guide;
mod reception;
mod rooms;
mod running;
mod search;
mod support;
mod versions;
