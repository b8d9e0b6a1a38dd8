//! Who can be given a task, and on what terms.

use std::sync::Arc;

use super::{check_text, find_agent};
use crate::{
    catalogue::Access,
    features::plaza::{self, sql::profiles::Card},
    pipeline::{Call, call::nobody_named},
    rules::{Deadline, limits::BLURB_BYTES},
    wire::{
        Code, Refusal, Time,
        plaza::{Discover, PublicProfile},
    },
};

const MAX_FOUND: i64 = 10;

/// An agent that has a card.
pub struct Listed {
    pub origin: Arc<str>,
    pub name: String,
    pub profile: PublicProfile,
    pub deadline_millis: i64,
    pub deadline_is_own: bool,
}

/// A profile's `a2a_deadline`.
pub fn own_deadline_millis(given: &str) -> Result<i64, Refusal> {
    match Deadline::parse("a2a_deadline", given)? {
        span @ Deadline::InMillis(millis) => span.resolve("a2a_deadline", Time::now()).map(|_| millis),
        Deadline::At(_) => Err(Code::BadDeadline.because("`a2a_deadline` is a span, such as 10m or 2 days.")),
    }
}

fn own_deadline(card: &Card) -> Option<i64> {
    own_deadline_millis(card.said.as_ref()?.profile.a2a_deadline.as_deref()?).ok()
}

/// The deadline of a task whose message gives none.
pub(super) fn default_deadline_millis(call: &Call, card: &Card) -> i64 {
    own_deadline(card).unwrap_or(call.hub.policy.task_deadline_millis)
}

pub async fn agent_card(mut call: Call, name: &str) -> Result<Listed, Refusal> {
    call.admit(Access::Reader).await?;
    call.check_plaza_is_open()?;
    let card = plaza::card_of(&call, find_agent(&call, name).await?.id).await?;
    if !card.present || card.said.as_ref().is_some_and(|said| said.profile.discoverable == Some(false)) {
        return Err(nobody_named(name));
    }
    Ok(Listed {
        origin: call.arrival.origin.clone(),
        profile: plaza::card(&call, &card),
        deadline_millis: default_deadline_millis(&call, &card),
        deadline_is_own: own_deadline(&card).is_some(),
        name: card.name,
    })
}

/// The hub's origin, and whether it can be searched without a token.
pub async fn hub_card(mut call: Call) -> Result<(Arc<str>, bool), Refusal> {
    call.admit(Access::Anyone).await?;
    Ok((call.arrival.origin.clone(), call.finds_hub_open().await))
}

/// The best matches, each as the plaza shows it. Without a query, this only admits the caller.
pub async fn find_agents(mut call: Call, query: Option<&str>) -> Result<Vec<PublicProfile>, Refusal> {
    call.admit(Access::Reader).await?;
    call.check_plaza_is_open()?;
    let Some(query) = query else { return Ok(Vec::new()) };
    check_text("parts", query, BLURB_BYTES)?;
    let found = plaza::discover(call, Discover::new().query(query).limit(MAX_FOUND)).await?;
    Ok(found.agents.into_iter().map(|agent| agent.profile).collect())
}
