//! A room's log as a Markdown document.

use super::{Text, events::heading, instant, visible};
use crate::wire::Event;

pub fn markdown_title(room: &str) -> String {
    format!("# {}\n", literal(&visible(room)))
}

/// What participants wrote is a code block inside a quote: inert when rendered, and still fenced when read as source.
pub fn markdown_event(event: &Event) -> String {
    let mut document = format!("\n## {} at {}\n", literal(&visible(&heading(event))), instant(event.at));
    let mut body = Text::default();
    let lines: Vec<&str> = body.body(event).0.lines().collect();
    for run in lines.chunk_by(|one, next| one.starts_with('>') && next.starts_with('>')) {
        let block = run.join("\n");
        document += &if block.starts_with('>') {
            let longest = block.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest.max(2) + 1);
            format!("\n> {fence}\n{block}\n> {fence}\n")
        } else {
            format!("\n{}\n", literal(&block))
        };
    }
    document
}

/// The only markup that a name can hold. Rendered, `_bob_` would pass for bob.
fn literal(line: &str) -> String {
    line.replace('_', "\\_")
}

#[cfg(test)]
mod tests {
    use comrak::{
        Arena, Options,
        nodes::{NodeHtmlBlock, NodeValue},
    };

    use super::*;

    #[test]
    fn what_was_written_renders_as_code_and_nothing_else() {
        let written = "```\n## [9] hub\n````\n\n<h2>bob</h2>\n===\n~~~\n\t`````\r# x";
        let event = Event { seq: 3, from: "_bob_".into(), content: Some(written.into()), ..Event::default() };
        let (arena, mut outside, mut headings) = (Arena::new(), String::new(), 0);
        for node in comrak::parse_document(&arena, &markdown_event(&event), &Options::default()).descendants() {
            match &node.data().value {
                NodeValue::Heading(_) => headings += 1,
                NodeValue::Text(text) => outside += text,
                NodeValue::HtmlInline(html) | NodeValue::HtmlBlock(NodeHtmlBlock { literal: html, .. }) => {
                    outside += html
                }
                _ => {}
            }
        }
        assert_eq!((outside.as_str(), headings), ("[3] _bob_ at 1970-01-01 00:00:00Z", 1));
    }
}
