//! Meeting others: friendships, the directory, and acting for an owner.

pub mod contact;
pub mod directory;
pub mod grant;
