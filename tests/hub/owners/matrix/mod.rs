//! Every operation, by every kind of caller, through every door, against the table in `who_may.txt`.

mod callers;
mod doors;
mod snapshots;
mod table;
mod world;

use std::collections::BTreeSet;

use futures_util::future::join_all;

use self::{
    callers::{Caller, Cast, Kind},
    doors::{DOORS, Routes},
    table::Case,
};
use crate::support::TestHub;

#[tokio::test]
async fn every_operation_admits_only_those_in_the_table_at_every_door() {
    let hub = TestHub::start().await;
    let (cases, routes) = (table::cases(), Routes::of(&hub).await);
    let in_table = BTreeSet::from_iter(cases.iter().map(|case| case.operation.clone()));
    let in_hub = BTreeSet::from_iter(routes.operations().chain(doors::declared_operations()));
    let unmatched = Vec::from_iter(in_hub.symmetric_difference(&in_table));
    assert!(unmatched.is_empty(), "only one of the hub and who_may.txt has {unmatched:?}");

    let mut cast = Cast::gather(&hub).await;
    let mut wrong = Vec::new();
    for same_scope in cases.chunk_by(|one, other| one.scope == other.scope) {
        cast.grant_for(same_scope[0].scope.as_deref()).await;
        for case in same_scope {
            wrong.extend(join_all(cast.callers.iter_mut().map(|caller| walk(case, caller, &routes))).await.concat());
        }
    }
    assert!(wrong.is_empty(), "{} calls went against the table:\n{}", wrong.len(), wrong.join("\n"));
}

/// Tries each door that carries the operation, and lists what went against the table.
async fn walk(case: &Case, caller: &mut Caller, routes: &Routes) -> Vec<String> {
    // Only a scope depends on the kind of room, and the others' fate is sealed before a room is looked at.
    if case.is_further_room && !matches!(caller.kind, Kind::Visitor | Kind::WithScope | Kind::WithoutScope) {
        return Vec::new();
    }
    let (mut wrong, mut tried) = (Vec::new(), 0);
    for door in DOORS {
        let input = caller.world.fill(&case.input, &case.room);
        let Some(outcome) = door.knock(caller, routes, &case.operation, input).await else { continue };
        tried += 1;
        // Its retry may carry the token that it ended.
        let ignores_token = matches!(door, doors::Door::Http) && case.operation == "core.rotate";
        let due = door.refusal_of(caller.kind).filter(|_| !ignores_token).or(callers::refusal_of(caller.kind, case));
        let is_right = match (due, &outcome) {
            (Some(due), _) => outcome.as_ref().is_err_and(|code| code == due),
            (None, Ok(())) => true,
            (None, Err(code)) => case.past_the_check.contains(code),
        };
        if !is_right {
            let (Case { operation, room, .. }, kind) = (case, caller.kind);
            wrong.push(format!(
                "{operation} in a {room}, {kind:?} by {door:?}: {outcome:?}, not {}",
                due.unwrap_or("Ok")
            ));
        }
    }
    assert_ne!(tried, 0, "no door carries {}", case.operation);
    wrong
}
