//! The plaza's operations. They sit on the rooms and the mailbox that the core has, and speak in whole requests.

pub(super) mod binding;
pub(super) mod commerce;
pub(super) mod commission;
pub(super) mod community;
pub(super) mod friends;
pub(super) mod groups;
pub(super) mod identity;
pub(super) mod mail;
mod paging;
pub(super) mod profiles;
pub(super) mod receive;
pub(super) mod reception;
pub(super) mod relay;
mod send_key;
pub(super) mod talk;

pub use self::reception::Receptionist;
pub(super) use self::{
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
