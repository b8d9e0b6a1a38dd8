pub mod brief;
pub mod inbox;
