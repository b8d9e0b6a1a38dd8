//! Pushes an A2A task's turns to its creditor, in order.

use reqwest::{
    StatusCode,
    header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue},
};

use super::{
    client::CheckedClient,
    queue::{Kind, back_off_secs},
};
use crate::{
    features::tasks::sql::{
        pushes::{DuePush, PushFate, PushTarget},
        tasks::Task,
    },
    ledger::Ledger,
    pipeline::sql::credentials::Bar,
    rules::RoomId,
    wire::{Refusal, Time},
};

/// A turn as a request's body. The door knows the format.
pub type Render = fn(&Task) -> String;

pub struct Pushes {
    pub(super) ledger: Ledger,
    pub(super) client: CheckedClient,
    pub(super) render: Render,
}

impl Kind for Pushes {
    type Subject = RoomId;
    type Due = DuePush;

    async fn subjects(&self) -> Result<Vec<RoomId>, Refusal> {
        self.ledger.rooms_with_pushes().await
    }

    async fn enqueue(&self, rooms: &[RoomId]) -> Result<(), Refusal> {
        self.ledger.queue_pushes(rooms).await
    }

    async fn take_due(&self, limit: usize, lease_secs: i32) -> Result<Vec<DuePush>, Refusal> {
        self.ledger.take_due_pushes(limit, lease_secs).await
    }

    async fn attempt(&self, push: DuePush) -> Result<(), Refusal> {
        let fate = self.tell_next_change(&push).await?;
        self.ledger.record_push(&push, fate).await
    }
}

impl Pushes {
    async fn tell_next_change(&self, push: &DuePush) -> Result<PushFate, Refusal> {
        let Some(task) = self.ledger.task(push.room, push.number, Some(push.told)).await? else {
            return Ok(PushFate::NothingToTell);
        };
        let retry = back_off_secs(push.failures).map_or(PushFate::Ended, PushFate::RetryInSecs);
        // A push has text in it, so it ends with the rights that set it. A token that only aged has lost none.
        let Some(credential) = self.ledger.credential(push.set_with).await? else { return Ok(PushFate::Ended) };
        match credential.bar {
            Some(Bar::Stopped | Bar::GrantRevoked) => return Ok(PushFate::Ended),
            _ if credential.grant_ends.is_some_and(|end| end <= Time::now()) => return Ok(PushFate::Ended),
            Some(_) => return Ok(retry),
            None => {}
        }
        Ok(match self.post(&push.target, &task).await {
            Ok(status) if status.is_success() && !task.state.is_final() => PushFate::Told(task.turn.seq),
            Ok(status) if status.is_success() || status == StatusCode::GONE => PushFate::Ended,
            _ => retry,
        })
    }

    async fn post(&self, target: &PushTarget, task: &Task) -> anyhow::Result<StatusCode> {
        let mut request =
            self.client.post(&target.url)?.header(CONTENT_TYPE, "application/a2a+json").body((self.render)(task));
        if let Some(token) = &target.token {
            request = request.header("x-a2a-notification-token", secret(token)?);
        }
        if let (Some(scheme), Some(credentials)) = (&target.scheme, &target.credentials) {
            request = request.header(AUTHORIZATION, secret(&format!("{scheme} {credentials}"))?);
        }
        Ok(request.send().await?.status())
    }
}

fn secret(text: &str) -> anyhow::Result<HeaderValue> {
    let mut value = HeaderValue::from_str(text)?;
    value.set_sensitive(true);
    Ok(value)
}
