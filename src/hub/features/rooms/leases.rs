//! Taking, releasing and listing leases.

use std::time::Duration;

use tokio::time::Instant;

use crate::{
    pipeline::{
        Call,
        call::{Target, wait_span},
    },
    rules::{Act, Deadline, Effect, IdKind, ask_not_found, lease_not_found, resource},
    wire::*,
};

const ASK_HOLDER_DEADLINE: &str = "10m";

pub async fn take_lease(mut call: Call, request: TakeLease) -> Result<Lease, Refusal> {
    let (resource, ttl) = (resource::normalize(&request.resource)?, Deadline::parse("ttl", &request.ttl)?);
    let ask = request.ask.as_ref().map(|id| IdKind::Ask.parse(id).ok_or_else(ask_not_found)).transpose()?;
    let room = call.room(&request.room).await?;
    // An ask of another room is unknown in this one. The rules say so, once they have checked permission.
    let ask = ask.map(|(in_room, number)| if in_room == room.name.id { number } else { 0 });
    let (act, deadline) = (Act::TakeLease { resource, ttl, ask }, Instant::now() + wait_span(request.wait));
    let mut activity = room.handle.feed.activity();
    loop {
        let refusal = match call.command(&room, request.key.clone(), act.clone()).await.map(|outcome| outcome.effect) {
            Ok(Effect::Leased(lease)) => return Ok(with_release(lease.show(room.name.id, &room.name.name))),
            Ok(_) => unreachable!("taking a lease gives the lease"),
            Err(refusal) => refusal,
        };
        let Some(other) = refusal.lease.clone() else { return Err(refusal) };
        if Instant::now() >= deadline || call.hub_is_stopping() {
            let ask_holder = PostAsk::new(&other.room, "", ASK_HOLDER_DEADLINE).to([other.holder]);
            let again = TakeLease { key: None, ..request.wait(USUAL_WAIT_SECS) };
            return Err(refusal.offering(Action::new("wait", "Wait until it is free", &again)).offering(Action::new(
                "ask_holder",
                "Ask its holder: add `content`",
                &ask_holder,
            )));
        }
        // Comparing paths is costly, so it is done again only when that lease has gone.
        while let Some(held) = leases_in(&call, &room).await?.leases.into_iter().find(|held| held.id == other.id)
            && Instant::now() < deadline
            && !call.hub_is_stopping()
        {
            let left = Duration::from_millis((held.until.unix_millis() - Time::now().unix_millis()).max(1) as u64);
            call.wait_until(deadline.min(Instant::now() + left), activity.changed()).await;
        }
    }
}

pub(crate) fn with_release(lease: Lease) -> Lease {
    let release = Action::new("lease_release", "End it early", &ReleaseLease::new(&lease.room, &lease.id));
    Lease { actions: vec![release], ..lease }
}

pub async fn release_lease(mut call: Call, request: ReleaseLease) -> Result<Leases, Refusal> {
    let (in_room, number) = IdKind::Lease.parse(&request.lease).ok_or_else(lease_not_found)?;
    let room = call.room(&request.room).await?;
    // A lease of another room is unknown in this one. The rules say so, once they have checked permission.
    call.command(&room, request.key, Act::ReleaseLease(if in_room == room.name.id { number } else { 0 })).await?;
    leases_in(&call, &room).await
}

pub async fn leases(call: Call, request: ListLeases) -> Result<Leases, Refusal> {
    leases_in(&call, &call.room(&request.room).await?).await
}

async fn leases_in(call: &Call, room: &Target) -> Result<Leases, Refusal> {
    Ok(Leases { leases: super::activity::activity_in(call, room).await?.leases })
}
