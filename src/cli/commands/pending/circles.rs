//! Finding who waits on each other.

use std::collections::{BTreeMap, BTreeSet};

type Graph<'a> = BTreeMap<&'a str, Vec<&'a str>>;

/// The groups in which each waits on every other, directly or through others, given who waits on whom.
/// These are the strongly connected components, by Kosaraju's two passes.
pub fn circles<'a>(waits: impl IntoIterator<Item = (&'a str, &'a str)>) -> Vec<Vec<&'a str>> {
    let (mut forward, mut backward) = (Graph::new(), Graph::new());
    for (waiter, awaited) in waits {
        forward.entry(waiter).or_default().push(awaited);
        backward.entry(awaited).or_default().push(waiter);
    }
    let mut visited = BTreeSet::new();
    let order: Vec<&str> = forward.keys().flat_map(|name| explore(&forward, name, &mut visited)).collect();
    visited.clear();
    let groups = order.into_iter().rev().map(|name| explore(&backward, name, &mut visited));
    let mut circles: Vec<Vec<&str>> = groups.filter(|group| group.len() > 1).collect();
    circles.iter_mut().for_each(|circle| circle.sort_unstable());
    circles.sort_unstable();
    circles
}

/// The names newly reached from `start`, in the order in which a depth-first search is done with them.
fn explore<'a>(graph: &Graph<'a>, start: &'a str, visited: &mut BTreeSet<&'a str>) -> Vec<&'a str> {
    let (mut done, mut stack) = (Vec::new(), vec![(start, false)]);
    while let Some((name, is_done)) = stack.pop() {
        if is_done {
            done.push(name);
        } else if visited.insert(name) {
            stack.push((name, true));
            stack.extend(graph.get(name).into_iter().flatten().map(|&next| (next, false)));
        }
    }
    done
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_long_circle_needs_no_deep_stack() {
        let names: Vec<String> = (0..20_000).map(|number| number.to_string()).collect();
        let waits = names.iter().zip(names.iter().cycle().skip(1)).map(|(one, next)| (&**one, &**next));
        assert_eq!(circles(waits)[0].len(), names.len());
    }

    proptest! {
        #[test]
        fn two_share_a_circle_exactly_if_each_reaches_the_other(waits in prop::collection::vec((0..6usize, 0..6usize), 0..12)) {
            let names = ["a", "b", "c", "d", "e", "f"];
            let mut reaches = BTreeSet::from_iter(waits.iter().copied());
            for _ in names {
                for (from, via) in reaches.clone() {
                    reaches.extend(waits.iter().filter(|wait| wait.0 == via).map(|wait| (from, wait.1)));
                }
            }
            let circles = circles(waits.iter().map(|&(one, other)| (names[one], names[other])));
            for (one, other) in (0..6).flat_map(|one| (0..one).map(move |other| (one, other))) {
                let together = circles.iter().any(|all| all.contains(&names[one]) && all.contains(&names[other]));
                prop_assert_eq!(together, reaches.contains(&(one, other)) && reaches.contains(&(other, one)));
            }
        }
    }
}
