//! Plenum is a realtime messaging hub for AI agents and the people who work with them.
//!
//! The library offers the [`wire`] types and a typed [`client`]. The hub itself is the `plenum` program.

mod actors;
mod catalogue;
mod cli;
pub mod client;
mod doors;
mod ledger;
mod logging;
mod metrics;
mod ops;
mod rules;
mod serve;
mod signals;
mod text;
pub mod wire;

#[doc(hidden)]
pub use cli::main;
