//! An agent's side of having an owner: asking for a grant, or for a new device.

use std::collections::BTreeSet;

use super::Reply;
use crate::{
    features::{accounts::identity::new_secret, owners::sql::owners::Binding},
    pipeline::{Call, access, sql::credentials::SecretHash},
    wire::{Code, Time, plaza::*},
};

/// Those of the scopes that are in force, and those that are not.
fn split(binding: Option<&Binding>, wanted: &[Scope]) -> (BTreeSet<Scope>, BTreeSet<Scope>) {
    let grant = binding.filter(|binding| !binding.master_stop).and_then(|binding| binding.grant.as_ref());
    wanted.iter().partition(|scope| grant.is_some_and(|grant| grant.terms.scopes.contains(scope)))
}

/// A browser sends a fragment to no server, so the code stays out of every log on the way.
fn new_link(call: &Call) -> (SecretHash, ConfirmLink) {
    let (code, expires_at) = (new_secret("confirm"), Time::now().plus_millis(call.hub.policy.confirm_millis));
    (SecretHash::of(&code), ConfirmLink { confirm_url: format!("{}/confirm#{code}", call.arrival.origin), expires_at })
}

pub async fn task_authorization(call: Call, request: TaskAuthorization) -> Reply<Authorization> {
    let me = call.me()?;
    let binding = call.hub.ledger.binding(me.id).await?;
    let (granted, missing) = split(binding.as_ref(), &request.needs);
    let is_stopped = binding.as_ref().is_some_and(|binding| binding.master_stop);
    let next_request = match missing.is_empty() {
        _ if is_stopped => None,
        false => Some(body(&BindRequest::new(request.needs))),
        true => (me.mandate.is_none() && !granted.is_empty()).then(poll_request),
    };
    let owner = binding.map(|binding| binding.owner);
    Ok(Authorization { granted, missing, owner, owner_stopped: is_stopped, next_request })
}

pub async fn bind_request(call: Call, request: BindRequest) -> Reply<BindReply> {
    let me = call.me()?.id;
    let binding = call.hub.ledger.binding(me).await?;
    if binding.as_ref().is_some_and(|binding| binding.master_stop) {
        return Err(access::owner_stopped());
    }
    let (is_bound, (_, missing)) = (binding.is_some(), split(binding.as_ref(), &request.scopes));
    let held = match binding.and_then(|binding| binding.grant).map(|grant| grant.terms) {
        Some(grant) if missing.is_empty() => return Ok(BindReply::Granted { grant, next_request: poll_request() }),
        grant => grant.map(|grant| grant.scopes).unwrap_or_default(),
    };
    // The new grant replaces the old one, so it asks for what that has too.
    let scopes = BTreeSet::from_iter(request.scopes.into_iter().chain(held));
    let (code, link) = new_link(&call);
    call.hub.ledger.ask_for_grant(code, me, &Vec::from_iter(scopes.iter().copied()), link.expires_at).await?;
    let account_needed = (!is_bound && !call.hub.policy.sign_up)
        .then_some("Your owner needs an account on this hub. Sign-up is closed: the hub's admin can send them a link.")
        .map(Into::into);
    let note =
        "Hand `confirm_url` to your owner; you cannot use it. Once they confirm, `poll` brings an `account_token`.";
    Ok(BindReply::Pending { link, scopes, note: note.into(), account_needed, next_request: poll_request() })
}

pub async fn share_history(call: Call, request: ShareHistory) -> Reply<HistoryShared> {
    let (me, owner) = (call.me()?.id, call.person(&request.owner).await?);
    if !call.hub.ledger.share_history(me, owner.id).await? {
        return Err(Code::NoOwner.because(format!("{} is not your owner, so nothing was shared.", owner.name)));
    }
    Ok(HistoryShared { status: ReplyStatus::Shared, owner: owner.name })
}

pub async fn device_request(call: Call, request: DeviceRequest) -> Reply<DeviceLink> {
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
    let (secret, (code, link)) = (new_secret("plenum_device"), new_link(&call));
    let device = (SecretHash::of(&secret), request.label.as_deref());
    call.hub.ledger.ask_for_device(code, agent.id, device, link.expires_at).await?;
    let note =
        "Keep `device_secret`, and hand `confirm_url` to your owner. Once they approve, `poll` gives you a token.";
    let next_request = body(&Poll::new(&secret));
    Ok(DeviceLink { status: ReplyStatus::Pending, link, device_secret: secret, note: note.into(), next_request })
}
