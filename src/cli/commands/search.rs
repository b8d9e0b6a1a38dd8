//! `plenum search`.

use crate::{
    cli::{Globals, failure::Outcome, session::Session},
    text,
    wire::Search,
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Words that must all occur. A phrase keeps its quotes: '"held draft"'. Put -- before a word that starts with -
    #[arg(required = true, value_name = "WORD")]
    q: Vec<String>,
    /// Only in this room
    #[arg(long)]
    room: Option<String>,
    /// Only what this participant said
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
    /// At most 100 [default: 20]
    #[arg(long, value_name = "N")]
    limit: Option<i64>,
    /// Where to go on, as an earlier search gave it
    #[arg(long)]
    cursor: Option<String>,
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let Self { q, room, from, limit, cursor } = self;
        Session::open(globals)?.relay(Search { q: q.join(" "), room, from, limit, cursor }, text::search_results).await
    }
}
