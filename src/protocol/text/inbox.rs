use super::{
    Text, WriteCall, counted,
    events::{amended, in_thread},
    instant, when, word,
};
use crate::wire::{Ack, Acked, Action, AskState, Inbox, Item, ItemKind, Next, Pending, Request, Route, Time};

pub fn inbox(inbox: &Inbox, write: WriteCall) -> String {
    let (mut text, mut offered) = (Text::default(), Offered::default());
    for item in &inbox.items {
        let (kind, thread, acked) = (word(item.kind), in_thread(item.thread), when(item.acked, " (acked)"));
        let ask = item.ask.as_ref().map(|id| format!("; {id}{}", standing(item.state, item.deadline)));
        let amended = amended(item.corrected, item.retracted);
        let Item { id, from, room, seq, .. } = item;
        text.line(match &item.draft {
            Some(draft) => format!("{id} {kind} {draft}: #{room}{thread}; the typing that held it has ended{acked}"),
            None => {
                format!("{id} {kind} from {from}: #{room} [{seq}]{thread}{amended}{}{acked}", ask.unwrap_or_default())
            }
        });
        let actions = offered.fresh(&item.actions);
        match &item.snapshot {
            Some(snapshot) => text.snapshot(snapshot).actions(&actions, write),
            None => text.quote(item.preview.as_str()).brief_actions(&actions, write),
        };
    }
    // A room's head is left out: a reader would take it for a version.
    for room in &inbox.rooms {
        let open = if room.open_asks > 0 { format!(", {}", counted(room.open_asks, "open ask")) } else { "".into() };
        let amended = room.amended.map(|count| format!(", {count} corrected or retracted")).unwrap_or_default();
        let humans = room.from_humans.map(|count| format!(" ({count} from humans)")).unwrap_or_default();
        text.line(format!("#{}: {} unread{humans}{amended}{open}", room.room, room.unread))
            .brief_actions(&offered.fresh(&room.actions), write);
    }
    let has_news = !inbox.rooms.is_empty() || inbox.items.iter().any(|item| !item.acked);
    if !has_news {
        text.line("Nothing new.");
    }
    for pending in inbox.pending.iter().filter(|pending| !inbox.items.iter().any(|item| stands_for(item, pending))) {
        text.pending(pending).brief_actions(&offered.fresh(&pending.actions), write);
    }
    text.paused(&inbox.paused).typing(&inbox.typing);
    if inbox.more {
        let (items, rooms) = (counted(inbox.totals.items, "item"), counted(inbox.totals.rooms, "room"));
        text.line(format!("In all {items}, {rooms} and {} pending: page with `offset`.", inbox.totals.pending));
    }
    if has_news {
        let ack = write(Ack::NAME, Route::arguments(&Ack::new().receipt(&inbox.receipt)));
        text.line(format!("To see the words: {}", write(Next::NAME, Route::arguments(&Next::new()))));
        text.line(format!("Or, when you have dealt with these: {ack}"));
    }
    text.0
}

pub fn acked(acked: &Acked, _: WriteCall) -> String {
    format!("Acked {} and {}.\n", counted(acked.items, "item"), counted(acked.rooms, "room"))
}

/// The actions written so far, as several entries may lead the same way.
#[derive(Default)]
struct Offered(Vec<Action>);

impl Offered {
    fn fresh(&mut self, actions: &[Action]) -> Vec<Action> {
        let is_new = |action: &&Action| !self.0.iter().any(|old| old.operation() == action.operation());
        let fresh: Vec<Action> = actions.iter().filter(is_new).cloned().collect();
        self.0.extend_from_slice(&fresh);
        fresh
    }
}

/// Whether the item says all that the pending entry would.
fn stands_for(item: &Item, pending: &Pending) -> bool {
    let same_subject =
        item.kind == ItemKind::Invitation || (pending.id.is_some() && [&item.ask, &item.draft].contains(&&pending.id));
    item.kind == pending.kind && item.room == pending.room && same_subject
}

fn standing(state: Option<AskState>, deadline: Option<Time>) -> String {
    match (state, deadline) {
        (Some(state), Some(deadline)) if state.is_running() => format!(" {}, due {}", word(state), instant(deadline)),
        (Some(state), _) => format!(" {}", word(state)),
        (None, _) => String::new(),
    }
}

impl Text {
    pub(super) fn pending(&mut self, pending: &Pending) -> &mut Self {
        let id = pending.id.as_ref().map(|id| format!(" {id}")).unwrap_or_default();
        let from = pending.from.as_ref().map(|name| format!(" from {name}")).unwrap_or_default();
        let standing = standing(pending.state, pending.deadline);
        let standing = format!("{}{standing}", when(!standing.is_empty(), ";"));
        let corrected = amended(pending.corrected, false);
        self.line(format!("Pending {}{id}{from}: #{}{corrected}{standing}", word(pending.kind), pending.room))
            .quote(pending.preview.as_str())
    }
}
