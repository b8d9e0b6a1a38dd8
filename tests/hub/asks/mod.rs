pub mod ask_drafts;
pub mod balls;
pub mod choices;
mod deadlines;
mod handing_on;
pub mod oversight;
pub mod steps;
