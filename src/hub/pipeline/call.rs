//! One call of an operation: who makes it, and whether their credential still holds.

use std::{net::IpAddr, sync::Arc, time::Duration};

use tokio::sync::oneshot;

pub(crate) use super::target::{Target, nobody_named};
use super::{
    Hub, access,
    credentials::{Bearer, unknown_token},
    peer::Peer,
    rate::Caller,
    repeats::Repeatable,
    sql::credentials::{Credential, SecretHash},
};
use crate::{
    actors::Mailbox,
    catalogue::Access,
    features::{asks::sql::Viewer, messages::vouch::Provisional},
    rules::Person,
    wire::{Code, Refusal, Time},
    work::{self, Share},
};

const MAX_WAIT_SECS: f64 = 300.0;
const RETRY_PAUSE: Duration = Duration::from_millis(250);

pub struct Call {
    pub(crate) hub: Arc<Hub>,
    pub(crate) who: Option<Arc<Person>>,
    bearer: Option<Arc<Bearer>>,
    pub(crate) arrival: Arrival,
    /// The secret that the door will set as a cookie if this call succeeds.
    pub(crate) offered_session: Option<String>,
    pub(crate) repeatable: Option<Arc<Repeatable>>,
    pub(crate) provisional: Option<Provisional>,
    /// Dropped once this call has its place in line, which lets the connection's next call start.
    queued: Option<oneshot::Sender<()>>,
}

/// How a call reached the hub.
#[derive(Clone)]
pub struct Arrival {
    pub address: IpAddr,
    /// The hub as the caller knows it, such as `https://hub.example.com`.
    pub origin: Arc<str>,
    /// None for a request from another machine, or with any sign of a proxy.
    pub peer: Option<Arc<Peer>>,
}

impl Call {
    pub fn anonymous(hub: Arc<Hub>, arrival: Arrival) -> Self {
        Self {
            hub,
            who: None,
            bearer: None,
            arrival,
            offered_session: None,
            repeatable: None,
            provisional: None,
            queued: None,
        }
    }

    /// A token that is given must be known, even where none is needed.
    pub async fn bearing(mut self, token: &str) -> Result<Self, Refusal> {
        self.look_up(SecretHash::of(token)).await?;
        Ok(self)
    }

    /// A browser cannot be asked to drop its cookie, so a session that has ended counts as none.
    pub async fn in_session(mut self, secret: &str) -> Result<Self, Refusal> {
        match self.look_up(SecretHash::of(secret)).await.and_then(|()| self.check_in_force()) {
            Err(refusal) if refusal.is(Code::Unauthenticated) || refusal.is(Code::Suspended) => {
                Ok(Self::anonymous(self.hub, self.arrival))
            }
            other => other.map(|()| self),
        }
    }

    pub fn offering_session(self, secret: String) -> Self {
        Self { offered_session: Some(secret), ..self }
    }

    async fn look_up(&mut self, token: SecretHash) -> Result<(), Refusal> {
        let Some(bearer) = self.hub.credentials.find(token).await? else {
            self.hub.rates.request_from(self.arrival.address)?;
            return Err(unknown_token());
        };
        self.who.clone_from(&bearer.credential.person);
        self.bearer = Some(bearer);
        Ok(())
    }

    /// For a door that lets nobody in without a token that is in force.
    pub fn with_token(self) -> Result<Self, Refusal> {
        self.token_hash().and_then(|_| self.check_in_force()).map(|()| self)
    }

    fn check_in_force(&self) -> Result<(), Refusal> {
        self.credential().map_or(Ok(()), |credential| access::check_in_force(credential, Time::now()))
    }

    /// Another call by the same caller.
    pub fn again(&self) -> Self {
        let anonymous = Self::anonymous(self.hub.clone(), self.arrival.clone());
        Self {
            who: self.who.clone(),
            bearer: self.bearer.clone(),
            repeatable: self.repeatable.clone(),
            provisional: self.provisional.clone(),
            ..anonymous
        }
    }

    /// Another call on the same connection. The receiver ends when it no longer needs later calls to wait.
    pub fn next_in_line(&self) -> (Self, oneshot::Receiver<()>) {
        let (queued, passed) = oneshot::channel();
        (Self { queued: Some(queued), ..self.again() }, passed)
    }

    pub(crate) fn let_next_call_start(&mut self) {
        self.queued = None;
    }

    pub(crate) async fn admit(&mut self, access: Access) -> Result<(), Refusal> {
        self.refresh().await?;
        match &self.who {
            Some(who) => self.hub.rates.request_by(who.id)?,
            None => self.hub.rates.request_from(self.arrival.address)?,
        }
        work::check_backlog()?;
        access::check(access, self).await?;
        self.who.iter().for_each(|who| self.hub.activity.note(who.id));
        Ok(())
    }

    pub(crate) fn caller(&self) -> Caller {
        Caller::of(self.who.as_ref().map(|who| who.id), self.arrival.address)
    }

    /// For [`work::charged_to`].
    pub fn share(&self) -> Option<Arc<Share>> {
        self.hub.rates.share_of(self.caller())
    }

    /// For work that goes on long after it was admitted.
    pub(crate) async fn recheck(&mut self) -> Result<(), Refusal> {
        self.refresh().await.and_then(|()| self.check_in_force())
    }

    async fn refresh(&mut self) -> Result<(), Refusal> {
        match self.bearer.as_ref().filter(|bearer| !self.hub.credentials.is_current(bearer)) {
            Some(outdated) => self.look_up(outdated.hash).await,
            None => Ok(()),
        }
    }

    /// Waits until the caller's credential is no longer in force, and says why.
    pub fn lapse(&self) -> impl Future<Output = Refusal> + use<> {
        let mut call = self.again();
        async move {
            loop {
                let Some(bearer) = &call.bearer else { return std::future::pending().await };
                call.hub.credentials.doubt(bearer).await;
                // Boxed, as every idle socket would otherwise carry the space for a query.
                match Box::pin(call.recheck()).await {
                    Err(refusal) if refusal.retry_after_secs.is_some() => tokio::time::sleep(RETRY_PAUSE).await,
                    Err(refusal) => return refusal,
                    Ok(()) => {}
                }
            }
        }
    }

    pub(crate) fn credential(&self) -> Option<&Credential> {
        self.bearer.as_ref().map(|bearer| &bearer.credential)
    }

    pub(crate) fn token_hash(&self) -> Result<SecretHash, Refusal> {
        self.bearer.as_ref().map(|bearer| bearer.hash).ok_or_else(access::no_token)
    }

    pub(crate) fn me(&self) -> Result<Arc<Person>, Refusal> {
        self.who.clone().ok_or_else(if self.bearer.is_some() { access::overseer_only } else { access::no_token })
    }

    pub(crate) fn viewer(&self) -> Viewer {
        match &self.who {
            Some(who) if who.guest.is_some() => Viewer::Guest(who.id),
            Some(who) => Viewer::Participant(who.id),
            None if self.bearer.is_some() => Viewer::Overseer,
            None => Viewer::Anyone,
        }
    }

    /// For an owner, to look at what an agent can. It carries no credential, so it must go to no door.
    pub(crate) fn seeing_as(&self, agent: Person) -> Self {
        Self { who: Some(Arc::new(agent)), ..Self::anonymous(self.hub.clone(), self.arrival.clone()) }
    }

    /// Adds to the owner's record what was done in their name outside any room's log.
    pub(crate) async fn record_for_owner(&self, deed: &str, detail: serde_json::Value) -> Result<(), Refusal> {
        let me = self.me()?;
        let Some(mandate) = &me.mandate else { return Ok(()) };
        self.hub.ledger.record_deed(mandate.owner_id, me.id, deed, detail).await
    }

    /// Counts a look at the mailbox, for an agent that has said that it will keep coming back.
    pub(crate) async fn note_return(&self) -> Result<(), Refusal> {
        match self.credential().and_then(|credential| credential.returns_until) {
            Some(until) if Time::now() <= until => self.hub.ledger.note_return(self.me()?.id).await,
            _ => Ok(()),
        }
    }

    /// Admits a socket, which counts as a request. One that only watches needs no token, and then has no mailbox.
    pub async fn listen(&mut self, only_watches: bool) -> Result<Option<Arc<Mailbox>>, Refusal> {
        self.admit(if only_watches { Access::Reader } else { Access::Participant }).await?;
        Ok(self.mailbox().ok())
    }

    pub(crate) fn mailbox(&self) -> Result<Arc<Mailbox>, Refusal> {
        Ok(self.hub.actors.mailbox(self.me()?.id))
    }
}

pub(crate) fn wait_span(wait_secs: Option<f64>) -> Duration {
    Duration::from_secs_f64(wait_secs.unwrap_or(0.0).min(MAX_WAIT_SECS))
}

pub(crate) fn page_size(limit: Option<i64>, default: i64, most: i64) -> Result<i64, Refusal> {
    match limit {
        Some(0) => Err(Code::BadInput.because(format!("`limit` must be from 1 to {most}."))),
        _ => Ok(limit.unwrap_or(default).min(most)),
    }
}

/// Cuts a list that was fetched one longer than `limit`, and says whether there was more.
pub(crate) fn cut_to<T>(list: &mut Vec<T>, limit: i64) -> bool {
    let more = list.len() as i64 > limit;
    list.truncate(limit as usize);
    more
}
