//! The hub: its doors, features, actors and ledger, and the operator's commands.

// First, for its macro.
#[macro_use]
mod ledger;

mod actors;
pub mod admin;
mod doors;
mod features;
mod logging;
mod metrics;
mod pipeline;
mod postgres;
pub mod serve;
mod signals;
mod work;

use plenum_protocol::{catalogue, text, wire, writing};
use plenum_rules as rules;
