pub mod accounts;
pub mod admission;
pub mod registering;
pub mod rotation;
pub mod sessions;
