//! The hub: its doors, operations, actors and ledger, and the operator's commands.

mod actors;
pub mod admin;
mod doors;
mod ledger;
mod logging;
mod metrics;
mod ops;
pub mod serve;
mod signals;

use plenum_protocol::{catalogue, text, wire, writing};
use plenum_rules as rules;
