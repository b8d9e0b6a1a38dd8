//! `plenum pending`: what hangs, for a person or a cron job.

mod circles;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::{
    Deadline, Globals,
    commands::{asks::Parties, one_of},
    failure::{Exit, Failure, Outcome},
    output,
    session::Session,
    text,
    wire::{Ask, AskFilter, AskState, ListAsks, Time},
    writing::counted,
};

const PAGE_ASKS: i64 = 500;
const MAX_ASKS: usize = 10_000;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    #[command(flatten)]
    parties: Parties,
    /// In every room that I may read, and not only in my own
    #[arg(long)]
    all: bool,
    /// Only in this state
    #[arg(long, value_parser = one_of::<AskFilter>(&["open", "owed", "declined", "failed", "expired"]))]
    state: Option<AskFilter>,
    /// Only what was asked at least this long ago, such as 90s, 10m or '2 days'
    #[arg(long, value_name = "SPAN", value_parser = span_millis)]
    older_than: Option<i64>,
}

/// The oldest asks that match, up to the bound.
struct Listing {
    asks: Vec<Ask>,
    more: bool,
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let (session, now) = (Session::open(globals)?, Time::now());
        if session.is_anonymous() {
            // A job that has lost its token would otherwise report that all is well.
            return Err(Failure::usage("Say who is asking: set PLENUM_TOKEN, or run plenum register NAME"));
        }
        let Parties { room, debtor, creditor } = self.parties;
        let mine = (!self.all && room.is_none()).then_some(true);
        let request = ListAsks { state: self.state, room, mine, debtor, creditor, ..ListAsks::new() };
        let listed = list(&session, request, self.older_than.map(|millis| now.plus_millis(-millis))).await?;
        // A circle may run through asks that the filters leave out.
        let owed = match listed.asks.iter().any(|ask| edge(ask).is_some()) {
            true => list(&session, ListAsks::new().state(AskFilter::Owed), None).await?,
            false => Listing { asks: Vec::new(), more: false },
        };
        output::print(&report(&listed, &owed, now, globals.json))?;
        Ok(if listed.asks.is_empty() { Exit::Done } else { Exit::SomethingHangs })
    }
}

async fn list(session: &Session<'_>, request: ListAsks, asked_by: Option<Time>) -> Outcome<Listing> {
    let (mut request, mut asks) = (request.limit(PAGE_ASKS), Vec::new());
    loop {
        let page = session.look_up(&request).await?;
        let old_enough = page.asks.partition_point(|ask| asked_by.is_none_or(|latest| ask.asked_at <= latest));
        let more = page.more && old_enough == page.asks.len();
        asks.extend(page.asks.into_iter().take(old_enough));
        request.after = page.actions.iter().find_map(|next| Some(next.operation()?.1.get("after")?.as_str()?.into()));
        if !more || request.after.is_none() || asks.len() >= MAX_ASKS {
            return Ok(Listing { asks, more });
        }
    }
}

/// Who waits on whom because of this ask.
fn edge(ask: &Ask) -> Option<(&str, &str)> {
    Some((ask.creditor.as_str(), ask.debtor.as_deref().filter(|_| ask.state == AskState::Owed)?))
}

fn report(listed: &Listing, owed: &Listing, now: Time, as_json: bool) -> String {
    let circles = circles::circles(owed.asks.iter().filter_map(edge));
    let places: BTreeMap<&str, usize> =
        circles.iter().enumerate().flat_map(|(place, names)| names.iter().map(move |&name| (name, place))).collect();
    let circle_of = |ask: &Ask| {
        let (creditor, debtor) = edge(ask)?;
        places.get(creditor).copied().filter(|place| places.get(debtor) == Some(place))
    };
    let touched: BTreeSet<usize> = listed.asks.iter().filter_map(circle_of).collect();
    let touched: Vec<&Vec<&str>> = touched.into_iter().map(|place| &circles[place]).collect();
    if as_json {
        let entry = |ask: &Ask| {
            let mut entry = json!(ask);
            entry["in_circle"] = circle_of(ask).is_some().into();
            entry
        };
        let asks: Vec<_> = listed.asks.iter().map(entry).collect();
        return text::json(
            &json!({"asks": asks, "more": listed.more, "circles": touched, "circles_partial": owed.more}),
        );
    }
    let entries: String = listed.asks.iter().map(|ask| text::hanging_ask(ask, circle_of(ask).is_some(), now)).collect();
    let mut notes: Vec<String> =
        touched.iter().map(|names| format!("Waiting on each other in a circle: {}", names.join(", "))).collect();
    notes.extend(owed.more.then(|| format!("Circles were sought among the oldest {MAX_ASKS} owed asks only.")));
    notes.push(match (listed.asks.len(), listed.more) {
        (0, _) => "Nothing hangs.".to_owned(),
        (count, false) => format!("{} pending.", counted(count as i64, "ask")),
        (count, true) => format!("These are the oldest {count}. Filter to see others."),
    });
    notes.iter().fold(entries, |all, note| all + &text::visible(note) + "\n")
}

fn span_millis(given: &str) -> Result<i64, &'static str> {
    match Deadline::parse("older_than", given) {
        Ok(Deadline::InMillis(millis @ 0..)) => Ok(millis),
        _ => Err("give a span, such as 90s, 10m, 1h30m or '2 days'"),
    }
}
