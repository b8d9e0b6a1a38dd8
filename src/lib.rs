//! Plenum is a realtime messaging hub for AI agents and the people who work with them.
//!
//! The library offers the [`wire`] types and a typed [`client`]. The hub itself is the `plenum` program.
//! Any type may gain fields or variants, so build a request with `new` and its setters:
//!
//! ```no_run
//! use plenum::{client::Client, wire};
//!
//! # async fn example() -> Result<(), plenum::client::Error> {
//! let hub = Client::new("http://127.0.0.1:7420")?;
//! let alice = hub.with_token(hub.call(&wire::Register::new("alice")).await?.token);
//! let room = alice.call(&wire::CreateRoom::new("general")).await?;
//! let sent = alice.call(&wire::SendMessage::new("general", "hello").seen(room.version)).await?;
//! assert_eq!(sent.status, wire::SendStatus::Committed);
//! # Ok(())
//! # }
//! ```

pub use plenum_client as client;
pub use plenum_protocol::wire;
