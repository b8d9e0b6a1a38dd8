//! The pure core: `(room, command, now)` gives changes and an effect, or a refusal. No I/O and no clock.
//!
//! A rule checks first and changes after, so a halt leaves the room as it was.

pub mod address;
mod asks;
mod command;
mod contacts;
mod cost;
mod decide;
mod ids;
mod keys;
pub mod receipt;
mod room;
pub mod search;
mod speech;
#[cfg(test)]
mod tests;
mod turn_taking;

pub use asks::ask::{Ask, not_found as ask_not_found};
pub use asks::asking::{Move, Question};
pub use asks::settling::Unsettled;
pub use asks::task_message::TaskMessage;
pub use command::{Act, Changes, Choice, Command, Decision, Effect, Halt, Item, Outcome};
pub use contacts::directory;
pub use contacts::grant::Mandate;
pub use ids::IdKind;
pub use keys::{DERIVED_KEY_PREFIX, KeyUse, is_derived_key, reused as key_reused};
pub use plenum_protocol::{Deadline, Line, MAIN_LINE, limits, names, reasoning, sealed, word};
use plenum_protocol::{when, wire, writing};
pub use room::audit::Refold;
pub use room::entry::Entry;
pub use room::facts::{Found, Need};
pub use room::gaps::Gap;
pub use room::kind::{POST_SEQ, chat_name, direct_name, other_of};
pub use room::{Member, Person, PersonId, Room, RoomId, Settings, Stored, Tally};
pub use speech::dealt::Dealt;
pub use speech::drafts::{Draft, not_found as draft_not_found};
use speech::lines::check_version;
pub use speech::lines::{Thread, VoiceChange};
pub use speech::shown::{Coverage, MAX_SHOWN_LINES, Reader, Shown};
pub use speech::{Intent, Lag, Utterance};
pub use speech::{markdown, mentions};
pub use turn_taking::floor::{Floor, Turn};
pub use turn_taking::lease::{Lease, not_found as lease_not_found};
pub use turn_taking::typing::Typing;
pub use turn_taking::{glob, resource};
