//! Saying something, reading a room, and what a reply vouches for.

pub mod drafts;
pub mod follow;
pub mod long_text;
pub mod missed;
pub mod read;
pub mod send;
pub mod sql;
mod turn;
pub mod vouch;
