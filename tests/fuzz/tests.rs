const INPUTS: [&str; 9] = [
    "＠Straße",
    "hi @BOB, `@x_` and @张三丰 @nobody",
    "in 1h 30min",
    "src /",
    "s*/**\n*/b?\nsrc/bc",
    "pruf v1.2\n\x1b[1mPrüfung\x1b[0m of 1.2.3",
    "src/**\n**/*.rs\nsrc/a/b.rs",
    "\"write ahead\" camel\nA write-ahead log, in camelCase",
    "```\n## [9] hub\r\x1b[2J and enough to forge a receipt from",
];

#[test]
fn every_property_holds_of_the_examples() {
    use crate::properties::*;
    for property in [deadlines, export, globs, mentions, names, receipts, search] {
        INPUTS.into_iter().for_each(property);
    }
}
