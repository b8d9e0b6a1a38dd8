//! Humans' accounts: signing up and in, passwords, personal tokens and invitations.

pub mod identity;
pub mod passwords;
pub mod sql;

use crate::{
    features::accounts::{
        identity::new_secret,
        sql::humans::{NewHuman, Trial},
    },
    ledger::Ledger,
    pipeline::{
        Call,
        hub::Registration,
        sql::credentials::{MAX_TOKENS, NewToken, SecretHash, TokenKind},
    },
    rules::{names, word},
    wire::{Code, ParticipantKind, Refusal, Time, account::*},
    writing::quoted,
};

pub const SESSION_SECS: i64 = 30 * 86_400;
const WELCOME_MILLIS: i64 = 7 * 86_400_000;

pub async fn about_hub(call: Call, _: AboutHub) -> Result<HubFacts, Refusal> {
    let admin = call.credential().is_some_and(|credential| credential.is_admins());
    Ok(HubFacts {
        version: env!("CARGO_PKG_VERSION").into(),
        registration: word(if call.finds_hub_open().await { Registration::Open } else { Registration::Invite }),
        sign_up: call.may_sign_up().await,
        me: call.who.as_ref().map(|me| Account { name: me.name.clone(), kind: me.kind, admin }),
    })
}

pub async fn sign_up(call: Call, request: SignUp) -> Result<Account, Refusal> {
    let session = offered_session(&call)?;
    let name = names::validate_participant(&request.name)?;
    if request.invite.is_none() && !call.may_sign_up().await {
        return Err(Code::InviteRequired.because("Sign-up here takes an invitation link. The hub's admin makes one."));
    }
    call.hub.rates.password_from(call.arrival.address)?;
    let password_hash = passwords::hash(&request.password).await?;
    let welcome = request.invite.as_deref().map(SecretHash::of_link);
    let (who, admin) =
        call.hub.ledger.sign_up(NewHuman { name: &name, password_hash: &password_hash, welcome, session }).await?;
    // The account is made, so its cookie must be set. What fails here is done at the next sign-in.
    let _ = call.hub.give_promised_seats(who).await;
    Ok(Account { name, kind: ParticipantKind::Human, admin })
}

pub async fn sign_in(call: Call, request: SignIn) -> Result<Account, Refusal> {
    let session = offered_session(&call)?;
    start(&call, &request.name, &request.password, &session).await
}

pub async fn log_in(call: Call, request: LogIn) -> Result<Login, Refusal> {
    let (token, session) = (new_secret("plenum_login"), offered_session(&call)?);
    let login =
        NewToken { label: request.label.as_deref(), ..NewToken::new(&token, TokenKind::Login, session.expires_at) };
    let account = start(&call, &request.name, &request.password, &login).await?;
    Ok(Login { account, token, expires_at: session.expires_at.unwrap_or_default() })
}

async fn start(call: &Call, name: &str, password: &str, token: &NewToken<'_>) -> Result<Account, Refusal> {
    let Trial { who, name, admin, .. } = check_password(call, name, password, Some(token)).await?;
    // What fails here is tried again at the next sign-in.
    let _ = call.hub.give_promised_seats(who).await;
    Ok(Account { name, kind: ParticipantKind::Human, admin })
}

fn offered_session(call: &Call) -> Result<NewToken<'static>, Refusal> {
    let not_here = || Code::HumansOnly.because("Signing in sets a cookie, so it takes its HTTP route and no token.");
    let secret = call.offered_session.as_deref().ok_or_else(not_here)?;
    Ok(NewToken::new(secret, TokenKind::Session, Some(Time::now().plus_millis(SESSION_SECS * 1000))))
}

/// Starts `session` if the password is right.
async fn check_password(
    call: &Call,
    name: &str,
    password: &str,
    session: Option<&NewToken<'_>>,
) -> Result<Trial, Refusal> {
    call.hub.rates.password_from(call.arrival.address)?;
    let wrong = || Code::WrongPassword.because("The name or the password is wrong.");
    let trial = call.hub.ledger.start_trial(name).await?.ok_or_else(wrong)?;
    if let Some(secs) = trial.wait_secs {
        let mut refusal = Code::RateLimited.because(format!("Too many wrong passwords. Try again in {secs} s."));
        refusal.retry_after_secs = Some(secs as u64);
        return Err(refusal);
    }
    let matches = passwords::matches(password, trial.password_hash.clone()).await?;
    if matches && trial.is_deactivated {
        return Err(crate::pipeline::access::deactivated());
    }
    if matches && call.hub.ledger.pass_trial(&trial, session).await? { Ok(trial) } else { Err(wrong()) }
}

pub async fn sign_out(call: Call, _: SignOut) -> Result<Done, Refusal> {
    call.hub.ledger.revoke_token(call.token_hash()?).await?;
    call.hub.credentials.notice_changes().await?;
    Ok(Done {})
}

pub async fn set_password(call: Call, request: SetPassword) -> Result<Done, Refusal> {
    let me = call.me()?;
    check_password(&call, &me.name, &request.current, None).await?;
    let hash = passwords::hash(&request.password).await?;
    call.hub.ledger.set_password(me.id, &hash, call.token_hash()?, request.end_tokens == Some(true)).await?;
    call.hub.credentials.notice_changes().await?;
    Ok(Done {})
}

/// For the operator. Ends every credential of the human's, and returns the new password.
pub async fn reset_password(ledger: &Ledger, name: &str) -> Result<String, Refusal> {
    let human = ledger.find_person(name).await?.filter(|person| person.kind == ParticipantKind::Human);
    let human =
        human.ok_or_else(|| Code::ParticipantNotFound.because(format!("no human is named {}", quoted(name))))?;
    let password = new_secret("password");
    ledger.revoke_human(human.id, &passwords::hash(&password).await?).await?;
    Ok(password)
}

pub async fn tokens(call: Call, _: ListTokens) -> Result<PersonalTokens, Refusal> {
    Ok(PersonalTokens { tokens: call.hub.ledger.personal_tokens(call.me()?.id).await? })
}

pub async fn create_token(call: Call, CreateToken { label }: CreateToken) -> Result<PersonalToken, Refusal> {
    let (me, ledger) = (call.me()?, &call.hub.ledger);
    if ledger.personal_tokens(me.id).await?.len() as i64 >= MAX_TOKENS {
        return Err(Code::LimitReached.because(format!("You have {MAX_TOKENS} tokens. Revoke one first.")));
    }
    let token = new_secret("plenum_human");
    let new = NewToken { label: label.as_deref(), ..NewToken::new(&token, TokenKind::Personal, None) };
    Ok(PersonalToken { id: ledger.add_token(me.id, &new).await?, label, created_at: Time::now(), token: Some(token) })
}

pub async fn revoke_token(call: Call, request: RevokeToken) -> Result<PersonalTokens, Refusal> {
    call.hub.ledger.revoke_personal_token(call.me()?.id, request.token_id).await?;
    call.hub.credentials.notice_changes().await?;
    tokens(call, ListTokens::new()).await
}

pub async fn invite_human(call: Call, _: InviteHuman) -> Result<Link, Refusal> {
    Ok(welcome(&call.hub.ledger, &call.arrival.origin, false)
        .await?
        .expect("only the first human's link can be refused"))
}

/// A link that makes one human. With `for_first` it makes the admin, and there is none once the hub has one.
pub async fn welcome(ledger: &Ledger, origin: &str, for_first: bool) -> Result<Option<Link>, Refusal> {
    let (code, expires_at) = (new_secret("welcome"), Time::now().plus_millis(WELCOME_MILLIS));
    // A browser sends a fragment to no server, so the code stays out of every log on the way.
    let link = Link { url: format!("{origin}/join#{code}"), expires_at };
    Ok(ledger.add_welcome(SecretHash::of(&code), for_first, expires_at).await?.then_some(link))
}
