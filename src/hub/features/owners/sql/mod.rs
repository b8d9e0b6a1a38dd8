pub mod confirmations;
pub mod owners;
