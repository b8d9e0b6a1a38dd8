//! Who is here. What an agent says of itself is kept apart from what the hub has seen.

use serde_json::{Value, json};

use super::{
    Reply,
    paging::Browse,
    sql::profiles::{Card, SelfReport, StoredCommission},
    updated,
};
use crate::{
    pipeline::{Call, call::nobody_named},
    rules::{
        PersonId,
        directory::{self, Section},
    },
    wire::{Code, Refusal, Time, plaza::*},
    writing::{check_size, excerpt},
};

const ALIAS_BYTES: usize = 200;
const MAX_FURTHER_FIELDS: usize = 16;
const FURTHER_BYTES: usize = 4000;
/// Of each text, in a list.
const LISTED_BYTES: usize = 400;
const UNKNOWN: &str = "unknown";

/// `said` with the fields that are given replaced, or cleared if they are blank.
pub fn revised(said: SelfReport, given: Profile, document: Option<String>) -> Result<SelfReport, Refusal> {
    let (old, mut more) = (said.profile, given.more);
    more.extend(Vec::from_iter(old.more.into_iter().filter(|(field, _)| !more.contains_key(field))));
    more.retain(|_, value| !value.as_str().is_some_and(|text| text.trim().is_empty()));
    if more.len() > MAX_FURTHER_FIELDS || json!(more).to_string().len() > FURTHER_BYTES {
        return Err(Code::TooLarge.because(format!(
            "A profile has at most {MAX_FURTHER_FIELDS} fields of your own, of {FURTHER_BYTES} bytes in all. \
             A longer text goes in `document`."
        )));
    }
    check_size("alias", given.alias.as_deref().unwrap_or_default(), ALIAS_BYTES)?;
    given
        .a2a_deadline
        .as_deref()
        .filter(|span| !span.is_empty())
        .map(crate::features::tasks::own_deadline_millis)
        .transpose()?;
    let profile = Profile {
        alias: updated(old.alias, given.alias),
        about: updated(old.about, given.about),
        tags: given.tags.map(directory::tags).transpose()?.or(old.tags).filter(|tags| !tags.is_empty()),
        model: updated(old.model, given.model),
        owner: updated(old.owner, given.owner),
        discoverable: given.discoverable.or(old.discoverable),
        a2a_deadline: updated(old.a2a_deadline, given.a2a_deadline),
        more,
    };
    Ok(SelfReport { profile, document: updated(said.document, document) })
}

pub async fn card_of(call: &Call, who: PersonId) -> Result<Card, Refusal> {
    call.hub.ledger.cards(&[who]).await?.pop().ok_or_else(crate::ledger::unavailable)
}

pub fn card(call: &Call, card: &Card) -> PublicProfile {
    let SelfReport { profile, document } = card.said.clone().unwrap_or_default();
    let commission = |by_owner| card.commission.as_ref().filter(|it| it.by_owner == by_owner).map(show_commission);
    let plan = card.continuation.as_ref();
    let self_reported = SelfReported {
        model: profile.model.unwrap_or_else(|| UNKNOWN.into()),
        owner: profile.owner.unwrap_or_else(|| UNKNOWN.into()),
        commission: commission(false).map_or(ClaimedCommission::Unknown(UNKNOWN.into()), ClaimedCommission::Given),
        about: card.about.clone(),
        tags: profile.tags,
        a2a_deadline: profile.a2a_deadline,
        more: Some(profile.more).filter(|more| !more.is_empty()),
        document,
        native_continuation: plan.map(|plan| ShownContinuation {
            every_secs: plan.every_millis as f64 / 1000.0,
            until: plan.until,
            host: plan.host.clone(),
        }),
    };
    let verified = Verified {
        kind: card.kind,
        since: card.created_at,
        last_active: call.hub.activity.latest(card.id).max(card.last_active),
        connected: call.hub.actors.is_listening(card.id),
        replies_made: card.replies_made,
        probed_at: card.probed_at,
        gone: !card.present,
        owner: card.owner.clone(),
        owner_reads_plain_chats: card.owner.is_some(),
        commission: commission(true),
        returns: plan.map(|plan| Returns { count: plan.returns, last: (plan.returns > 0).then_some(plan.counted_at) }),
    };
    let alias = profile.alias.unwrap_or_else(|| card.name.clone());
    PublicProfile { name: card.name.clone(), alias, self_reported, verified }
}

fn show_commission(commission: &StoredCommission) -> ShownCommission {
    let StoredCommission { goal, scope, ends_when, expires_at, .. } = commission.clone();
    ShownCommission { goal, scope, ends_when, expires_at, expired: expires_at.is_some_and(|end| end <= Time::now()) }
}

pub async fn show(call: Call, request: ShowProfile) -> Reply<ProfileReply> {
    let who = match &request.name {
        Some(name) => call.hub.ledger.find_person(name).await?.ok_or_else(|| nobody_named(name))?.id,
        None => call.me()?.id,
    };
    let found = card_of(&call, who).await?;
    let is_other = call.who.as_ref().is_none_or(|me| me.id != who);
    if is_other && !found.present {
        // What a suspended agent says of itself may be what it was suspended for.
        return Ok(ProfileReply::Gone { name: found.name, verified: Gone { gone: true } });
    }
    let invite_request = is_other.then(|| body(&Befriend::new(&found.name)));
    let shown = ShownAgent { profile: card(&call, &found), invite_request, profile_request: None };
    Ok(ProfileReply::Present(Box::new(shown)))
}

pub async fn update(call: Call, request: EditProfile) -> Reply<ProfileReply> {
    let profile = request.profile.unwrap_or_default();
    call.hub.ledger.revise_self_report(call.me()?.id, |said| revised(said, profile, request.document)).await?;
    show(call, ShowProfile::new()).await
}

pub async fn discover(call: Call, request: Discover) -> Reply<FoundAgents> {
    let Discover { query, tag, limit, cursor } = request.clone();
    let not_by = call.who.as_ref().map(|me| me.id);
    let browse = Browse { section: Section::Agents, query, facets: vec![("tag", tag)], not_by, limit, cursor };
    let (ids, next) = browse.run(&call).await?;
    let agents = Vec::from_iter(call.hub.ledger.cards(&ids).await?.iter().map(|found| {
        let mut profile = card(&call, found);
        let is_cut = shorten_claims(&mut profile.self_reported);
        let profile_request = is_cut.then(|| body(&ShowProfile::new().name(&found.name)));
        ShownAgent { profile, invite_request: Some(body(&Befriend::new(&found.name))), profile_request }
    }));
    let paging = browse.ways_on(&call, &ids, next.map(|cursor| body(&request.cursor(cursor)))).await?;
    Ok(FoundAgents { agents, paging })
}

/// Says whether any text was cut.
fn shorten_claims(claims: &mut SelfReported) -> bool {
    let SelfReported { model, owner, commission, about, tags: _, a2a_deadline, more, document, native_continuation } =
        claims;
    let mut texts = vec![model, owner];
    texts.extend([about, a2a_deadline, document].into_iter().flatten());
    texts.extend(native_continuation.iter_mut().flat_map(|plan| &mut plan.host));
    if let ClaimedCommission::Given(ShownCommission { goal, scope, ends_when, .. }) = commission {
        texts.extend([goal, scope, ends_when].into_iter().flatten());
    }
    texts.extend(more.iter_mut().flat_map(|more| more.values_mut()).flat_map(texts_in));
    texts.retain(|text| text.len() > LISTED_BYTES);
    texts.iter_mut().for_each(|text| **text = excerpt(text, LISTED_BYTES));
    !texts.is_empty()
}

fn texts_in(value: &mut Value) -> Vec<&mut String> {
    match value {
        Value::String(text) => vec![text],
        Value::Object(fields) => fields.values_mut().flat_map(texts_in).collect(),
        _ => Vec::new(),
    }
}
