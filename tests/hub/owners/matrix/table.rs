//! Reading `who_may.txt`, whose head explains its form.

use std::collections::HashMap;

use serde_json::Value;

/// A row of the table, in one kind of room.
pub struct Case {
    pub operation: String,
    pub who: String,
    pub room: String,
    pub is_further_room: bool,
    pub scope: Option<String>,
    pub input: Value,
    pub past_the_check: Vec<String>,
}

/// Stage by stage, and within one by scope, so that grants change seldom.
pub fn cases() -> Vec<Case> {
    let table = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/hub/owners/matrix/who_may.txt"));
    let (table, mut named, mut cases) = (table.unwrap(), HashMap::new(), Vec::new());
    for stage in table.split("\n---\n") {
        let start = cases.len();
        for line in stage.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match Vec::from_iter(line.split('|').map(str::trim))[..] {
                [name, scopes] => _ = named.insert(name, scopes),
                [operation, who, scopes, input, ref further @ ..] => {
                    for (place, pair) in named.get(scopes).unwrap_or(&scopes).split_whitespace().enumerate() {
                        let (room, scope) = pair.split_once('=').unwrap_or(("channel", pair));
                        cases.push(Case {
                            operation: operation.into(),
                            who: who.into(),
                            room: room.into(),
                            is_further_room: place > 0,
                            scope: (scope != "-").then(|| scope.into()),
                            input: serde_json::from_str(input).unwrap_or_else(|error| panic!("{line}: {error}")),
                            past_the_check: further.concat().split_whitespace().map(Into::into).collect(),
                        });
                    }
                }
                _ => panic!("not a row: {line}"),
            }
        }
        cases[start..].sort_by_key(|case| case.scope.clone());
    }
    cases
}
