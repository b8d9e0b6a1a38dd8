//! What a lease covers, and whether two leases could cover the same thing.

use super::{limits::RESOURCE_BYTES, text};
use crate::wire::{Code, Refusal};

const ANY_DEPTH: &str = "**";

/// One spelling for each path, so that `./src//a.rs` and `src\a.rs` meet.
pub fn normalize(given: &str) -> Result<String, Refusal> {
    text::check_size("resource", given, RESOURCE_BYTES)?;
    let refuse = |fault: &str| Err(Code::BadInput.because(format!("`resource` {} {fault}.", text::quoted(given))));
    let path = given.trim().replace('\\', "/");
    if path.contains(char::is_control) {
        return refuse("has a control character");
    }
    if path.split_once('{').is_some_and(|(_, rest)| rest.contains(',') && rest.contains('}')) {
        return refuse("lists alternatives, which a glob here cannot. Take a lease for each");
    }
    let mut parts = Vec::new();
    for part in path.split('/').map(str::trim) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last: &&str| !last.contains(['*', '?']) && *last != "..") => {
                parts.truncate(parts.len() - 1)
            }
            part => parts.push(part),
        }
    }
    match (parts.is_empty(), path.starts_with('/')) {
        (true, _) => refuse("names nothing. Give a name, a path or a glob; ** is everything"),
        (false, rooted) => Ok(format!("{}{}", if rooted { "/" } else { "" }, parts.join("/"))),
    }
}

/// Both must be normalized. A plain path also covers all that is written as lying below it.
pub fn overlap(a: &str, b: &str) -> bool {
    let is_below = |path: &str, folder: &str| {
        !folder.contains(['*', '?']) && path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
    };
    let parts = |path| -> Vec<&str> { str::split(path, '/').collect() };
    is_below(a, b)
        || is_below(b, a)
        || intersect(&parts(a), &parts(b), |part| *part == ANY_DEPTH, |a, b| parts_overlap(a, b))
}

fn parts_overlap(a: &str, b: &str) -> bool {
    if !a.contains(['*', '?']) && !b.contains(['*', '?']) {
        return a == b;
    }
    let chars = |part: &str| -> Vec<char> { part.chars().collect() };
    intersect(&chars(a), &chars(b), |&c| c == '*', |&a, &b| a == b || a == '?' || b == '?')
}

/// Whether some sequence matches both patterns, in which a star stands for any run. It visits each pair of places once.
fn intersect<T>(a: &[T], b: &[T], is_star: impl Fn(&T) -> bool, agree: impl Fn(&T, &T) -> bool) -> bool {
    let mut visited = vec![false; (a.len() + 1) * (b.len() + 1)];
    let mut places = vec![(0, 0)];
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
    use super::*;

    #[test]
    fn two_resources_overlap_if_some_path_is_in_both() {
        for (a, b, expected) in [
            ("src/ledger/**", "src/ledger/writer.rs", true),
            ("src/ledger/**", "src/ledger", true),
            ("src/ledger/**", "src/ledgers/a.rs", false),
            ("src/ledger/", r".\src\ledger\a\b.rs", true),
            ("src/ledger", "src/ledger/*.rs", true),
            ("src/a/../b.rs", "src//b.rs", true),
            ("./ src /", "src", true),
            ("src/*.rs", "src/ledger/writer.rs", false),
            ("src/*", "src/ledger/writer.rs", false),
            ("src/*.rs", "src/main.*", true),
            ("src/*.rs", "src/*.js", false),
            ("**/*.md", "docs/**", true),
            ("**/*.md", "src/main.rs", false),
            ("**/test_*", "a/**/b/*_x", true),
            ("a?c", "a*", true),
            ("a?c", "ac", false),
            ("**", "staging database", true),
            ("deploy", "deploy-2", false),
            ("app/[id].tsx", "app/i.tsx", false),
            ("文档/*", "文档/说明.md", true),
        ] {
            let (a, b) = (normalize(a).unwrap(), normalize(b).unwrap());
            assert_eq!((overlap(&a, &b), overlap(&b, &a)), (expected, expected), "{a} and {b}");
        }
    }

    #[test]
    fn what_would_be_misread_is_refused() {
        for given in ["", "./", "src/{a,b}.rs", "a\nb", &"a".repeat(RESOURCE_BYTES + 1)] {
            assert!(normalize(given).is_err(), "{given}");
        }
    }
}
