//! A long text in parts, for a reader that cannot take it whole.

use super::drafts;
use crate::{
    ledger::Window,
    pipeline::Call,
    rules::{Act, MAIN_LINE},
    wire::{Action, Code, GetDraft, ReadText, Refusal, TextPart},
};

/// Counted as JSON, in which a control character takes six.
const PART_BYTES: usize = 24_000;

pub async fn read(call: Call, request: ReadText) -> Result<TextPart, Refusal> {
    let whole = match (&request.room, request.seq, &request.draft) {
        (Some(room), Some(seq @ 1..), None) => {
            let room = call.room(room).await?;
            let head = call.consult(&room, Act::Look { thread: MAIN_LINE }).await?.head;
            let entry = room.handle.events(&Window::new(seq - 1, seq.min(head))).await?.entries.pop();
            let missing = || Code::MessageNotFound.because(format!("#{} has no text at {seq}.", room.name.name));
            entry.and_then(|entry| entry.event.content.clone()).ok_or_else(missing)?
        }
        (None, None, Some(draft)) => drafts::get(call, GetDraft::new(draft)).await?.content,
        _ => return Err(Code::BadInput.because("`text` needs either `room` and a `seq` of 1 or more, or `draft`.")),
    };
    let start = whole.floor_char_boundary(request.offset.unwrap_or(0) as usize);
    let mut spent = 0;
    let mut fits = |c: char| {
        spent += if c.is_control() {
            6
        } else if matches!(c, '"' | '\\') {
            2
        } else {
            c.len_utf8()
        };
        spent <= PART_BYTES
    };
    let text: String = whole[start..].chars().take_while(|&c| fits(c)).collect();
    let end = start + text.len();
    let next = (end < whole.len()).then(|| Action::new("more", "The next part", &request.offset(end as i64)));
    Ok(TextPart {
        text,
        offset: start as i64,
        total_bytes: whole.len() as i64,
        more: next.is_some(),
        actions: Vec::from_iter(next),
    })
}
