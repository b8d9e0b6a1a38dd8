//! Setting up agents and rooms, and reading their logs back.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use plenum::{
    client::{Client, Error},
    wire::{CreateRoom, Event, EventKind, Join, Read, Register, Request, Seq},
};

use crate::check::{Checker, Outcome, Verdict, Write};

const PAGE_EVENTS: i64 = 500;
const CALLS_AT_ONCE: usize = 32;
const MAX_RETRIES: u32 = 60;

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
        let run = &run;
        let agents_at_once = (CALLS_AT_ONCE / room_count.max(1) as usize).max(1);
        let fill_one = async |room_number: u32| {
            let name = format!("{run}-room-{room_number}");
            let register = |number| Agent::register(hub, format!("{run}-agent-{number}"));
            let numbers = (room_number..agent_count).step_by(room_count as usize);
            let members: Vec<_> = stream::iter(numbers).map(register).buffered(agents_at_once).try_collect().await?;
            if let Some((creator, others)) = members.split_first() {
                call(&creator.client, &CreateRoom::new(&name).key("create")).await?;
                let join = async |agent: &Agent| call(&agent.client, &Join::new(&name)).await.map(drop);
                stream::iter(others).map(join).buffer_unordered(agents_at_once).try_collect::<()>().await?;
            }
            anyhow::Ok(Room { name, members })
        };
        stream::iter(0..room_count).map(fill_one).buffered(CALLS_AT_ONCE).try_collect().await
    }

    /// The `seq` of the last event of its set-up.
    pub fn set_up_head(&self) -> Seq {
        self.members.len() as Seq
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
        let mut checker = Checker::new(&self.name, &writes);
        self.read_pages(&self.members[0].client, None, |page| checker.read(&page)).await?;
        Ok(checker.finish())
    }

    pub async fn log(&self) -> Result<Vec<Event>> {
        let mut log = Vec::new();
        self.read_pages(&self.members[0].client, None, |page| log.extend(page)).await?;
        Ok(log)
    }

    pub async fn read_pages(
        &self,
        reader: &Client,
        history: Option<bool>,
        mut take: impl FnMut(Vec<Event>),
    ) -> Result<()> {
        let mut after = 0;
        loop {
            let page = call(reader, &Read { history, ..Read::new(&self.name).after(after).limit(PAGE_EVENTS) }).await?;
            take(page.events);
            if !page.more {
                return Ok(());
            }
            ensure!(page.version > after, "reading {} does not advance past {after}", self.name);
            after = page.version;
        }
    }
}

/// Waits out a rate limit or a full queue.
pub async fn call<R: Request>(client: &Client, request: &R) -> Result<R::Reply> {
    let mut retries = 0;
    loop {
        match client.call(request).await {
            Err(Error::Refused(problem)) if problem.retry_after_secs.is_some() && retries < MAX_RETRIES => {
                retries += 1;
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            reply => return reply.with_context(|| format!("`{}` failed at {}", R::NAME, client.address())),
        }
    }
}
