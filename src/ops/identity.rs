use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};

use super::{Call, Registration, call::cut_to, inbox};
use crate::{
    ledger::{InboxQuery, NewAgent, NewToken, SecretHash, TokenKind},
    rules::names,
    wire::{Code, Identity, Me, Refusal, Register, WhoAmI},
};

const LEAST_SECRET_CHARS: usize = 16;
const MOST_LISTED: i64 = 100;

/// The prefix lets people and secret scanners tell what it is.
pub fn new_secret(prefix: &str) -> String {
    format!("{prefix}_{}", BASE64_URL_SAFE_NO_PAD.encode(rand::random::<[u8; 24]>()))
}

pub async fn register(call: Call, request: Register) -> Result<Identity, Refusal> {
    let name = names::validate_participant(&request.name)?;
    let device_secret = request.device_secret.unwrap_or_else(|| new_secret("plenum_device"));
    if device_secret.chars().count() < LEAST_SECRET_CHARS {
        return Err(Code::BadInput.because(format!(
            "`device_secret` must be {LEAST_SECRET_CHARS} or more random characters. Leave it out to be given one."
        )));
    }
    call.hub.rates.registration_from(call.arrival.address)?;
    let token = new_secret("plenum");
    let needs_invite = call.hub.policy.registration == Registration::Invite;
    let agent = NewAgent {
        name: &name,
        about: request.about.as_deref(),
        device_secret: SecretHash::of(&device_secret),
        token: NewToken::new(&token, TokenKind::Agent, None),
        invite: needs_invite.then(|| SecretHash::of(request.invite.as_deref().unwrap_or_default().trim())),
    };
    let (id, name) = call.hub.ledger.register(agent).await?;
    Ok(Identity { id: id.to_string(), name, token, device_secret })
}

pub async fn me(call: Call, _: WhoAmI) -> Result<Me, Refusal> {
    let (me, ledger) = (call.me()?, &call.hub.ledger);
    let profile = ledger.profile(me.id).await?;
    let mut rooms = ledger.list_rooms(Some(me.id), true, "", MOST_LISTED + 1).await?;
    let inbox = ledger.inbox(me.id, InboxQuery { limit: MOST_LISTED, ..InboxQuery::default() }).await?;
    Ok(Me {
        id: profile.public_id.to_string(),
        name: me.name.clone(),
        kind: me.kind,
        about: profile.about,
        status: profile.status,
        webhook: ledger.webhook(me.id).await?,
        more: cut_to(&mut rooms, MOST_LISTED) || inbox.totals.pending > MOST_LISTED,
        rooms,
        pending: inbox.pending.into_iter().map(|row| inbox::pending(row, &me.name)).collect(),
    })
}
