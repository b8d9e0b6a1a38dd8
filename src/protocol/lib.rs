//! What the hub and its clients share: the types on the wire, the table of operations, and replies as text.

pub mod catalogue;
mod deadline;
pub mod limits;
pub mod names;
pub mod reasoning;
pub mod sealed;
pub mod text;
pub mod when;
pub mod wire;
pub mod writing;

pub use deadline::Deadline;

/// A thread's first message, or [`MAIN_LINE`].
pub type Line = wire::Seq;
pub const MAIN_LINE: Line = 0;

/// The word that a unit variant has on the wire, which is also how it is stored.
pub fn word(variant: impl serde::Serialize) -> String {
    match serde_json::to_value(variant) {
        Ok(serde_json::Value::String(word)) => word,
        _ => unreachable!("only unit variants are stored as words"),
    }
}
