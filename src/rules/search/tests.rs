use proptest::prelude::*;

use super::{
    segment::{Listing, Message, Segment},
    words::Words,
    *,
};
use crate::wire::Event;

/// Also checks that the index would offer whatever matches.
fn finds(q: &str, text: &str) -> bool {
    let query = Query::parse(q).unwrap();
    let found = query.find(text).is_some();
    let mut keys = Vec::new();
    Key::each_in(text, |key| keys.push(key));
    assert!(
        !found || query.keys().iter().all(|range| keys.iter().any(|key| range.contains(key))),
        "the index misses {q:?} in {text:?}"
    );
    found
}

#[test]
fn text_splits_into_words_and_their_forms() {
    let forms = |text: &str| {
        let words = Words::of(text);
        let of_word = |word| words.forms(word).map(|form| form.text).collect::<Vec<_>>().join("|");
        (0..words.count()).map(of_word).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(forms("src/ledger/writer.rs: commit_apart"), "src ledger writer rs commit apart");
    assert_eq!(forms("HTTPServer utf8Error E0502"), "http|httpserver|server utf8|utf8error|error e0502");
    assert_eq!(forms("请@Ｂｏｂ看ﾃﾞｰﾀ。"), "请 bob 看 デ ー タ");
    assert_eq!(forms("Straße cafe\u{301} in\u{200B}visible ✅\u{FE0F}"), "strasse café invisible ✅");
    assert_eq!(forms(&"aB".repeat(20)), "ab".repeat(20));
}

#[test]
fn queries_match_as_people_mean_them() {
    let table: &[(&str, &[&str], &[&str])] = &[
        ("The Quick, brown fox.", &["FOX quick", "fox?", "(the)", "\"quick brown", "“brown fox”"], &["qu", "fox dog"]),
        ("brown and quick", &["quick brown", "quick -> brown"], &["\"quick brown\"", "\"brown quick\""]),
        ("see src/ledger/writer.rs:12", &["writer.rs", "src/ledger/writer.rs", "ledger/"], &["src/writer.rs"]),
        ("the writer rs", &["writer"], &["writer.rs"]),
        ("`commit_apart()`", &["commit_apart", "apart", "\"commit apart\"", "commit_apart()"], &["commit-apart"]),
        ("self.tryCommitApartNowPlease(x)", &["apart", "commitApart", "trycommitapartnowplease"], &["mit", ".apart"]),
        ("myRoom.sendNow", &["room.send", "\"room send\""], &["my.send", "room.now"]),
        ("github", &["GitHub", "git"], &["hub", "\"git\""]),
        ("C++ or foo::bar", &["c++", "c", "foo::bar"], &["C#", "foo:bar", "foo.bar"]),
        ("plain C, data-dir", &["data-dir"], &["C++", "--data-dir"]),
        ("use --data-dir=/x", &["--data-dir", "data-dir", "\"use --data-dir\""], &["\"use ++data\""]),
        ("if a -> b {", &["\"a -> b\"", "\"b {\""], &["\"a => b\"", "\"b }\""]),
        ("error[E0502]", &["e0502", "Ｅ０５０２", "e050"], &["e0503"]),
        (
            "ran the migrations",
            &["migration", "migrat*", "m*", "r* t*", "\"the mig*\"", "**the**"],
            &["\"migration\"", "mi"],
        ),
        ("in 9c41e07d2b6a4f0e8c1d3b5a79e2f4c6d8a0b1c3", &["9c41e07", "9c41e07d2b6a4f0e8c1d"], &["9c41e08", "c41e07"]),
        ("v1.2.3 on Python3.12", &["1.2.3", "v1.2", "3.12", "python"], &["1.2.4", "1.3"]),
        ("1.2.30", &["v1.2.30", "1.2.3*"], &["1.2.3"]),
        ("db/schema_versions.sql", &["schema_ver", "db/sch", "*.sql", "schema_v*"], &["sch_versions", "db/sch/"]),
        ("Prüfung in Łódź, İzmir", &["prufung", "PRÜF", "pru\u{308}fung", "lodz", "izmir"], &["prufen"]),
        ("resume ёлка", &["résumé", "елк"], &["елки"]),
        (
            "\x1b[1m\x1b[31merror\x1b[0m[E0502]: b\x1b[1mad",
            &["error", "error[e0502]", "\x1b[1mbad"],
            &["31merror", "0m"],
        ),
        ("\x1b]0;no end\nnext line", &["next"], &["end"]),
        ("x = a*b", &["\"a*b\""], &["\"a*c\""]),
        ("<https://a.example/b?c=1&d>", &["https://a.example/b?c=1&d", "a.example"], &["http://a.example"]),
        ("请看数据库的设计", &["数据库", "库", "设计 数据"], &["数库", "据数"]),
        ("北京 东城，使用 Rust 开发", &["使用rust开发"], &["京东", "城使"]),
        ("東京でデータベースを使う", &["ﾃﾞｰﾀ", "京", "「東京」", "使う"], &["京都", "テータ"]),
        ("don’t ΟΔΟΣ 🚀", &["don't", "οδος", "🚀"], &["🎉"]),
    ];
    for (text, found, not_found) in table {
        found.iter().for_each(|q| assert!(finds(q, text), "{q:?} should find {text:?}"));
        not_found.iter().for_each(|q| assert!(!finds(q, text), "{q:?} should not find {text:?}"));
    }
}

#[test]
fn a_star_that_cannot_be_honoured_is_refused() {
    for q in ["*tion", "mig*tion", "*grat*"] {
        assert!(Query::parse(q).is_err_and(|refusal| refusal.detail.contains("star")), "{q}");
    }
}

#[test]
fn an_excerpt_shows_the_match_however_normalising_moves_it() {
    for filler in
        ["plain ", "ｗｉｄｅ　", "ﾃﾞｰﾀ", "e\u{301} ", "\u{FDFA} ", "\u{1112}\u{1161}\u{11AB}", "\u{200B}", "\x1b[1mü "]
    {
        for (before, after) in [(0, 3000), (3000, 3000), (3000, 0)] {
            let text = format!("{} Needle {}", filler.repeat(before), filler.repeat(after));
            let found_at = Query::parse("needle").unwrap().find(&text).unwrap();
            let mut event = Event { content: Some(text), ..Event::default() };
            cut_around(&mut event, found_at);
            let shown = event.content.unwrap();
            assert!(event.cut && shown.contains("Needle") && shown.len() <= 606, "{shown:?}");
            assert_eq!(shown.starts_with('…'), before > 0);
        }
    }
}

const TEXT: &str = r"(a|b|A|B|Ab|1|数|据|ﾃ|ﾞ|ß|İ|\u{301}| |\.|_|\+|\*|v1\.2|\PC){1,30}";

proptest! {
    #[test]
    fn the_index_offers_whatever_matches(text in TEXT, from in 0..30_usize, length in 1..12_usize, quoted: bool) {
        let piece: String = text.chars().skip(from).take(length).collect();
        let q = if quoted { format!("\"{piece}\"") } else { piece };
        if Query::parse(&q).is_ok() {
            finds(&q, &text);
        }
    }

    #[test]
    fn a_text_finds_itself(text in TEXT) {
        prop_assert!(Query::parse(&text).is_err() || finds(&text, &text));
    }

    #[test]
    fn merging_gives_what_building_at_once_gives(
        said in prop::collection::vec((0..3_usize, 0..50_i64, 1..4_i64, "[a-e ]{1,12}"), 1..400),
    ) {
        let build = |only: Option<usize>| {
            let chosen = (1..).zip(&said).filter(|(_, (part, ..))| only.is_none_or(|only| only == *part));
            let message = |(seq, &(_, at_millis, room, ref text)): (i64, &(usize, i64, i64, String))| {
                let listing = Listing { place: Position { at_millis, room, seq }, public: room == 1 };
                Message { listing, author: seq % 3, kind: "message".into(), text: text.clone() }
            };
            Segment::build(chosen.map(message).collect())
        };
        let bytes = |segment: Segment| segment.shelves.into_iter().map(|shelf| shelf.entries).collect::<Vec<_>>();
        let parts: Vec<_> = (0..3).map(|part| bytes(build(Some(part)))).collect();
        prop_assert_eq!(bytes(Segment::merge(&parts).unwrap()), bytes(build(None)));
    }
}

proptest::proptest! {
    #[test]
    fn ascii_has_the_same_keys_by_the_short_way(text in "[a-cA-C0-1 _.'-]{0,40}") {
        let keys_of = |text: &str| {
            let mut keys = Vec::new();
            Key::each_in(text, |key| keys.push(key));
            keys
        };
        proptest::prop_assert_eq!(keys_of(&text), keys_of(&format!("{text} —")));
    }
}
