use super::{Text, WriteCall};
use crate::wire::SearchResults;

pub fn search_results(found: &SearchResults, write: WriteCall) -> String {
    let mut text = Text::default();
    for result in &found.results {
        text.line(format!("#{}", result.room))
            .events(std::slice::from_ref(&result.event))
            .brief_actions(&result.actions, write);
    }
    if found.results.is_empty() {
        text.line(if found.more { "Nothing found so far." } else { "Nothing found." });
    }
    text.actions(&found.actions, write);
    text.0
}
