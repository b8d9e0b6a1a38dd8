//! The identity of an agent that is being set up.

use crate::{
    Globals,
    commands::identity::Registration,
    failure::{Failure, Outcome},
    names, output,
    profiles::{Profile, Profiles},
    retry,
    session::Session,
    sharing::claim_identity,
    text,
    wire::{Ack, CheckInbox, Code, CreateRoom, ItemKind, Join, SetWake, Wake, WhoAmI, oversight::Adopt},
};

/// Acts as this profile, whatever the environment says.
pub fn acting_as(profile: &str, hub: &str) -> Globals {
    Globals { hub: Some(hub.into()), profile: Some(profile.into()), ..Globals::default() }
}

/// Opens the profile that `globals` names, and registers it first if this machine or its hub does not know it.
/// It becomes the agent of the human who has logged in here, if any.
pub async fn enrol<'a>(globals: &'a Globals, name: &str, invite: Option<&str>) -> Outcome<Session<'a>> {
    let on_that_hub = Globals { hub: globals.hub.clone(), ..Globals::default() };
    let profiles = Profiles::load()?;
    let human = profiles.login(globals.hub.as_deref())?.map(|login| Session::of(&on_that_hub, login)).transpose()?;
    if let Some(human) = &human {
        // A login that has ended stops this before anyone is registered.
        human.look_up(&WhoAmI::new()).await?;
    }
    let session = open_or_register(globals, name, invite).await?;
    if let Some((human, agent)) = human.as_ref().zip(session.profile())
        && session.look_up(&WhoAmI::new()).await?.owner.is_none()
    {
        human.look_up(&Adopt::new(&agent.device_secret)).await?;
    }
    Ok(session)
}

async fn open_or_register<'a>(globals: &'a Globals, name: &str, invite: Option<&str>) -> Outcome<Session<'a>> {
    let label = globals.profile.as_deref().unwrap_or(name);
    let is_it = |each: &Profile| !each.human && each.is_called(label) && names::key(&each.name) == names::key(name);
    if Profiles::load()?.profiles.iter().any(|each| is_it(each) && each.token.is_some()) {
        let session = Session::open(globals)?;
        match session.look_up(&WhoAmI::new()).await {
            Err(failure) if failure.problem.is(Code::Unauthenticated) || failure.problem.is(Code::Retired) => {}
            known => {
                known?;
                if let Some(warning) = session.profile().and_then(|profile| claim_identity(profile).warning()) {
                    output::note(&format!("plenum: {}\n", text::visible(&warning)));
                }
                return Ok(session);
            }
        }
    }
    Registration::of(name, invite).register(globals).await?;
    Session::open(globals)
}

async fn join(session: &Session<'_>, room: &str) -> Outcome<String> {
    Ok(session.call(&Join::new(room).key(retry::fresh_key())).await?.typed.room)
}

/// Joining leaves the invitation in the inbox, where it would wake the agent for nothing.
pub async fn accept_invitation(session: &Session<'_>, room: &str) -> Outcome<()> {
    join(session, room).await?;
    let inbox = session.look_up(&CheckInbox::new().room(room).kind(ItemKind::Invitation)).await?;
    session.call(&Ack::new().receipt(inbox.receipt)).await?;
    Ok(())
}

pub async fn set_wake(session: &Session<'_>, room: &str, level: Wake) -> Outcome<()> {
    session.call(&SetWake::new(room, level).key(retry::fresh_key())).await?;
    Ok(())
}

pub async fn join_or_create(session: &Session<'_>, room: &str) -> Outcome<String> {
    let missing = match join(session, room).await {
        Err(failure) if failure.problem.is(Code::RoomNotFound) => failure,
        joined => return joined,
    };
    match session.call(&CreateRoom::new(room).key(retry::fresh_key())).await {
        // Someone made it meanwhile, or it is private.
        Err(failure) if failure.problem.is(Code::NameTaken) => join(session, room).await.map_err(|_| {
            Failure::failed(format!("{} If #{room} is private, have a member invite you.", missing.problem.detail))
        }),
        created => Ok(created?.typed.name),
    }
}
