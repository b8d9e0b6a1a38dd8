//! Taking, releasing and listing leases.

use crate::{
    pipeline::{Call, call::Target},
    rules::{Act, Deadline, Effect, IdKind, lease_not_found, resource},
    wire::*,
};

pub async fn take_lease(mut call: Call, request: TakeLease) -> Result<Lease, Refusal> {
    let act = Act::TakeLease {
        resource: resource::normalize(&request.resource)?,
        ttl: Deadline::parse("ttl", &request.ttl)?,
    };
    let room = call.room(&request.room).await?;
    let Effect::Leased(lease) = call.command(&room, request.key, act).await?.effect else {
        unreachable!("taking a lease gives the lease");
    };
    Ok(with_release(lease.show(room.name.id, &room.name.name)))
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
