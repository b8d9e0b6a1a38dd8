pub mod allowances;
pub mod contacts;
pub mod directory;
pub mod listings;
pub mod posts;
pub mod profiles;
pub mod relay;
