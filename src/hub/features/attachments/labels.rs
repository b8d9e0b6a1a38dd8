//! A file's name and media type, made fit to show to others.

use crate::{
    text::visible,
    wire::{Code, Refusal},
    writing::{check_size, quoted},
};

/// What file systems allow.
const NAME_BYTES: usize = 255;
/// For a type or a subtype, by RFC 6838.
const MEDIA_WORD_BYTES: usize = 127;

/// The last part of a path.
pub fn file_name(given: &str) -> Result<String, Refusal> {
    let name = given.rsplit(['/', '\\']).next().unwrap_or_default().trim();
    check_size("name", name, NAME_BYTES)?;
    let fault = match name {
        "" | "." | ".." => "names no file",
        _ if name.contains('\t') || visible(name) != name => {
            "has a control character, or one that hides or reorders text"
        }
        _ => return Ok(name.to_owned()),
    };
    Err(Code::BadInput.because(format!("`name` {} {fault}. Give one such as notes.txt.", quoted(given))))
}

/// The bare `type/subtype`, if one is stated. A form's type is only what curl sends when none is.
pub fn media_type(stated: &str) -> Option<String> {
    let bare = stated.split(';').next()?.trim().to_ascii_lowercase();
    let is_word = |word: &str| {
        (1..=MEDIA_WORD_BYTES).contains(&word.len())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "!#$&-^_.+".contains(c))
    };
    let (kind, subtype) = bare.split_once('/')?;
    (is_word(kind) && is_word(subtype) && bare != "application/x-www-form-urlencoded").then_some(bare)
}
