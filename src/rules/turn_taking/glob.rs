//! Whether two paths or globs could cover the same thing. The hub sees no disk, so a path has several readings, and any
//! two that meet are an overlap.

use std::cell::Cell;

use caseless::Caseless;
use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use crate::writing::is_invisible;

const ANY_DEPTH: &str = "**";
const WORD_BREAKS: &str = " |<>\"'`“”‘’「」《》";
/// Two globs take up to the product of their lengths. Whatever is still undecided after this many steps overlaps.
const MAX_STEPS: usize = 30_000_000;

/// Some paths, ready to be compared with many others.
pub struct Paths {
    readings: Vec<Reading>,
    steps_left: Cell<usize>,
}

struct Reading {
    parts: Vec<String>,
    /// The parts at which the path within the project may begin.
    starts: Vec<usize>,
    is_absolute: bool,
}

impl Paths {
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a str>) -> Self {
        Self { readings: paths.into_iter().flat_map(readings).collect(), steps_left: MAX_STEPS.into() }
    }

    pub fn overlap(&self, others: &Paths) -> bool {
        self.readings.iter().any(|own| others.readings.iter().any(|other| self.meet(own, other)))
    }

    fn meet(&self, a: &Reading, b: &Reading) -> bool {
        // Two absolute paths must have more in common than that each ends in "everything".
        let says_enough = |path: &Reading, start: usize| {
            !(a.is_absolute && b.is_absolute) || start == 0 || !is_stars(&path.parts[start])
        };
        let is_below = |inner: &[String], outer: &[String]| {
            outer.len() <= inner.len() && outer.iter().zip(inner).rev().all(|(a, b)| a == b && !is_glob(a))
        };
        if !self.spend(a.parts.len() * b.parts.len()) {
            return true;
        }
        let starts = a.starts.iter().flat_map(|&i| b.starts.iter().map(move |&j| (i, j)));
        let starts = Vec::from_iter(starts.filter(|&(i, j)| says_enough(a, i) && says_enough(b, j)));
        // Even what has the name of a file is a folder if something is written as lying below it.
        starts.iter().any(|&(i, j)| is_below(&a.parts[i..], &b.parts[j..]) || is_below(&b.parts[j..], &a.parts[i..]))
            || intersect(&a.parts, &b.parts, starts, |part| part == ANY_DEPTH, |a, b| self.parts_meet(a, b))
    }

    fn parts_meet(&self, a: &str, b: &str) -> bool {
        if !is_glob(a) && !is_glob(b) {
            return a == b;
        }
        let chars = |part: &str| Vec::from_iter(part.chars());
        !self.spend(a.len() * b.len())
            || intersect(&chars(a), &chars(b), vec![(0, 0)], |&c| c == '*', |&a, &b| a == b || a == '?' || b == '?')
    }

    fn spend(&self, steps: usize) -> bool {
        self.steps_left.replace(self.steps_left.get().saturating_sub(steps)) > steps
    }
}

fn readings(path: &str) -> Vec<Reading> {
    let mut spellings = vec![folded(path), folded(&percent_decode_str(path).decode_utf8_lossy())];
    spellings.extend(Vec::from_iter(spellings.iter().flat_map(|path| paths_within(path))));
    spellings.sort();
    spellings.dedup();
    spellings.extend(Vec::from_iter(spellings.iter().filter_map(|path| with_classes_as_wildcards(path))));
    spellings.iter().filter_map(|path| Reading::of(path)).collect()
}

/// "a.rs b.rs" is one name with a space, or two. So it is with a line break that was written out.
fn paths_within(path: &str) -> Vec<String> {
    let mut spaced = path.to_owned();
    for (at, _) in path.match_indices("/n") {
        if has_extension(path[..at].rsplit('/').next().unwrap_or_default()) {
            spaced.replace_range(at..at + 2, "  ");
        }
    }
    let words = spaced.split(|c| WORD_BREAKS.contains(c)).flat_map(|word| word.split("](")).map(without_label);
    words.filter(|word| word.contains(['/', '.', '*'])).map(Into::into).collect()
}

/// `@a.rs`, `(a.rs)` and `file:a.rs` may all be `a.rs`.
fn without_label(word: &str) -> &str {
    let word = word.trim_matches(['(', ')', '[', ']']);
    ["@", "file:", "path:", "dir:"].iter().find_map(|label| word.strip_prefix(label)).unwrap_or(word)
}

/// The form in which paths compare.
pub fn folded(path: &str) -> String {
    let path: String = path.chars().filter(|&c| !is_invisible(c)).nfkc().default_case_fold().nfkc().collect();
    path.replace('\\', "/")
}

/// `[id].tsx` is a file's name, or a glob.
fn with_classes_as_wildcards(path: &str) -> Option<String> {
    let (before, rest) = path.split_once('[')?;
    let (_, after) = rest.split_once(']')?;
    Some(format!("{before}?{}", with_classes_as_wildcards(after).as_deref().unwrap_or(after)))
}

impl Reading {
    fn of(path: &str) -> Option<Self> {
        let (mut written, is_absolute) = (tidy(path), is_absolute(path));
        let (last, detail) = without_place(written.pop()?);
        written.extend([last].into_iter().chain(detail));
        let is_file = has_extension(last) && !path.ends_with('/');
        let mut parts: Vec<String> = Vec::new();
        // As in .gitignore, `*.rs` is at any depth.
        if written.len() == 1 && is_file && is_glob(last) {
            parts.push(ANY_DEPTH.into());
        }
        for part in written {
            match part.rsplit_once(ANY_DEPTH) {
                _ if part == ".." => parts.push(ANY_DEPTH.into()),
                Some((_, end)) if part != ANY_DEPTH => parts.extend([ANY_DEPTH.into(), format!("*{end}")]),
                _ => parts.push(part.into()),
            }
        }
        parts.extend((!is_file).then(|| ANY_DEPTH.into()));
        // Any folder on an absolute path may be the project's root, the last one too.
        let starts = if is_absolute { parts.len() } else { 1 };
        Some(Self { parts, starts: (0..starts).collect(), is_absolute })
    }
}

/// `a.rs:10-20`, `a.rs#L10` and `a.rs::main` are `a.rs`. `port:80` lies below `port`, and beside `port:443`.
fn without_place(name: &str) -> (&str, Option<&str>) {
    let name = Some(name.trim_end_matches('.')).filter(|name| !name.is_empty()).unwrap_or(name);
    let Some((stem, place)) = name.split_once([':', '#', '(']).filter(|(stem, _)| !stem.is_empty()) else {
        return (name, None);
    };
    let is_range = place.contains(['-', '–']) && place.chars().all(|c| c.is_ascii_digit() || "l-–".contains(c));
    (stem.trim_end(), (!has_extension(stem.trim_end()) && !is_range && !place.is_empty()).then_some(place))
}

/// The parts of a path, without `.` and, as far as it can be followed, `..`.
pub fn tidy(path: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for part in path.split('/').map(str::trim) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last: &&str| !is_glob(last) && *last != "..") => _ = parts.pop(),
            part => parts.push(part),
        }
    }
    parts
}

/// It does not begin at the project's root. A device or a URL is in no project, so it is only a name.
pub fn is_absolute(path: &str) -> bool {
    let first = tidy(path).first().copied().unwrap_or_default();
    let is_rooted = path.starts_with(['/', '~', '$', '%']) && !path.starts_with("/dev/");
    let is_drive = first.len() == 2 && first.ends_with(':') && path.contains('/');
    is_rooted || is_drive || first == ".."
}

/// `a.rs`, but not `.github`, `v1.2` or `conf.d`.
pub fn has_extension(name: &str) -> bool {
    let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
    !stem.is_empty() && extension != "d" && extension.starts_with(|c: char| c.is_alphabetic() || "*?".contains(c))
}

fn is_glob(part: &str) -> bool {
    part.contains(['*', '?'])
}

fn is_stars(part: &str) -> bool {
    part.bytes().all(|byte| byte == b'*')
}

/// Whether some sequence matches both patterns, in which a star stands for any run, from any of `places` on. It visits
/// each pair of places once.
fn intersect<T>(
    a: &[T],
    b: &[T],
    mut places: Vec<(usize, usize)>,
    is_star: impl Fn(&T) -> bool,
    agree: impl Fn(&T, &T) -> bool,
) -> bool {
    let mut visited = vec![false; (a.len() + 1) * (b.len() + 1)];
    while let Some((i, j)) = places.pop() {
        if std::mem::replace(&mut visited[i * (b.len() + 1) + j], true) {
            continue;
        }
        match (a.get(i), b.get(j)) {
            (None, None) => return true,
            // A star either ends here or takes in what the other side has.
            (Some(x), Some(y)) if is_star(x) || is_star(y) => places.extend([(i + 1, j), (i, j + 1)]),
            (Some(x), Some(y)) if agree(x, y) => places.push((i + 1, j + 1)),
            (Some(x), None) if is_star(x) => places.push((i + 1, j)),
            (None, Some(y)) if is_star(y) => places.push((i, j + 1)),
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::{super::resource, *};

    fn check(expected: bool, pairs: &[(&str, &str)]) {
        let paths = |given| Paths::new(resource::entries(&resource::normalize(given).unwrap()));
        for (a, b) in pairs {
            assert_eq!((paths(a).overlap(&paths(b)), paths(b).overlap(&paths(a))), (expected, expected), "{a} and {b}");
        }
    }

    #[test]
    fn two_resources_overlap_if_some_path_may_be_in_both() {
        check(
            true,
            &[
                ("src/ledger/**", "src/ledger/writer.rs"),
                ("src/ledger/**", "src/ledger"),
                ("src/ledger/", r".\src\ledger\a\b.rs"),
                ("src/ledger", "src/ledger/*.rs"),
                ("src/ledger/", "src/**/*.rs"),
                ("src/ledger", "**/writer.rs"),
                (".github", "**/*.yml"),
                ("lib/next.js/", "**/*.md"),
                ("lib/next.js", "lib/next.js/a.md"),
                ("src/*", "src/ledger/writer.rs"),
                ("*.rs", "src/a.rs"),
                ("src/**.rs", "src/a/b.rs"),
                ("src/[ab].rs", "src/a.rs"),
                ("app/[id].tsx", "app/[id].tsx"),
                ("src/a/../b.rs", "src//b.rs"),
                ("./ src /", "src"),
                ("src/*.rs", "src/main.*"),
                ("**/*.md", "docs/**"),
                ("**/test_*", "a/**/b/*_x"),
                ("a?c", "a*"),
                ("**", "staging database"),
                ("文档/*", "文档/说明.md"),
                ("a.rs, b.rs", "b.rs"),
                ("a.rs and b.rs", "b.rs"),
                ("docs/My File.md", "docs/*.md"),
            ],
        );
    }

    #[test]
    fn every_spelling_of_a_file_overlaps_every_other() {
        let spellings = [
            "src/café.rs",
            "SRC/CAFE\u{301}.RS",
            "ｓｒｃ／café\u{200B}.rs",
            "src/café.rs:10-20",
            "src/café.rs:30:5",
            "src/café.rs#L40-L50",
            "src/café.rs::main",
            "src/café.rs (the parser)",
            "`src/café.rs`",
            "“src/café.rs”",
            "<src/café.rs>",
            "@src/café.rs",
            "file:src/café.rs",
            "[the parser](src/café.rs)",
            r"a.rs\nsrc/café.rs",
            "file:///home/al/app/src/caf%C3%A9.rs",
            "/src/café.rs",
            "/home/al/app/src/café.rs",
            "/home/al/app-review/src/café.rs:7",
            "~/app/src/café.rs",
            "../app/src/café.rs",
            r"C:\Users\Al B\app\src\café.rs",
            "file:///home/al/app/src/café.rs",
            "/tmp/tree/src",
            "/tmp/tree/**/*.rs",
        ];
        spellings.iter().for_each(|a| check(true, &spellings.map(|b| (*a, b))));
        check(true, &[("/home/al/app", "src/a.rs"), ("Makefile:1-9", "Makefile:5-20"), ("port", "port:80")]);
    }

    #[test]
    fn what_is_surely_apart_does_not_overlap() {
        check(
            false,
            &[
                ("src/ledger/**", "src/ledgers/a.rs"),
                ("src/ledger", "docs"),
                ("src/*.rs", "src/ledger/writer.rs"),
                ("src/*.rs", "src/*.js"),
                ("**/*.md", "src/main.rs"),
                ("src/main.rs", "load/src/main.rs"),
                ("a?c", "ac"),
                ("deploy", "deploy-2"),
                ("staging database", "test database"),
                ("port:80", "port:443"),
                ("app/[id].tsx", "app/about.tsx"),
                ("a.rs, b.rs", "c.rs, d.rs"),
                ("/home/al/app/src/a.rs", "src/b.rs"),
                ("/home/al/app/src/a.rs", "docs/"),
                ("/home/al/app/src/a.rs", "/home/al/app/src/b.rs"),
                ("/home/al/app/src/**", "/home/al/app/docs/"),
                ("/dev/ttyUSB0", "src/a.rs"),
                ("https://staging.example/api", "src/a.rs"),
            ],
        );
    }

    #[test]
    fn a_comparison_that_takes_too_long_is_an_overlap() {
        let (own, other) = (format!("x/*{}b.rs", "a".repeat(240)), format!("x/{}.rs", "a".repeat(240)));
        let (own, other) = (Paths::new([own.as_str()]), Paths::new([other.as_str()]));
        assert!(!own.overlap(&other) && (0..1000).any(|_| own.overlap(&other)));
    }
}
