//! What the command's output means.

pub const STAY_SILENT: &str = "STAY_SILENT";
pub const SEND_AS_IS: &str = "SEND_AS_IS";
pub const SEND_ANYWAY: &str = "SEND_ANYWAY";

#[derive(Debug, PartialEq)]
pub enum Reply {
    Text(String),
    StaySilent,
    SendAsIs,
    SendAnyway,
}

impl Reply {
    /// A word counts only on its own, in whatever dress a model gives it.
    pub fn read(output: &str) -> Self {
        let text = output.trim_start_matches(['\u{FEFF}', '\r', '\n']).trim_end();
        let word = text.trim_matches(|c: char| c.is_whitespace() || "`*\"'.".contains(c));
        match word.to_ascii_uppercase().as_str() {
            STAY_SILENT => Reply::StaySilent,
            SEND_AS_IS => Reply::SendAsIs,
            SEND_ANYWAY => Reply::SendAnyway,
            _ if text.is_empty() => Reply::StaySilent,
            _ => Reply::Text(text.to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_read_kindly() {
        for output in ["", " \n", "STAY_SILENT\n", " `stay_silent`. ", "**Stay_Silent.**", "```\nSTAY_SILENT\n```\n"] {
            assert_eq!(Reply::read(output), Reply::StaySilent, "{output:?}");
        }
        assert_eq!(Reply::read("send_as_is."), Reply::SendAsIs);
        assert_eq!(Reply::read("\u{FEFF}\"SEND_ANYWAY\"\r\n"), Reply::SendAnyway);
    }

    #[test]
    fn all_else_is_text() {
        for text in ["Print STAY_SILENT to pass.", "Stay silent.", "...", "    indented\n\ncode"] {
            assert_eq!(Reply::read(&format!("\n{text}\n")), Reply::Text(text.into()));
        }
    }
}
