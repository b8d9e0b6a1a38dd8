//! The kinds of room. Only a channel's name is chosen: the others have a character that no chosen name can,
//! so nobody can take one or test whether it is taken.

use crate::{
    Person, PersonId, names,
    wire::{RoomKind, Seq},
};

/// The event that has a post's text. It follows the making of its room.
pub const POST_SEQ: Seq = 2;

/// If `who` is one of the two in a room for two, the other.
pub fn other_of(creator: PersonId, partner: Option<PersonId>, who: PersonId) -> Option<PersonId> {
    partner.and_then(|partner| if partner == who { Some(creator) } else { (creator == who).then_some(partner) })
}

pub fn direct_name(a: &Person, b: &Person) -> String {
    in_order(a, b).join("+")
}

pub fn chat_name(a: &Person, b: &Person) -> String {
    RoomKind::Chat.name(&in_order(a, b).join(":"))
}

fn in_order<'p>(a: &'p Person, b: &'p Person) -> [&'p str; 2] {
    let mut pair = [a.name.as_str(), b.name.as_str()];
    pair.sort_by_key(|name| names::key(name));
    pair
}
