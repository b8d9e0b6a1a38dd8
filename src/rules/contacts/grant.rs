//! What a participant may do in an owner's name, and for how long it may speak at all.

use serde::Deserialize;

use crate::{
    Act, Choice, Intent, Person,
    wire::{Code, Refusal, RoomKind, Time, plaza::Scope},
    word,
};

/// What comes with an account token.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Mandate {
    pub owner_id: crate::PersonId,
    pub owner: String,
    pub scopes: Vec<Scope>,
}

impl Person {
    /// Acting as itself, a participant needs no scope.
    pub fn check_scope(&self, needed: Scope) -> Result<(), Refusal> {
        let Some(Mandate { owner, scopes, .. }) = &self.mandate else { return Ok(()) };
        if scopes.contains(&needed) {
            return Ok(());
        }
        let detail = format!(
            "{owner} has not granted you `{}`. Nothing was done. To act as yourself, use your own token.",
            word(needed)
        );
        let mut refusal = Code::ScopeMissing.because(detail);
        refusal.scopes_needed = [scopes, &[needed][..]].concat();
        Err(refusal)
    }

    pub fn check_commission(&self, now: Time) -> Result<(), Refusal> {
        let Some(end) = self.commission_ends.filter(|&end| end <= now) else { return Ok(()) };
        let detail =
            format!("Your commission ran out at {end}, so nothing was sent. Renew it only if your owner agrees.");
        Err(Code::CommissionExpired.because(detail))
    }
}

impl Act {
    /// None for what only looks, or tidies up after oneself.
    pub(crate) fn scope_in(&self, room: RoomKind) -> Option<Scope> {
        let (administers, gathers, enters) = match self {
            Act::Peek | Act::Look { .. } | Act::Activity | Act::Wake(_) | Act::Typing { .. } => return None,
            Act::Show { .. } | Act::YieldFloor { .. } | Act::Expire(_) | Act::Settle(..) | Act::Hide(_) => return None,
            Act::Deal(_) | Act::AwaitTurn { .. } | Act::StepAside(_) | Act::Recall(_) => return None,
            Act::Resolve { choice: Choice::StaySilent, .. } => return None,
            Act::Seat { .. } | Act::StandDown { .. } | Act::Pause(_) | Act::Interrupt { .. } => return None,
            Act::Topic(_) | Act::Remove(_) | Act::Archive | Act::Promote(_) | Act::Administer(_) => {
                (true, false, false)
            }
            Act::Create { .. } | Act::Invite(_) | Act::Befriend { .. } => (false, true, false),
            Act::Join | Act::Leave => (false, false, true),
            Act::Say { .. } | Act::Resolve { .. } | Act::Complete => (false, false, false),
            Act::TakeFloor { .. } | Act::TakeLease { .. } | Act::ReleaseLease(_) => (false, false, false),
            Act::TaskMessage(_) | Act::Notes { .. } | Act::ReportStop { .. } => (false, false, false),
        };
        Some(match room {
            RoomKind::Post => Scope::Social,
            RoomKind::Inquiry => Scope::Commerce,
            RoomKind::Chat if gathers || enters => Scope::Social,
            RoomKind::Chat => Scope::FriendChat,
            RoomKind::Group if gathers => Scope::GroupAdmin,
            _ if administers => Scope::GroupAdmin,
            RoomKind::Channel | RoomKind::Direct | RoomKind::Group => Scope::Rooms,
        })
    }

    /// Whether it puts something before others. Declining, closing and leaving without a word do not.
    pub fn reaches_out(&self) -> bool {
        match self {
            Act::Say { said, .. } => said.has_words() || matches!(said.intent, Intent::Retraction(_)),
            Act::TaskMessage(message) => message.content().is_some(),
            Act::Resolve { choice, .. } => !matches!(choice, Choice::StaySilent),
            Act::Create { .. } | Act::Invite(_) | Act::Befriend { .. } | Act::Topic(_) => true,
            Act::Notes { .. } | Act::Interrupt { .. } => true,
            _ => false,
        }
    }
}
