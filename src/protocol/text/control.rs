use super::{Text, WriteCall, events::heading, instant, when, word};
use crate::wire::{OwnWork, Paused, Recorded, RoomState, Work, Workers};

pub fn pause(state: &RoomState, _: WriteCall) -> String {
    let mut text = Text::default();
    text.line(match state.paused {
        true => format!("#{} is paused: its agents are to stop, and their speech is held.", state.room),
        false => format!("#{} is not paused.", state.room),
    });
    text.0
}

pub fn recorded(recorded: &Recorded, _: WriteCall) -> String {
    let mut text = Text::default();
    text.line(format!("#{} {}", recorded.room, heading(&recorded.event)));
    text.0
}

pub fn own_work(own: &OwnWork, _: WriteCall) -> String {
    match &own.work {
        Some(work) => format!("You are shown as {} until {}.\n", word(work.state), instant(work.until)),
        None => "You are shown as idle.\n".to_owned(),
    }
}

pub fn workers(list: &Workers, _: WriteCall) -> String {
    let mut text = Text::default();
    for agent in &list.agents {
        text.line(format!("@{}", agent.name)).work(Some(&agent.work));
    }
    if list.agents.is_empty() {
        text.line("Nobody is at work.");
    }
    text.0
}

impl Text {
    pub(super) fn work(&mut self, work: Option<&Work>) -> &mut Self {
        let Some(work) = work else { return self };
        let room = work.room.as_ref().map(|room| format!(" in #{room}")).unwrap_or_default();
        let on = work.seq.map(|seq| format!(" on [{seq}]")).unwrap_or_default();
        let elsewhere = when(work.elsewhere, " elsewhere");
        self.line(format!("Is {}{elsewhere}{room}{on}, since {}", word(work.state), instant(work.since)))
            .quote(work.note.as_deref())
    }

    pub(super) fn paused(&mut self, rooms: &[Paused]) -> &mut Self {
        rooms.iter().fold(self, |text, Paused { room, by, .. }| {
            text.line(format!("{by} (human) has paused #{room}. Do no work for it. You are woken when it resumes."))
        })
    }
}
