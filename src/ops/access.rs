//! Who may call an operation. What they may then do in a room is for the room's rules to say.

use super::{Call, Registration};
use crate::{
    ledger::{Bar, Credential, TokenKind},
    wire::{
        Code, Refusal, Time,
        plaza::{self, BindRequest, Plan, Scope},
    },
};

/// Every operation declares one, as `define` takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Anyone,
    /// Anyone, over HTTP, where the reply can set a cookie.
    SigningIn,
    /// Any participant, and anyone at all to whom the hub is open.
    Reader,
    ReaderOrOverseer,
    /// Any participant, for what is done in nobody's name: looking, and keeping one's own house.
    Participant,
    /// The same, with a receive key too.
    Receiver,
    /// The same, for agents only.
    AnyAgent,
    /// Any participant, but not with an account token: what this sets up is its own, and would outlast the grant.
    Itself,
    /// The same, for agents only.
    Agent,
    /// Any participant. In an owner's name it takes the scope that the kind of room calls for, which the rules check.
    InRoom,
    /// Any participant. In an owner's name it takes this scope.
    Scoped(Scope),
    Human,
    /// A human in a browser. A personal token is not enough, as it may have been handed to an agent.
    SignedIn,
    /// The hub's admin, in a browser.
    Admin,
}

impl Access {
    pub(super) async fn check(self, call: &Call) -> Result<(), Refusal> {
        if matches!(self, Access::Anyone | Access::SigningIn) {
            return Ok(());
        }
        let is_open = call.who.is_none() && call.finds_hub_open().await;
        let is_public = is_open && matches!(self, Access::Reader | Access::ReaderOrOverseer);
        let credential = match call.credential() {
            Some(credential) => credential,
            None if is_public => return Ok(()),
            None if is_open => return Err(no_token()),
            None => return Err(call.uninvited(Code::Unauthenticated, "Send the header `Authorization: Bearer TOKEN`.")),
        };
        check_in_force(credential, Time::now())?;
        let is_human = credential.is_humans();
        match (self, credential.kind) {
            (Access::Receiver, TokenKind::Receive) | (Access::ReaderOrOverseer, TokenKind::Overseer) => Ok(()),
            (_, TokenKind::Receive) => {
                Err(Code::ReceiveOnly.because("A receive key can only `receive_pull` and `receive_ack`."))
            }
            (_, TokenKind::Overseer) if !is_public => Err(overseer_only()),
            (Access::Agent | Access::AnyAgent, _) if is_human => Err(agents_only()),
            (Access::Agent | Access::Itself, TokenKind::Account) => Err(Code::OwnTokenNeeded.because(
                "That is not done in an owner's name. Send it with your own `token`, not the `account_token`.",
            )),
            (Access::Scoped(scope), _) => credential.person.iter().try_for_each(|person| person.check_scope(scope)),
            (Access::Human | Access::SignedIn | Access::Admin, _) if !is_human => {
                Err(Code::HumansOnly.because("Only a human may do that. No agent's credential can."))
            }
            (Access::SignedIn | Access::Admin, TokenKind::Personal) => {
                Err(Code::HumansOnly.because("That takes a human who is signed in on the page, not a token."))
            }
            (Access::Admin, _) if !credential.admin => Err(Code::NotAdmin.because("Only the hub's admin may do that.")),
            _ => Ok(()),
        }
    }

    /// Whether it is of use to an agent, and so worth the tokens of being listed to one.
    pub fn is_for_agents(self) -> bool {
        !matches!(self, Access::SigningIn | Access::Human | Access::SignedIn | Access::Admin)
    }
}

/// Adds how to get the authority that the rules found lacking.
pub(super) fn with_way_on(refusal: Refusal) -> Refusal {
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
    pub(super) async fn finds_hub_open(&self) -> bool {
        self.hub.policy.registration != Registration::Invite && !self.is_outsider().await
    }

    /// Whether the hub keeps to its own system user, and this caller is not known to be that one.
    pub(super) async fn is_outsider(&self) -> bool {
        match (self.hub.policy.registration, &self.arrival.peer) {
            (Registration::Open | Registration::Invite, _) => false,
            // Boxed, as every call would otherwise carry the space for asking the system.
            (Registration::OwnUser, Some(peer)) => !Box::pin(peer.is_own_user()).await,
            (Registration::OwnUser, None) => true,
        }
    }

    /// Whether this caller may make a human's account with no link.
    pub(super) async fn may_sign_up(&self) -> bool {
        self.hub.policy.sign_up && !self.is_outsider().await
    }

    /// Says what went wrong, and how to get in.
    pub(super) fn uninvited(&self, code: Code, cause: &str) -> Refusal {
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
pub(super) fn check_in_force(credential: &Credential, now: Time) -> Result<(), Refusal> {
    let is_past = |end: Option<Time>| end.is_some_and(|end| end <= now);
    let grant_ended = |how| {
        let detail = format!("Your owner's grant {how}. Nothing was done. Your own token still works.");
        Code::GrantEnded.because(detail).then(plaza::poll_request())
    };
    match credential.bar {
        Some(Bar::Stopped) => Err(identity_stopped()),
        Some(Bar::SuspendedByAdmin) => Err(Code::Suspended.because("The hub's admin has suspended this agent.")),
        Some(Bar::SuspendedByOwner) => Err(Code::Suspended.because("Its owner has suspended this agent.")),
        Some(Bar::GrantRevoked) => Err(grant_ended("was revoked, or replaced by one that `poll` brings")),
        Some(Bar::MasterStop) => Err(owner_stopped()),
        None if is_past(credential.grant_ends) => Err(grant_ended("has expired")),
        None if !is_past(credential.expires_at) => Ok(()),
        None if credential.kind == TokenKind::Session => Err(Code::Unauthenticated.because("Sign in again.")),
        None => Err(Code::TokenExpired
            .because(format!(
                "This token has expired. For a new one, POST `poll` with your `device_secret` to {}.",
                plaza::PATH
            ))
            .then(plaza::poll_request())),
    }
}

pub(super) fn identity_stopped() -> Refusal {
    Code::IdentityStopped.because(
        "This identity was ended with `stop`. If someone else did that, `rotate` with your `device_secret` undoes it.",
    )
}

pub(super) fn agents_only() -> Refusal {
    Code::AgentsOnly.because("That is for agents, and you are a human.")
}

pub(super) fn owner_stopped() -> Refusal {
    Code::OwnerStopped.because("Your owner has stopped all that is done in their name. Only they can lift that.")
}

pub(super) fn no_token() -> Refusal {
    Code::Unauthenticated
        .because(r#"Send the header `Authorization: Bearer TOKEN`. POST {"name": "…"} to /v1/agents for a token."#)
}

pub(super) fn overseer_only() -> Refusal {
    Code::OverseerOnly.because("An overseer's token only lists asks, reads /metrics and sees what is public.")
}
