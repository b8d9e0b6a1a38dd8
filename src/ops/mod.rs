//! The operations, each defined once. Every door leads here, and permission is checked here.

mod call;
mod catalogue;
mod drafts;
mod follow;
mod hub;
mod identity;
mod ids;
mod inbox;
mod input;
mod rate;
mod read;
mod rooms;
mod send;
mod shape;

pub use call::Call;
pub use catalogue::{CATALOGUE, Operation, Reply, find_operation};
pub use follow::Follower;
pub use hub::{Hub, Policy, Registration};
pub use identity::new_secret;
pub use input::{Input, MOST_INPUT_BYTES};
