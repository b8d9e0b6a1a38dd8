pub mod corrections;
pub mod drafts;
pub mod races;
pub mod reading;
pub mod repeats;
pub mod retries;
pub mod threads;
pub mod typing;
