pub mod presence;
pub mod turns;
