//! What can be measured: a subcommand and a file for each.

mod asks;
mod compare;
mod contended;
mod fanout;
mod idle;
mod mix;
mod neighbour;
mod nodes;
mod overload;
mod plaza;
mod pollers;
mod scale;
mod search;
mod sends;
mod startup;
mod sustained;
mod wake;

use std::{path::Path, process::ExitCode};

use crate::{
    chaos,
    report::{print, publish},
};

#[derive(clap::Subcommand)]
pub enum Scenario {
    /// The memory that open asks take, and how soon many that fall due together are returned
    Asks(asks::Options),
    /// Latency of discover, marketplace and inbox, at 10,000 agents and listings and at 100,000
    Plaza(plaza::Options),
    /// Two hubs on one Postgres under faults, with the whole history checked
    Chaos(chaos::Options),
    /// The hub beside pgbench, Redis, bare INSERTs and NATS, in one run
    Compare(compare::Options),
    /// Decisions a second when all agents speak in one room, beside a room for each
    Contended(contended::Options),
    /// Deliveries a second from one room to many sockets
    Fanout(fanout::Options),
    /// The memory that a connected, idle agent takes
    Idle(idle::Options),
    /// Everything that agents do, for minutes: whether speed and memory stay level
    Mix(mix::Options),
    /// A bystander's latency while one participant does the costliest things that the limits allow
    Neighbour(neighbour::Options),
    /// Two hubs on one Postgres beside one, for spread rooms and for one contended room
    Nodes(nodes::Options),
    /// Goodput and the share of 503s at twice the peak load
    Overload(overload::Options),
    /// Inbox polls a second by many agents that keep no connection
    Pollers(pollers::Options),
    /// Latency and start-up at millions of events, beside a tenth of that
    Scale(scale::Options),
    /// Search latency over a million messages, with every result checked
    Search(search::Options),
    /// Durable sends a second and their latency, in a closed or an open loop
    Sends(sends::Options),
    /// Time to ready on a first start and on a restart, and idle memory
    Startup(startup::Options),
    /// The highest rate of sends with retry keys at which the search index keeps up
    Sustained(sustained::Options),
    /// From a send to the wake of the agent that it mentions, while many others wait
    Wake(wake::Options),
}

impl Scenario {
    pub async fn run(self, json: bool, charts: Option<&Path>) -> anyhow::Result<ExitCode> {
        match self {
            Scenario::Asks(options) => print(&asks::run(options).await?, json),
            Scenario::Plaza(options) => print(&plaza::run(options).await?, json),
            Scenario::Chaos(options) => print(&chaos::run(options).await?, json),
            Scenario::Compare(options) => publish(&compare::run(options).await?, json, charts),
            Scenario::Contended(options) => publish(&contended::run(options).await?, json, charts),
            Scenario::Fanout(options) => publish(&fanout::run(options).await?, json, charts),
            Scenario::Idle(options) => publish(&idle::run(options).await?, json, charts),
            Scenario::Mix(options) => publish(&mix::run(options).await?, json, charts),
            Scenario::Neighbour(options) => print(&neighbour::run(options).await?, json),
            Scenario::Nodes(options) => publish(&nodes::run(options).await?, json, charts),
            Scenario::Overload(options) => publish(&overload::run(options).await?, json, charts),
            Scenario::Pollers(options) => publish(&pollers::run(options).await?, json, charts),
            Scenario::Scale(options) => publish(&scale::run(options).await?, json, charts),
            Scenario::Search(options) => print(&search::run(options).await?, json),
            Scenario::Sends(options) => publish(&sends::run(options).await?, json, charts),
            Scenario::Sustained(options) => publish(&sustained::run(options).await?, json, charts),
            Scenario::Wake(options) => print(&wake::run(options).await?, json),
            Scenario::Startup(options) => print(&startup::run(options).await?, json),
        }
    }
}
