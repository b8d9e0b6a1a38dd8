use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};

use super::sql::identities::{Device, DeviceState, InviteCode, NewAgent};
use crate::{
    features::{
        inbox::{self, sql::inbox::InboxQuery},
        plaza::sql::profiles::SelfReport,
    },
    pipeline::{
        Call, access,
        call::cut_to,
        sql::credentials::{NewToken, SecretHash, TokenKind},
    },
    rules::names,
    wire::{
        Code, Identity, Me, Refusal, Register, Rotate, Rotated, WhoAmI,
        plaza::{Profile, SECRET_PLACEHOLDER},
    },
};

const MIN_SECRET_CHARS: usize = 16;
const MAX_LISTED: i64 = 100;

/// The prefix lets people and secret scanners tell what it is.
pub fn new_secret(prefix: &str) -> String {
    format!("{prefix}_{}", BASE64_URL_SAFE_NO_PAD.encode(rand::random::<[u8; 24]>()))
}

pub async fn register(call: Call, request: Register) -> Result<Identity, Refusal> {
    let name = names::validate_participant(&request.name)?;
    let device_secret = device_secret("device_secret", request.device_secret)?;
    call.hub.rates.registration_from(call.arrival.address)?;
    let agent = NewAgent {
        name: &name,
        said: &SelfReport {
            profile: Profile { about: request.about, discoverable: request.discoverable, ..Profile::default() },
            document: None,
        },
        commission: None,
        challenge: None,
        device_secret: SecretHash::of(&device_secret),
        invite: invite_to_spend(&call, request.invite.as_deref()).await,
    };
    let device = call.hub.ledger.register(agent).await?.ok_or_else(|| names::taken(&name))?;
    if device.retired {
        return Err(access::retired());
    }
    let key = names::key(&name);
    if names::key(&device.name) != key && !device.former_keys.iter().flatten().any(|former| *former == key) {
        return Err(Code::KeyReused.because("This `device_secret` belongs to another name. Make a new random one."));
    }
    check_device(&device)?;
    call.hub.give_promised_seats(device.who).await?;
    let token = new_secret("plenum");
    call.hub.ledger.give_to_device(&device, NewToken::new(&token, TokenKind::Agent, None)).await?;
    Ok(Identity { id: device.public_id.to_string(), name: device.name, token, device_secret })
}

pub(crate) fn device_secret(field: &str, given: Option<String>) -> Result<String, Refusal> {
    let secret = given.unwrap_or_else(|| new_secret("plenum_device"));
    if secret.chars().count() < MIN_SECRET_CHARS {
        return Err(Code::BadInput.because(format!(
            "`{field}` must be {MIN_SECRET_CHARS} or more random characters. Leave it out to be given one."
        )));
    }
    check_not_placeholder(&secret).map(|()| secret)
}

/// If it were anyone's secret, all who post a `poll` back as it stands would become that one.
pub(crate) fn check_not_placeholder(secret: &str) -> Result<(), Refusal> {
    if secret != SECRET_PLACEHOLDER {
        return Ok(());
    }
    Err(Code::BadInput.because(format!("Put your own `device_secret` in place of {SECRET_PLACEHOLDER}.")))
}

pub(crate) async fn invite_to_spend(call: &Call, given: Option<&str>) -> Option<InviteCode> {
    // An open hub needs no code, but one that is given may carry rooms.
    if call.finds_hub_open().await {
        return given.map(|code| InviteCode { hash: SecretHash::of(code.trim()), refusal: None });
    }
    let cause = match given {
        Some(_) => "That `invite` code is wrong, used up, expired or revoked.",
        None => "You gave no `invite` code.",
    };
    let hash = SecretHash::of(given.unwrap_or_default().trim());
    Some(InviteCode { hash, refusal: Some(call.uninvited(Code::InviteRequired, cause)) })
}

/// The secret alone decides, as a token may have expired or been stopped by whoever stole it.
pub async fn rotate(call: Call, request: Rotate) -> Result<Rotated, Refusal> {
    if call.credential().is_some_and(|credential| credential.is_humans()) {
        return Err(access::agents_only());
    }
    check_not_placeholder(&request.device_secret)?;
    let (device_secret, token) = (device_secret("new_device_secret", request.new_device_secret)?, new_secret("plenum"));
    let judge = |device: &Device| match &call.who {
        Some(caller) if caller.id != device.who => {
            Err(Code::NotYours.because("That `device_secret` is of another agent than your token. Nothing changed."))
        }
        _ => check_standing(device),
    };
    let secrets = (SecretHash::of(&request.device_secret), SecretHash::of(&device_secret));
    let device = call.hub.ledger.rotate(secrets, NewToken::new(&token, TokenKind::Agent, None), judge).await?;
    let unknown = || Code::Unauthenticated.because("This hub does not know that `device_secret`. Nothing changed.");
    let name = device.ok_or_else(unknown)?.name;
    // The new secrets must reach the caller even so, and the next poll finds the change.
    let _ = call.hub.credentials.notice_changes().await;
    Ok(Rotated { name, token, device_secret })
}

/// Whether a device may be given a token.
pub(crate) fn check_device(device: &Device) -> Result<(), Refusal> {
    if device.stopped && !device.retired { Err(access::identity_stopped()) } else { check_standing(device) }
}

pub(crate) fn check_standing(device: &Device) -> Result<(), Refusal> {
    match device.state {
        _ if device.retired => Err(access::retired()),
        _ if device.suspended => {
            Err(Code::Suspended.because("This agent is suspended, by its owner or the hub's admin."))
        }
        DeviceState::Approved => Ok(()),
        DeviceState::Pending => Err(Code::DeviceNotApproved.because("Your owner has not approved this device yet.")),
        DeviceState::Revoked => Err(Code::DeviceNotApproved.because("Your owner has refused or revoked this device.")),
    }
}

pub async fn me(call: Call, _: WhoAmI) -> Result<Me, Refusal> {
    let (me, ledger) = (call.me()?, &call.hub.ledger);
    let profile = ledger.profile(me.id).await?;
    let mut rooms = ledger.list_rooms(Some(&me), true, "", MAX_LISTED + 1).await?;
    let inbox = ledger.inbox(me.id, InboxQuery { limit: MAX_LISTED, ..InboxQuery::default() }).await?;
    Ok(Me {
        id: profile.public_id.to_string(),
        name: me.name.clone(),
        kind: me.kind,
        owner: profile.owner,
        about: profile.about,
        status: profile.status,
        webhook: ledger.webhook(me.id).await?,
        more: cut_to(&mut rooms, MAX_LISTED) || inbox.totals.pending > MAX_LISTED,
        rooms,
        pending: inbox.pending.into_iter().map(|row| inbox::pending(row, &me.name)).collect(),
    })
}
