//! Who does what in which room.

mod asker;
mod followers;
mod restless;
mod speech;

use std::{ops::Range, rc::Rc};

use anyhow::Result;
use plenum::wire::{
    Join, Lease, Promote,
    account::{LogIn, SignUp},
};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::task::JoinSet;

use super::{
    client::{Call, Client, Routing},
    history::{Member, Request},
    text,
    world::World,
};
use crate::agents::{Agent, Room, call};

/// It is mentioned, and it asks.
const LEAD: Member = 0;
/// They subscribe, and they race for asks and leases.
const RIVALS: [Member; 2] = [1, 2];
const FIRST_SENDER: Member = 3;
/// Rooms, and the senders in each. The bulk rooms follow, and then a room for each node's probe.
const ROOMS: [(u32, u32); 3] = [(1, 8), (3, 2), (12, 1)];
/// The first rooms also have asks and leases.
const TEAM_ROOMS: usize = 3;
/// In these, a rival amends and wanders, and a human, who is their last member, pauses.
const RESTLESS_ROOMS: Range<usize> = 3..6;
const HUMAN: &str = "load-human";

pub async fn make_rooms(hub: &plenum::client::Client, bulk_rooms: u32, nodes: u32) -> Result<Vec<Room>> {
    let mut rooms = Vec::new();
    for (count, senders) in ROOMS.into_iter().chain([(bulk_rooms + nodes, 1)]) {
        rooms.extend(Room::fill(hub, count, count * (u32::from(FIRST_SENDER) + senders)).await?);
    }
    let password = format!("{:032x}", rand::random::<u128>());
    call(hub, &SignUp::new(HUMAN, &password)).await?;
    let token = call(hub, &LogIn::new(HUMAN, password)).await?.token;
    for room in &mut rooms[RESTLESS_ROOMS] {
        let human = Agent { name: HUMAN.into(), client: hub.with_token(&token), token: token.clone() };
        call(&human.client, &Join::new(&room.name)).await?;
        call(&room.members[LEAD as usize].client, &Promote::new(&room.name, HUMAN)).await?;
        room.members.push(human);
    }
    Ok(rooms)
}

#[derive(Default)]
pub struct Cast {
    /// They end with the faults.
    pub workers: JoinSet<()>,
    /// They end when they have had everything.
    pub followers: JoinSet<()>,
}

pub fn start(world: &Rc<World>, seed: u64) -> Cast {
    let (mut cast, mut random) = (Cast::default(), StdRng::seed_from_u64(!seed));
    let first_bulk: usize = ROOMS.iter().map(|(count, _)| *count as usize).sum();
    let first_probe = world.places.len() - world.nodes.len();
    for place in 0..world.places.len() {
        let mut client = |member: Member| {
            let routing = match place.checked_sub(first_probe) {
                Some(node) => Routing::Pinned(node),
                // Each move costs the room a reload.
                None if place >= first_bulk => Routing::Roaming(0.01),
                // As behind a balancer of requests, or one of connections.
                None => Routing::Roaming(if random.random_ratio(1, 3) { 1.0 } else { 0.05 }),
            };
            Client::new(world.clone(), place, member, routing, StdRng::seed_from_u64(random.random()))
        };
        if place >= first_probe {
            cast.workers.spawn_local(speech::probe(client(FIRST_SENDER)));
            continue;
        }
        let mut senders = FIRST_SENDER..world.places[place].room.members.len() as Member;
        if RESTLESS_ROOMS.contains(&place) {
            cast.workers.spawn_local(restless::pause(client(senders.next_back().expect("the human is last"))));
            cast.workers.spawn_local(restless::amend_and_wander(client(RIVALS[1])));
        }
        for sender in senders {
            let mut sender = client(sender);
            sender.has_socket = (place + sender.member as usize).is_multiple_of(3);
            cast.workers.spawn_local(speech::send(sender, place < first_bulk));
        }
        if place >= first_bulk {
            continue;
        }
        cast.workers.spawn_local(followers::read(client(LEAD)));
        match place >= TEAM_ROOMS && !place.is_multiple_of(2) {
            true => cast.followers.spawn_local(followers::poll_next(client(LEAD))),
            false => cast.followers.spawn_local(followers::poll_inbox(client(LEAD))),
        };
        cast.followers.spawn_local(followers::subscribe(client(RIVALS[0]), false));
        if place < TEAM_ROOMS {
            cast.workers.spawn_local(asker::ask(client(LEAD), RIVALS.map(&mut client)));
            cast.followers.spawn_local(followers::poll_inbox(client(RIVALS[0])));
            cast.followers.spawn_local(followers::subscribe(client(RIVALS[1]), true));
            RIVALS.into_iter().for_each(|rival| _ = cast.workers.spawn_local(take_leases(client(rival))));
        }
    }
    cast
}

async fn take_leases(mut client: Client) {
    let route = format!("rooms/{}/leases", client.place().room.name);
    while client.is_running() {
        let body = json!({"resource": "deploy", "ttl": "1s", "key": client.world.fresh_number().to_string()});
        let take = Call { request: Request::Lease, method: "POST", route: route.clone(), body: Some(body) };
        match client.call::<Lease>(&take).await {
            Some(_) if client.random.random_ratio(1, 50) => client.pause(900..1200).await,
            Some(Lease { id, .. }) => {
                client.pause(5..40).await;
                let route = format!("{route}/{id}?key={}", client.world.fresh_number());
                let request = Request::Release { lease: text::digest(&id) };
                client.call::<IgnoredAny>(&Call { request, method: "DELETE", route, body: None }).await;
            }
            None => {}
        }
        client.pause(0..40).await;
    }
}
