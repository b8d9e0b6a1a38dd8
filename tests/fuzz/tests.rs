use std::path::Path;

use toml_edit::DocumentMut;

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

/// As one of the hub's tests this has all the hub's dependencies, so compiling shows nothing about its own.
#[test]
fn the_fuzz_crate_depends_on_all_that_the_borrowed_files_use() {
    let dependencies = |manifest: &str| {
        let manifest: DocumentMut = manifest.parse().unwrap();
        Vec::from_iter(manifest["dependencies"].as_table().unwrap().iter().map(|(name, _)| name.replace('-', "_")))
    };
    let (own, mut lacking) = (dependencies(include_str!("Cargo.toml")), dependencies(include_str!("../../Cargo.toml")));
    lacking.retain(|name| !own.contains(name));

    // Beside this program, rustc has listed the files that it is made of.
    let listed = std::fs::read_to_string(std::env::current_exe().unwrap().with_extension("d")).unwrap();
    let files = Vec::from_iter(listed.lines().filter_map(|line| line.strip_suffix(':')));
    let borrowed = Vec::from_iter(files.into_iter().filter(|file| file.contains("/src/") && file.ends_with(".rs")));
    assert!(borrowed.len() > 10, "{listed}");
    for file in borrowed {
        let source = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap();
        let code = source.split("#[cfg(test)]\nmod").next().unwrap();
        let paths = Vec::from_iter(code.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)));
        let used = lacking.iter().find(|name| paths.iter().any(|path| path.starts_with(&format!("{name}::"))));
        assert_eq!(used, None, "{file} needs it in tests/fuzz/Cargo.toml");
    }
}
