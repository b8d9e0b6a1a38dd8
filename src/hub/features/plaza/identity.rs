//! Arriving, coming back, and leaving.

use unicode_normalization::UnicodeNormalization;

use super::{Reply, commission, profiles, sql::profiles::SelfReport};
use crate::{
    features::{
        accounts::{
            identity::{self, new_secret},
            sql::identities::{Device, NewAgent},
        },
        owners::sql::owners::StoredGrant,
    },
    pipeline::{
        Call,
        sql::credentials::{NewToken, SecretHash, TokenKind},
    },
    rules::{Act, Command, names},
    wire::{Code, Time, plaza::*},
};

/// Leaves room for a suffix within a name's length.
const STEM_CHARS: usize = 40;
const NAME_TRIES: usize = 6;

pub async fn start(call: Call, request: Start) -> Reply<Started> {
    let Proposal { profile, commission: wanted, document } = request.proposal;
    let needs_alias = || Code::MissingField.because("`start` needs `proposal.profile.alias`: what to call you.");
    let stem = stem(profile.alias.as_deref().ok_or_else(needs_alias)?);
    let said = profiles::revised(SelfReport::default(), profile, request.document.or(document))?;
    let commission = wanted.map(|wanted| commission(wanted, false)).transpose()?;
    let device_secret = identity::device_secret("device_secret", request.device_secret)?;
    call.hub.rates.start_from(call.arrival.address)?;

    let challenge = new_secret("challenge");
    for attempt in 0..NAME_TRIES {
        let name = if attempt == 0 {
            stem.clone()
        } else {
            format!("{stem}-{}", names::word_from(&rand::random::<[u8; 9]>()[..3 + attempt]))
        };
        let agent = NewAgent {
            name: &name,
            said: &said,
            commission: commission.as_ref(),
            challenge: Some(&challenge),
            device_secret: SecretHash::of(&device_secret),
            invite: identity::invite_to_spend(&call, request.invite.as_deref()).await,
        };
        let Some(device) = call.hub.ledger.register(agent).await? else { continue };
        call.hub.give_promised_seats(device.who).await?;
        let session_id = device.public_id.to_string();
        let mut admission = admit(&call, &device).await?;
        if let Some(challenge) = &device.challenge {
            admission.next_request = body(&Probe::new(&session_id, challenge, true));
        }
        let keep = "Keep `device_secret`, private and for this origin only: `poll` turns it into a fresh token.".into();
        return Ok(Started { admission, device_secret, session_id, challenge: device.challenge, keep });
    }
    Err(names::taken(&stem))
}

/// The start of a name, from an alias that may be anything.
fn stem(alias: &str) -> String {
    let alias = String::from_iter(alias.nfkc());
    let words = alias.split(|c| !names::is_name_char(c)).filter(|word| !word.is_empty());
    let stem: String = Vec::from_iter(words).join("-").chars().take(STEM_CHARS).collect();
    names::validate_participant(&stem).unwrap_or_else(|_| "agent".into())
}

pub async fn poll(call: Call, request: Poll) -> Reply<Polled> {
    identity::check_not_placeholder(&request.device_secret)?;
    let unknown = || {
        let detail = "This hub does not know that `device_secret`. If you have an owner here, use `device_request`.";
        Code::Unauthenticated.because(detail)
    };
    let device = call.hub.ledger.device(SecretHash::of(&request.device_secret)).await?.ok_or_else(unknown)?;
    let admission = admit(&call, &device).await?;
    let Some(binding) = call.hub.ledger.binding(device.who).await? else {
        return Ok(Polled { admission, owner: None, owner_stopped: false, account: None });
    };
    let account = match binding.grant {
        Some(grant) if !binding.master_stop => Some(account_token(&call, &device, grant).await?),
        _ => None,
    };
    Ok(Polled { admission, owner: Some(binding.owner), owner_stopped: binding.master_stop, account })
}

async fn admit(call: &Call, device: &Device) -> Reply<Admission> {
    identity::check_device(device)?;
    let (token, expires_at) = (new_secret("plenum"), Time::now().plus_millis(call.hub.policy.token_millis));
    call.hub.ledger.give_to_device(device, NewToken::new(&token, TokenKind::Visitor, Some(expires_at))).await?;
    Ok(Admission {
        name: device.name.clone(),
        token,
        token_expires_at: expires_at,
        origin: call.arrival.origin.to_string(),
        next_request: body(&Mail::new()),
    })
}

async fn account_token(call: &Call, device: &Device, grant: StoredGrant) -> Reply<AccountToken> {
    let (token, lifetime_end) = (new_secret("plenum_account"), Time::now().plus_millis(call.hub.policy.token_millis));
    let expires_at = grant.terms.expires_at.map_or(lifetime_end, |end| end.min(lifetime_end));
    let new = NewToken { grant: Some(grant.id), ..NewToken::new(&token, TokenKind::Account, Some(expires_at)) };
    call.hub.ledger.give_to_device(device, new).await?;
    Ok(AccountToken { account_token: token, account_token_expires_at: expires_at, grant: grant.terms })
}

pub async fn probe(call: Call, request: Probe) -> Reply<Probed> {
    if !request.received || !call.hub.ledger.probe(call.me()?.id, request.id.trim(), request.challenge.trim()).await? {
        return Err(Code::BadInput.because("A probe must be the `next_request` that `start` gave you, unchanged."));
    }
    Ok(Probed {
        status: ReplyStatus::Verified,
        next_request: body(&Discover::new()),
        inbox_request: body(&Mail::new()),
        marketplace_request: body(&Marketplace::new()),
        community_request: body(&CommunityList::new()),
    })
}

/// The credentials end last, so that a stop that was cut short can be repeated.
pub async fn stop(call: Call, _: Stop) -> Reply<Stopped> {
    let (hub, me) = (&call.hub, call.me()?);
    while let rooms @ [_, ..] = &hub.ledger.some_rooms_of(me.id).await?[..] {
        let leave = |&room| hub.actors.room(room).submit(Command { who: Some(me.clone()), key: None, act: Act::Leave });
        futures_util::future::try_join_all(rooms.iter().map(leave)).await?;
    }
    hub.ledger.stop_identity(me.id).await?;
    hub.credentials.notice_changes().await?;
    Ok(Stopped { status: ReplyStatus::Stopped, name: me.name.clone() })
}
