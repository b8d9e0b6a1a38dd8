use super::{Text, WriteCall, asks::facts, counted, events::in_thread, when, word};
use crate::wire::{Draft, Drafts, SendStatus, Sent};

pub fn sent(sent: &Sent, write: WriteCall) -> String {
    let mut text = Text::default();
    let id = sent.draft.as_ref().map_or("", |draft| &draft.id);
    match (sent.status, &sent.event) {
        (_, Some(event)) => {
            let marks = [when(event.late, " (late)"), when(event.forced, " (forced)")].concat();
            text.line(format!("Posted [{}]{}{marks}.", event.seq, in_thread(event.thread)))
        }
        (SendStatus::Held, _) => text.line(format!("Held as draft {id}.")),
        (status, _) => text.line(format!("Draft {id} was {}. Nothing was posted.", word(status))),
    };
    for ask in sent.asks.iter().chain(&sent.ask) {
        text.line(facts(ask));
    }
    if let Some(earlier) = &sent.replaced {
        text.line(format!("It replaced your draft {earlier}."));
    }
    if !sent.unresolved.is_empty() {
        text.line(format!(
            "Not notified: {}. A mention is a member's @name, set apart in prose.",
            sent.unresolved.join(", ")
        ));
    }
    if let Some(summary) = &sent.summary {
        text.line(summary);
    }
    text.events(&sent.missed);
    sent.floor.iter().for_each(|floor| text.turn_to_come(floor));
    text.actions(&sent.actions, write);
    text.0
}

pub fn draft(draft: &Draft, write: WriteCall) -> String {
    let mut text = Text::default();
    text.draft(draft).actions(&draft.actions, write);
    text.0
}

pub fn drafts(list: &Drafts, write: WriteCall) -> String {
    let mut text = Text::default();
    for draft in &list.drafts {
        text.draft(draft).brief_actions(&draft.actions, write);
    }
    if list.drafts.is_empty() {
        text.line("No held drafts.");
    }
    if list.more {
        text.line("There are more: page with `offset`.");
    }
    text.0
}

impl Text {
    fn draft(&mut self, draft: &Draft) -> &mut Self {
        let (state, holds) = (word(draft.state), counted(draft.holds.into(), "hold"));
        let posted = draft.seq.map(|seq| format!(" as [{seq}]")).unwrap_or_default();
        let what: Vec<String> = draft.kind.map(word).into_iter().chain(draft.ask.clone()).collect();
        let what = if what.is_empty() { String::new() } else { format!(" ({})", what.join(" of ")) };
        let Draft { id, room, .. } = draft;
        self.line(format!("Draft {id}{what} in #{room}{}: {state}{posted}, {holds}", in_thread(draft.thread)));
        if draft.sealed {
            return self.line(crate::sealed::NOTICE);
        }
        self.quote(draft.content.as_str()).labelled("Choice:", draft.choice.as_deref())
    }
}
