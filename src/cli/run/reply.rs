//! What the command's output means.
//!
//! A control word counts where it stands as a sentence of its own, in whatever dress. Within a sentence it may be
//! talk or a choice, so the command is asked once more.

use crate::{
    reasoning::{is_fence, without_reasoning},
    writing::{is_invisible, without_escapes},
};

pub const STAY_SILENT: &str = "STAY_SILENT";
pub const SEND_AS_IS: &str = "SEND_AS_IS";
pub const SEND_ANYWAY: &str = "SEND_ANYWAY";
const WORDS: [&str; 3] = [STAY_SILENT, SEND_AS_IS, SEND_ANYWAY];
/// As in "My final answer: STAY_SILENT".
const MAX_LABEL_WORDS: usize = 3;
const SENTENCE_ENDS: [char; 7] = ['.', '!', '?', '…', '。', '！', '？'];
const DASHES: [char; 4] = ['-', '–', '—', '→'];
const COLONS: [char; 2] = [':', '：'];

#[derive(Debug, PartialEq)]
pub enum Reply {
    Text(String),
    StaySilent,
    SendAsIs,
    SendAnyway,
    /// To post it might post a control word, and to obey it might lose a reply.
    Unclear,
}

/// A control word that is not within a sentence.
struct Choice {
    word: &'static str,
    line: usize,
    fills_line: bool,
    is_certain: bool,
}

impl Reply {
    pub fn read(output: &str, has_draft: bool, is_asked_again: bool) -> Self {
        let shown = without_escapes(&encoding_rs::UTF_8.decode_with_bom_removal(output.as_bytes()).0);
        let answer = without_reasoning(&shown);
        let text = trimmed(&answer);
        if text.is_empty() {
            return if shown.trim().is_empty() { Reply::StaySilent } else { Reply::Unclear };
        }
        let lines = Vec::from_iter(text.lines());
        let choices = choices(&lines);
        let Some(first) = choices.first() else {
            let (bare, last_line) = (undressed(text), undressed(lines[lines.len() - 1]));
            let ending = last_line.trim_end_matches(|c: char| !c.is_alphanumeric());
            let may_choose = |word: &&str| if is_asked_again { ending.ends_with(word) } else { bare.contains(word) };
            return if WORDS.iter().any(may_choose) { Reply::Unclear } else { Reply::Text(text.to_owned()) };
        };
        if choices.iter().any(|other| other.word != first.word) || !choices.iter().any(|choice| choice.is_certain) {
            return Reply::Unclear;
        }
        match first.word {
            STAY_SILENT => Reply::StaySilent,
            SEND_AS_IS if has_draft => Reply::SendAsIs,
            _ if has_draft => Reply::SendAnyway,
            // With no draft, what it wants sent can only be the text beside the word.
            _ => {
                let is_text = |(number, _): &(usize, &str)| choices.iter().all(|choice| choice.line != *number);
                let rest = Vec::from_iter(lines.iter().copied().enumerate().filter(is_text).map(|(_, line)| line));
                match has_prose(&rest) && choices.iter().all(|choice| choice.fills_line) {
                    true => Reply::Text(trimmed(&rest.join("\n")).to_owned()),
                    false => Reply::Unclear,
                }
            }
        }
    }
}

fn trimmed(text: &str) -> &str {
    text.trim_start_matches(['\r', '\n']).trim_end()
}

fn has_prose(lines: &[&str]) -> bool {
    lines.iter().any(|line| !is_fence(line) && line.contains(char::is_alphanumeric))
}

fn choices(lines: &[&str]) -> Vec<Choice> {
    let (mut found, mut start, mut is_fenced) = (Vec::new(), 0, false);
    let is_prose = |line: &&str| has_prose(&[line]);
    let (first, last) = (lines.iter().position(is_prose), lines.iter().rposition(is_prose));
    for part in lines.split(|line| is_fence(line)) {
        let end = start + part.len();
        let (follows_prose, precedes_prose) = (first.is_some_and(|it| it < start), last.is_some_and(|it| it >= end));
        let is_listing =
            is_fenced && (follows_prose || precedes_prose) && part.iter().copied().filter(is_prose).count() > 1;
        // It may be an example within an explanation.
        let is_enclosed = is_fenced && follows_prose && precedes_prose;
        if !is_listing {
            let in_part = part.iter().zip(start..).flat_map(|(line, number)| choices_in(line, number));
            found.extend(in_part.map(|choice| Choice { is_certain: choice.is_certain && !is_enclosed, ..choice }));
        }
        (start, is_fenced) = (end + 1, !is_fenced);
    }
    found
}

fn choices_in(line: &str, number: usize) -> Vec<Choice> {
    let (bare, is_list_item) = (undressed(line), is_list_item(line));
    let upper = bare.to_ascii_uppercase();
    let choice = |word: &'static str| {
        let start = upper.rfind(word).or_else(|| bare.replace([' ', '-'], "_").rfind(word))?;
        let (before, after) = (&bare[..start], &bare[start + word.len()..]);
        // As in `STAY_SILENT-like` or `Reply::STAY_SILENT`.
        let is_compound = before.ends_with("::")
            || before.strip_suffix(['-', '.']).is_some_and(|rest| rest.ends_with(char::is_alphanumeric))
            || after.strip_prefix(['-', '.']).is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        let (before, after) = (before.trim_end_matches([' ', '_', '(']), after.trim_start_matches([' ', '_', ')']));
        let (is_first, is_last) = (!before.contains(char::is_alphabetic), !after.contains(char::is_alphanumeric));
        let label = before.strip_suffix(COLONS).and_then(|label| label.rsplit(SENTENCE_ENDS).next());
        let starts = is_first || label.is_some() || before.ends_with(SENTENCE_ENDS) || before.ends_with(DASHES);
        let is_aside = after.starts_with('(') && after.trim_end_matches([' ', '.']).ends_with(')');
        let is_explained = after.starts_with(COLONS) || after.starts_with(DASHES) || is_aside;
        let is_followed = after.starts_with(SENTENCE_ENDS) || (is_explained && !is_list_item);
        let ends = !after.starts_with(['?', '？']) && (is_last || is_followed);
        let is_short = |label: &str| label.split_whitespace().count() <= MAX_LABEL_WORDS;
        let is_certain = label.is_none_or(is_short) && (is_first || is_last || !before.ends_with(DASHES));
        (starts && ends && !is_compound).then_some(Choice {
            word,
            line: number,
            fills_line: is_first && is_last,
            is_certain,
        })
    };
    WORDS.into_iter().filter_map(choice).collect()
}

fn is_list_item(line: &str) -> bool {
    let mark = line.split_whitespace().next().unwrap_or_default();
    matches!(mark.trim_start_matches(|c: char| c.is_ascii_digit()), "-" | "*" | "+" | "•" | "." | ")")
}

/// Without emphasis, quotes, brackets and tags such as `<answer>`.
fn undressed(line: &str) -> String {
    let is_dress = |c: char| "`*~\\\"'“”‘’«»「」[]{}<>#".contains(c) || is_invisible(c);
    let is_tag = |name: &str| name.chars().all(|c| c.is_ascii_lowercase() || c == '/');
    let untagged = line.split('<').enumerate().map(|(place, piece)| {
        piece.split_once('>').filter(|(name, _)| place > 0 && is_tag(name)).map_or(piece, |(_, rest)| rest)
    });
    untagged.flat_map(str::chars).filter(|&c| !is_dress(c)).map(|c| if c.is_whitespace() { ' ' } else { c }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const DRESSES: [&str; 27] = [
        "WORD\n",
        " `word`. ",
        "**WORD.**",
        "__WORD__",
        "\u{FEFF}\"WORD\"\r\n",
        "“WORD”",
        "[WORD]",
        "> WORD",
        "- WORD",
        "## WORD ✅",
        "```\nWORD\n```\n",
        "```text\nIt is not for me.\nWORD\n```",
        "\x1b[1;32mWORD\x1b[0m\n",
        "<answer>WORD</answer>",
        "{\"action\": \"WORD\"}",
        "Not for me.\n\nWORD",
        "Not for me.\n\n```\nWORD\n```",
        "Not for me. WORD",
        "与我无关。WORD",
        "WORD\n\nIt is not for me.",
        "WORD - it is not for me",
        "WORD (it is not for me)",
        "Hm.\nWORD\nThat is all.",
        "It is for bob. **Final answer:** `WORD`",
        "<think>\nSEND_ANYWAY\nor\nSTAY_SILENT\n</think>\n\nWORD",
        "Maybe\nSEND_AS_IS\n</think>WORD",
        "I could print STAY_SILENT or SEND_AS_IS here.\nWORD",
    ];

    #[test]
    fn a_word_counts_in_any_dress() {
        for (word, meant) in WORDS.into_iter().zip([Reply::StaySilent, Reply::SendAsIs, Reply::SendAnyway]) {
            for dress in DRESSES {
                for spelt in [word.to_owned(), word.replace('_', "\\_"), word.replace('_', " ")] {
                    let output = dress.replace("WORD", &spelt).replace("word", &word.to_lowercase());
                    assert_eq!(Reply::read(&output, true, false), meant, "{output:?}");
                }
            }
        }
        assert_eq!(Reply::read(" \n", false, false), Reply::StaySilent);
    }

    #[test]
    fn talk_of_a_word_is_a_reply_once_confirmed() {
        for text in [
            "Print STAY_SILENT to pass.",
            "It fits, and I would not SEND_ANYWAY otherwise.",
            "STAY_SILENT is what it prints.",
            "STAY_SILENT's meaning is plain.",
            "SEND_AS_IS? Never heard of it.",
            "STAY_SILENT, SEND_AS_IS and SEND_ANYWAY are the three.",
            "There are two:\n- `STAY_SILENT`: drops it\n- `SEND_AS_IS`: keeps it",
            "Like so:\n```rust\nenum Word {\n    STAY_SILENT,\n    SEND_AS_IS,\n}\n```",
            "STAY_SILENTLY",
            "STAY_SILENT-like words are rare.",
            "See Reply::STAY_SILENT there.",
            "STAY_SILENT (the first) posts nothing.",
        ] {
            assert_eq!(Reply::read(text, true, false), Reply::Unclear, "{text:?}");
            assert_eq!(Reply::read(text, true, true), Reply::Text(text.into()));
        }
        for text in ["Stay silent.", "...", "    indented\n\ncode"] {
            assert_eq!(Reply::read(&format!("\n{text}\n"), true, false), Reply::Text(text.into()));
        }
    }

    #[test]
    fn a_reply_loses_only_its_dress() {
        for output in ["<think>STAY_SILENT</think>\nTea.", "\x1b[32mTea.\x1b[0m", "Tea.\n\n**SEND_AS_IS**"] {
            assert_eq!(Reply::read(output, false, false), Reply::Text("Tea.".into()), "{output:?}");
        }
    }

    #[test]
    fn what_could_be_either_is_neither() {
        for output in [
            "STAY_SILENT\nSEND_AS_IS",
            "To say nothing, just print this: STAY_SILENT",
            "Print\n```\nSTAY_SILENT\n```\nand nothing is posted.",
            "<think>SEND_AS_IS</think>",
            "<think>I was cut off",
            "It still fits, so `SEND_AS_IS`.",
        ] {
            assert_eq!(Reply::read(output, true, true), Reply::Unclear, "{output:?}");
            assert_eq!(Reply::read(output, true, false), Reply::Unclear, "{output:?}");
        }
        assert_eq!(Reply::read("SEND_AS_IS", false, false), Reply::Unclear);
    }
}
