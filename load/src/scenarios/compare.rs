//! The hub beside its peers, in one run and by turns.

mod contests;
mod table;

use anyhow::Result;
use clap::{ValueEnum, value_parser};
use serde::Serialize;

use self::{contests::Arena, table::Report};
use super::{fanout, sends::in_flight_each};
use crate::{
    door::Door,
    hub::{BinaryOption, Target},
    meter::Timing,
    peers::Programs,
    report::Progress,
};

#[derive(clap::Args, Serialize)]
#[command(mut_arg("duration_secs", |duration| duration.default_value("3")))]
pub struct Options {
    #[command(flatten)]
    #[serde(skip)]
    binary: BinaryOption,
    /// Run only these rows
    #[arg(long, value_name = "ROW", value_delimiter = ',')]
    only: Vec<Row>,
    /// Clients in the rows http, ws and contended
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = value_parser!(u32).range(2..=100))]
    clients: u32,
    /// The door in the rows single and contended
    #[arg(long, default_value = "http")]
    door: Door,
    /// Sockets in the row pipelined, each with its own room
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u32).range(1..=1024))]
    pipelines: u32,
    /// Unanswered sends that those sockets share
    #[arg(long, value_name = "N", default_value_t = 1024, value_parser = value_parser!(u32).range(1..=16_384))]
    in_flight: u32,
    #[command(flatten)]
    #[serde(flatten)]
    fanout: fanout::Size,
    #[command(flatten)]
    #[serde(flatten)]
    timing: Timing,
    #[command(flatten)]
    #[serde(skip)]
    programs: Programs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "snake_case")]
enum Row {
    Http,
    Ws,
    Pipelined,
    Single,
    Contended,
    Fanout,
}

pub async fn run(options: Options) -> Result<Report> {
    in_flight_each(options.in_flight, options.pipelines)?;
    let is_wanted = |row: &Row| options.only.is_empty() || options.only.contains(row);
    let wanted: Vec<_> = Row::value_variants().iter().copied().filter(is_wanted).collect();
    let target = Target::start(&options.binary).await?;
    let progress = Progress::new(2 * wanted.len() as u64 * options.timing.total_secs());
    let mut arena = Arena::new(&options, &target, &progress).await?;
    let mut report = Report::new(options.timing);
    for row in wanted {
        let outcome = arena.hold(row).await.map_err(|error| target.explain(error))?;
        report.add(row, &options, outcome);
    }
    Ok(report)
}
