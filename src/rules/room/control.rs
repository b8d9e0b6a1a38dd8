//! A human's pause and stop, and the room's notes.

use crate::{
    Effect, Halt, Item, MAIN_LINE, Person, Room,
    decide::Step,
    wire::{Code, Event, EventKind, ItemKind, ParticipantKind, Refusal, Seq, Standing, Visibility},
};

impl Room {
    pub(crate) fn is_paused(&self) -> bool {
        self.tally.pause_seq > 0
    }
}

impl Step<'_> {
    /// The caller is known to be a human.
    pub fn set_paused(&mut self, paused: bool) -> Result<Effect, Halt> {
        if self.room.settings.visibility == Visibility::Public {
            self.check_admin(if paused { "pause it, as it is public" } else { "resume it, as it is public" })?;
        }
        if paused == self.room.is_paused() {
            return Ok(Effect::Done);
        }
        let entry = self.append(self.event(if paused { EventKind::Pause } else { EventKind::Resume }), false);
        self.room.tally.pause_seq = if paused { entry.event.seq } else { 0 };
        if !paused {
            // Any of them may have stopped for the pause, and would otherwise wait for ever.
            let agents =
                self.room.roll().filter(|it| it.kind == ParticipantKind::Agent && it.standing == Standing::Member);
            let items = Vec::from_iter(agents.map(|agent| Item::for_event(agent.who, ItemKind::Resume, &entry)));
            self.changes.items.extend(items);
        }
        Ok(Effect::Done)
    }

    pub fn is_held_by_pause(&self) -> bool {
        self.room.is_paused() && self.who.kind == ParticipantKind::Agent
    }

    /// For an agent's words that cannot be kept as a draft.
    pub fn check_not_paused(&self) -> Result<(), Refusal> {
        if !self.is_held_by_pause() {
            return Ok(());
        }
        let room = &self.room.settings.name;
        Err(Code::Paused
            .because(format!("A human has paused #{room}, and only a human can resume it. Nothing was done.")))
    }

    /// It is a human's speech to the agent, so the agent can post nothing more in any line before it has seen it.
    pub fn interrupt(&mut self, agent: &Person, content: Option<&str>, work: Option<Seq>) -> Result<Effect, Halt> {
        if self.room.member(agent.id).is_none_or(|member| member.kind != ParticipantKind::Agent) {
            let detail = format!("{} is not an agent in #{}.", agent.name, self.room.settings.name);
            return Err(Code::BadInput.because(detail).into());
        }
        work.map(|seq| self.room.gist(seq)).transpose()?;
        let mut mentioned = self.room.mentioned_in(content.unwrap_or_default(), self.who.id);
        if !mentioned.members.contains(&agent.id) {
            mentioned.members.insert(0, agent.id);
        }
        let event = Event {
            content: content.map(Into::into),
            member: Some(self.room.members[&agent.id].name.clone()),
            mentions: mentioned.members.iter().map(|who| self.room.members[who].name.clone()).collect(),
            of: work,
            ..self.event(EventKind::Interrupt)
        };
        let entry = self.append(event, true);
        self.notify(agent.id, ItemKind::Interrupt, &entry);
        self.note_speech(&entry, &mentioned.members, None, false);
        self.stop_typing(MAIN_LINE, self.who.id);
        Ok(Effect::Posted { seq: entry.event.seq, version: 0, entry: Some(entry), unresolved: Vec::new() })
    }

    pub fn report_stop(&mut self, cause: Option<Seq>, thread: Seq) -> Result<Effect, Halt> {
        cause.map(|seq| self.room.gist(seq)).transpose()?;
        let thread = Some(self.room.line_of(thread)?).filter(|&line| line != MAIN_LINE);
        let entry = self.append(Event { thread, of: cause, ..self.event(EventKind::Stopped) }, false);
        Ok(Effect::Posted { seq: entry.event.seq, version: 0, entry: Some(entry), unresolved: Vec::new() })
    }

    pub fn set_notes(&mut self, content: &str, seen: Seq) -> Result<Effect, Halt> {
        self.check_not_paused()?;
        if seen != self.room.tally.notes_seq {
            let detail = "The notes are not the version that you gave as `seen`. Nothing was saved: make your change \
                to the current text.";
            return Err(Code::NotesChanged.because(detail).into());
        }
        let content = Some(content.to_owned()).filter(|content| !content.trim().is_empty());
        self.room.tally.notes_seq = self.append(Event { content, ..self.event(EventKind::Notes) }, false).event.seq;
        Ok(Effect::Done)
    }
}
