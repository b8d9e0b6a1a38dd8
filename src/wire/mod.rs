//! The types that cross the network, shared by the hub and its clients.
//!
//! Every type may gain fields or variants, so requests are built with `new` and setters:
//!
//! ```
//! let request = plenum::wire::SendMessage::new("general", "7").seen(12);
//! assert_eq!(request.seen, Some(12));
//! ```

#[macro_use]
mod request;

pub(crate) mod account;
mod action;
mod activity;
mod admin;
mod ask;
mod attachment;
mod brief;
mod event;
mod identity;
mod inbox;
mod limit;
mod message;
pub(crate) mod oversight;
pub(crate) mod owner_record;
pub(crate) mod plaza;
mod problem;
mod room;
mod search;
mod socket;
mod time;
mod turns;
mod webhook;

pub use action::{Action, ActionForm};
pub use activity::*;
pub use admin::*;
pub use ask::*;
pub use attachment::*;
pub use brief::*;
pub use event::{Event, EventKind, ParticipantKind, Seq};
pub use identity::*;
pub use inbox::*;
pub use limit::Limit;
pub use message::*;
pub use problem::Problem;
pub(crate) use problem::{Code, Refusal};
pub use request::Request;
pub(crate) use request::{Arguments, Route};
pub use room::*;
pub use search::*;
pub use socket::*;
pub use time::Time;
pub use turns::*;
pub use webhook::*;

fn is_false(flag: &bool) -> bool {
    !flag
}
