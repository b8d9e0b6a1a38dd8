//! Checking and shortening what participants write.

use unicode_normalization::UnicodeNormalization;

use crate::{
    limits::CONTENT_BYTES,
    wire::{Code, Event, Refusal},
};

pub fn check_content(content: &str) -> Result<(), Refusal> {
    check_size("content", content, CONTENT_BYTES)?;
    if content.chars().all(|c| c.is_whitespace() || is_invisible(c)) {
        return Err(Code::BadInput.because("`content` is blank. Write something, or send nothing."));
    }
    Ok(())
}

pub fn check_size(field: &str, text: &str, max_bytes: usize) -> Result<(), Refusal> {
    if text.len() > max_bytes {
        return Err(Code::TooLarge.because(format!("`{field}` is {} bytes; the most is {max_bytes}.", text.len())));
    }
    Ok(())
}

/// Characters that draw nothing, although some count as letters or marks.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{34F}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}' | '\u{180B}'..='\u{180F}'
        | '\u{200B}'..='\u{200F}' | '\u{2060}'..='\u{206F}' | '\u{3164}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}'
        | '\u{FFA0}' | '\u{E0000}'..='\u{E0FFF}')
}

/// `text` as a terminal shows it: without colour codes and other escape sequences. One that is never ended takes only
/// the rest of its line.
pub fn without_escapes(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(|line| anstream::adapter::strip_str(line).to_string())).join("\n")
}

/// At most `max_bytes` of `text`, with an ellipsis where it was cut.
pub fn excerpt(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(max_bytes)])
}

/// Cuts an event's text, and marks it so.
pub fn shorten(event: &mut Event, max_bytes: usize) {
    if let Some(content) = event.content.as_mut().filter(|content| content.len() > max_bytes) {
        (*content, event.cut) = (excerpt(content, max_bytes), true);
    }
}

/// A caller's input, made fit to repeat in an error.
pub fn quoted(text: &str) -> String {
    format!("{:?}", excerpt(text, 80))
}

/// Case, Unicode form and the space around it make no difference.
pub fn is_same_choice(one: &str, other: &str) -> bool {
    let fold = |choice: &str| choice.trim().nfkc().collect::<String>().to_lowercase();
    fold(one) == fold(other)
}

/// "1 message", "2 messages".
pub fn counted(count: i64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
