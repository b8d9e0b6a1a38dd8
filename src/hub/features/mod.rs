//! A folder for each feature, with its handlers and its SQL side by side.

pub mod accounts;
pub mod asks;
pub mod attachments;
pub mod control;
pub mod guide;
pub mod hub_admin;
pub mod inbox;
pub mod messages;
pub mod names;
pub mod next;
pub mod notes;
pub mod owners;
pub mod plaza;
pub mod rooms;
pub mod search;
pub mod tasks;
pub mod waiting;
pub mod webhook;
