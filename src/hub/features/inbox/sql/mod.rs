pub mod ack;
pub mod brief;
pub mod inbox;
pub mod look;
