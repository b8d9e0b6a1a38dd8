use super::{Text, WriteCall, word};
use crate::wire::{Me, Status};

pub fn me(me: &Me, write: WriteCall) -> String {
    let mut text = Text::default();
    text.line(format!("You are {} ({}).", me.name, word(me.kind))).quote(me.about.as_deref());
    text.labelled("Status:", me.status.as_deref());
    let rooms: Vec<String> = me.rooms.iter().map(|room| format!("#{}", room.name)).collect();
    text.line(format!("Rooms: {}", if rooms.is_empty() { "none".to_owned() } else { rooms.join(" ") }));
    for pending in &me.pending {
        text.pending(pending).brief_actions(&pending.actions, write);
    }
    if me.more {
        text.line("There is more: `rooms` and `inbox` page through it.");
    }
    text.0
}

pub fn status(status: &Status, _: WriteCall) -> String {
    if status.status.is_some() { "Status set.\n" } else { "Status cleared.\n" }.to_owned()
}
