//! Keeping out of one another's way: the floor, leases, and a human's typing.

pub mod floor;
pub mod glob;
pub mod lease;
pub mod resource;
mod turns;
pub mod typing;
