//! Finding `@name` in Markdown.

use std::{collections::HashSet, ops::Range};

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{Event, Parser, Tag};

use super::{
    limits::{MENTIONS_PER_MESSAGE, NAME_CHARS},
    names::{self, is_joiner, is_name_char},
};

const SIGNS: [char; 2] = ['@', '＠'];
const MOST_UNRESOLVED: usize = 20;

pub struct Mentions<T> {
    pub members: Vec<T>,
    pub unresolved: Vec<String>,
}

/// `member` looks a name's key up in the room.
pub fn find<T: PartialEq>(content: &str, member: impl Fn(&str) -> Option<T>) -> Mentions<T> {
    let mut found = Mentions { members: Vec::new(), unresolved: Vec::new() };
    if !SIGNS.iter().any(|&sign| content.contains(sign)) {
        return found;
    }
    let mut verbatim = verbatim_ranges(content).into_iter().peekable();
    let mut words = HashSet::new();
    for (at, sign) in content.match_indices(SIGNS) {
        while verbatim.next_if(|range| range.end <= at).is_some() {}
        let before = content[..at].trim_end_matches(is_joiner).chars().next_back();
        let in_address = before.is_some_and(|c| is_name_char(c) && !is_unspaced(c));
        let after_dashes = content[..at].ends_with("..") || content[..at].ends_with("--");
        if (in_address && !after_dashes) || before == Some('\\') || verbatim.peek().is_some_and(|r| r.contains(&at)) {
            continue;
        }
        let word: String =
            content[at + sign.len()..].chars().take_while(|&c| is_name_char(c)).take(NAME_CHARS + 2).collect();
        if words.len() == MENTIONS_PER_MESSAGE || !words.insert(word.clone()) {
            continue;
        }
        match possible_names(&word).find_map(|name| member(&names::key(name))) {
            Some(one) if found.members.contains(&one) => {}
            Some(one) => found.members.push(one),
            None => {
                let name = possible_names(&word).find(|name| !name.ends_with(is_joiner)).unwrap_or_default();
                let is_domain = before.is_some_and(is_unspaced) && name.contains('.');
                let listed = found.unresolved.iter().any(|other| other == name);
                if !name.is_empty() && !is_domain && !listed && found.unresolved.len() < MOST_UNRESOLVED {
                    found.unresolved.push(name.to_owned());
                }
            }
        }
    }
    found
}

/// The prefixes of `word` at which a name could end, longest first.
fn possible_names(word: &str) -> impl Iterator<Item = &str> {
    word.char_indices().rev().filter_map(|(at, last)| {
        let (name, rest) = word.split_at(at + last.len_utf8());
        let next = rest.trim_start_matches(is_joiner).chars().next();
        let ends = next.is_none_or(is_unspaced) || rest.starts_with("..") || rest.starts_with("--");
        (ends || (is_unspaced(last) && rest.starts_with(char::is_alphabetic))).then_some(name)
    })
}

/// Scripts in which a name runs straight into the next word: Thai, Lao, Chinese, Japanese and Korean.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{E00}'..='\u{EFF}' | '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}'
        | '\u{F900}'..='\u{FAFF}' | '\u{FF66}'..='\u{FF9F}' | '\u{20000}'..='\u{323AF}')
}

/// Code and URLs, by where they start.
fn verbatim_ranges(content: &str) -> Vec<Range<usize>> {
    let mut ranges: Vec<_> = Parser::new(content)
        .into_offset_iter()
        .filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))))
        .map(|(_, range)| range)
        .collect();
    let mut finder = LinkFinder::new();
    finder.kinds(&[LinkKind::Url]).url_must_have_scheme(false);
    // Chinese punctuation ends a URL, although no space follows it.
    let mut start = 0;
    for piece in content.split_inclusive(['，', '。', '、', '；', '：', '！', '？', '（', '）']) {
        let urls = finder.links(piece).filter(|link| link.as_str().contains('/'));
        ranges.extend(urls.map(|link| start + link.start()..start + link.end()));
        start += piece.len();
    }
    ranges.sort_by_key(|range| range.start);
    ranges
}

#[cfg(test)]
mod tests {
    fn find(content: &str) -> (String, String) {
        let members = ["bob", "bob.smith", "张三", "张三丰", "x_"];
        let found = super::find(content, |key| members.into_iter().find(|name| *name == key));
        (found.members.join(" "), found.unresolved.join(" "))
    }

    #[test]
    fn a_mention_is_a_whole_name_in_prose() {
        for (content, members, unresolved) in [
            ("@bob", "bob", ""),
            ("hi @BOB, and (@bob) again", "bob", ""),
            ("thanks @bob.", "bob", ""),
            ("well...@bob...what?", "bob", ""),
            ("**@bob** and _@x__", "bob x_", ""),
            ("@bob.smith @bob's", "bob.smith bob", ""),
            ("@bobby @bob-2 @bob.jones.", "", "bobby bob-2 bob.jones"),
            ("请@bob看一下", "bob", ""),
            ("＠ｂｏｂ さん", "bob", ""),
            ("@张三丰你好，@张三你好", "张三丰 张三", ""),
            ("@张三2", "", "张三2"),
            ("见https://example.com/a，@bob看看", "bob", ""),
            ("@bob/@张三", "bob 张三", ""),
            ("`@bob` and ``a ` @bob``", "", ""),
            ("```\n@bob\n```\n@张三", "张三", ""),
            ("https://example.com/@bob example.com/@bob [x](https://example.com/?u=@bob)", "", ""),
            ("alice@bob.smith a_@bob 李四@example.com", "", ""),
            ("\\@bob @ @@", "", ""),
        ] {
            assert_eq!(find(content), (members.into(), unresolved.into()), "{content}");
        }
    }
}
