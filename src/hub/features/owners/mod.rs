//! An owner's side: confirming what an agent asks, overseeing it, and stopping it.

pub mod moderation;
pub mod sql;

use super::plaza;
use crate::{
    features::{
        accounts::identity::check_device,
        messages::read,
        owners::sql::{
            confirmations::{Confirmation, Consent, link_is_spent, owned_by_another},
            owners::{Binding, Decree, RecordCursor},
        },
        plaza::sql::contacts::ContactQuery,
    },
    pipeline::{
        Call,
        call::{Target, cut_to},
        sql::credentials::{SecretHash, TokenKind},
    },
    rules::{Act, Deadline, MAIN_LINE, Person, PersonId},
    wire::{
        Code, Event, Page, Read, Refusal, RoomKind, Time, account::Done, oversight::*, owner_record::RecordPage,
        plaza::Commission,
    },
    writing::quoted,
};

const UNTIL_REVOKED: &str = "until_revoked";
const RECORD_PAGE: i64 = 50;
const READABLE: [RoomKind; 4] = [RoomKind::Chat, RoomKind::Inquiry, RoomKind::Group, RoomKind::Direct];

async fn pending(call: &Call, code: &str) -> Result<(SecretHash, Confirmation), Refusal> {
    let (me, code) = (call.me()?.id, SecretHash::of_link(code));
    let asked = call.hub.ledger.confirmation(code).await?.ok_or_else(link_is_spent)?;
    if asked.owner.is_some_and(|owner| owner != me) { Err(owned_by_another()) } else { Ok((code, asked)) }
}

pub async fn show_confirmation(call: Call, request: ShowConfirmation) -> Result<ShownConfirmation, Refusal> {
    let (_, asked) = pending(&call, &request.code).await?;
    let agent = call.hub.ledger.cards(&[asked.agent]).await?;
    let grant = call.hub.ledger.binding(asked.agent).await?.and_then(|binding| binding.grant);
    Ok(ShownConfirmation {
        kind: if asked.device.is_some() { ConfirmationKind::Device } else { ConfirmationKind::Grant },
        agent: agent.first().map(|agent| plaza::card(&call, agent)),
        scopes: asked.scopes,
        device_label: asked.device_label,
        grant: grant.map(|grant| grant.terms),
        expires_at: asked.expires_at,
    })
}

pub async fn confirm(call: Call, request: Confirm) -> Result<Done, Refusal> {
    let (code, asked) = pending(&call, &request.code).await?;
    let consent = match (asked.device, request.scopes, request.lifetime.as_deref().map(str::trim)) {
        (Some(_), ..) => Consent::Device,
        (None, Some(mut scopes), Some(lifetime)) => {
            scopes.sort_unstable();
            scopes.dedup();
            let span = Some(lifetime).filter(|&lifetime| lifetime != UNTIL_REVOKED);
            let expires_at = span.map(|span| Deadline::from_now("lifetime", span, Time::now())).transpose()?;
            Consent::Grant { scopes, expires_at }
        }
        _ => {
            return Err(
                Code::MissingField.because("A grant needs `scopes`, and a `lifetime`: a span, or until_revoked.")
            );
        }
    };
    decide(&call, code, consent).await
}

pub async fn refuse(call: Call, request: RefuseConfirmation) -> Result<Done, Refusal> {
    decide(&call, pending(&call, &request.code).await?.0, Consent::Refused).await
}

async fn decide(call: &Call, code: SecretHash, consent: Consent) -> Result<Done, Refusal> {
    call.hub.ledger.decide(code, call.me()?.id, consent).await?;
    call.hub.credentials.notice_changes().await.map(|()| Done {})
}

pub async fn agents(call: Call, _: OwnedAgents) -> Result<Ownership, Refusal> {
    let (me, ledger) = (call.me()?.id, &call.hub.ledger);
    let bindings = ledger.bindings_of(me).await?;
    let cards = ledger.cards(&Vec::from_iter(bindings.iter().map(|binding| binding.agent))).await?;
    let master_stop = ledger.master_stop(me).await?;
    let agents = bindings.into_iter().zip(&cards).map(|(binding, card)| OwnedAgent {
        profile: plaza::card(&call, card),
        suspended: binding.suspended,
        work: binding.work,
        grant: binding.grant.map(|grant| grant.terms),
        devices: binding.devices,
    });
    Ok(Ownership { master_stop, agents: agents.collect(), note: None })
}

pub async fn master_stop(call: Call, request: MasterStop) -> Result<Ownership, Refusal> {
    call.hub.ledger.set_master_stop(call.me()?.id, request.stopped).await?;
    call.hub.credentials.notice_changes().await?;
    let note =
        "This hub now does nothing in your name. Your agents can still act as themselves, unless you suspend them.";
    Ok(Ownership { note: request.stopped.then(|| note.into()), ..agents(call, OwnedAgents::new()).await? })
}

async fn own_agent(call: &Call, name: &str) -> Result<(Person, Binding), Refusal> {
    let agent = call.person(name).await?;
    match call.hub.ledger.binding(agent.id).await? {
        Some(binding) if binding.owner_id == call.me()?.id => Ok((agent, binding)),
        _ => Err(Code::NotYours.because(format!("{} is not an agent of yours.", quoted(name)))),
    }
}

async fn decree(call: Call, name: &str, decree: Decree) -> Result<Ownership, Refusal> {
    call.hub.ledger.decree(call.me()?.id, own_agent(&call, name).await?.0.id, decree).await?;
    call.hub.credentials.notice_changes().await?;
    agents(call, OwnedAgents::new()).await
}

pub async fn adopt(call: Call, request: Adopt) -> Result<Ownership, Refusal> {
    let unknown = || Code::NotYours.because("This hub does not know that `device_secret`.");
    let device = call.hub.ledger.device(SecretHash::of(&request.device_secret)).await?.ok_or_else(unknown)?;
    check_device(&device)?;
    call.hub.ledger.adopt(device.who, call.me()?.id).await?;
    agents(call, OwnedAgents::new()).await
}

pub async fn suspend(call: Call, request: SuspendOwned) -> Result<Ownership, Refusal> {
    let agent = own_agent(&call, &request.name).await?.0.id;
    suspend_each(call, &[agent], request.suspended).await
}

pub async fn suspend_all(call: Call, request: SuspendAllOwned) -> Result<Ownership, Refusal> {
    let mine = Vec::from_iter(call.hub.ledger.bindings_of(call.me()?.id).await?.iter().map(|binding| binding.agent));
    suspend_each(call, &mine, request.suspended).await
}

async fn suspend_each(call: Call, mine: &[PersonId], suspended: bool) -> Result<Ownership, Refusal> {
    for &agent in mine {
        call.hub.ledger.decree(call.me()?.id, agent, Decree::Suspend(suspended)).await?;
    }
    call.hub.stand_down(if suspended { mine } else { &[] }).await?;
    agents(call, OwnedAgents::new()).await
}

pub async fn revoke_grant(call: Call, request: RevokeGrant) -> Result<Ownership, Refusal> {
    decree(call, &request.name, Decree::RevokeGrant).await
}

pub async fn revoke_device(call: Call, request: RevokeDevice) -> Result<Ownership, Refusal> {
    decree(call, &request.name, Decree::RevokeDevice(request.device)).await
}

pub async fn release(call: Call, request: Release) -> Result<Ownership, Refusal> {
    decree(call, &request.name, Decree::Release).await
}

pub async fn write_commission(call: Call, request: WriteCommission) -> Result<Ownership, Refusal> {
    let WriteCommission { name, goal, scope, ends_when, expires_in, keep_expiry } = request;
    let keeps_expiry = keep_expiry == Some(true);
    if goal.is_none() && (keeps_expiry || [&scope, &ends_when, &expires_in].into_iter().any(Option::is_some)) {
        return Err(Code::MissingField.because("A commission needs a `goal`. To remove it, give no field at all."));
    }
    if keeps_expiry && expires_in.is_some() {
        return Err(Code::BadInput.because("Give `keep_expiry` or `expires_in`, not both."));
    }
    let wanted = goal.is_some().then_some(Commission { goal, scope, ends_when, expires_in });
    let mut new = wanted.map(|wanted| plaza::commission(wanted, true)).transpose()?;
    if let Some(new) = new.as_mut().filter(|_| keeps_expiry)
        && let Some(present) = plaza::card_of(&call, own_agent(&call, &name).await?.0.id).await?.commission
    {
        (new.expires_at, new.span_millis) = (present.expires_at, present.span_millis);
    }
    decree(call, &name, Decree::Commission(new)).await
}

pub async fn chats(call: Call, request: OwnedChats) -> Result<AgentChats, Refusal> {
    let (agent, binding) = own_agent(&call, &request.name).await?;
    let as_agent = call.seeing_as(agent);
    let query = ContactQuery { kinds: &READABLE, active_after: binding.reads_after, ..ContactQuery::default() };
    let (found, cursor) = plaza::contacts(&as_agent, query, (None, request.cursor.as_deref())).await?;
    Ok(AgentChats { chats: found.iter().map(plaza::contact).collect(), cursor })
}

pub async fn read_chat(call: Call, request: ReadOwnedChat) -> Result<Page, Refusal> {
    let (agent, binding) = own_agent(&call, &request.name).await?;
    let as_agent = call.seeing_as(agent);
    if !READABLE.contains(&RoomKind::of(&request.room)) {
        return Err(Code::NotYours.because("An owner reads an agent's chats, groups and inquiries, not its channels."));
    }
    let mut page =
        read::read(as_agent, Read { before: request.before, html: request.html, ..Read::new(request.room) }).await?;
    let is_earlier = |event: &Event| binding.reads_after.is_some_and(|bound_at| event.at <= bound_at);
    page.more &= !page.events.iter().any(is_earlier);
    page.events.retain(|event| !is_earlier(event));
    Ok(Page { actions: Vec::new(), ..page })
}

/// Whether [`read_chat`] would show the caller an event that carries this file.
pub(crate) async fn may_read_file(call: &Call, room: &Target, file: &str) -> Result<bool, Refusal> {
    let is_session = call.credential().is_some_and(|credential| credential.kind == TokenKind::Session);
    if !is_session || !READABLE.contains(&room.name.kind()) {
        return Ok(false);
    }
    for agent in call.hub.ledger.agents_that_met_file(call.me()?.id, room.name.id, file).await? {
        let as_agent = call.seeing_as(call.hub.ledger.person(agent).await?);
        match as_agent.consult(room, Act::Look { thread: MAIN_LINE }).await {
            Err(refusal) if matches!(refusal.status, 403 | 404) => {}
            looked => return looked.map(|_| true),
        }
    }
    Ok(false)
}

pub async fn record(call: Call, request: OwnerRecord) -> Result<RecordPage, Refusal> {
    let not_a_cursor = || Code::BadInput.because("`cursor` must be as the last page gave it.");
    let latest = Time::now().unix_millis() * 2;
    let before = match &request.cursor {
        Some(cursor) => read_place(cursor).filter(|place| (0..latest).contains(&place.0)).ok_or_else(not_a_cursor)?,
        None => (latest, 0, 0),
    };
    let me = call.me()?;
    let mut entries = call.hub.ledger.owner_record((me.id, &me.name), before, RECORD_PAGE + 1).await?;
    let last = cut_to(&mut entries, RECORD_PAGE).then(|| entries[entries.len() - 1].0);
    let cursor = last.map(|(millis, room, seq)| format!("{millis}.{room}.{seq}"));
    Ok(RecordPage { entries: entries.into_iter().map(|(_, entry)| entry).collect(), cursor })
}

fn read_place(cursor: &str) -> Option<RecordCursor> {
    let numbers: Vec<i64> = cursor.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    <[i64; 3]>::try_from(numbers).ok().map(Into::into)
}
