//! Keeping one caller's work from holding up the others.

mod aside;
mod share;

pub use self::{
    aside::{aside, give_way_to_other_threads},
    share::{Share, Turn, charged_to, check_backlog, turn},
};
