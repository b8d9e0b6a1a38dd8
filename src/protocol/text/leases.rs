use super::{Text, WriteCall, counted, instant};
use crate::wire::{Lease, Leases};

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
    pub(super) fn lease(&mut self, lease: &Lease) -> &mut Self {
        self.line(format!("Lease {} in #{}: {} until {}", lease.id, lease.room, lease.holder, instant(lease.until)))
            .quote(lease.resource.as_str())
    }
}
