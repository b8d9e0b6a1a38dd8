//! The operations, each defined once. Every door leads here, and permission is checked here.

mod admin;
mod asking;
mod asks;
mod attachments;
mod brief;
mod call;
mod catalogue;
mod drafts;
mod follow;
mod hub;
mod identity;
mod inbox;
mod input;
mod long_text;
mod missed;
mod presence;
mod rate;
mod read;
mod receipt;
mod rooms;
mod search;
mod send;
mod shape;
mod turns;
mod webhook;

pub use attachments::{Intake, Outflow};
pub use call::Call;
pub use catalogue::{Access, CATALOGUE, Operation, Reply, find_operation};
pub use follow::Follower;
pub use hub::{Hub, Policy, Registration};
pub use identity::new_secret;
pub use input::{Input, MOST_INPUT_BYTES};
