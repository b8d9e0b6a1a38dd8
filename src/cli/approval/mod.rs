//! A permission request as an ask to one human. The hub only records the answer: here it is taken as permission.
//!
//! The ask goes to the direct room of the agent and its approver, where nobody else reads it or is woken by it.

mod wording;

use std::time::Duration;

pub use wording::Question;

use crate::{
    MAIN_LINE,
    failure::{Failure, Outcome},
    output::log,
    retry::fresh_key,
    session::Session,
    sight::read_mark,
    text,
    wire::*,
};

pub const USUAL_PATIENCE: Duration = Duration::from_secs(30 * 60);
/// Every permission request has it, and is known by it.
const CONDITION: &str = "Only your own answer, in time, allows it.";
/// Nobody reads more before they decide, and a part must not stand for the whole.
const MAX_BYTES: usize = 64 * 1024;
/// How long after the deadline the hub may take to say that it has passed.
const GRACE: Duration = Duration::from_secs(5);
const MAX_WITHDRAWN: i64 = 500;

pub fn is_request(ask: &Ask) -> bool {
    ask.condition.as_deref() == Some(CONDITION)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Denial {
    NoApprover,
    TooLong,
    CannotAsk,
    Unreachable,
    Unread,
    Rejected,
    Expired,
    Amended,
    NotOwnAnswer,
    Withdrawn,
}

impl Denial {
    /// For the agent and for the page. It says nothing of what was asked.
    pub fn cause(self) -> &'static str {
        match self {
            Self::NoApprover => "there is no approver to ask",
            Self::TooLong => "it is too long to show whole",
            Self::CannotAsk => "the approver cannot be asked",
            Self::Unreachable => "the hub was out of reach until the deadline",
            Self::Unread => "the approver has written, and that must be read first",
            Self::Rejected => "the approver said no",
            Self::Expired => "no answer came in time",
            Self::Amended => "the request or its answer was changed afterwards",
            Self::NotOwnAnswer => "the answer was not the approver's own",
            Self::Withdrawn => "the request was withdrawn",
        }
    }
}

pub struct Decision {
    /// The place of the choice that the approver made.
    pub choice: Result<usize, Denial>,
    /// What they wrote beside it, for the agent to see.
    pub words: Vec<Event>,
}

impl From<Denial> for Decision {
    fn from(denial: Denial) -> Self {
        Self { choice: Err(denial), words: Vec::new() }
    }
}

/// What an agent is told of a denial, or of an approver's words.
pub fn explain(denial: Option<Denial>, words: &[Event]) -> String {
    let verdict = denial.map_or("allowed".to_owned(), |denial| format!("not allowed: {}", denial.cause()));
    format!("Your permission request was {verdict}.\n{}", text::events(words))
}

pub struct Approver<'a> {
    pub session: &'a Session<'a>,
    pub name: &'a str,
    pub patience: Duration,
    /// False where nothing else would show the agent the unread words that hold the request.
    pub passes_unread: bool,
}

impl Approver<'_> {
    /// Gives the ask, or the denial if there is to be none.
    pub async fn ask(&self, question: &Question) -> Result<Ask, Decision> {
        if question.text.len() > MAX_BYTES {
            return Err(Denial::TooLong.into());
        }
        match tokio::time::timeout(self.patience, self.post(question)).await {
            Ok(Ok(posted)) => posted,
            Ok(Err(failure)) => {
                log(&format!("Cannot ask {}: {}", self.name, failure.problem.detail));
                Err(Denial::CannotAsk.into())
            }
            Err(_) => Err(Denial::Unreachable.into()),
        }
    }

    async fn post(&self, question: &Question) -> Outcome<Result<Ask, Decision>> {
        let session = self.session;
        let Membership { room, members, .. } = session.insist(&OpenDirect::new(self.name)).await?;
        let Some(human) = members.into_iter().find(|member| member.kind == ParticipantKind::Human) else {
            return Ok(Err(Denial::CannotAsk.into()));
        };
        let version = session.insist(&Read::new(&room).thread(MAIN_LINE)).await?.version;
        let unread = session.insist(&CheckInbox::new().room(&room).limit(1)).await?.rooms;
        let request = PostAsk::new(&room, &question.text, self.patience.as_secs_f64().to_string())
            .to([human.name])
            .choices(question.choices.clone())
            .condition(CONDITION)
            .seen(unread.first().and_then(read_mark).unwrap_or(version).min(version));
        let mut sent = session.insist(&request.key(fresh_key())).await?;
        if let (SendStatus::Held, Some(draft)) = (sent.status, sent.draft.take()) {
            let is_paused = sent.reason.as_deref() == Some("paused");
            if is_paused || !(self.passes_unread || sent.missed.is_empty()) {
                session.insist(&DraftDiscard::new(draft.id).key(fresh_key())).await?;
                let words = if self.passes_unread { Vec::new() } else { sent.missed };
                ack(session, &room, &words).await;
                let denial = if is_paused { Denial::CannotAsk } else { Denial::Unread };
                return Ok(Err(Decision { choice: Err(denial), words }));
            }
            sent = session.insist(&DraftForce::new(draft.id).key(fresh_key())).await?;
        }
        Ok(sent.asks.pop().ok_or_else(|| Denial::CannotAsk.into()))
    }

    /// Waits for it, through restarts of the hub.
    pub async fn decision(&self, asked: &Ask) -> Decision {
        let (ask, thread) = match tokio::time::timeout(self.patience + GRACE, self.outcome(asked)).await {
            Ok(Ok(ended)) => ended,
            Ok(Err(_)) => return Denial::CannotAsk.into(),
            Err(_) => return Denial::Unreachable.into(),
        };
        let choice = judge(asked, &ask, &thread);
        let is_step = |event: &Event| event.ask.as_ref() == Some(&ask.id);
        let (words, bare): (Vec<_>, Vec<_>) = thread.into_iter().filter(is_step).partition(|step| {
            step.from_kind == ParticipantKind::Human && step.content.is_some() && step.content != step.choice
        });
        if let (Err(denial), false) = (choice, ask.state == AskState::Closed) {
            close(self.session, &ask, denial).await;
        }
        // They would wake the agent for nothing.
        ack(self.session, &ask.room, &bare).await;
        Decision { choice, words }
    }

    async fn outcome(&self, asked: &Ask) -> Outcome<(Ask, Vec<Event>)> {
        let (session, mut cursor) = (self.session, asked.seq);
        loop {
            let ask = session.insist(&GetAsk::new(&asked.id).snapshot(false)).await?;
            if ask.state != AskState::Owed || ask.corrected {
                return Ok((ask, session.insist(&Read::new(&asked.room).thread(asked.thread)).await?.events));
            }
            let page = session.insist(&Read::new(&asked.room).after(cursor).wait(USUAL_WAIT_SECS)).await?;
            cursor = page.events.last().map_or(cursor, |event| event.seq);
        }
    }
}

fn judge(asked: &Ask, now: &Ask, thread: &[Event]) -> Result<usize, Denial> {
    // The agent can correct its own ask, and so show its approver another command than the one that would run.
    if now.corrected || now.asked_at != asked.asked_at {
        return Err(Denial::Amended);
    }
    let Some(answer) = thread.iter().find(|event| Some(event.seq) == now.answer) else {
        return Err(match now.state {
            AskState::Declined => Denial::Rejected,
            AskState::Expired => Denial::Expired,
            AskState::Closed => Denial::Withdrawn,
            _ => Denial::CannotAsk,
        });
    };
    let is_own = answer.from_kind == ParticipantKind::Human && now.debtor.as_ref() == Some(&answer.from);
    match answer {
        _ if !is_own || answer.for_owner.is_some() => Err(Denial::NotOwnAnswer),
        Event { late: true, .. } => Err(Denial::Expired),
        Event { corrected: true, .. } | Event { retracted: true, .. } => Err(Denial::Amended),
        _ if now.state != AskState::Answered => Err(Denial::Withdrawn),
        _ => asked.choices.iter().position(|choice| answer.choice.as_ref() == Some(choice)).ok_or(Denial::Rejected),
    }
}

/// Ends a request and says why, so that no later answer seems to allow it. If that fails, its deadline ends it.
pub async fn close(session: &Session<'_>, ask: &Ask, denial: Denial) {
    let close = Close::new(&ask.id).key(fresh_key());
    let content = (denial != Denial::Rejected).then(|| format!("Not allowed: {}.", denial.cause()));
    let _ = session.look_up(&Close { content, ..close }).await;
}

/// Closes those of my requests for `room` that nothing waits for any more.
pub async fn withdraw(session: &Session<'_>, me: &str, room: Option<&str>) {
    let Ok(pending) = session.look_up(&ListAsks::new().creditor(me).limit(MAX_WITHDRAWN)).await else { return };
    let heading = wording::heading(room);
    let is_for_room = |ask: &&Ask| ask.content.as_ref().is_some_and(|content| content.starts_with(&heading));
    for ask in pending.asks.iter().filter(|ask| is_request(ask)).filter(is_for_room) {
        close(session, ask, if ask.state == AskState::Expired { Denial::Expired } else { Denial::Withdrawn }).await;
    }
}

async fn ack(session: &Session<'_>, room: &str, events: &[Event]) {
    if !events.is_empty() {
        let seqs = Vec::from_iter(events.iter().map(|event| event.seq.to_string()));
        let _ = session.look_up(&Ack::new().room(room).events(seqs)).await;
    }
}

/// An agent's answer is no permission, and a misspelt name would leave every request unasked.
pub async fn check_approver(session: &Session<'_>, name: &str) -> Outcome<()> {
    match session.look_up(&GetParticipant::new(name)).await?.kind {
        ParticipantKind::Human => Ok(()),
        _ => Err(Failure::usage(format!("An approver is a human, and {name} is an agent."))),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_approvers_own_timely_and_unchanged_answer_counts() {
        let at = "2030-01-01T00:00:00Z";
        let asked: Ask = serde_json::from_value(json!({
            "id": "a1-1", "room": "bot+dana", "seq": 2, "thread": 2, "creditor": "bot", "debtor": "dana", "answer": 3,
            "choices": ["Yes", "No"], "state": "answered", "deadline": at, "asked_at": at, "since": at,
        }))
        .unwrap();
        let (from, choice) = ("dana".to_owned(), Some("Yes".to_owned()));
        let yes = || Event {
            seq: 3,
            from: from.clone(),
            from_kind: ParticipantKind::Human,
            choice: choice.clone(),
            ..Event::default()
        };
        assert!(judge(&asked, &asked, &[yes()]) == Ok(0));
        for (answer, denial) in [
            (Event { late: true, ..yes() }, Denial::Expired),
            (Event { corrected: true, ..yes() }, Denial::Amended),
            (Event { retracted: true, ..yes() }, Denial::Amended),
            (Event { from: "eve".into(), ..yes() }, Denial::NotOwnAnswer),
            (Event { from_kind: ParticipantKind::Agent, ..yes() }, Denial::NotOwnAnswer),
            (Event { for_owner: Some("dana".into()), ..yes() }, Denial::NotOwnAnswer),
            (Event { choice: None, ..yes() }, Denial::Rejected),
        ] {
            assert!(judge(&asked, &asked, &[answer]) == Err(denial), "{}", denial.cause());
        }
        assert!(judge(&asked, &Ask { corrected: true, ..asked.clone() }, &[yes()]) == Err(Denial::Amended));
        assert!(judge(&asked, &Ask { state: AskState::Closed, ..asked.clone() }, &[yes()]) == Err(Denial::Withdrawn));
    }
}
