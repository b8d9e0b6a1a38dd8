//! The kinds of caller, and what the table's `who` means for each.

use std::rc::Rc;

use serde_json::json;

use super::{
    super::{Device, SCOPES, master_stop, revoke, revoke_first_device, suspend},
    table::Case,
    world::{Extras, World},
};
use crate::support::{Agent, Human, PASSWORD, RawSocket, TestHub, eventually};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Nobody,
    /// The own token of an agent whose owner has granted it everything.
    Visitor,
    /// An account token with just the scope that the case names, or if it names none, with all.
    WithScope,
    /// An account token with all scopes but that one, or if it names none, with none.
    WithoutScope,
    ReceiveKey,
    Overseer,
    Session,
    PersonalToken,
    /// From `plenum login`.
    Login,
    Admin,
    /// A credential that is no longer in force, with the code that says why.
    Lapsed(&'static str),
}

/// The code with which a caller must be refused.
pub fn refusal_of(kind: Kind, case: &Case) -> Option<&'static str> {
    use Kind::*;
    match (case.who.as_str(), kind) {
        ("signing-in", Lapsed("unauthenticated")) => Some("unauthenticated"),
        ("anyone" | "signing-in", _) => None,
        (_, Lapsed(code)) => Some(code),
        ("reader", Nobody | Overseer) | ("receiver", ReceiveKey) => None,
        (_, Nobody) => Some("unauthenticated"),
        (_, Overseer) => Some("overseer_token"),
        (_, ReceiveKey) => Some("receive_only"),
        ("agent" | "agent-itself", Session | PersonalToken | Login | Admin) => Some("agents_only"),
        ("itself" | "agent-itself", WithScope | WithoutScope) => Some("own_token_needed"),
        ("human" | "signed-in" | "owner" | "admin", Visitor | WithScope | WithoutScope) => Some("humans_only"),
        ("signed-in" | "owner" | "admin", PersonalToken) | ("signed-in", Login) => Some("humans_only"),
        ("admin", Session | Login) => Some("not_admin"),
        (_, WithoutScope) if case.scope.is_some() => Some("scope_missing"),
        ("reader" | "receiver" | "participant" | "itself" | "agent" | "agent-itself", _) => None,
        ("human" | "signed-in" | "owner" | "admin", _) => None,
        (unknown, _) => panic!("{unknown} is nobody that the table can name"),
    }
}

pub struct Caller {
    pub kind: Kind,
    pub agent: Agent,
    pub world: Rc<World>,
    /// Once it was tried: the socket, or the code with which it was refused.
    pub socket: Option<Result<RawSocket, String>>,
}

pub struct Cast {
    pub callers: Vec<Caller>,
    owner: Human,
    with: Device,
    without: Device,
}

impl Cast {
    pub async fn gather(hub: &TestHub) -> Self {
        let (admin, owner, stopper) = (hub.human("root").await, hub.human("olga").await, hub.human("pat").await);
        let bound = async |alias, owner: &Human| {
            let device = Device::start(hub, alias).await;
            let account = device.granted(owner, &SCOPES).await;
            (device, account)
        };
        let (visitor, with, without) =
            (bound("visitor", &owner).await.0, bound("with", &owner).await.0, bound("without", &owner).await.0);
        let extras = Extras::make(hub, bound("ward", &owner).await.0).await;
        let world_of = async |agent: &Agent| Rc::new(World::make(agent, &extras).await);
        let (common, owners) = (world_of(&visitor).await, world_of(&owner).await);

        let (revoked, suspended, lost) =
            (bound("revoked", &owner).await.1, bound("suspended", &owner).await.0, bound("lost", &owner).await.1);
        let (paused, overdue, stale) =
            (bound("paused", &stopper).await.1, bound("overdue", &owner).await.1, bound("stale", &owner).await.1);
        revoke(&owner, &revoked).await;
        suspend(&owner, &suspended, true).await;
        revoke_first_device(&owner, &lost).await;
        master_stop(&stopper, true).await;
        hub.sql(
            "UPDATE grants SET expires_at = now() FROM participants p WHERE p.id = agent AND name = 'overdue';
             UPDATE tokens SET expires_at = now() FROM participants p WHERE p.id = who AND name = 'stale'",
        )
        .await;
        eventually("both have expired", async || (stale.get("/v1/me").await.status == 401).then_some(())).await;
        let overseer = Agent::new(&hub.url, "overseer", Some(&hub.admin(&["token", "--overseer"]).await));
        let login =
            hub.nobody().post("/v1/account/login", json!({"name": "olga", "password": PASSWORD})).await.expect(201);

        let callers = [
            (Kind::Nobody, hub.nobody(), common.clone()),
            (Kind::Visitor, visitor.own.clone(), common.clone()),
            (Kind::WithScope, with.own.clone(), world_of(&with).await),
            (Kind::WithoutScope, without.own.clone(), world_of(&without).await),
            (Kind::ReceiveKey, visitor.receive_key().await, common.clone()),
            (Kind::Overseer, overseer, common.clone()),
            (Kind::Session, Agent::clone(&owner), owners.clone()),
            (Kind::Login, Agent::new(&hub.url, "olga", login["token"].as_str()), owners.clone()),
            (Kind::PersonalToken, owner.personal_token().await, owners),
            (Kind::Admin, Agent::clone(&admin), world_of(&admin).await),
            (Kind::Lapsed("token_expired"), stale, common.clone()),
            (Kind::Lapsed("grant_ended"), overdue, common.clone()),
            (Kind::Lapsed("grant_ended"), revoked, common.clone()),
            (Kind::Lapsed("owner_stopped"), paused, common.clone()),
            (Kind::Lapsed("suspended"), suspended.own, common.clone()),
            (Kind::Lapsed("unauthenticated"), lost, common),
        ];
        let callers = callers.map(|(kind, agent, world)| Caller { kind, agent, world, socket: None }).into();
        Self { callers, owner, with, without }
    }

    pub async fn grant_for(&mut self, scope: Option<&str>) {
        let (needed, others): (Vec<_>, Vec<_>) = SCOPES.iter().partition(|&&it| scope.is_none_or(|scope| scope == it));
        for (kind, device, scopes) in
            [(Kind::WithScope, &self.with, needed), (Kind::WithoutScope, &self.without, others)]
        {
            revoke(&self.owner, device).await;
            let caller = self.callers.iter_mut().find(|caller| caller.kind == kind).unwrap();
            (caller.agent, caller.socket) = (device.granted(&self.owner, &scopes).await, None);
        }
    }
}
