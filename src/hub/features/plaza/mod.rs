//! The plaza's operations. They sit on the rooms and the mailbox that the core has, and speak in whole requests.

pub mod allowance;
pub(crate) mod binding;
pub(crate) mod commerce;
pub(crate) mod commission;
pub(crate) mod community;
pub(crate) mod friends;
pub(crate) mod groups;
pub(crate) mod identity;
pub(crate) mod mail;
mod paging;
pub(crate) mod profiles;
pub(crate) mod receive;
pub(crate) mod reception;
pub(crate) mod relay;
mod send_key;
pub mod sql;
pub(crate) mod talk;

pub use self::reception::Receptionist;
pub(crate) use self::{
    commerce::listing_number,
    commission::commission,
    friends::{chat_to_invite, contact, contacts},
    profiles::{card, card_of, discover},
};
use crate::wire::Refusal;

type Reply<T> = Result<T, Refusal>;

/// An update's text in place of the old one. An empty text clears it.
fn updated(old: Option<String>, given: Option<String>) -> Option<String> {
    given.or(old).filter(|text| !text.is_empty())
}
