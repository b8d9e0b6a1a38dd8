//! Telling a model's answer from the reasoning that it prints around it.

const MARKS: [(&str, &str); 6] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<reasoning>", "</reasoning>"),
    ("<thought>", "</thought>"),
    ("[think]", "[/think]"),
    // As `ollama run` prints it.
    ("thinking...\n", "...done thinking."),
];

/// A block of reasoning starts a line, outside any fence. So a text can still speak of the tags.
pub fn without_reasoning(output: &str) -> String {
    // Offsets hold for both, as only ASCII letters change.
    let lower = output.to_ascii_lowercase();
    let (mut answer, mut at, mut is_fenced) = (String::new(), end_of_unopened_block(&lower), false);
    while at < output.len() {
        let rest = lower[at..].trim_start_matches([' ', '\t']);
        let opened = MARKS.iter().find(|(open, _)| !is_fenced && rest.starts_with(open));
        match opened.map(|(open, close)| (*open, rest.find(close).map(|start| &rest[start + close.len()..]))) {
            Some((_, Some(after))) => at = output.len() - after.trim_start_matches(' ').len(),
            // The model was cut off while it reasoned.
            Some((open, None)) if open.starts_with('<') && (answer.trim().is_empty() || is_alone(open, rest)) => break,
            _ => {
                let end = lower[at..].find('\n').map_or(output.len(), |end| at + end + 1);
                is_fenced ^= is_fence(rest);
                answer += &output[at..end];
                at = end;
            }
        }
    }
    answer
}

pub fn is_fence(line: &str) -> bool {
    let line = line.lines().next().unwrap_or_default().trim_start();
    line.starts_with("~~~") || line.strip_prefix("```").is_some_and(|rest| !rest.trim_start_matches('`').contains('`'))
}

fn is_alone(tag: &str, text: &str) -> bool {
    text.lines().next().is_some_and(|line| line.trim() == tag)
}

/// Some chat templates open the block in the prompt, so that the output only closes it.
fn end_of_unopened_block(lower: &str) -> usize {
    let (open, close) = MARKS[0];
    let Some((before, after)) = lower.split_once(close) else { return 0 };
    let is_in_code = before.matches('`').count() % 2 == 1;
    let is_in_sentence = before.ends_with([' ', '"', '\'']) && !after.starts_with(['\r', '\n']);
    if before.contains(open) || is_in_code || is_in_sentence { 0 } else { before.len() + close.len() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_goes_in_every_form() {
        for output in [
            "<think>hm</think>Tea.",
            "  <THINK>\nhm\n```\n</THINK>\n\nTea.",
            "<thinking>a</thinking> <reasoning>b</reasoning> Tea.",
            "The user wants 茶.\n</think>\n\nTea.",
            "hm.</think>Tea.",
            "Thinking...\nhm\n...done thinking.\n\nTea.",
            "Tea.\n<think>Was that right?</think>",
            "Tea.\n<think>\nWas that",
        ] {
            assert_eq!(without_reasoning(output).trim(), "Tea.", "{output:?}");
        }
        assert_eq!(without_reasoning("<think>cut off"), "");
    }

    #[test]
    fn talk_of_the_tags_stays() {
        for text in [
            "Strip <think> and </think> first.",
            "It ends at `</think>`.",
            "It ends at </think> as a rule.",
            "Like this:\n```\n<think>hm</think>\n```\n",
            "Two tags matter.\n<think> opens it.",
            "Thinking...\nNo, tea.",
        ] {
            assert_eq!(without_reasoning(text), text);
        }
    }
}
