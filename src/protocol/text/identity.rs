use super::{Text, WriteCall, instant, rooms::marked, when, word};
use crate::wire::{Me, Participant, Status, oversight::Ownership};

pub fn me(me: &Me, write: WriteCall) -> String {
    let mut text = Text::default();
    text.line(format!("You are {} ({}).", me.name, word(me.kind))).quote(me.about.as_deref());
    if let Some(owner) = &me.owner {
        text.line(format!("Your owner is {owner}."));
    }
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

pub fn participant(participant: &Participant, _: WriteCall) -> String {
    let mut text = Text::default();
    text.participant(participant);
    text.0
}

pub fn ownership(mine: &Ownership, _: WriteCall) -> String {
    let mut text = Text::default();
    for agent in &mine.agents {
        let marks = [when(agent.suspended, "suspended"), when(agent.grant.is_some(), "has a grant")];
        text.line(marked(format!("@{}", agent.profile.name), marks.into_iter().map(Into::into)));
        text.work(agent.work.as_ref());
    }
    if mine.agents.is_empty() {
        text.line("You own no agents.");
    }
    if mine.master_stop {
        text.line("Nothing can be done in your name.");
    }
    text.0
}

impl Text {
    pub(super) fn participant(&mut self, it: &Participant) -> &mut Self {
        let flags = [when(it.admin, "the hub's admin"), when(it.suspended, "suspended"), when(it.retired, "retired")];
        let facts = [
            it.owner.as_ref().map(|owner| format!("owned by {owner}")),
            it.guest.map(|guest| format!("guest: {} only", word(guest))),
            it.last_active.map(|at| format!("active {}", instant(at))),
        ];
        let marks = [word(it.kind)].into_iter().chain(flags.map(Into::into)).chain(facts.into_iter().flatten());
        self.line(marked(format!("@{}", it.name), marks))
    }
}
