//! An agent's side of having an owner: asking for a grant, or for a new device.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Reply, with};
use crate::{
    ledger::{Binding, SecretHash},
    ops::{Call, access, new_secret},
    wire::{Code, Time, plaza::*},
};

/// Those of the scopes that are in force, and those that are not.
fn split(binding: Option<&Binding>, wanted: &[Scope]) -> (BTreeSet<Scope>, BTreeSet<Scope>) {
    let grant = binding.filter(|binding| !binding.master_stop).and_then(|binding| binding.grant.as_ref());
    wanted.iter().partition(|scope| grant.is_some_and(|grant| grant.scopes.contains(scope)))
}

/// A browser sends a fragment to no server, so the code stays out of every log on the way.
fn new_link(call: &Call) -> (SecretHash, Time, Value) {
    let (code, expires_at) = (new_secret("confirm"), Time::now().plus_millis(call.hub.policy.confirm_millis));
    let link = json!({"status": "pending", "confirm_url": format!("{}/confirm#{code}", call.arrival.origin), "expires_at": expires_at});
    (SecretHash::of(&code), expires_at, link)
}

pub async fn task_authorization(call: Call, request: TaskAuthorization) -> Reply {
    let me = call.me()?;
    let binding = call.hub.ledger.binding(me.id).await?;
    let (granted, missing) = split(binding.as_ref(), &request.needs);
    let is_stopped = binding.as_ref().is_some_and(|binding| binding.master_stop);
    let next_request = match missing.is_empty() {
        _ if is_stopped => None,
        false => Some(body(&BindRequest::new(request.needs))),
        true => (me.mandate.is_none() && !granted.is_empty()).then(poll_request),
    };
    let details = json!({
        "owner": binding.map(|binding| binding.owner),
        "owner_stopped": is_stopped.then_some(true),
        "next_request": next_request,
    });
    Ok(with(json!({"granted": granted, "missing": missing}), details))
}

pub async fn bind_request(call: Call, request: BindRequest) -> Reply {
    let me = call.me()?.id;
    let binding = call.hub.ledger.binding(me).await?;
    if binding.as_ref().is_some_and(|binding| binding.master_stop) {
        return Err(access::owner_stopped());
    }
    let grant = binding.as_ref().and_then(|binding| binding.grant.as_ref());
    if grant.is_some() && split(binding.as_ref(), &request.scopes).1.is_empty() {
        return Ok(json!({"status": "granted", "grant": grant, "next_request": poll_request()}));
    }
    // The new grant replaces the old one, so it asks for what that has too.
    let scopes =
        BTreeSet::from_iter(request.scopes.iter().chain(grant.iter().flat_map(|grant| &grant.scopes)).copied());
    let (code, expires_at, link) = new_link(&call);
    call.hub.ledger.ask_for_grant(code, me, &Vec::from_iter(scopes.iter().copied()), expires_at).await?;
    let account_needed = (binding.is_none() && !call.hub.policy.sign_up)
        .then_some("Your owner needs an account on this hub. Sign-up is closed: the hub's admin can send them a link.");
    let note =
        "Hand `confirm_url` to your owner; you cannot use it. Once they confirm, `poll` brings an `account_token`.";
    Ok(with(
        link,
        json!({"scopes": scopes, "note": note, "account_needed": account_needed, "next_request": poll_request()}),
    ))
}

pub async fn share_history(call: Call, request: ShareHistory) -> Reply {
    let (me, owner) = (call.me()?.id, call.person(&request.owner).await?);
    if !call.hub.ledger.share_history(me, owner.id).await? {
        return Err(Code::NoOwner.because(format!("{} is not your owner, so nothing was shared.", owner.name)));
    }
    Ok(json!({"status": "shared", "owner": owner.name}))
}

pub async fn device_request(call: Call, request: DeviceRequest) -> Reply {
    call.hub.rates.start_from(call.arrival.address)?;
    let agent = call.person(&request.name).await?;
    let Some(binding) = call.hub.ledger.binding(agent.id).await? else {
        let detail =
            format!("{} has no owner here who could vouch for you. Only its `device_secret` recovers it.", agent.name);
        return Err(Code::NoOwner.because(detail));
    };
    if binding.stopped {
        return Err(access::identity_stopped());
    }
    // Or the owner could approve a device of their own, and read through that.
    if let Some(bound_at) = binding.reads_after
        && call.hub.ledger.has_private_history(agent.id, bound_at).await?
    {
        return Err(Code::NotYours.because(format!(
            "{} has private history from before it had this owner, and has not shared it with `share_history`. \
             So only its `device_secret` recovers it, or the hub's operator, with `plenum admin revoke`.",
            agent.name
        )));
    }
    let (secret, (code, expires_at, link)) = (new_secret("plenum_device"), new_link(&call));
    let device = (SecretHash::of(&secret), request.label.as_deref());
    call.hub.ledger.ask_for_device(code, agent.id, device, expires_at).await?;
    let note =
        "Keep `device_secret`, and hand `confirm_url` to your owner. Once they approve, `poll` gives you a token.";
    Ok(with(link, json!({"device_secret": secret, "note": note, "next_request": body(&Poll::new(&secret))})))
}
