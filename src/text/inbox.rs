use super::{Text, WriteCall, counted, events::in_thread, when, word};
use crate::wire::{Ack, Acked, Inbox, Pending, Request, Route};

pub fn inbox(inbox: &Inbox, write: WriteCall) -> String {
    let mut text = Text::default();
    for item in &inbox.items {
        let (kind, thread, acked) = (word(item.kind), in_thread(item.thread), when(item.acked, " (acked)"));
        text.line(format!("{} {kind} from {}: #{} [{}]{thread}{acked}", item.id, item.from, item.room, item.seq))
            .quote(item.preview.as_str())
            .brief_actions(&item.actions, write);
    }
    // A room's head is left out: a reader would take it for a version.
    for room in &inbox.rooms {
        text.line(format!("#{}: {} unread", room.room, room.unread)).brief_actions(&room.actions, write);
    }
    let has_news = !inbox.rooms.is_empty() || inbox.items.iter().any(|item| !item.acked);
    if !has_news {
        text.line("Nothing new.");
    }
    text.pending(&inbox.pending, write);
    if inbox.more {
        let (items, rooms) = (counted(inbox.totals.items, "item"), counted(inbox.totals.rooms, "room"));
        text.line(format!("In all {items}, {rooms} and {} pending: page with `offset`.", inbox.totals.pending));
    }
    if has_news {
        let ack = write(Ack::NAME, Route::arguments(&Ack::new().receipt(&inbox.receipt)));
        text.line(format!("When you have dealt with these: {ack}"));
    }
    text.0
}

pub fn acked(acked: &Acked, _: WriteCall) -> String {
    format!("Acked {} and {}.\n", counted(acked.items, "item"), counted(acked.rooms, "room"))
}

impl Text {
    pub(super) fn pending(&mut self, pending: &[Pending], write: WriteCall) -> &mut Self {
        for each in pending {
            let id = each.id.as_ref().map(|id| format!(" {id}")).unwrap_or_default();
            let from = each.from.as_ref().map(|name| format!(" from {name}")).unwrap_or_default();
            self.line(format!("Pending {}{id}{from}: #{}", word(each.kind), each.room))
                .quote(each.preview.as_str())
                .brief_actions(&each.actions, write);
        }
        self
    }
}
