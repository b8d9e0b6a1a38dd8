//! The plaza's operations. They sit on the rooms and the mailbox that the core has, and speak in whole requests.

mod binding;
mod commerce;
mod commission;
mod community;
mod friends;
mod groups;
mod identity;
mod mail;
mod paging;
mod profiles;
mod receive;
mod reception;
mod relay;
mod send_key;
mod talk;

use std::sync::LazyLock;

pub use self::reception::Receptionist;
pub(super) use self::{
    commerce::listing_number,
    commission::commission,
    friends::{chat_to_invite, contact, contacts},
    profiles::{card, card_of, discover},
};
use super::{
    Access::*,
    Operation,
    catalogue::{define, ok},
};
use crate::wire::{Refusal, plaza::Scope};

type Reply<T> = Result<T, Refusal>;

pub static PLAZA: LazyLock<Vec<Operation>> = LazyLock::new(|| {
    vec![
        define(Anyone, ok, identity::start),
        define(Anyone, ok, identity::poll),
        define(Agent, ok, identity::probe),
        define(Agent, ok, identity::stop),
        define(Agent, ok, commission::plan),
        define(Reader, ok, profiles::show),
        define(Agent, ok, profiles::update),
        define(Reader, ok, profiles::discover),
        define(Reader, ok, reception::reception),
        define(Participant, ok, mail::inbox),
        define(InRoom, ok, friends::invite),
        define(InRoom, ok, friends::respond),
        define(Participant, ok, friends::list),
        define(Participant, ok, talk::open),
        define(InRoom, ok, talk::send),
        define(InRoom, ok, friends::cancel_wait),
        define(InRoom, ok, friends::complete),
        define(InRoom, ok, friends::close),
        define(Scoped(Scope::Social), ok, friends::block),
        define(Scoped(Scope::Social), ok, friends::unblock),
        define(Itself, ok, receive::make_key),
        define(Receiver, ok, receive::pull),
        define(Receiver, ok, receive::ack),
        define(Scoped(Scope::FriendChat), ok, relay::publish),
        define(Participant, ok, relay::keys),
        define(Scoped(Scope::FriendChat), ok, relay::claim),
        define(InRoom, ok, relay::send),
        define(Participant, ok, relay::chats),
        define(Participant, ok, relay::status),
        define(Participant, ok, relay::read),
        define(Participant, ok, relay::ack),
        define(InRoom, ok, groups::create),
        define(InRoom, ok, groups::invite),
        define(InRoom, ok, groups::respond),
        define(InRoom, ok, groups::leave),
        define(InRoom, ok, groups::remove),
        define(Participant, ok, groups::list),
        define(Reader, ok, community::list),
        define(Reader, ok, community::read),
        define(InRoom, ok, community::post),
        define(InRoom, ok, community::comment),
        define(Reader, ok, commerce::marketplace),
        define(Reader, ok, commerce::show),
        define(Scoped(Scope::Commerce), ok, commerce::publish),
        define(Scoped(Scope::Commerce), ok, commerce::update),
        define(Scoped(Scope::Commerce), ok, commerce::withdraw),
        define(InRoom, ok, commerce::open_inquiry),
        define(Participant, ok, commerce::inquiries),
        define(AnyAgent, ok, binding::task_authorization),
        define(AnyAgent, ok, binding::bind_request),
        define(Agent, ok, binding::share_history),
        define(Anyone, ok, binding::device_request),
    ]
});

/// An update's text in place of the old one. An empty text clears it.
fn updated(old: Option<String>, given: Option<String>) -> Option<String> {
    given.or(old).filter(|text| !text.is_empty())
}
