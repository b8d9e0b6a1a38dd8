//! Finding `@name` in Markdown.

use std::{collections::HashSet, ops::Range};

use linkify::{LinkFinder, LinkKind};

use crate::{
    PersonId, Room,
    limits::{MENTIONS_PER_MESSAGE, NAME_CHARS},
    markdown::{self, Code},
    names::{self, is_joiner, is_name_char},
    wire,
    writing::without_escapes,
};

const SIGNS: [char; 2] = ['@', '＠'];
/// The word that mentions every member.
const ALL: &str = "all";
const MAX_UNRESOLVED: usize = 20;
/// What may open a name, as in `@**bob**` or `@<bob>`.
const WRAPPERS: [char; 7] = ['*', '"', '\'', '“', '<', '[', '{'];

pub struct Mentions<T> {
    pub members: Vec<T>,
    /// The @words that may have been meant for someone, and notify nobody.
    pub unresolved: Vec<String>,
}

/// How sure it is that an @word addresses someone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Certainty {
    /// It is code or part of a URL.
    No,
    /// It could as well be a package or an address. If it names a member, the sender is told.
    Doubtful,
    Yes,
}

/// `member` looks a name's key up in the room.
pub fn find<T: PartialEq>(content: &str, member: impl Fn(&str) -> Option<T>) -> Mentions<T> {
    let mut found = Mentions { members: Vec::new(), unresolved: Vec::new() };
    if !SIGNS.iter().any(|&sign| content.contains(sign)) {
        return found;
    }
    let content = as_meant(content);
    let code = markdown::signs_in_code(&content, &SIGNS);
    let mut urls = url_ranges(&content).into_iter().peekable();
    let (mut words, mut doubtful, mut last_end) = (HashSet::new(), Vec::new(), None);
    for (at, sign) in content.match_indices(SIGNS) {
        while urls.next_if(|url| url.end <= at).is_some() {}
        let is_in_url = urls.peek().is_some_and(|url| url.contains(&at));
        let (before, after) = (&content[..at], &content[at + sign.len()..]);
        let bare = after.trim_start_matches(WRAPPERS);
        let start = bare.strip_prefix(' ').unwrap_or(bare);
        let word =
            &start[..start.chars().take_while(|&c| is_name_char(c)).take(NAME_CHARS + 2).map(char::len_utf8).sum()];
        let rest = &start[word.len()..];
        let is_next_in_list = last_end == Some(before.strip_suffix('/').unwrap_or(before).len());
        let certainty = match code.get(&at) {
            _ if before.ends_with('\\') => Certainty::No,
            Some(Code::Delimited) => Certainty::No,
            Some(Code::Undelimited) => Certainty::Doubtful,
            None if is_in_url && before.ends_with([',', ';', ')']) => Certainty::Doubtful,
            None if is_in_url => Certainty::No,
            None if start.len() < bare.len() || is_scope(word, rest) => Certainty::Doubtful,
            None if continues_address(before) && !is_next_in_list => Certainty::Doubtful,
            None => Certainty::Yes,
        };
        if certainty == Certainty::Yes {
            last_end = Some(content.len() - rest.len());
        }
        if certainty == Certainty::No || !words.insert((word, certainty)) {
            continue;
        }
        match possible_names(word).find_map(|name| Some((name, member(&names::key(name))?))) {
            Some((_, one)) if found.members.contains(&one) => {}
            Some((_, one)) if certainty == Certainty::Yes && found.members.len() < MENTIONS_PER_MESSAGE => {
                found.members.push(one);
            }
            Some(named) => doubtful.push(named),
            None => {
                let name = possible_names(word).find(|name| !name.ends_with(is_joiner)).unwrap_or_default();
                let is_domain = name.contains('.') && before.ends_with(is_name_char);
                if certainty == Certainty::Yes && !name.is_empty() && !is_domain {
                    report(&mut found.unresolved, name);
                }
            }
        }
    }
    for (name, _) in doubtful.iter().filter(|(_, one)| !found.members.contains(one)) {
        report(&mut found.unresolved, name);
    }
    found
}

/// How many it could mention, without parsing it.
pub(crate) fn at_most_in(text: &str) -> usize {
    let mut signs = 0;
    for (at, sign) in SIGNS.iter().flat_map(|&sign| text.match_indices(sign)) {
        let word = text[at + sign.len()..].trim_start_matches(WRAPPERS).get(..ALL.len());
        if word.is_some_and(|word| word.eq_ignore_ascii_case(ALL)) {
            return MENTIONS_PER_MESSAGE;
        }
        signs += 1;
    }
    signs
}

impl Room {
    /// In a room with more members than a message may mention, `@all` notifies nobody, and its author is told.
    pub(crate) fn mentioned_in(&self, text: &str, author: PersonId) -> Mentions<PersonId> {
        let found = find(text, |key| if key == ALL { Some(None) } else { self.by_name.get(key).copied().map(Some) });
        let (mut members, mut unresolved) = (Vec::from_iter(found.members.iter().flatten().copied()), found.unresolved);
        if found.members.contains(&None) {
            let named: HashSet<_> = members.iter().copied().chain([author]).collect();
            let others = self.roll().filter(|it| it.standing == wire::Standing::Member && !named.contains(&it.who));
            let mut others = Vec::from_iter(others.map(|member| member.who));
            others.sort_unstable();
            match members.len() + others.len() {
                ..=MENTIONS_PER_MESSAGE => members.extend(others),
                _ => report(&mut unresolved, ALL),
            }
        }
        Mentions { members, unresolved }
    }
}

/// For a request that is repeated: the @words of what was posted that are not among its `mentions`.
pub fn unresolved_in(event: &wire::Event) -> Vec<String> {
    let all = (!event.mentions.is_empty()).then(|| ALL.to_owned());
    let mentioned: HashSet<_> = event.mentions.iter().map(|name| names::key(name)).chain(all).collect();
    find(event.content.as_deref().filter(|_| !event.sealed).unwrap_or_default(), |key| mentioned.get(key)).unresolved
}

fn report(unresolved: &mut Vec<String>, name: &str) {
    if unresolved.len() < MAX_UNRESOLVED && !unresolved.iter().any(|other| other == name) {
        unresolved.push(name.to_owned());
    }
}

/// Without colour codes, and without the escapes that a shell or a model left in. A break that was written out becomes
/// a mark that ends a word and a URL, as a real one would change what is code.
pub fn as_meant(content: &str) -> String {
    let breaks = [r"\n", r"\r", r"\t"].iter().fold(without_escapes(content), |text, escape| text.replace(escape, "；"));
    breaks.replace(r"\_", "_")
}

/// As in `git@host` or `node_modules/@types`. No address has a dot or a dash before its sign.
fn continues_address(before: &str) -> bool {
    let is_written_colour_code = before
        .strip_suffix('m')
        .is_some_and(|code| code.trim_end_matches(|c: char| c.is_ascii_digit() || c == ';').ends_with('['));
    let last = before.trim_end_matches(['_', '/']).chars().next_back();
    !is_written_colour_code && last.is_some_and(|c| is_name_char(c) && !is_joiner(c) && !is_unspaced(c))
}

/// As in `@types/node`.
fn is_scope(word: &str, rest: &str) -> bool {
    let package = rest.strip_prefix('/').unwrap_or_default();
    word.is_ascii() && package.starts_with(|c: char| c.is_ascii_alphanumeric() || "_*{".contains(c))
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

/// By where they start.
fn url_ranges(content: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut finder = LinkFinder::new();
    finder.kinds(&[LinkKind::Url]).url_must_have_scheme(false);
    // Chinese punctuation ends a URL, although no space follows it.
    let mut start = 0;
    for piece in content.split_inclusive(['，', '。', '、', '；', '：', '！', '？', '（', '）']) {
        let urls = finder.links(piece).filter(|link| link.as_str().contains('/'));
        ranges.extend(urls.map(|link| start + link.start()..start + link.end()));
        start += piece.len();
    }
    ranges
}

#[cfg(test)]
mod tests {
    fn find(content: &str) -> (String, String) {
        let members = ["bob", "bob.smith", "张三", "张三丰", "x_", "types"];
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
            ("alice@bob.example a.@example.com 李四@example.com react@latest", "", ""),
            ("\\@bob @ @@", "", ""),
        ] {
            assert_eq!(find(content), (members.into(), unresolved.into()), "{content}");
        }
    }

    #[test]
    fn a_mention_is_made_whatever_clings_to_it() {
        for content in [
            r"done\n@bob",
            r"done\r\n\t@bob\nthanks",
            r"see https://example.com/a\n@bob",
            r"```\ncode\n```\n@bob",
            "1.@bob",
            "done.@bob",
            "next-@bob",
            "\x1b[1;31m@bob\x1b[0m",
            "@\x1b[1mbob\x1b[0m",
            "\x1b]0;a title without an end\n@bob",
            r"\u001b[31m@bob",
            "@**bob**",
            "@<bob>",
            "root@bob, so @bob",
        ] {
            assert_eq!(find(content), ("bob".into(), String::new()), "{content}");
        }
        assert_eq!(find(r"@bob@types @x\_"), ("bob types x_".into(), String::new()));
        assert_eq!(find(r"done\n@nobody 2.@other"), (String::new(), "nobody other".into()));
    }

    #[test]
    fn what_may_be_something_else_is_reported_if_it_names_a_member() {
        for written in [
            "npm i @NAME/node",
            "@NAME/*",
            "ls node_modules/@NAME",
            "thanks@NAME",
            "a_@NAME",
            "meet @ NAME",
            "https://example.com/a,@NAME",
            "Done.\n\n    @NAME please look",
            "```\nno end\n@NAME",
        ] {
            assert_eq!(find(&written.replace("NAME", "types")), (String::new(), "types".into()), "{written}");
            assert_eq!(find(&written.replace("NAME", "babel")), (String::new(), String::new()), "{written}");
        }
    }

    #[test]
    fn no_number_of_other_words_hides_a_mention() {
        let others: String = (0..2000).map(|n| format!("@w{n} ")).collect();
        assert_eq!(find(&format!("{others}@bob")).0, "bob");
        let everyone = super::find(&others, |key| Some(key.to_owned()));
        assert_eq!((everyone.members.len(), everyone.unresolved[0].as_str()), (1000, "w1000"));
    }
}
