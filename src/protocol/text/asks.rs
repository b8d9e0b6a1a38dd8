use super::{Text, WriteCall, counted, events::amended, excerpt, instant, when, word};
use crate::wire::{Ask, AskState, Asks, Snapshot, Time};

const PREVIEW_BYTES: usize = 160;

pub fn ask(ask: &Ask, write: WriteCall) -> String {
    let mut text = Text::default();
    match &ask.snapshot {
        Some(snapshot) => text.line(facts(ask)).snapshot(snapshot),
        None => text.ask(ask),
    };
    text.actions(&ask.actions, write);
    text.0
}

/// For a reader who has just been shown the question and its thread.
pub fn ask_standing(ask: &Ask, write: WriteCall) -> String {
    let mut text = Text::default();
    text.line(facts(ask)).actions(&ask.actions, write);
    text.0
}

pub fn asks(list: &Asks, write: WriteCall) -> String {
    let mut text = Text::default();
    for ask in &list.asks {
        text.ask(ask);
    }
    if list.asks.is_empty() {
        text.line("No asks.");
    }
    text.actions(&list.actions, write);
    text.0
}

/// An entry of a patrol's list: the facts, their age, and the start of the question.
pub fn hanging_ask(ask: &Ask, in_circle: bool, now: Time) -> String {
    let mut text = Text::default();
    let start = ask.content.as_deref().map(|question| excerpt(question, PREVIEW_BYTES));
    text.line(format!("{}; asked {} ago{}", facts(ask), age(ask.asked_at, now), when(in_circle, " (circle)")))
        .quote(start.as_deref());
    text.0
}

impl Text {
    pub(super) fn ask(&mut self, ask: &Ask) -> &mut Self {
        self.line(facts(ask)).quote(ask.content.as_deref()).labelled("Condition:", ask.condition.as_deref());
        if ask.answer.is_none() {
            return self.choices(&ask.choices);
        }
        let label = format!("Answer{}:", amended(ask.reply_corrected, ask.reply_retracted));
        self.labelled("Choice:", ask.choice.as_deref())
            .labelled(&label, ask.reply.as_deref().filter(|_| ask.reply != ask.choice))
    }

    /// Without its actions, which whatever carries it has too.
    pub(super) fn snapshot(&mut self, snapshot: &Snapshot) -> &mut Self {
        self.quote(snapshot.question.as_str()).labelled("Condition:", snapshot.condition.as_deref());
        // Only silence leaves open whether the ask arrived.
        let is_silent = |debtor: &&String| {
            matches!(snapshot.state, AskState::Owed | AskState::Expired | AskState::Failed)
                && snapshot.thread.iter().all(|event| event.from != **debtor)
        };
        if let Some(debtor) = snapshot.debtor.as_ref().filter(is_silent) {
            self.line(format!("{debtor} has {}acked it.", when(!snapshot.acked, "not ")));
        }
        let left_out = snapshot.thread_count - snapshot.thread.len() as i64;
        if left_out > 0 {
            self.line(format!("{} left out.", counted(left_out, "earlier event")));
        }
        self.events_with(&snapshot.thread, &snapshot.missed)
    }
}

pub(super) fn facts(ask: &Ask) -> String {
    let Ask { id, room, thread, creditor, .. } = ask;
    let whom = ask.debtor.as_deref().unwrap_or("the room");
    let corrected = when(ask.corrected, " (corrected)");
    let next = match ask.state {
        state if state.is_running() => format!(", due {}", instant(ask.deadline)),
        state if state.is_returned() => format!("; the ball is back with {creditor}"),
        _ => String::new(),
    };
    format!("{id} {}: {creditor} asked {whom} in #{room} thread {thread}{corrected}{next}", word(ask.state))
}

fn age(since: Time, now: Time) -> String {
    match (now.unix_millis() - since.unix_millis()).max(0) / 1000 {
        secs @ ..120 => format!("{secs}s"),
        secs @ ..7200 => format!("{}m", secs / 60),
        secs @ ..172_800 => format!("{}h", secs / 3600),
        secs => format!("{}d", secs / 86_400),
    }
}
