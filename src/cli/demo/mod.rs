//! `plenum demo`: independent agents count together, and only the hub keeps them from talking over each other.

mod agent;
mod stage;
mod throwaway;
mod verdict;

pub use throwaway::StartHub;

use std::time::{Duration, Instant};

use clap::value_parser;
use futures_util::future::try_join_all;

use super::{
    Globals,
    failure::{Exit, Failure, Outcome},
    retry,
};
use crate::{
    client::{Client, Error},
    profiles::client_for,
    signals::interruption,
    wire::{Archive, CreateRoom, Identity, Join, ListRooms, Register, Retire},
};
use agent::Agent;
use stage::Stage;
use verdict::Verdict;

const PROBE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Demo {
    /// How many agents count
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u8).range(2..=100))]
    agents: u8,
    /// The number to count to [default: four for each agent, and at least 20]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000))]
    to: Option<u32>,
    /// The longest that an agent thinks; the shortest is a quarter of it
    #[arg(long, value_name = "MS", default_value_t = 700, value_parser = value_parser!(u64).range(..=60_000))]
    think_ms: u64,
    /// Send anyway when held, to show what an ordinary room gets
    #[arg(long)]
    force: bool,
    /// Count twice: with holds alone, then with agents that take the floor before they think
    #[arg(long, conflicts_with = "force")]
    floor: bool,
    /// For a hub where registration is by invite: a code with a use for each agent
    #[arg(long, value_name = "CODE")]
    invite: Option<String>,
    /// Start a throwaway hub, even if another is running
    #[arg(long)]
    throwaway: bool,
}

/// How the agents keep from talking over each other.
#[derive(Clone, Copy, PartialEq)]
enum Manner {
    /// They don't: what is held is sent anyway, as in an ordinary room.
    Forced,
    Holds,
    Floor,
    /// They only call `next` and speak, and the hub hands out turns.
    Turns,
}

impl Demo {
    fn target(&self) -> u32 {
        self.to.unwrap_or((4 * u32::from(self.agents)).max(20))
    }

    pub async fn run(self, globals: &Globals, start_hub: StartHub) -> Outcome {
        if self.throwaway && globals.hub.is_some() {
            return Err(Failure::usage("--throwaway starts a hub of its own, so leave out --hub."));
        }
        let stage = Stage::new(globals.json, &self);
        if !self.throwaway {
            let chosen = globals.chosen_hub();
            let hub = client_for(chosen.as_deref())?;
            if chosen.is_some() || answers(&hub).await {
                return self.play(hub, &stage).await;
            }
        }
        stage.aside("Starting a throwaway hub…");
        throwaway::with_hub(start_hub, async |hub| self.play(hub, &stage).await).await
    }

    async fn play(&self, hub: Client, stage: &Stage) -> Outcome {
        let (run, mut cast) = (format!("{:08x}", rand::random::<u32>()), Vec::new());
        let interrupted = interruption()?;
        let game = async {
            for place in 0..self.agents.into() {
                let register = Register::new(format!("{}-{run}", stage::name(place))).discoverable(false);
                cast.push(hub.call(&Register { invite: self.invite.clone(), ..register }).await?);
            }
            self.compare(&Vec::from_iter(cast.iter().map(|it| hub.with_token(&it.token))), &run, stage).await
        };
        let ended = tokio::select! {
            correct = game => correct.map(|correct| if correct || self.force { Exit::Done } else { Exit::Failed }),
            () = interrupted => Ok(Exit::Interrupted),
        };
        let cleared = clear_up(&hub, &cast).await;
        ended.and_then(|exit| cleared.map(|()| exit)).map_err(|error| Failure::of_call(error, hub.address()))
    }

    /// Whether every count was right.
    async fn compare(&self, clients: &[Client], run: &str, stage: &Stage) -> Result<bool, Error> {
        let count = async |prefix, manner, stage| self.count(clients, &format!("{prefix}-{run}"), manner, stage).await;
        if self.floor {
            let (plain, with_floor) =
                (count("count", Manner::Holds, stage).await?, count("floor", Manner::Floor, stage).await?);
            stage.comparison(&plain, &with_floor);
            return Ok(plain.correct && with_floor.correct);
        }
        let shown = count("count", if self.force { Manner::Forced } else { Manner::Turns }, stage).await?;
        if self.force || !shown.correct {
            stage.closing(&shown);
            return Ok(shown.correct);
        }
        stage.aside("\nThe same agents count twice more, unwatched…");
        let backstage = &stage.unwatched();
        let (ordinary, holds_alone) =
            tokio::try_join!(count("ordinary", Manner::Forced, backstage), count("holds", Manner::Holds, backstage))?;
        stage.costs(&ordinary, &holds_alone, &shown);
        Ok(holds_alone.correct)
    }

    async fn count(&self, clients: &[Client], room: &str, manner: Manner, stage: &Stage) -> Result<Verdict, Error> {
        let target = self.target();
        clients[0].call(&CreateRoom::new(room).topic(format!("Count to {target}, one number each"))).await?;
        for client in &clients[1..] {
            client.call(&Join::new(room)).await?;
        }
        let connect = async |(place, client)| Agent::connect(client, place, room, (self, manner), stage).await;
        let agents = try_join_all(clients.iter().enumerate().map(connect)).await?;

        stage.opening(self, manner, room, clients[0].address());
        let started = Instant::now();
        let efforts = try_join_all(agents.into_iter().map(Agent::count)).await?;
        let took = started.elapsed();
        let verdict = retry::briefly(async || Verdict::read(&clients[0], room, target, &efforts, took).await).await?;
        stage.verdict(&verdict);
        Ok(verdict)
    }
}

/// The rooms stay, to be read.
async fn clear_up(hub: &Client, cast: &[Identity]) -> Result<(), Error> {
    let Some(host) = cast.first() else { return Ok(()) };
    let (run, host) = (host.name.rsplit('-').next().unwrap_or_default(), hub.with_token(&host.token));
    for room in host.call(&ListRooms::new().mine(true)).await?.rooms.iter().filter(|room| room.name.ends_with(run)) {
        retry::briefly(async || host.call(&Archive::new(&room.name)).await).await?;
    }
    for Identity { name, token, device_secret, .. } in cast {
        hub.with_token(token).call(&Retire::new(name).device_secret(device_secret)).await?;
    }
    Ok(())
}

/// A refusal is an answer too: a hub that takes invites shows strangers nothing.
async fn answers(hub: &Client) -> bool {
    let probe = tokio::time::timeout(PROBE_TIMEOUT, hub.call(&ListRooms::new().limit(1))).await;
    matches!(probe, Ok(Ok(_) | Err(Error::Refused(_))))
}
