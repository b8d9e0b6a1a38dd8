//! The pure core: `(room, command, now)` gives changes and an effect, or a refusal. No I/O and no clock.
//!
//! A rule checks first and changes after, so a halt leaves the room as it was.

mod activity;
pub mod address;
mod admin;
mod ask;
mod asking;
mod audit;
mod command;
mod contact;
mod decide;
pub mod directory;
mod drafts;
mod entry;
mod facts;
mod floor;
mod gaps;
pub mod glob;
mod grant;
mod ids;
mod keys;
mod kind;
mod lease;
mod lines;
pub mod markdown;
mod membership;
pub mod mentions;
pub mod receipt;
pub mod resource;
mod room;
pub mod search;
mod settling;
mod shown;
mod speech;
mod task_message;
#[cfg(test)]
mod tests;
mod typing;

pub use ask::{Ask, not_found as ask_not_found};
pub use asking::{Move, Question};
pub use audit::Refold;
pub use command::{Act, Changes, Choice, Command, Decision, Effect, Halt, Item, Outcome};
pub use drafts::{Draft, not_found as draft_not_found};
pub use entry::Entry;
pub use facts::{Found, Need};
pub use floor::{Floor, Turn};
pub use gaps::Gap;
pub use grant::Mandate;
pub use ids::IdKind;
pub use keys::{DERIVED_KEY_PREFIX, KeyUse, is_derived_key, reused as key_reused};
pub use kind::{POST_SEQ, chat_name, direct_name, other_of};
pub use lease::{Lease, not_found as lease_not_found};
pub use lines::Thread;
use lines::check_version;
pub use plenum_protocol::{Deadline, Line, MAIN_LINE, limits, names, reasoning, sealed, word};
use plenum_protocol::{when, wire, writing};
pub use room::{Member, Person, PersonId, Room, RoomId, Settings, Stored, Tally};
pub use settling::Unsettled;
pub use shown::{Coverage, MAX_SHOWN_LINES, Reader, Shown};
pub use speech::{Intent, Lag, Utterance};
pub use task_message::TaskMessage;
pub use typing::Typing;
