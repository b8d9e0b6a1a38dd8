//! Cutting a long text down to its match.

use std::iter::once;

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::words::plain;
use crate::{
    wire::Event,
    writing::{excerpt, without_escapes},
};

const MAX_BYTES: usize = 600;
const BYTES_BEFORE_MATCH: usize = 200;
/// How closely a match is traced back to the text as it was sent.
const STEP_BYTES: usize = 48;

/// `found_at` is as [`Query::find`](super::Query::find) gave it.
pub fn cut_around(event: &mut Event, found_at: usize) {
    let Some(content) = event.content.as_mut().filter(|content| content.len() > MAX_BYTES) else { return };
    // A cut must not fall inside a colour code.
    if content.contains('\x1b') {
        *content = without_escapes(content);
    }
    // A match beyond the text is in a condition or a file's name.
    let found_at = Some(original_offset(content, found_at)).filter(|&at| at < content.len()).unwrap_or(0);
    let start = found_at.saturating_sub(BYTES_BEFORE_MATCH).min(content.len().saturating_sub(MAX_BYTES));
    let start = content.ceil_char_boundary(start);
    *content = format!("{}{}", if start > 0 { "…" } else { "" }, excerpt(&content[start..], MAX_BYTES));
    event.cut = true;
}

/// Normalising changes lengths, so this walks the text in pieces that each normalise alone.
fn original_offset(text: &str, mut normalised_offset: usize) -> usize {
    let joins_previous =
        |c| once(c).nfkd().next().is_some_and(|c| is_combining_mark(c) || ('\u{1160}'..='\u{11FF}').contains(&c));
    let mut start = 0;
    while start < text.len() {
        let least_end = text.ceil_char_boundary(start + STEP_BYTES);
        let end = text[least_end..].find(|c| !joins_previous(c)).map_or(text.len(), |further| least_end + further);
        match normalised_offset.checked_sub(plain(&text[start..end]).len()) {
            Some(rest) => (start, normalised_offset) = (end, rest),
            None => break,
        }
    }
    start
}
