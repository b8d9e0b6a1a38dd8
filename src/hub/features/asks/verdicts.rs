//! An ask's `choices`, and the one that an answer picks.

use crate::{
    features::asks,
    pipeline::Call,
    rules::{
        RoomId, ask_not_found,
        limits::{CHOICE_BYTES, CHOICES_PER_ASK},
    },
    wire::{Code, Refusal},
    writing::{is_same_choice, quoted},
};

pub fn read_choices(given: Vec<String>) -> Result<Vec<String>, Refusal> {
    let refuse = |fault: String| Err(Code::BadInput.because(format!("`choices` {fault}.")));
    if given.len() > CHOICES_PER_ASK {
        return refuse(format!("has {} entries; the most is {CHOICES_PER_ASK}", given.len()));
    }
    let mut choices: Vec<String> = Vec::new();
    for choice in given.iter().map(|choice| choice.trim()) {
        if choice.len() > CHOICE_BYTES {
            return refuse(format!("has an entry of {} bytes; the most is {CHOICE_BYTES}", choice.len()));
        }
        if choice.is_empty() || choice.contains(char::is_control) {
            return refuse("must each be one line of text".into());
        }
        if choices.iter().any(|earlier| is_same_choice(earlier, choice)) {
            return refuse(format!("has {} twice", quoted(choice)));
        }
        choices.push(choice.to_owned());
    }
    Ok(choices)
}

/// The choice as the ask spells it.
pub async fn pick(call: &Call, ask: (RoomId, i64), given: &str) -> Result<String, Refusal> {
    let stored = asks::by_ids(call, vec![ask], asks::QUESTION_BYTES).await?.pop().ok_or_else(ask_not_found)?;
    let ask = asks::show(&stored, asks::QUESTION_BYTES);
    if let Some(choice) = ask.choices.iter().find(|choice| is_same_choice(choice, given)) {
        return Ok(choice.clone());
    }
    let mut refusal = Code::BadInput.because(match ask.choices.is_empty() {
        true => "This ask has no `choices`. Leave `choice` out, and answer with `content`.".to_owned(),
        false => format!("`choice` is {}, which is none of this ask's `choices`.", quoted(given)),
    });
    (refusal.actions, refusal.ask) = (asks::choices(&ask, &call.me()?.name, None), Some(ask));
    Err(refusal)
}
