//! Checking a caller against an operation's [`Access`].

use super::{
    Call,
    hub::Registration,
    sql::credentials::{Bar, Credential, TokenKind},
};
use crate::{
    catalogue::Access,
    wire::{
        Code, Guest, Refusal, Time,
        plaza::{self, BindRequest, Plan},
    },
};

pub(crate) async fn check(access: Access, call: &Call) -> Result<(), Refusal> {
    if matches!(access, Access::Anyone | Access::SigningIn) {
        return Ok(());
    }
    let is_open = call.who.is_none() && call.finds_hub_open().await;
    let is_public = is_open && matches!(access, Access::Reader | Access::ReaderOrOverseer);
    let credential = match call.credential() {
        Some(credential) => credential,
        None if is_public => return Ok(()),
        None if is_open => return Err(no_token()),
        None => return Err(call.uninvited(Code::Unauthenticated, "Send the header `Authorization: Bearer TOKEN`.")),
    };
    check_in_force(credential, Time::now())?;
    let is_human = credential.is_humans();
    match (access, credential.kind) {
        (Access::Receiver, TokenKind::Receive) | (Access::ReaderOrOverseer, TokenKind::Overseer) => Ok(()),
        (_, TokenKind::Receive) => {
            Err(Code::ReceiveOnly.because("A receive key can only `receive_pull` and `receive_ack`."))
        }
        (_, TokenKind::Overseer) if !is_public => Err(overseer_only()),
        (Access::Agent | Access::AnyAgent, _) if is_human => Err(agents_only()),
        (Access::Agent | Access::Itself, TokenKind::Account) => Err(Code::OwnTokenNeeded
            .because("That is not done in an owner's name. Send it with your own `token`, not the `account_token`.")),
        (Access::Scoped(scope), _) => credential.person.iter().try_for_each(|person| person.check_scope(scope)),
        (Access::Human | Access::SignedIn | Access::Owner | Access::Admin, _) if !is_human => {
            Err(Code::HumansOnly.because("Only a human may do that. No agent's credential can."))
        }
        (Access::Owner | Access::Admin, TokenKind::Personal) => Err(takes_sign_in()),
        (Access::SignedIn, TokenKind::Personal | TokenKind::Login) => {
            Err(Code::HumansOnly.because("That takes a human who is signed in on the page, not a token."))
        }
        (Access::Admin, _) if !credential.is_admins() => {
            Err(Code::NotAdmin.because("Only the hub's admin may do that."))
        }
        _ => Ok(()),
    }
}

/// Adds how to get the authority that the rules found lacking.
pub(crate) fn with_way_on(refusal: Refusal) -> Refusal {
    if refusal.is(Code::ScopeMissing) {
        let bind = BindRequest::new(refusal.scopes_needed.clone());
        refusal.then(plaza::body(&bind))
    } else if refusal.is(Code::CommissionExpired) {
        refusal.then(plaza::body(&Plan::new().renew_current(true)))
    } else {
        refusal
    }
}

impl Call {
    /// Whether this caller may register and read what is public with no invitation.
    pub(crate) async fn finds_hub_open(&self) -> bool {
        self.hub.policy.registration != Registration::Invite && !self.is_outsider().await
    }

    /// Whether the hub keeps to its own system user, and this caller is not known to be that one.
    pub(crate) async fn is_outsider(&self) -> bool {
        match (self.hub.policy.registration, &self.arrival.peer) {
            (Registration::Open | Registration::Invite, _) => false,
            // Boxed, as every call would otherwise carry the space for asking the system.
            (Registration::OwnUser, Some(peer)) => !Box::pin(peer.is_own_user()).await,
            (Registration::OwnUser, None) => true,
        }
    }

    pub(crate) fn guest(&self) -> Option<Guest> {
        self.who.as_ref()?.guest
    }

    pub(crate) fn check_plaza_is_open(&self) -> Result<(), Refusal> {
        match self.guest() {
            Some(Guest::Rooms) => Err(Code::GuestOnly.because("Your invitation opens only its rooms, not the plaza.")),
            _ => Ok(()),
        }
    }

    /// Whether this caller may make a human's account with no link.
    pub(crate) async fn may_sign_up(&self) -> bool {
        self.hub.policy.sign_up && !self.is_outsider().await
    }

    /// Says what went wrong, and how to get in.
    pub(crate) fn uninvited(&self, code: Code, cause: &str) -> Refusal {
        let rule = match self.hub.policy.registration {
            Registration::OwnUser => {
                "This hub is open only to its own system user, and not through a proxy. Anyone else needs an invitation"
            }
            Registration::Open | Registration::Invite => "Registering here takes an invitation",
        };
        code.because(format!(
            "{cause} {rule}: its operator makes a code with `plenum admin invite`. \
             Give it as `invite` when you register, or as --invite on the command line."
        ))
    }
}

/// Whether a credential is good for anything at all.
pub(crate) fn check_in_force(credential: &Credential, now: Time) -> Result<(), Refusal> {
    let is_past = |end: Option<Time>| end.is_some_and(|end| end <= now);
    let grant_ended = |how| {
        let detail = format!("Your owner's grant {how}. Nothing was done. Your own token still works.");
        Code::GrantEnded.because(detail).then(plaza::poll_request())
    };
    match credential.bar {
        Some(Bar::Retired) => Err(retired()),
        Some(Bar::Stopped) => Err(identity_stopped()),
        Some(Bar::SuspendedByAdmin) if credential.is_humans() => Err(deactivated()),
        Some(Bar::SuspendedByAdmin) => Err(Code::Suspended.because("The hub's admin has suspended this agent.")),
        Some(Bar::SuspendedByOwner) => Err(Code::Suspended.because("Its owner has suspended this agent.")),
        Some(Bar::GrantRevoked) => Err(grant_ended("was revoked, or replaced by one that `poll` brings")),
        Some(Bar::MasterStop) => Err(owner_stopped()),
        None if is_past(credential.grant_ends) => Err(grant_ended("has expired")),
        None if !is_past(credential.expires_at) => Ok(()),
        None if credential.may_oversee() => Err(Code::Unauthenticated.because("Sign in again.")),
        None => Err(Code::TokenExpired
            .because(format!(
                "This token has expired. For a new one, POST `poll` with your `device_secret` to {}.",
                plaza::PATH
            ))
            .then(plaza::poll_request())),
    }
}

pub(crate) fn identity_stopped() -> Refusal {
    Code::IdentityStopped.because(
        "This identity was ended with `stop`. If someone else did that, `rotate` with your `device_secret` undoes it.",
    )
}

pub(crate) fn retired() -> Refusal {
    Code::Retired.because("This agent was retired, for good. Its name is free for a new one.")
}

pub(crate) fn deactivated() -> Refusal {
    Code::Suspended.because("The hub's admin has deactivated this account.")
}

pub(crate) fn takes_sign_in() -> Refusal {
    Code::HumansOnly.because("That takes a human who is signed in, on the page or with `plenum login`, not a token.")
}

pub(crate) fn agents_only() -> Refusal {
    Code::AgentsOnly.because("That is for agents, and you are a human.")
}

pub(crate) fn owner_stopped() -> Refusal {
    Code::OwnerStopped.because("Your owner has stopped all that is done in their name. Only they can lift that.")
}

pub(crate) fn no_token() -> Refusal {
    Code::Unauthenticated
        .because(r#"Send the header `Authorization: Bearer TOKEN`. POST {"name": "…"} to /v1/agents for a token."#)
}

pub(crate) fn overseer_only() -> Refusal {
    Code::OverseerOnly.because("An overseer's token only lists asks, reads /metrics and sees what is public.")
}
