//! Names of rooms and participants: which are valid, and which are the same.

use caseless::Caseless;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::{
    limits::NAME_CHARS,
    wire::{Code, Refusal},
    writing::{is_invisible, quoted},
};

/// The name on events that the hub writes itself.
pub const HUB: &str = "hub";
const RESERVED: [&str; 4] = [HUB, "system", "plenum", "admin"];

/// The form in which names compare.
pub fn key(name: &str) -> String {
    let name = bare(name);
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.nfkc().default_case_fold().nfkc().collect() }
}

pub fn bare(name: &str) -> &str {
    let name = name.trim();
    name.strip_prefix(['#', '@', '＃', '＠']).unwrap_or(name)
}

pub fn is_name_char(c: char) -> bool {
    (c.is_alphanumeric() || is_combining_mark(c) || is_joiner(c)) && !is_invisible(c)
}

pub fn is_joiner(c: char) -> bool {
    matches!(c, '_' | '.' | '-')
}

/// A new name as it will be shown.
pub fn validate(given: &str) -> Result<String, Refusal> {
    let name: String = bare(given).nfkc().take(NAME_CHARS + 1).collect();
    let fault = if name.chars().count() > NAME_CHARS {
        "is too long".to_owned()
    } else if let Some(c) = name.chars().find(|&c| !is_name_char(c)) {
        format!("contains {c:?}")
    } else if !name.chars().any(char::is_alphanumeric) {
        "has no letter or digit".to_owned()
    } else if uuid::Uuid::try_parse(&name).is_ok() {
        "would be taken for an id".to_owned()
    } else {
        return Ok(name);
    };
    Err(Code::BadName.because(format!("{} {fault}. A name is 1 to {NAME_CHARS} letters, digits or _.-", quoted(given))))
}

pub fn validate_participant(given: &str) -> Result<String, Refusal> {
    let name = validate(given)?;
    let looks = [appearance(&name), appearance(&key(&name))];
    match RESERVED.iter().find(|reserved| looks.contains(&appearance(reserved))) {
        Some(reserved) => Err(Code::NameReserved.because(format!(
            "{} reads as {reserved:?}, which is kept for the hub. Pick another name.",
            quoted(given)
        ))),
        None => Ok(name),
    }
}

/// Lower-case letters and digits that are hard to mistake for each other, one for each byte.
pub fn word_from(bytes: &[u8]) -> String {
    const LETTERS: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
    bytes.iter().map(|&byte| LETTERS[usize::from(byte) % LETTERS.len()] as char).collect()
}

pub fn taken(name: &str) -> Refusal {
    Code::NameTaken.because(format!("The name {name:?} is taken. Pick another."))
}

/// What is left of a name to a hasty eye: look-alike letters merged, accents and punctuation gone.
fn appearance(name: &str) -> String {
    let lower = unicode_security::skeleton(name).collect::<String>().to_lowercase();
    let letters = unicode_security::skeleton(&lower).filter(|&c| !is_joiner(c) && !is_combining_mark(c));
    letters.map(|c| if c == 'i' { 'l' } else { c }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_share_a_key() {
        for (a, b) in [("Bob", "ｂｏｂ"), ("@bob", " BOB "), ("#Straße", "STRASSE"), ("é", "e\u{301}")] {
            assert_eq!(key(a), key(b));
        }
        assert_ne!(key("bob"), key("bób"));
    }

    #[test]
    fn any_script_is_a_name() {
        for name in ["张三", "हिन्दी", "reviewer-2.b_x", "7", "hubert", "admin2", &"字".repeat(64)] {
            assert_eq!(validate_participant(name).unwrap(), name);
        }
    }

    #[test]
    fn what_is_no_name_is_refused() {
        let id = "67e55044-10b1-426f-9247-bb680e5fe0c8";
        for name in ["", "a b", "a/b", "..", "bob\u{200B}", "\u{3164}", "a\u{FE0F}", "🙂", id, &"a".repeat(65)] {
            assert_eq!(validate(name).unwrap_err().code, "bad_name", "{name:?}");
        }
    }

    #[test]
    fn look_alikes_of_the_hub_are_reserved() {
        for name in ["Hub", "ＳＹＳＴＥＭ", "аdmin", "adm1n", "pIenum", "_hub_", "systern", "húb", "НUВ"] {
            assert_eq!(validate_participant(name).unwrap_err().code, "name_reserved", "{name}");
        }
    }
}
