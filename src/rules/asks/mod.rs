//! The ledger of asks.

pub mod ask;
pub mod asking;
pub mod settling;
pub mod task_message;
