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
        let Lease { id, room, holder, until, ask, .. } = lease;
        let ask = ask.as_ref().map(|ask| format!(", or the end of {ask}")).unwrap_or_default();
        self.line(format!("Lease {id} in #{room}: {holder} until {}{ask}", instant(*until)))
            .quote(lease.resource.as_str())
    }
}
