//! An ask's state, as a fold of its events. Nothing else changes it.

use serde::{Deserialize, Serialize};

use crate::{
    Entry, IdKind, PersonId, RoomId,
    wire::{self, AskState, EventKind, Seq, Time},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ask {
    /// Counts from 1 in each room.
    pub number: i64,
    pub seq: Seq,
    /// The thread that it starts, or was asked in.
    pub thread: Seq,
    pub creditor: PersonId,
    pub creditor_name: String,
    pub debtor: Option<PersonId>,
    pub debtor_name: Option<String>,
    /// It was asked of the room, not of someone.
    pub was_open: bool,
    /// It came as a task of its own, so it is no question about another.
    pub a2a: bool,
    /// The choices themselves are in its event.
    pub has_choices: bool,
    pub state: AskState,
    pub asked_at: Time,
    pub deadline: Time,
    pub since: Time,
    pub answer: Option<Seq>,
}

impl Ask {
    /// The asks that an event makes: one for each name in `to`, or one that is open.
    pub fn made_by(entry: &Entry, id_of: impl Fn(&str) -> Option<PersonId>) -> Vec<Ask> {
        let event = &entry.event;
        let make = |(place, id): (usize, &String)| {
            let debtor_name = event.to.get(place).cloned();
            Some(Ask {
                number: IdKind::Ask.parse(id)?.1,
                seq: event.seq,
                thread: event.thread.unwrap_or(event.seq),
                creditor: entry.author?,
                creditor_name: event.from.clone(),
                debtor: debtor_name.as_deref().and_then(&id_of),
                was_open: debtor_name.is_none(),
                a2a: event.a2a,
                has_choices: !event.choices.is_empty(),
                state: if debtor_name.is_some() { AskState::Owed } else { AskState::Open },
                debtor_name,
                asked_at: event.at,
                deadline: event.deadline?,
                since: event.at,
                answer: None,
            })
        };
        event.asks.iter().enumerate().filter_map(make).collect()
    }

    /// Takes in a step of this ask.
    pub fn apply(&mut self, entry: &Entry) {
        let event = &entry.event;
        if event.kind == EventKind::Answer {
            self.answer = Some(event.seq);
        }
        let state = match event.kind {
            EventKind::Claim => AskState::Owed,
            EventKind::Answer => AskState::Answered,
            EventKind::Decline => AskState::Declined,
            EventKind::Fail => AskState::Failed,
            EventKind::Expire => AskState::Expired,
            EventKind::Close => AskState::Closed,
            _ => self.state,
        };
        if self.was_open && self.debtor.is_none() && matches!(state, AskState::Owed | AskState::Answered) {
            (self.debtor, self.debtor_name) = (entry.author, Some(event.from.clone()));
        }
        if state != self.state {
            (self.state, self.since) = (state, event.at);
        }
    }

    pub fn is_overdue(&self, now: Time) -> bool {
        self.state.is_running() && now >= self.deadline
    }

    /// Its facts. The text is in its event.
    pub fn show(&self, room: RoomId, room_name: &str) -> wire::Ask {
        let ball = match self.state {
            AskState::Owed => self.debtor_name.clone(),
            state => state.is_returned().then(|| self.creditor_name.clone()),
        };
        wire::Ask {
            id: IdKind::Ask.id(room, self.number),
            room: room_name.to_owned(),
            seq: self.seq,
            thread: self.thread,
            creditor: self.creditor_name.clone(),
            debtor: self.debtor_name.clone(),
            content: None,
            cut: false,
            corrected: false,
            condition: None,
            choices: Vec::new(),
            deadline: self.deadline,
            state: self.state,
            ball,
            asked_at: self.asked_at,
            since: self.since,
            answer: self.answer,
            choice: None,
            reply: None,
            reply_corrected: false,
            reply_retracted: false,
            snapshot: None,
            actions: Vec::new(),
        }
    }
}

pub fn not_found() -> wire::Refusal {
    wire::Code::AskNotFound.because("There is no ask with that id that you can see.")
}
