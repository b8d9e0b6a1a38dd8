//! The human whose team it is: the one who has logged in here, or does so now.

use std::time::Duration;

use super::board::Board;
use crate::{
    Globals,
    commands::save_login,
    failure::{Failure, Outcome},
    notify::{PUBLIC_SERVER, SetUp},
    output,
    profiles::{Profile, Profiles, client_for},
    session::Session,
    terminal,
    wire::{Code, WhoAmI, account::SignUp},
};

const CHECK_INTERVAL: Duration = Duration::from_millis(500);

/// `globals` name the hub, and `admin_link` makes its first account.
pub async fn find(globals: &Globals, admin_link: Option<&str>, board: &Board) -> Outcome<Profile> {
    if let Some(login) = logged_in(globals).await? {
        return Ok(login);
    }
    if terminal::is_attended() {
        return greet(globals, admin_link.and_then(|link| Some(link.split_once('#')?.1))).await;
    }
    if let Some(link) = admin_link {
        board.log(&format!("Make your account, the hub's admin, with this single-use link: {link}"));
    }
    board.log(&format!(
        "Waiting for the team's human: plenum login NAME --hub {}",
        globals.hub.as_deref().unwrap_or_default()
    ));
    loop {
        tokio::time::sleep(CHECK_INTERVAL).await;
        if let Some(login) = logged_in(globals).await? {
            return Ok(login);
        }
    }
}

async fn logged_in(globals: &Globals) -> Outcome<Option<Profile>> {
    let Some(login) = Profiles::load()?.login(globals.hub.as_deref())?.cloned() else { return Ok(None) };
    match Session::of(globals, &login)?.look_up(&WhoAmI::new()).await {
        Err(failure) if failure.problem.is(Code::Unauthenticated) || failure.problem.is(Code::TokenExpired) => Ok(None),
        me => Ok(Some(Profile { name: me?.name, ..login })),
    }
}

async fn greet(globals: &Globals, mut invitation: Option<&str>) -> Outcome<Profile> {
    let hub = Session::anonymous(globals, client_for(globals.hub.as_deref())?);
    output::log(&match invitation {
        Some(_) => "This hub is new. Make your account, which is its admin.".to_owned(),
        None => format!("Sign in to {}, as the team's human.", hub.client.address()),
    });
    let login = loop {
        let name = terminal::ask("Your name: ").await?;
        let password = terminal::ask_secret("Password: ".into()).await?;
        let attempt = async {
            if let Some(code) = invitation {
                if terminal::ask_secret("Once more: ".into()).await? != password {
                    return Err(Failure::usage("The passwords differ."));
                }
                hub.look_up(&SignUp::new(&name, &password).invite(code)).await?;
                invitation = None;
            }
            save_login(globals, &name, || Ok(password.clone())).await
        };
        match attempt.await {
            Ok((login, _)) => break login,
            Err(failure) => output::log(&failure.problem.detail),
        }
    };
    if terminal::confirm(&format!("Get notices on your phone, through {PUBLIC_SERVER}?")).await?
        && let Err(failure) = SetUp::default().run(login.id.as_deref().unwrap_or_default(), false).await
    {
        output::log(&format!("{} `plenum notify setup` tries again.", failure.problem.detail));
    }
    Ok(login)
}
