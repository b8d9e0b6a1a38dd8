//! `plenum search`.

use crate::{
    Globals,
    commands::one_of,
    failure::Outcome,
    session::Session,
    text,
    wire::{Search, SearchKind},
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Words, or their starts, that must all occur; none if a filter is given. A phrase keeps its quotes: '"held draft"'. Put -- before a word that starts with -
    #[arg(value_name = "WORD")]
    q: Vec<String>,
    /// Only in this room
    #[arg(long)]
    room: Option<String>,
    /// Only what this participant said
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
    /// Only events of this kind
    #[arg(long, value_parser = one_of::<SearchKind>(&["message", "ask", "claim", "answer", "decline", "fail", "close"]))]
    kind: Option<SearchKind>,
    /// From this time on: 2h, '3 days', yesterday, 2030-01-31 or 2030-01-31T17:00. With no offset it is in UTC
    #[arg(long, value_name = "WHEN", allow_hyphen_values = true)]
    since: Option<String>,
    /// Up to this time, or through this day
    #[arg(long, value_name = "WHEN", allow_hyphen_values = true)]
    until: Option<String>,
    /// At most 100 [default: 20]
    #[arg(long, value_name = "N")]
    limit: Option<i64>,
    /// Where to go on, as an earlier search gave it
    #[arg(long)]
    cursor: Option<String>,
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let Self { q, room, from, kind, since, until, limit, cursor } = self;
        let request = Search { q: q.join(" "), room, from, kind, since, until, limit, cursor };
        Session::open(globals)?.relay(request, text::search_results).await
    }
}
