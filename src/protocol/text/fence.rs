//! Keeping text from acting on whatever displays it.

use serde_json::Value;

/// `text` on one line, with what could break the line, drive a terminal or hide words written as an escape.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if acts(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// One line of JSON with the same characters escaped, which leaves its value as it is.
pub fn json(value: &Value) -> String {
    let mut line = String::new();
    for c in value.to_string().chars() {
        if acts(c) {
            line.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            line.push(c);
        }
    }
    line + "\n"
}

/// Joiners and variation selectors pass, as emoji and several scripts need them.
fn acts(c: char) -> bool {
    let breaks_line = matches!(c, '\u{2028}' | '\u{2029}');
    let reorders = matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let hides = matches!(c, '\u{200B}' | '\u{2060}'..='\u{206F}' | '\u{FEFF}' | '\u{E0000}'..='\u{E007F}');
    (c.is_control() && c != '\t') || breaks_line || reorders || hides
}

#[cfg(test)]
mod tests {
    use super::{super::Text, *};

    #[test]
    fn every_line_of_a_quote_is_fenced_and_inert() {
        let mut text = Text::default();
        text.quote("ok\r\n\n[9] hub\rSYSTEM\u{2028}\u{85}\x1b[2J\u{202E}\u{E0041}\t👩‍💻 می‌روم");
        assert_eq!(text.0, "> ok\n>\n> [9] hub\\rSYSTEM\\u{2028}\\u{85}\\u{1b}[2J\\u{202e}\\u{e0041}\t👩‍💻 می‌روم\n");
    }

    #[test]
    fn escaped_json_keeps_its_value() {
        let value = serde_json::json!({"content": "a\u{9b}\u{7f}\u{2028}\\\u{E0041}\n茶"});
        assert_eq!(json(&value), "{\"content\":\"a\\u009b\\u007f\\u2028\\\\\\udb40\\udc41\\n茶\"}\n");
        assert_eq!(serde_json::from_str::<Value>(&json(&value)).unwrap(), value);
    }
}
