//! Where a caller wants a task's changes sent.

use sha2::{Digest, Sha256};

use super::{Endpoint, PushTarget, Task, check_text, sql::pushes::NewPush};
use crate::{
    catalogue::Access,
    pipeline::Call,
    rules::{
        RoomId, address,
        limits::{BLURB_BYTES, KEY_BYTES},
    },
    wire::{Code, Refusal, Seq},
    writing::quoted,
};

const MAX_FOR_TASK: i64 = 5;
const MAX_FOR_CALLER: i64 = 1000;
/// Space for a signed token.
const HEADER_BYTES: usize = 4096;

impl Endpoint {
    /// Without an id it is named after its URL, so that a retry adds nothing.
    pub(super) fn check_push(&self, given: PushTarget) -> Result<PushTarget, Refusal> {
        check_text("id", &given.id, KEY_BYTES)?;
        check_text("url", &given.url, BLURB_BYTES)?;
        let url = String::from(address::check_url(&given.url, &self.call.hub.actors.outbox.allowed)?);
        for (field, text) in [("token", &given.token), ("scheme", &given.scheme), ("credentials", &given.credentials)] {
            let text = text.as_deref().unwrap_or_default();
            check_text(field, text, HEADER_BYTES)?;
            if !text.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ') {
                return Err(Code::BadInput.because(format!("`{field}` goes in a header: use printable ASCII.")));
            }
        }
        if given.scheme.is_some() != given.credentials.is_some() {
            return Err(Code::BadInput.because("`authentication` needs both a `scheme` and `credentials`."));
        }
        let hash = u64::from_be_bytes(*Sha256::digest(&url).first_chunk().expect("a hash is 32 bytes"));
        let id = if given.id.is_empty() { format!("push-{hash:016x}") } else { given.id };
        Ok(PushTarget { id, url, ..given })
    }

    /// So that a message is not sent with a push that cannot be kept.
    pub(super) async fn check_push_space(&self, task: Option<&Task>, target: &PushTarget) -> Result<(), Refusal> {
        let task = task.map_or((0, 0), |task| (task.room, task.ask.number));
        let (for_task, for_caller) = self.call.hub.ledger.count_pushes(self.call.me()?.id, task, &target.id).await?;
        if for_task < MAX_FOR_TASK && for_caller < MAX_FOR_CALLER { Ok(()) } else { Err(too_many()) }
    }

    /// Turns after `told` are pushed.
    pub(super) async fn keep_push(&self, task: (RoomId, i64), target: &PushTarget, told: Seq) -> Result<(), Refusal> {
        let (hub, (room, number)) = (&self.call.hub, task);
        let (who, set_with) = (self.call.me()?.id, self.call.token_hash()?);
        let (most_for_task, most_for_caller) = (MAX_FOR_TASK, MAX_FOR_CALLER);
        // First, in case the caller hangs up during the write.
        hub.actors.outbox.pushes.watch(room);
        let new = NewPush { room, number, who, set_with, target, told, most_for_task, most_for_caller };
        if hub.ledger.set_push(new).await? { Ok(()) } else { Err(too_many()) }
    }
}

fn too_many() -> Refusal {
    Code::LimitReached.because(format!(
        "A task has at most {MAX_FOR_TASK} push configurations, and a caller {MAX_FOR_CALLER}. Delete one first."
    ))
}

pub async fn set_push(call: Call, agent: &str, task: &str, target: PushTarget) -> Result<PushTarget, Refusal> {
    let endpoint = Endpoint::open(call, Access::Participant, agent).await?;
    let (_, task) = endpoint.task(task).await?;
    let target = endpoint.check_push(target)?;
    // One who comes just too late still hears how it ended.
    let told = task.turn.seq - Seq::from(task.state.is_final());
    endpoint.keep_push((task.room, task.ask.number), &target, told).await?;
    Ok(target)
}

pub async fn list_pushes(call: Call, agent: &str, task: &str) -> Result<Vec<PushTarget>, Refusal> {
    let endpoint = Endpoint::open(call, Access::Participant, agent).await?;
    let (_, task) = endpoint.task(task).await?;
    endpoint.call.hub.ledger.pushes(task.room, task.ask.number).await
}

pub async fn get_push(call: Call, agent: &str, task: &str, id: &str) -> Result<PushTarget, Refusal> {
    let not_found = || Code::AskNotFound.because(format!("This task has no push configuration {}.", quoted(id)));
    list_pushes(call, agent, task).await?.into_iter().find(|target| target.id == id).ok_or_else(not_found)
}

pub async fn delete_push(call: Call, agent: &str, task: &str, id: &str) -> Result<(), Refusal> {
    let endpoint = Endpoint::open(call, Access::Participant, agent).await?;
    let (_, task) = endpoint.task(task).await?;
    check_text("id", id, KEY_BYTES)?;
    endpoint.call.hub.ledger.delete_push(task.room, task.ask.number, id).await
}
