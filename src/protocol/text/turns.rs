//! The floor and leases.

use super::{Text, WriteCall, counted, events::version, instant};
use crate::wire::{Floor, FloorReply, Lease, Leases, Yielded};

pub fn floor(reply: &FloorReply, write: WriteCall) -> String {
    let mut text = Text::default();
    let version = version(reply.version, Some(reply.version_thread));
    match reply.place {
        None => text.line(format!("You have the floor until {}; {version}.", instant(reply.floor.until))),
        Some(place) => text.line(format!("Queued at place {place}; {version}.")).floor(&reply.floor),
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

pub fn lease(lease: &Lease, write: WriteCall) -> String {
    let mut text = Text::default();
    text.lease(lease).actions(&lease.actions, write);
    text.0
}

pub fn leases(list: &Leases, _: WriteCall) -> String {
    let mut text = Text::default();
    for lease in &list.leases {
        text.lease(lease);
    }
    if list.leases.is_empty() {
        text.line("No leases in force.");
    }
    text.0
}

/// The reply to a release, which lists what is left.
pub fn released(rest: &Leases, _: WriteCall) -> String {
    format!("Released; {} still in force.\n", counted(rest.leases.len() as i64, "lease"))
}

impl Text {
    pub(super) fn floor(&mut self, floor: &Floor) -> &mut Self {
        let waiting = if floor.waiting > 0 { format!("; {} waiting", floor.waiting) } else { String::new() };
        self.line(match &floor.holder {
            Some(holder) => format!("{holder} has the floor until {}{waiting}.", instant(floor.until)),
            None => format!("The floor is passing on{waiting}."),
        })
    }

    pub(super) fn lease(&mut self, lease: &Lease) -> &mut Self {
        self.line(format!("Lease {} in #{}: {} until {}", lease.id, lease.room, lease.holder, instant(lease.until)))
            .quote(lease.resource.as_str())
    }
}
