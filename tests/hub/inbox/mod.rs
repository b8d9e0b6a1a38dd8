pub mod brief;
pub mod looking;
pub mod webhooks;
