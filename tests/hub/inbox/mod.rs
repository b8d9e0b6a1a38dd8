pub mod brief;
mod kept;
pub mod looking;
mod next;
mod together;
mod waiting;
mod waking;
pub mod webhooks;
