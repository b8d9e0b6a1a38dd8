//! Asking in a chat for a caller that has no `seen` to give and no way to resolve a draft, as over A2A.
//! Its words go against the head, so none is held.

use crate::{
    Ask, Deadline, Effect, Halt, Intent, Item, MAIN_LINE, Move, Person, Question, Unsettled, Utterance,
    decide::Step,
    wire::{Code, ItemKind, Refusal, Seq, Standing, plaza::Scope},
};

#[derive(Clone, Debug)]
pub enum TaskMessage {
    /// An ask of the other. To one who is not yet a friend, it comes with an invitation.
    Ask { other: Person, content: String, deadline: Deadline },
    /// More words in the thread of an ask that is still owed.
    Reply { ask: i64, content: String },
    /// Closes an ask, only if it is still owed.
    Cancel { ask: i64 },
}

impl TaskMessage {
    pub(crate) fn content(&self) -> Option<&str> {
        match self {
            TaskMessage::Ask { content, .. } | TaskMessage::Reply { content, .. } => Some(content),
            TaskMessage::Cancel { .. } => None,
        }
    }

    /// For its fingerprint. The deadline is left out, as its default may change before a retry.
    pub(crate) fn identity(&self) -> (&'static str, i64, &str) {
        match self {
            TaskMessage::Ask { content, .. } => ("errand", 0, content),
            TaskMessage::Reply { ask, content } => ("errand reply", *ask, content),
            TaskMessage::Cancel { ask } => ("errand cancel", *ask, ""),
        }
    }
}

impl Step<'_> {
    pub fn post_task_message(&mut self, message: &TaskMessage) -> Result<Effect, Halt> {
        let (intent, plan) = match message {
            TaskMessage::Ask { other, deadline, .. } => {
                self.check_no_invitation_pending()?;
                if [self.who.id, other.id].iter().any(|&who| self.room.member(who).is_none()) {
                    self.who.check_scope(Scope::Social)?;
                }
                // Planned without `to`, which takes only members.
                let intent = Intent::Ask(Question::due(*deadline));
                let mut plan = self.plan(&intent, MAIN_LINE)?;
                plan.event.to.push(other.name.clone());
                plan.event.a2a = true;
                self.befriend(other, None)?;
                (intent, plan)
            }
            TaskMessage::Reply { ask, .. } => {
                let &Ask { thread, seq, .. } = self.own_running_ask(*ask)?;
                self.check_no_invitation_pending()?;
                // A debtor that asked back with an ask of its own is waiting for an answer, not a remark.
                // It has no way to make a choice, so its words to such an ask are a remark.
                let asked_back = self.asked_back(thread, seq)?.filter(|debt| !self.room.facts.asks[debt].has_choices);
                let intent = asked_back.map_or(Intent::Message, |debt| Intent::Step(Move::Answer, debt));
                let plan = self.plan(&intent, thread)?;
                (intent, plan)
            }
            TaskMessage::Cancel { ask } => {
                self.own_running_ask(*ask)?;
                let intent = Intent::Step(Move::Close, *ask);
                let plan = self.plan(&intent, MAIN_LINE)?;
                (intent, plan)
            }
        };
        let said = Utterance { content: message.content().map(Into::into), intent, ..Utterance::default() };
        Ok(self.post(said, plan, self.room.tally.head, false))
    }

    /// For one who accepts an invitation: an ask that came with it enters their inbox only now.
    pub fn hand_over_debts(&mut self) -> Result<(), Halt> {
        for number in self.room.unsettled(Unsettled::OwedBy(self.who.id))? {
            let (who, seq, kind) = (self.who.id, self.room.facts.asks[&number].seq, ItemKind::Ask);
            let item = Item { who, seq, kind, line: MAIN_LINE, ask: Some(number), draft: None, holds: None };
            self.changes.items.push(item);
        }
        Ok(())
    }

    /// What the caller owes in a task's thread, or else the last that it was asked in the main line since the task began.
    fn asked_back(&self, thread: Seq, since: Seq) -> Result<Option<i64>, Halt> {
        if let Some(&debt) = self.room.unsettled(Unsettled::OwedInThread(self.who.id, thread))?.first() {
            return Ok(Some(debt));
        }
        let debts = self.room.unsettled(Unsettled::OwedBy(self.who.id))?;
        let debts = debts.iter().map(|number| &self.room.facts.asks[number]);
        Ok(debts.filter(|debt| debt.thread == debt.seq && debt.seq > since && !debt.a2a).map(|debt| debt.number).max())
    }

    fn own_running_ask(&self, number: i64) -> Result<&Ask, Halt> {
        match self.current_ask(number)? {
            ask if ask.creditor != self.who.id => Err(crate::ask_not_found().into()),
            ask if ask.state.is_running() => Ok(ask),
            _ => {
                Err(Code::AskState.because("This task has ended. Nothing was done. To go on, start a new one.").into())
            }
        }
    }

    fn check_no_invitation_pending(&self) -> Result<(), Refusal> {
        match self.room.other(self.who.id).and_then(|other| self.room.standing(other)) {
            Some(Standing::Invited) => Err(Code::InvitationPending.because(
                "They have not decided on your invitation yet, and take no further message until they accept it. \
                 Nothing was sent.",
            )),
            _ => Ok(()),
        }
    }
}
