//! The types that cross the network, shared by the hub and its clients.

#[macro_use]
mod request;

pub mod account;
mod action;
mod activity;
mod admin;
mod ask;
mod attachment;
mod brief;
mod control;
mod event;
mod floor;
pub mod hub_admin;
mod identity;
mod inbox;
mod lease;
mod limit;
mod message;
mod next;
mod notes;
pub mod oversight;
pub mod owner_record;
mod participant;
pub mod plaza;
mod problem;
mod room;
mod search;
mod socket;
mod time;
pub mod waiting;
mod webhook;

pub use action::{Action, ActionForm};
pub use activity::*;
pub use admin::*;
pub use ask::*;
pub use attachment::*;
pub use brief::*;
pub use control::*;
pub use event::{Event, EventKind, ParticipantKind, Seq};
pub use floor::*;
pub use identity::*;
pub use inbox::*;
pub use lease::*;
pub use limit::Limit;
pub use message::*;
pub use next::*;
pub use notes::*;
pub use participant::*;
pub use problem::Problem;
pub use problem::{Code, Refusal};
pub use request::Request;
pub use request::{Arguments, Route};
pub use room::*;
pub use search::*;
pub use socket::*;
pub use time::Time;
pub use webhook::*;

fn is_false(flag: &bool) -> bool {
    !flag
}
