//! What matches a query, and the format of the index that finds candidates. The index may offer too much, never too
//! little: [`Query::find`] alone decides, for indexed and unindexed text alike.

mod excerpt;
mod key;
mod period;
mod query;
pub mod segment;
mod shelf;
#[cfg(test)]
mod tests;
mod words;

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

pub use excerpt::cut_around;
pub use key::Key;
pub use period::Period;
pub use query::Query;
pub use shelf::{Damaged, Shelf, entries};
pub use words::{Words, plain, stands_alone};

use super::RoomId;
use crate::wire::{Code, Refusal, Seq};

/// Where an event stands in the order of results. As text, it is a cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub at_millis: i64,
    pub room: RoomId,
    pub seq: Seq,
}

impl Position {
    /// After every event.
    pub const END: Position = Position { at_millis: i64::MAX, room: 0, seq: 0 };
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "s{}.{}.{}", self.at_millis, self.room, self.seq)
    }
}

impl FromStr for Position {
    type Err = Refusal;

    fn from_str(cursor: &str) -> Result<Self, Refusal> {
        let numbers = cursor.trim().strip_prefix('s').unwrap_or_default().split('.').map(str::parse);
        match numbers.collect::<Result<Vec<_>, _>>().as_deref() {
            Ok(&[at_millis, room, seq]) => Ok(Self { at_millis, room, seq }),
            _ => Err(Code::BadInput.because("`cursor` is not one that `search` gave. Leave it out to start again.")),
        }
    }
}
