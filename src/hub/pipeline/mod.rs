//! What every call passes through on its way from a door to a handler. Permission is checked here.

pub mod access;
pub mod call;
pub mod credentials;
pub mod dispatch;
pub mod drain;
pub mod hub;
pub mod monitoring;
pub mod peer;
pub mod rate;
pub mod repeats;
mod room_names;
pub mod sql;
pub mod target;

pub use self::{
    call::{Arrival, Call},
    hub::Hub,
};
