//! Who may call an operation. What they may then do in a room is for the room's rules to say.

use super::{Policy, Registration};
use crate::{
    ledger::{Credential, TokenKind},
    wire::{Code, Refusal, Time},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Anyone,
    /// Anyone, over HTTP, where the reply can set a cookie.
    SigningIn,
    /// Any participant, and anyone at all while registration is open.
    Reader,
    ReaderOrOverseer,
    Participant,
    Human,
    /// A human in a browser. A personal token is not enough, as it may have been handed to an agent.
    SignedIn,
    /// The hub's admin, in a browser.
    Admin,
}

impl Access {
    pub(super) fn check(self, credential: Option<&Credential>, policy: &Policy, now: Time) -> Result<(), Refusal> {
        let is_public = match self {
            Access::Anyone | Access::SigningIn => return Ok(()),
            Access::Reader | Access::ReaderOrOverseer => policy.registration == Registration::Open,
            _ => false,
        };
        let Some(credential) = credential else { return if is_public { Ok(()) } else { Err(no_token()) } };
        check_in_force(credential, now)?;
        match (self, credential.kind) {
            (Access::ReaderOrOverseer, _) => Ok(()),
            (_, TokenKind::Overseer) if !is_public => Err(overseer_only()),
            (Access::Human | Access::SignedIn | Access::Admin, TokenKind::Agent) => {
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

/// Whether a credential is good for anything at all.
pub(super) fn check_in_force(credential: &Credential, now: Time) -> Result<(), Refusal> {
    if credential.expires_at.is_some_and(|at| at <= now) {
        return Err(Code::Unauthenticated.because("This session has expired. Sign in again."));
    }
    Ok(())
}

pub(super) fn no_token() -> Refusal {
    Code::Unauthenticated
        .because(r#"Send the header `Authorization: Bearer TOKEN`. POST {"name": "…"} to /v1/agents for a token."#)
}

pub(super) fn overseer_only() -> Refusal {
    Code::OverseerOnly.because("An overseer's token can only list asks.")
}
