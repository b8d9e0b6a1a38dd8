//! What a command has to show, as text and as JSON.

use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    failure::Exit,
    private::{sending::Choice, vault::Received},
    text,
    wire::{Problem, SendStatus, Seq},
    word,
};

/// Writes a send to the named friend in a door's own form.
pub type WriteSend<'a> = &'a dyn Fn(&str, Choice) -> String;

const WAYS_ON: [(Choice, &str); 4] = [
    (Choice::Revise, "Send new text instead"),
    (Choice::SendAsIs, "It still fits: send it if nothing more was said"),
    (Choice::StaySilent, "Drop it"),
    (Choice::SendAnyway, "Send it unchecked, marked as forced"),
];

#[derive(Default, Serialize)]
pub struct Report {
    /// Mine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub friend: Option<Trust>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sent: Vec<Delivery>,
    pub messages: Vec<Received>,
    pub more: bool,
    /// The `offset` that shows the history before these messages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earlier_offset: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
    #[serde(skip)]
    pub is_reading: bool,
    #[serde(skip)]
    pub is_history: bool,
    /// Nothing is new, and the reader may be looking for what it dropped.
    #[serde(skip)]
    pub has_only_history: bool,
}

#[derive(Serialize)]
pub struct Trust {
    pub name: String,
    /// As pinned.
    pub fingerprint: String,
    pub verified: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_to: Option<String>,
}

#[derive(Serialize)]
pub struct Delivery {
    pub to: String,
    pub status: SendStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<Seq>,
    /// Present while it is held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draft: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// It is an earlier command's message.
    pub resumed: bool,
}

impl Report {
    pub fn is_held(&self) -> bool {
        self.held().next().is_some()
    }

    fn held(&self) -> impl Iterator<Item = &Delivery> {
        self.sent.iter().filter(|delivery| delivery.status == SendStatus::Held)
    }

    /// A send that went through must not look as if it had failed, whatever else there is to report.
    pub fn exit(&self) -> Exit {
        let has_refused = !self.problems.is_empty() || self.messages.iter().any(|message| message.refused.is_some());
        if self.is_held() {
            Exit::Held
        } else if has_refused && !self.is_history && (self.is_reading || self.sent.is_empty()) {
            Exit::Failed
        } else {
            Exit::Done
        }
    }

    pub fn json(&self, write: WriteSend) -> Value {
        let mut report = json!(self);
        let action = |to: &str, (choice, about): (Choice, &str)| json!({"name": choice, "about": about, "call": write(to, choice)});
        if self.is_held() {
            report["actions"] = self.held().flat_map(|held| WAYS_ON.map(|way| action(&held.to, way))).collect();
        }
        report
    }

    pub fn text(&self, write: WriteSend) -> String {
        let mut opening = Vec::from_iter(self.fingerprint.iter().map(|mine| format!("Your fingerprint: {mine}")));
        if let Some(Trust { name, fingerprint, verified, changed_to }) = &self.friend {
            let standing = if *verified { "verified" } else { "not verified" };
            opening.push(format!("Fingerprint of {name}: {fingerprint} ({standing})"));
            opening.extend(changed_to.iter().map(|other| format!("The hub now gives another: {other} (not accepted)")));
        }
        opening.extend(self.sent.iter().map(Delivery::line).chain(self.notes.iter().cloned()));

        let mut closing = Vec::from_iter(self.problems.iter().map(|it| format!("{}: {}", it.code, it.detail)));
        if let Some(offset) = self.earlier_offset {
            closing.push(format!("There are earlier ones: read the history with offset {offset}."));
        } else if self.is_history && self.messages.is_empty() {
            closing.push("No messages are kept.".to_owned());
        } else if self.more {
            closing.push("There is more: read again.".to_owned());
        } else if self.is_reading && self.messages.is_empty() && closing.is_empty() {
            closing.push("Nothing new.".to_owned());
        }
        for held in self.held() {
            closing.extend(WAYS_ON.map(|(choice, about)| format!("{about}: {}", write(&held.to, choice))));
        }
        opening
            .iter()
            .map(|it| line(it))
            .chain(self.messages.iter().map(message))
            .chain(closing.iter().map(|it| line(it)))
            .collect()
    }
}

impl Delivery {
    fn line(&self) -> String {
        let (to, whose) = (&self.to, if self.resumed { "Your interrupted message: " } else { "" });
        let fate = match (self.seq, &self.draft) {
            (Some(seq), _) => format!("Sent [{seq}] to {to}, encrypted."),
            (_, Some(id)) => format!("Held as draft {id}, encrypted. {}", self.summary.as_deref().unwrap_or_default()),
            _ => format!("Your draft for {to} was {}. Nothing was sent.", word(self.status)),
        };
        format!("{whose}{fate}")
    }
}

fn message(Received { event, encrypted, refused }: &Received) -> String {
    let shown = text::events(std::slice::from_ref(event));
    match refused {
        Some(fault) => shown + &line(&format!("REFUSED: {fault}.")),
        None if *encrypted => shown,
        None => shown.replacen('\n', " (NOT encrypted)\n", 1),
    }
}

fn line(words: &str) -> String {
    text::visible(words) + "\n"
}
