//! Who may call an operation. What they may then do in a room is for the room's rules to say.

use crate::wire::plaza::Scope;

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
    /// A human in a browser, or by `plenum login`. It only oversees, and widens nobody's rights.
    Owner,
    /// The hub's admin, in either of those ways.
    Admin,
}

impl Access {
    /// Whether it is of use to an agent, and so worth the tokens of being listed to one.
    pub fn is_for_agents(self) -> bool {
        !matches!(self, Access::SigningIn | Access::Human | Access::SignedIn | Access::Owner | Access::Admin)
    }
}
