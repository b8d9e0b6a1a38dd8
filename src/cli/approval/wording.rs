//! A permission request as its approver reads it. All that a model or a tool chose is shown whole, and as code.

use serde_json::{Map, Value};

use crate::{
    limits::{CHOICE_BYTES, CHOICES_PER_ASK},
    text,
    writing::{excerpt, is_same_choice},
};

pub struct Question {
    pub text: String,
    /// In the order given.
    pub choices: Vec<String>,
}

/// How a request begins, by which its asker finds it again. `room` is None for an interactive client.
pub fn heading(room: Option<&str>) -> String {
    room.map_or("Permission request from my terminal:".to_owned(), |room| format!("Permission request for #{room}:"))
}

impl Question {
    pub fn new(room: Option<&str>, tool: &str, input: &Value, options: &[&str]) -> Self {
        let mut fields = match input {
            Value::Object(fields) => fields.clone(),
            Value::Null => Map::new(),
            other => Map::from_iter([("input".to_owned(), other.clone())]),
        };
        let command = fields.get("command").and_then(Value::as_str).map(str::to_owned);
        if command.is_some() {
            fields.shift_remove("command");
        }
        let mut details = Vec::from_iter(fields.iter().map(|(name, value)| field(name, value)));
        if command.as_ref().is_some_and(|command| command != tool) {
            details.insert(0, field("tool", &tool.into()));
        }
        let mut text = format!("{}\n{}", heading(room), code(command.as_deref().unwrap_or(tool)));
        if !details.is_empty() {
            text += &format!("\n{}", code(&details.join("\n")));
        }
        Self { text, choices: choices(options) }
    }
}

/// A text's further lines are indented, so that none passes for a field.
fn field(name: &str, value: &Value) -> String {
    let value = value.as_str().map_or_else(|| value.to_string(), |text| text.replace('\n', "\n    "));
    format!("{}: {value}", text::visible(name))
}

fn code(written: &str) -> String {
    let longest_run = written.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}\n{}\n{fence}", Vec::from_iter(written.split('\n').map(text::visible)).join("\n"))
}

/// They are numbered if they could not otherwise be told apart.
fn choices(options: &[&str]) -> Vec<String> {
    let fit = |name: &&str| excerpt(&text::visible(name.trim()).replace('\t', " "), CHOICE_BYTES - "8. …".len());
    let names = Vec::from_iter(options.iter().take(CHOICES_PER_ASK).map(fit));
    let is_clear = |name: &String| {
        name.contains(char::is_alphanumeric) && names.iter().filter(|other| is_same_choice(name, other)).count() == 1
    };
    match names.iter().all(is_clear) {
        true => names,
        false => (1..).zip(names).map(|(number, name)| format!("{number}. {name}")).collect(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn nothing_in_a_command_leaves_its_block_or_hides() {
        let input = json!({"description": "Lists\ncwd: /", "command": "ls\n```\n@all \u{202E}fr- mr\r", "timeout": 5});
        assert_eq!(
            Question::new(Some("shop"), "Bash", &input, &[]).text,
            "Permission request for #shop:\n````\nls\n```\n@all \\u{202e}fr- mr\\r\n````\n\
             ```\ntool: Bash\ndescription: Lists\n    cwd: /\ntimeout: 5\n```"
        );
    }

    #[test]
    fn choices_can_be_told_apart() {
        assert_eq!(choices(&[" Yes", "No\nnever"]), ["Yes", "No\\nnever"]);
        assert_eq!(choices(&["Yes", "YES", "No"]), ["1. Yes", "2. YES", "3. No"]);
        let long = "x".repeat(500);
        let cut = choices(&[long.as_str(); 9]);
        assert!(cut.len() == CHOICES_PER_ASK && cut.iter().all(|choice| choice.len() == CHOICE_BYTES));
    }
}
