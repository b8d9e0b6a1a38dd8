//! Picking single values out of replies. A quote inside a JSON string is escaped, so a quoted key matches only a key.

use anyhow::{Context, Result};

const EXCERPT_BYTES: usize = 300;

/// What follows the first `key`.
pub fn after<'a>(bytes: &'a [u8], key: &str) -> Option<&'a [u8]> {
    Some(&bytes[bytes.windows(key.len()).position(|window| is(window, key))? + key.len()..])
}

/// What follows the last `key`.
pub fn after_last<'a>(bytes: &'a [u8], key: &str) -> Option<&'a [u8]> {
    Some(&bytes[bytes.windows(key.len()).rposition(|window| is(window, key))? + key.len()..])
}

/// The test of one byte spares most calls to `memcmp`.
fn is(window: &[u8], key: &str) -> bool {
    window[1] == key.as_bytes()[1] && window == key.as_bytes()
}

/// The number that `bytes` starts with.
pub fn number(bytes: &[u8]) -> Option<i64> {
    bytes.first().filter(|byte| byte.is_ascii_digit())?;
    let mut digits = bytes.iter().take_while(|byte| byte.is_ascii_digit());
    digits.try_fold(0i64, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()))
}

pub fn first_number(bytes: &[u8], key: &str) -> Result<i64> {
    after(bytes, key).and_then(number).with_context(|| lacks(bytes, key))
}

pub fn last_number(bytes: &[u8], key: &str) -> Result<i64> {
    after_last(bytes, key).and_then(number).with_context(|| lacks(bytes, key))
}

fn lacks(bytes: &[u8], key: &str) -> String {
    format!("a reply has no {key} in {}", excerpt(bytes))
}

/// Safe to print.
pub fn excerpt(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(EXCERPT_BYTES)]).replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_inside_a_string_is_not_a_key() {
        let reply = br#"{"content":"\"seq\":1","seq":23,"more":{"seq":456},"name":"x"}"#;
        assert_eq!(first_number(reply, r#""seq":"#).unwrap(), 23);
        assert_eq!(last_number(reply, r#""seq":"#).unwrap(), 456);
        assert!(first_number(reply, r#""name":"#).is_err() && first_number(reply, r#""id":"#).is_err());
    }
}
