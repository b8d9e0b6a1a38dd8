pub mod brief;
pub mod looking;
mod next;
mod waiting;
mod waking;
pub mod webhooks;
