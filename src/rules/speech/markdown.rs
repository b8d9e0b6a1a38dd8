//! Participants' Markdown: what in it is code, and HTML that can do nothing but be read.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use ammonia::UrlRelative;
use comrak::{Arena, Node, Options, arena_tree::NodeEdge, nodes::NodeValue};

/// The cleaner and the browser both slow down with the square of the depth.
const MAX_DEPTH: usize = 40;
/// A few bytes of Markdown can stand for a huge table, or repeat a long link.
const MAX_GROWTH: usize = 12;
const SLACK_BYTES: usize = 4096;

static CLEANER: LazyLock<ammonia::Builder> = LazyLock::new(|| {
    let tags = "p br hr h1 h2 h3 h4 h5 h6 em strong del code pre blockquote ul ol li a table thead tbody tr th td";
    let mut cleaner = ammonia::Builder::empty();
    cleaner
        .add_tags(tags.split(' '))
        .generic_attributes(HashSet::new())
        .add_tag_attributes("code", ["class"])
        .attribute_filter(|_, attribute, value| {
            let is_language = |class: &str| class.starts_with("language-") && !class.contains(char::is_whitespace);
            (attribute != "class" || is_language(value)).then_some(value.into())
        })
        .url_schemes(HashSet::from(["http", "https", "mailto"]))
        .url_relative(UrlRelative::Deny)
        .link_rel(Some("noopener noreferrer nofollow"))
        .set_tag_attribute_value("a", "target", "_blank");
    cleaner
});

fn options_for(markdown: &str) -> Options<'static> {
    let mut options = Options::default();
    options.extension.strikethrough = true;
    options.extension.table = max_table_cells(markdown) <= markdown.len() + SLACK_BYTES;
    options.extension.autolink = true;
    options.extension.cjk_friendly_emphasis = true;
    options.render.hardbreaks = true;
    options.render.escape = true;
    options
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Code {
    /// A span, or a block between two fences.
    Delimited,
    /// Code to Markdown, but perhaps not to its writer: indented text, or all that follows a fence left open.
    Undelimited,
}

/// Which of the `signs` in `markdown` are shown as code, by their offsets.
pub fn signs_in_code(markdown: &str, signs: &[char]) -> HashMap<usize, Code> {
    // The parser keeps code as it is written, but not its offset. So each sign takes its own along, as `@17x`.
    let (mut labelled, mut offset) = (String::new(), 0);
    for piece in markdown.split_inclusive(signs) {
        labelled += piece;
        if let Some(before) = piece.strip_suffix(signs) {
            labelled += &format!("{}x", offset + before.len());
        }
        offset += piece.len();
    }
    let (arena, options, mut found) = (Arena::new(), options_for(markdown), HashMap::new());
    let mut note = |text: &str, code: Code| {
        let offsets = text.split(signs).skip(1).filter_map(|label| label.split_once('x')?.0.parse::<usize>().ok());
        found.extend(offsets.map(|offset| (offset, code)));
    };
    for node in comrak::parse_document(&arena, &labelled, &options).descendants() {
        match &node.data().value {
            NodeValue::Code(span) => note(&span.literal, Code::Delimited),
            NodeValue::CodeBlock(block) => {
                let code = if block.fenced && block.closed { Code::Delimited } else { Code::Undelimited };
                note(&block.info, code);
                note(&block.literal, code);
            }
            _ => {}
        }
    }
    found
}

/// Short rows are filled up, so 4 KiB can stand for half a million cells. Such a table is taken as prose.
fn max_table_cells(markdown: &str) -> usize {
    let lines = markdown.lines().flat_map(|line| line.split('\r'));
    let cells_by_line = lines.scan(0, |columns, line| {
        let is_blank = line.trim_matches([' ', '\t']).is_empty();
        *columns = if is_blank { 0 } else { line.matches('|').count().max(*columns) };
        Some(*columns)
    });
    cells_by_line.sum()
}

pub fn to_html(markdown: &str) -> String {
    let (arena, options) = (Arena::new(), options_for(markdown));
    let document = comrak::parse_document(&arena, markdown, &options);
    let mut html = Bounded { text: String::new(), max_bytes: markdown.len() * MAX_GROWTH + SLACK_BYTES };
    if depth(document) <= MAX_DEPTH {
        Vec::from_iter(document.descendants()).into_iter().for_each(|node| image_to_link(&arena, node));
        if comrak::format_html(document, &options, &mut html).is_ok() {
            return CLEANER.clean(&html.text).to_string();
        }
    }
    let mut escaped = String::new();
    comrak::html::escape(&mut escaped, markdown).expect("a string takes any text");
    format!("<pre><code>{escaped}</code></pre>")
}

fn depth(document: Node<'_>) -> usize {
    let depths = document.traverse().scan(0, |depth, edge| {
        *depth = if matches!(edge, NodeEdge::Start(_)) { *depth + 1 } else { *depth - 1 };
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

/// Loading an image would tell its host who is reading.
fn image_to_link<'a>(arena: &'a Arena<'a>, node: Node<'a>) {
    let NodeValue::Image(link) = node.data().value.clone() else { return };
    if node.first_child().is_none() {
        node.append(arena.alloc(NodeValue::Text(link.url.clone().into()).into()));
    }
    node.data_mut().value = NodeValue::Link(link);
}

struct Bounded {
    text: String,
    max_bytes: usize,
}

impl std::fmt::Write for Bounded {
    fn write_str(&mut self, more: &str) -> std::fmt::Result {
        self.text.push_str(more);
        if self.text.len() <= self.max_bytes { Ok(()) } else { Err(std::fmt::Error) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINK: &str = r#"target="_blank" rel="noopener noreferrer nofollow""#;

    #[test]
    fn markdown_renders_and_markup_stays_text() {
        for (markdown, html) in [
            ("**注意：**请", "<p><strong>注意：</strong>请</p>".to_owned()),
            ("one\ntwo", "<p>one<br>\ntwo</p>".into()),
            ("```rust\na<b\n```", "<pre><code class=\"language-rust\">a&lt;b\n</code></pre>".into()),
            ("Vec<T> <img src=x onerror=go()>", "<p>Vec&lt;T&gt; &lt;img src=x onerror=go()&gt;</p>".into()),
            ("<script>go()</script>", "&lt;script&gt;go()&lt;/script&gt;".into()),
            ("[a](javascript:go())", format!("<p><a {LINK}>a</a></p>")),
            ("[a](/v1/me)", format!("<p><a {LINK}>a</a></p>")),
            ("![a](https://x.test/a)", format!("<p><a href=\"https://x.test/a\" {LINK}>a</a></p>")),
            ("![](https://x.test/a)", format!("<p><a href=\"https://x.test/a\" {LINK}>https://x.test/a</a></p>")),
        ] {
            assert_eq!(to_html(markdown).trim_end(), html, "{markdown}");
        }
    }

    #[test]
    fn a_sign_is_in_code_exactly_where_it_is_shown_as_code() {
        for (markdown, is_code) in [
            ("张三 `a\n@bob`", true),
            ("> - `@bob`", true),
            ("-\t\t@bob", true),
            ("[a]: /b\n`@bob`", true),
            ("a\r```\r@bob", true),
            ("| a |\n|---|\n| `\\| @bob` |", true),
            ("| a | b |\n|---|---|\n| `x | @bob` |", false),
            ("| a |\n|---|\n| ` |\n| @bob ` |", false),
            ("| a | b |\n|---|---|\n| ` | `@bob` |", true),
            ("<div>\n`@bob`", false),
            ("\\`@bob`", false),
        ] {
            let html = to_html(markdown);
            let before = html.split_once("@bob").unwrap().0;
            assert_eq!(before.rfind("<code") > before.rfind("</code"), is_code, "{html}");
            let offsets = Vec::from_iter(signs_in_code(markdown, &['@']).into_keys());
            assert_eq!(offsets, Vec::from_iter(markdown.find('@').filter(|_| is_code)), "{markdown}");
        }
    }

    #[test]
    fn a_table_that_would_be_filled_up_hugely_is_searched_for_code_as_prose() {
        let table = |columns: usize, row: &str| {
            format!("{}\n{}\n{}`x | @bob`", "|a".repeat(columns), "|-".repeat(columns), row.repeat(700))
        };
        assert_eq!(signs_in_code(&table(5, "|a|b|c|d|e|\n"), &['@']).len(), 0);
        assert_eq!(signs_in_code(&table(700, "a\n"), &['@']).len(), 1);
    }

    #[test]
    fn what_is_too_deep_or_grows_too_much_is_shown_as_written() {
        let repeated_link = format!("[a]: https://x.test/{}\n\n{}", "a".repeat(900), "[a] ".repeat(90));
        for markdown in [">".repeat(100_000), repeated_link] {
            assert_eq!(to_html(&markdown), format!("<pre><code>{}</code></pre>", markdown.replace('>', "&gt;")));
        }
    }
}
