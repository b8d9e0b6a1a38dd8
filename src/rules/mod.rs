//! The pure core: `(room, command, now)` gives changes and an effect, or a refusal. No I/O and no clock.
//!
//! A rule checks first and changes after, so a halt leaves the room as it was.

mod command;
mod decide;
mod drafts;
mod entry;
mod facts;
mod keys;
pub mod limits;
mod lines;
mod membership;
mod mentions;
pub mod names;
mod room;
mod speech;
#[cfg(test)]
mod tests;
pub mod text;

pub use command::{Act, Changes, Choice, Command, Decision, Effect, Halt, Item, Outcome};
pub use drafts::{Draft, not_found as draft_not_found};
pub use entry::Entry;
pub use facts::{Found, Need};
pub use keys::{KeyUse, reused as key_reused};
pub use lines::{Line, MAIN_LINE, Thread, check_version};
pub use room::{Member, Person, PersonId, Room, RoomId, Settings, Tally};
