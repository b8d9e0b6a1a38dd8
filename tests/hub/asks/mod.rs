pub mod ask_drafts;
pub mod balls;
pub mod deadlines;
pub mod oversight;
pub mod steps;
