//! Saying something: the Held Draft check, and what a commit sets in motion.

use super::{Draft, Effect, Entry, Halt, Line, MAIN_LINE, PersonId, Room, decide::Step, mentions};
use crate::wire::{Event, EventKind, ItemKind, ParticipantKind, Seq};

impl Room {
    /// The latest speech by anyone but `who` in a line that is loaded.
    pub(super) fn latest_by_others(&self, line: Line, who: PersonId) -> Seq {
        match line {
            MAIN_LINE => self.tally.main_line.latest_not_by(who),
            root => self.facts.threads[&root].latest_not_by(who),
        }
    }
}

impl Step<'_> {
    pub fn say(&mut self, content: &str, thread: Seq, seen: Seq) -> Result<Effect, Halt> {
        let line = self.room.line_of(thread)?;
        let earlier = self.open_draft(line)?;
        let overtaken = self.overtaken(line, seen);
        if overtaken.is_some() && earlier.is_none() {
            self.check_draft_space()?;
        }
        if let Some(earlier) = earlier {
            self.replace(earlier);
        }
        Ok(match overtaken {
            None => self.post(content, line, seen, false),
            Some(latest) => {
                self.room.tally.drafts_made += 1;
                let draft = Draft::new(self.room.tally.drafts_made, self.who.id, line, content, self.now);
                self.hold(draft, seen, latest)
            }
        })
    }

    /// The Held Draft check: the latest speech that the caller has not seen in `line`, if that holds them.
    pub fn overtaken(&self, line: Line, seen: Seq) -> Option<Seq> {
        let latest = self.room.latest_by_others(line, self.who.id);
        (latest > seen && self.who.kind != ParticipantKind::Human).then_some(latest)
    }

    pub fn post(&mut self, content: &str, line: Line, seen: Seq, forced: bool) -> Effect {
        let mentioned = mentions::find(content, |key| self.room.member_by_key(key).map(|member| member.who));
        let event = Event {
            content: Some(content.to_owned()),
            thread: (line != MAIN_LINE).then_some(line),
            mentions: mentioned.members.iter().map(|who| self.room.members[who].name.clone()).collect(),
            forced,
            ..self.event(EventKind::Message)
        };
        let seq = event.seq;
        // The caller's next `seen` must not step over speech that it has not been shown, in any line.
        let version = if self.room.tally.anywhere.latest_not_by(self.who.id) > seen { seen } else { seq };
        let entry = self.append(event, true);
        for who in mentioned.members {
            self.notify(who, ItemKind::Mention, &entry);
        }
        self.note_speech(&entry);
        Effect::Posted { seq, version, entry: Some(entry), unresolved: mentioned.unresolved }
    }

    fn note_speech(&mut self, entry: &Entry) {
        let (who, seq) = (self.who.id, entry.event.seq);
        let tally = &mut self.room.tally;
        tally.anywhere.note(who, seq);
        tally.agent_streak = if self.who.kind == ParticipantKind::Human { 0 } else { tally.agent_streak + 1 };
        if entry.line() == MAIN_LINE {
            return tally.main_line.note(who, seq);
        }
        let thread = self.room.facts.threads.get_mut(&entry.line()).expect("the line was loaded for the check");
        thread.note(who, seq);
        let thread = thread.clone();
        for voice in &thread.voices {
            self.notify(voice.who, ItemKind::Reply, entry);
        }
        self.changes.threads.push(thread);
    }
}
