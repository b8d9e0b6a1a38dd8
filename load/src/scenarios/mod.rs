//! What can be measured: a subcommand and a file for each.

mod asks;
mod plaza;
mod search;
mod sends;
mod startup;
mod wake;

use std::process::ExitCode;

use crate::report::print;

#[derive(clap::Subcommand)]
pub enum Scenario {
    /// The memory that open asks take, and how soon many that fall due together are returned
    Asks(asks::Options),
    /// Latency of discover, marketplace and inbox, at 10,000 agents and listings and at 100,000
    Plaza(plaza::Options),
    /// Search latency over a million messages, with every result checked
    Search(search::Options),
    /// Durable sends a second and their latency, each client waiting for its reply
    Sends(sends::Options),
    /// Time to ready on a first start and on a restart, and idle memory
    Startup(startup::Options),
    /// From a send to the wake of the agent that it mentions, while many others wait
    Wake(wake::Options),
}

impl Scenario {
    pub async fn run(self, json: bool) -> anyhow::Result<ExitCode> {
        match self {
            Scenario::Asks(options) => print(&asks::run(options).await?, json),
            Scenario::Plaza(options) => print(&plaza::run(options).await?, json),
            Scenario::Search(options) => print(&search::run(options).await?, json),
            Scenario::Sends(options) => print(&sends::run(options).await?, json),
            Scenario::Wake(options) => print(&wake::run(options).await?, json),
            Scenario::Startup(options) => print(&startup::run(options).await?, json),
        }
    }
}
