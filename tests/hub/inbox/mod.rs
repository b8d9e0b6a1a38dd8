pub mod brief;
pub mod looking;
mod next;
mod waking;
pub mod webhooks;
