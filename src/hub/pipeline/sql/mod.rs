pub mod backlogs;
pub mod credentials;
pub mod last_calls;
