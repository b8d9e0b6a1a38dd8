pub mod brief;
mod kept;
pub mod looking;
mod next;
mod waiting;
mod waking;
pub mod webhooks;
