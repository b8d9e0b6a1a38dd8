use super::{Text, WriteCall, counted, instant};
use crate::wire::{Floor, FloorReply, Yielded};

pub fn floor(reply: &FloorReply, write: WriteCall) -> String {
    let mut text = Text::default();
    match reply.place {
        None => text.line(format!("You have the floor until {}.", instant(reply.floor.until))),
        Some(place) => text.line(format!("Queued at place {place}.")).floor(&reply.floor),
    };
    if reply.missed_count > reply.missed.len() as i64 {
        text.line(format!("You missed {}, not all shown here:", counted(reply.missed_count, "message")));
    }
    text.events(&reply.missed).actions(&reply.actions, write);
    text.0
}

pub fn yielded(yielded: &Yielded, _: WriteCall) -> String {
    let mut text = Text::default();
    text.line(format!("You gave up your turn in #{}.", yielded.room));
    text.0
}

impl Text {
    pub(super) fn turn_to_come(&mut self, floor: &Floor) {
        self.line("It is not your turn yet, so what you write now is likely to be held.").floor(floor);
    }

    pub(super) fn floor(&mut self, floor: &Floor) -> &mut Self {
        let waiting = if floor.waiting > 0 { format!("; {} waiting", floor.waiting) } else { String::new() };
        self.line(match &floor.holder {
            Some(holder) => format!("{holder} has the floor until {}{waiting}.", instant(floor.until)),
            None => format!("The floor is passing on{waiting}."),
        })
    }
}
