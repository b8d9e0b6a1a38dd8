//! The ids that callers carry between turns. They are short because every token costs,
//! and they say where their subject lives, so that none needs a lookup. None is a secret.

use super::RoomId;

#[derive(Clone, Copy)]
pub enum IdKind {
    Ask = b'a' as isize,
    Draft = b'd' as isize,
    Item = b'i' as isize,
    Lease = b'l' as isize,
}

impl IdKind {
    pub fn id(self, room: RoomId, number: i64) -> String {
        format!("{}{room}-{number}", self as u8 as char)
    }

    pub fn parse(self, id: &str) -> Option<(RoomId, i64)> {
        let (room, number) = id.trim().strip_prefix(self as u8 as char)?.split_once('-')?;
        Some((room.parse().ok()?, number.parse().ok()?))
    }
}
