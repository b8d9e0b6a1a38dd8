//! Each panics on an input that breaks it. One that needs several texts takes a line for each.

use comrak::{Arena, Options, nodes::NodeValue};

use plenum_protocol::{
    Deadline, names, text,
    wire::{Event, Time},
};
use plenum_rules::{
    glob, mentions,
    receipt::{self, Marks},
    resource, search,
};

/// A name that was accepted can be looked up and mentioned as it is shown, and passes for nothing else.
pub fn names(input: &str) {
    let Ok(name) = names::validate(input) else { return };
    let key = names::key(&name);
    assert_eq!(names::validate(&name).as_ref(), Ok(&name));
    assert_eq!((&names::key(input), &names::key(&key)), (&key, &key));
    assert!(!key.contains([':', '+', '/', ',', ' ']) && uuid::Uuid::try_parse(&key).is_err(), "{key:?}");
    assert!(key != names::HUB || names::validate_participant(input).is_err());
    let found = mentions::find(&format!("Hello @{name} there"), |given| (given == key).then_some(()));
    assert_eq!(found.members.len(), 1, "{name:?} cannot be mentioned");
}

/// Only what was written after a sign is a mention, never code; and nothing that follows can undo one.
pub fn mentions(input: &str) {
    const MEMBERS: [&str; 4] = ["bob", "bob.smith", "张三", "x_"];
    let member = |key: &str| MEMBERS.into_iter().find(|name| *name == key);
    let found = mentions::find(input, member);
    let meant = mentions::as_meant(input);
    let after_signs = meant.split(['@', '＠']).skip(1).map(|rest| rest.trim_start_matches(|c| !names::is_name_char(c)));
    let after_signs = Vec::from_iter(after_signs);
    for (place, name) in found.members.iter().enumerate() {
        let is_written = |rest: &&str| {
            rest.char_indices().take(80).any(|(at, last)| names::key(&rest[..at + last.len_utf8()]) == *name)
        };
        assert!(after_signs.iter().any(is_written) && !found.members[..place].contains(name), "{name}");
    }
    for word in &found.unresolved {
        let is_mentioned = member(&names::key(word)).is_some_and(|name| found.members.contains(&name));
        assert!(!is_mentioned && after_signs.iter().any(|rest| rest.starts_with(word)), "{word}");
    }
    assert_eq!(mentions::find(&format!("@bob\n\n{input}"), member).members.first(), Some(&"bob"));
    let fence = "`".repeat(input.len() + 3);
    let in_code = mentions::find(&format!("{fence}\n{input}\n{fence}"), member);
    assert_eq!((in_code.members, in_code.unresolved), (vec![], vec![]));
}

/// A deadline lies within ten years, and means the same in both forms in which the hub hands one back.
pub fn deadlines(input: &str) {
    let now = Time::from_unix_millis(1_893_456_000_000);
    let read = |given: &str| Deadline::from_now("deadline", given, now);
    match read(input) {
        Err(refusal) => assert!(refusal.code == "bad_deadline" && refusal.detail.len() < 1000, "{refusal}"),
        Ok(at) => {
            let millis = at.unix_millis() - now.unix_millis();
            assert!((1..=3653 * 86_400_000).contains(&millis));
            for same in [at.to_string(), format!("{}s", millis as f64 / 1e3), format!(" {input}\n")] {
                assert_eq!(read(&same), Ok(at), "{same}");
            }
        }
    }
}

/// Two resources and a path. They overlap at least where the slow and obvious matcher finds the path in both.
pub fn globs(input: &str) {
    let paths = |list: &str| glob::Paths::new(resource::entries(list));
    let overlap = |a: &str, b: &str| paths(a).overlap(&paths(b));
    let resources = Vec::from_iter(input.split('\n').filter_map(|line| resource::normalize(line).ok()));
    for resource in &resources {
        assert!(overlap(resource, resource) && overlap(resource, "**"), "{resource}");
    }
    let [a, b, path, ..] = &resources[..] else { return };
    assert_eq!(overlap(a, b), overlap(b, a));
    let is_simple =
        |text: &&String| text.len() <= 16 && text.chars().all(|c| c.is_ascii_alphanumeric() || "/*?".contains(c));
    if !path.contains(['*', '?']) && [a, b, path].iter().all(is_simple) {
        assert!(overlap(a, path) || !covers(a, path));
        assert!(overlap(a, b) || !(covers(a, path) && covers(b, path)));
    }
}

fn covers(glob: &str, path: &str) -> bool {
    fn matches<T>(pattern: &[T], given: &[T], is_star: fn(&T) -> bool, agree: fn(&T, &T) -> bool) -> bool {
        match pattern {
            [] => given.is_empty(),
            [star, rest @ ..] if is_star(star) => {
                (0..=given.len()).any(|taken| matches(rest, &given[taken..], is_star, agree))
            }
            [one, rest @ ..] => {
                given.first().is_some_and(|first| agree(one, first)) && matches(rest, &given[1..], is_star, agree)
            }
        }
    }
    let parts = |text: &str| Vec::from_iter(text.split('/').map(|part| Vec::from_iter(part.chars())));
    let agree =
        |pattern: &Vec<char>, part: &Vec<char>| matches(pattern, part, |&c| c == '*', |&a, &b| a == '?' || a == b);
    matches(&parts(glob), &parts(path), |part| *part == ['*'; 2], agree)
}

/// A query and a text. The index offers whatever matches, and a text is found by quoting it.
pub fn search(input: &str) {
    let (typed, text) = input.split_once('\n').unwrap_or((input, input));
    let is_found_by = |typed: &str| {
        let query = search::Query::parse(typed).ok()?;
        let Some(found_at) = query.find(text) else { return Some(false) };
        let mut indexed = Vec::new();
        search::Key::each_in(text, |key| indexed.push(key));
        assert!(
            query.keys().iter().all(|keys| indexed.iter().any(|key| keys.contains(key))),
            "the index would miss it"
        );
        let mut event = Event { content: Some(text.into()), ..Event::default() };
        search::cut_around(&mut event, found_at);
        let is_part =
            |shown: &str| text.contains(shown) || plenum_protocol::writing::without_escapes(text).contains(shown);
        assert!(event.content.is_some_and(|shown| shown.len() <= 606 && is_part(shown.trim_matches('…'))));
        Some(true)
    };
    is_found_by(typed);
    if !search::plain(text).contains(['"', '“', '”']) {
        assert_ne!(is_found_by(&format!("\" {text}\"")), Some(false));
    }
}

/// A send key is sealed the same way. It reads back only for its holder, as its kind, and as it was written.
pub fn receipts(input: &str) {
    if let Ok(marks) = receipt::read(1, input) {
        assert_eq!(receipt::read(1, &receipt::write(1, &marks)), Ok(marks));
    }
    let (words, rest) = input.as_bytes().as_chunks();
    let pairs = Vec::from_iter(words.iter().map(|&word| (i64::from_le_bytes(word), rest.len() as i64)));
    let marks = Marks { items: pairs.clone(), rooms: pairs };
    let written = receipt::write(1, &marks);
    assert_eq!(receipt::read(1, &written), Ok(marks));
    assert!(receipt::read(2, &written).is_err() && receipt::read(1, &written[..written.len() - 1]).is_err());
    assert_eq!(receipt::unseal::<i64>('k', 1, &written), None);
    // Anyone can compute the check, so it may cover any bytes. They cannot stand for more numbers than they are.
    if let Some(forged) = input.as_bytes().first_chunk::<32>()
        && let Ok(Marks { items, rooms }) = receipt::read(1, &receipt::seal('r', 1, forged))
    {
        assert!(items.len() + rooms.len() < forged.len());
    }
}

/// Whatever a participant writes stays fenced: as text, as JSON, and in an exported Markdown document.
pub fn export(input: &str) {
    let event = Event { seq: 3, from: "bob".into(), content: Some(input.into()), ..Event::default() };
    let acts = |c: char| (c.is_control() && c != '\n' && c != '\t') || "\u{2028}\u{202E}".contains(c);
    let (shown, json) = (text::event("general", &event), text::json(&input.into()));
    assert!(shown.lines().skip(1).all(|line| line.starts_with('>')) && !shown.contains(acts), "{shown}");
    assert!(serde_json::from_str::<String>(&json).is_ok_and(|read| read == input) && !json.contains(acts));

    let (arena, mut outside) = (Arena::new(), String::new());
    for node in comrak::parse_document(&arena, &text::markdown_event(&event), &Options::default()).descendants() {
        match &node.data().value {
            NodeValue::Text(words) => outside += words,
            NodeValue::Document | NodeValue::Heading(_) | NodeValue::BlockQuote | NodeValue::CodeBlock(_) => {}
            other => panic!("{other:?}"),
        }
    }
    assert_eq!(outside, "[3] bob at 1970-01-01 00:00:00Z");
}
