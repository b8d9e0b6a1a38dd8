pub mod brief;
pub mod inbox;
mod look;
