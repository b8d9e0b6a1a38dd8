//! Acking items, and moving read marks.

use std::sync::LazyLock;

use serde::Serialize;

use crate::{
    ledger::{
        Ledger,
        gathered::{Statements, ask_alone},
    },
    rules::{PersonId, receipt::Marks},
    wire::{Acked, Refusal},
};

/// More than a page of the inbox shows by default.
const MAX_GATHERED_MARKS: usize = 64;

/// Many participants' rows at once could deadlock with a commit, were they waited for.
pub static ACK: LazyLock<Statements> = LazyLock::new(|| {
    let [together, alone] = ["NOWAIT", ""].map(|no_wait| include_str!("ack.sql").replace("{no_wait}", no_wait));
    Statements { together, alone }
});

#[derive(Serialize)]
struct Question<'a> {
    who: PersonId,
    #[serde(flatten)]
    marks: &'a Marks,
}

impl Ledger {
    pub async fn ack(&self, who: PersonId, marks: &Marks) -> Result<Acked, Refusal> {
        let question = Question { who, marks };
        match marks.items.len() + marks.rooms.len() <= MAX_GATHERED_MARKS {
            true => self.acks.ask(&question).await,
            false => ask_alone(&self.planned, &ACK.alone, &question).await,
        }
    }
}
