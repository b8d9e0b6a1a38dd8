//! What a room shows of all that is not in its log.

use crate::{
    Room,
    limits::LISTED_ACTIVITY,
    wire::{Activity, FloorInLine, HeldAuthor, Time},
};

impl Room {
    pub(crate) fn activity(&self, now: Time) -> Activity {
        let floors = self.floors.keys();
        let floors = floors.filter_map(|&thread| Some(FloorInLine { thread, floor: self.shown_floor(thread, now)? }));
        let held = self.open_drafts.keys();
        let held = held.filter_map(|&(who, thread)| Some(HeldAuthor { name: self.member(who)?.name.clone(), thread }));
        Activity {
            floors: floors.take(LISTED_ACTIVITY).collect(),
            typing: self.typists(None, now).take(LISTED_ACTIVITY).collect(),
            held: held.take(LISTED_ACTIVITY).collect(),
            leases: self.leases_at(now).map(|lease| lease.show(self.settings.id, &self.settings.name)).collect(),
        }
    }
}
