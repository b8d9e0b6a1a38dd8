//! The operations that give an identity to a device. Their secrets go into a profile, and are never printed.

use serde_json::Value;

use crate::{
    Globals,
    client::{Client, Error, Keeper},
    command_line::quote,
    commands::{
        connect::body,
        identity::{fresh_secret, occupied},
    },
    device::{self, Device},
    failure::{Exit, Failure, Outcome},
    profiles::{Profile, Profiles, client_for},
    retry,
    wire::{Arguments, Code, plaza},
};

const BESIDE_PROPOSAL: [&str; 6] = ["operation", "op", "proposal", "document", "invite", "device_secret"];
const OF_COMMISSION: [&str; 4] = ["goal", "scope", "ends_when", "expires_in"];

/// Starting again under the same profile gives the same identity.
pub async fn start(globals: &Globals, given: Arguments) -> Outcome<Value> {
    let mut body = Value::Object(with_proposal(given)?);
    let alias = body["proposal"]["profile"]["alias"].as_str().unwrap_or_default();
    let name = Vec::from_iter(alias.split_whitespace()).join("-");
    if name.is_empty() {
        return Err(Failure::usage("Say what to call you: plenum connect start alias=NAME"));
    }
    let (hub, wanted) = draft(globals, &name, body["device_secret"].as_str())?;
    // The secret is on disk before the hub hears of it, so whatever is lost, a repeat gets the same identity.
    let (profile, is_new) = Profiles::update(|profiles| {
        let Some(saved) = profiles.iter().find(|each| each.is_called(&wanted.profile)) else {
            profiles.push(wanted.clone());
            return Ok((wanted.clone(), true));
        };
        let is_same = saved.is_device(&wanted) || (saved.hub == wanted.hub && body["device_secret"].is_null());
        if is_same { Ok((saved.clone(), false)) } else { Err(occupied(saved)) }
    })?;
    body["device_secret"] = profile.device_secret.as_str().into();
    let started = async {
        device::admitted(&hub, profile.clone(), retry::briefly(async || hub.connect(&body).await).await?).await
    };
    match started.await.map_err(|error| Failure::of_call(error, hub.address())) {
        Ok((started, reply)) => save(started, reply, None),
        Err(mut failure) => {
            if is_new && failure.exit != Exit::Unreachable {
                Profiles::update(|profiles| {
                    profiles.retain(|each| !each.is_device(&profile) || each.token.is_some());
                    Ok(())
                })?;
            }
            if let Some(request) = &mut failure.problem.next_request {
                request.arguments.retain(|field, _| !device::SECRETS.contains(&field.as_str()));
            }
            Err(failure)
        }
    }
}

/// Lets `alias=…` stand for `proposal.profile.alias=…`, and `goal=…` for the commission's.
fn with_proposal(given: Arguments) -> Outcome<Arguments> {
    let (mut body, loose): (Arguments, Arguments) =
        given.into_iter().partition(|(field, _)| BESIDE_PROPOSAL.contains(&field.as_str()));
    if let Some(proposal) = body.get("proposal").and_then(|json| serde_json::from_str(json.as_str()?).ok()) {
        body.insert("proposal".into(), proposal);
    }
    for (field, value) in loose {
        let within = match field.as_str() {
            "profile" | "commission" => "proposal",
            field if OF_COMMISSION.contains(&field) => "proposal.commission",
            _ => "proposal.profile",
        };
        body::set(&mut body, &format!("{within}.{field}"), value)?;
    }
    Ok(body)
}

/// With the profile's secret. One that is given instead brings its identity to this machine.
pub async fn poll(globals: &Globals, body: &Arguments) -> Outcome<Value> {
    if let Some(secret) = plaza::given_secret(body) {
        let (hub, wanted) = draft(globals, "", Some(secret))?;
        let polled = device::poll(&hub, wanted).await;
        let (mut polled, reply) = polled.map_err(|error| Failure::of_call(error, hub.address()))?;
        if polled.profile.is_empty() {
            polled.profile.clone_from(&polled.name);
        }
        return save(polled, reply, None);
    }
    let profiles = Profiles::load()?;
    let profile = profiles.choose(globals.chosen_profile().as_deref())?.ok_or_else(|| {
        Failure::usage("This machine has no profile. Add device_secret=SECRET, or if you never had one, `start`.")
    })?;
    let hub = profile.client(globals.chosen_hub().as_deref())?;
    Device::new(&hub, profile, false).poll().await.map_err(|error| Failure::of_call(error, hub.address()))
}

/// The new secret takes the place of a profile's only if the hub refuses that one.
pub async fn request_device(globals: &Globals, body: Arguments) -> Outcome<Value> {
    let name = body.get("name").and_then(Value::as_str).map(str::trim).filter(|name| !name.is_empty());
    let name = name.ok_or_else(|| Failure::usage("Say who you are: plenum connect device_request name=NAME"))?;
    let (hub, wanted) = draft(globals, name, None)?;
    let failed = |error| Failure::of_call(error, hub.address());
    let earlier = Profiles::load()?.profiles.into_iter().find(|each| each.is_called(&wanted.profile));
    if let Some(earlier) = &earlier {
        if earlier.hub != wanted.hub || !earlier.is_named(name) {
            return Err(occupied(earlier));
        }
        match Device::new(&hub, earlier, false).poll().await {
            Err(Error::Refused(why)) if why.is(Code::DeviceNotApproved) || why.is(Code::Unauthenticated) => {}
            polled => return polled.map_err(failed),
        }
    }
    let reply = hub.connect(&body.into()).await.map_err(failed)?;
    let secret = reply["device_secret"].as_str().ok_or_else(|| failed(device::lacks("`device_secret`")))?;
    let pending = Profile { device_secret: secret.into(), ..wanted };
    let mut reply = save(pending, device::without_secrets(reply), earlier.as_ref())?;
    reply["note"] = "Hand `confirm_url` to your owner. Once they approve, this profile works.".into();
    Ok(reply)
}

/// A profile that is not saved yet, and its hub.
fn draft(globals: &Globals, name: &str, secret: Option<&str>) -> Outcome<(Client, Profile)> {
    let label = globals.chosen_profile().unwrap_or_else(|| name.to_owned());
    let saved = Profiles::load()?.profiles.into_iter().find(|each| each.is_called(&label));
    let hub = client_for(globals.chosen_hub().or(saved.map(|saved| saved.hub)).as_deref())?;
    let profile = Profile {
        profile: label,
        hub: hub.address().to_owned(),
        name: name.to_owned(),
        device_secret: secret.map_or_else(fresh_secret, str::to_owned),
        token_expires: true,
        ..Profile::default()
    };
    Ok((hub, profile))
}

/// Saves the profile, and says so in the reply. No other device's is overwritten but that of `replaced`.
fn save(profile: Profile, mut reply: Value, replaced: Option<&Profile>) -> Outcome<Value> {
    let has_company = Profiles::update(|profiles| {
        match profiles.iter_mut().find(|each| each.is_called(&profile.profile)) {
            Some(saved) if saved.is_device(&profile) => saved.take_tokens(&profile),
            Some(saved) if replaced.is_some_and(|replaced| saved.is_device(replaced)) => *saved = profile.clone(),
            Some(saved) => return Err(occupied(saved)),
            None => profiles.push(profile.clone()),
        }
        Ok(profiles.len() > 1)
    })?;
    reply["saved_as_profile"] = profile.profile.as_str().into();
    if has_company {
        let label = quote(&profile.profile);
        reply["advice"] = format!("There are other profiles: pass --profile {label}, or set PLENUM_PROFILE.").into();
    }
    Ok(reply)
}
