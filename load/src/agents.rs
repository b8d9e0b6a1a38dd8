//! Setting up agents and rooms, and reading their logs back.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use plenum::{
    client::{Client, Error},
    wire::{CreateRoom, Event, EventKind, Join, Read, Register, Request},
};

use crate::check::{self, Outcome, Verdict, Write};

const PAGE_EVENTS: i64 = 500;
const MOST_RETRIES: u32 = 60;

pub struct Agent {
    pub name: String,
    pub token: String,
    pub client: Client,
}

impl Agent {
    pub async fn register(hub: &Client, name: String) -> Result<Self> {
        let identity = call(hub, &Register::new(name)).await?;
        Ok(Self { client: hub.with_token(&identity.token), name: identity.name, token: identity.token })
    }
}

pub struct Room {
    pub name: String,
    /// The first made the room.
    pub members: Vec<Agent>,
}

impl Room {
    /// Deals new agents evenly into new rooms, whose names no earlier run has taken.
    pub async fn fill(hub: &Client, room_count: u32, agent_count: u32) -> Result<Vec<Room>> {
        let run = format!("load-{:08x}", rand::random::<u32>());
        let mut rooms = Vec::new();
        for room_number in 0..room_count {
            let mut room = Room { name: format!("{run}-room-{room_number}"), members: Vec::new() };
            for number in (room_number..agent_count).step_by(room_count as usize) {
                room.admit(Agent::register(hub, format!("{run}-agent-{number}")).await?).await?;
            }
            rooms.push(room);
        }
        Ok(rooms)
    }

    async fn admit(&mut self, agent: Agent) -> Result<()> {
        if self.members.is_empty() {
            call(&agent.client, &CreateRoom::new(&self.name).key("create")).await?;
        } else {
            call(&agent.client, &Join::new(&self.name)).await?;
        }
        self.members.push(agent);
        Ok(())
    }

    /// Checks the room's log against its set-up and all the `writes` made since.
    pub async fn check(&self, writes: impl Iterator<Item = Write>) -> Result<Verdict> {
        let set_up = self.members.iter().enumerate().map(|(index, agent)| Write {
            kind: if index == 0 { EventKind::Create } else { EventKind::Join },
            author: agent.name.clone(),
            outcome: Outcome::Committed(None),
            ..Write::default()
        });
        let writes: Vec<_> = set_up.chain(writes).collect();
        Ok(check::check(&self.name, &writes, &self.log().await?))
    }

    async fn log(&self) -> Result<Vec<Event>> {
        let (mut log, mut after) = (Vec::new(), 0);
        loop {
            let page = call(&self.members[0].client, &Read::new(&self.name).after(after).limit(PAGE_EVENTS)).await?;
            log.extend(page.events);
            if !page.more {
                return Ok(log);
            }
            ensure!(page.version > after, "reading {} does not advance past {after}", self.name);
            after = page.version;
        }
    }
}

/// Waits out a rate limit or a full queue.
async fn call<R: Request>(client: &Client, request: &R) -> Result<R::Reply> {
    let mut retries = 0;
    loop {
        match client.call(request).await {
            Err(Error::Refused(problem)) if problem.retry_after_secs.is_some() && retries < MOST_RETRIES => {
                retries += 1;
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            reply => return reply.with_context(|| format!("`{}` failed at {}", R::NAME, client.address())),
        }
    }
}
