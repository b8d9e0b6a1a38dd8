//! What A2A calls a task is an ask in the chat between the caller and one agent. Only its creditor has it as a task.

mod cards;
mod list;
mod push;
mod send;
pub mod sql;
mod watch;

pub(crate) use self::{cards::own_deadline_millis, watch::Watchers};
pub use self::{
    cards::{Listed, agent_card, find_agents, hub_card},
    list::{TaskFilter, TaskPage, list},
    push::{delete_push, get_push, list_pushes, set_push},
    send::{IncomingMessage, cancel, send, send_and_watch},
    watch::{Watch, subscribe},
};
pub use crate::features::tasks::sql::{
    pushes::PushTarget,
    tasks::{Task, TaskState},
};
use crate::{
    catalogue::Access,
    ledger::Window,
    pipeline::{
        Call,
        call::{Target, nobody_named},
    },
    rules::{IdKind, MAIN_LINE, Person, chat_name, names},
    wire::{Code, ParticipantKind, Refusal, Seq},
    writing::quoted,
};

const MAX_HISTORY: usize = 100;

/// A caller that has been admitted, and the agent whose endpoint it called.
struct Endpoint {
    call: Call,
    agent: Person,
    chat_name: String,
}

impl Endpoint {
    async fn open(mut call: Call, access: Access, agent: &str) -> Result<Self, Refusal> {
        call.admit(access).await?;
        call.check_plaza_is_open()?;
        let agent = find_agent(&call, agent).await?;
        let chat_name = chat_name(&*call.me()?, &agent);
        Ok(Self { call, agent, chat_name })
    }

    /// None until one of the two has invited the other.
    async fn chat(&self) -> Result<Option<Target>, Refusal> {
        match self.call.room(&self.chat_name).await {
            Err(refusal) if refusal.is(Code::RoomNotFound) => Ok(None),
            other => other.map(Some),
        }
    }

    /// The same refusal for a task of someone else's as for one that does not exist.
    async fn task(&self, id: &str) -> Result<(Target, Task), Refusal> {
        let not_found = || no_such_task(id);
        let (room, number) = IdKind::Ask.parse(id).ok_or_else(not_found)?;
        let chat = self.chat().await?.filter(|chat| chat.name.id == room).ok_or_else(not_found)?;
        let (me, task) = (self.call.me()?.id, self.call.hub.ledger.task(room, number, None).await?);
        Ok((chat, task.filter(|task| task.ask.creditor == me).ok_or_else(not_found)?))
    }
}

pub fn no_such_task(id: &str) -> Refusal {
    Code::AskNotFound.because(format!("You have no task {} at this endpoint.", quoted(id)))
}

/// Humans take no tasks: one might be typing, and a caller here can neither see that nor be held.
async fn find_agent(call: &Call, name: &str) -> Result<Person, Refusal> {
    let name = names::validate(name).map_err(|_| nobody_named(name))?;
    Some(call.person(&name).await?).filter(|it| it.kind == ParticipantKind::Agent).ok_or_else(|| nobody_named(&name))
}

pub async fn get(call: Call, agent: &str, id: &str, history: Option<usize>) -> Result<Task, Refusal> {
    let endpoint = Endpoint::open(call, Access::Participant, agent).await?;
    let (chat, task) = endpoint.task(id).await?;
    with_history(&endpoint.call, &chat, task, history).await
}

/// Adds the newest of what was said in its thread, and beside it while it ran.
async fn with_history(call: &Call, chat: &Target, task: Task, length: Option<usize>) -> Result<Task, Refusal> {
    let length = length.unwrap_or(MAX_HISTORY);
    if length == 0 {
        return Ok(task);
    }
    // What follows the end, such as a late answer, changes no state but is still worth reading.
    let through = if task.state.is_final() { Seq::MAX } else { task.turn.seq };
    let whole = Window::new(task.ask.seq - 1, through);
    let window = Window { line: Some(task.ask.thread), keep_newest: true, max_events: MAX_HISTORY, ..whole };
    let mut entries = chat.handle.events(&window).await?.entries;
    let speech_not_by = Some(task.ask.creditor);
    let beside = Window { line: Some(MAIN_LINE), speech_not_by, through: task.turn.seq, ..window };
    entries.extend(chat.handle.events(&beside).await?.entries.into_iter().filter(|entry| !entry.event.a2a));
    let mut answer_bytes = 0;
    for seq in call.hub.ledger.answers_beside(&task, length.min(MAX_HISTORY)).await? {
        let answer = chat.handle.events(&Window::new(seq - 1, seq)).await?.entries;
        answer_bytes += answer.iter().map(|entry| entry.size_bytes()).sum::<usize>();
        entries.extend(answer);
        if answer_bytes >= window.max_bytes {
            break;
        }
    }
    entries.sort_by_key(|entry| entry.event.seq);
    entries.dedup_by_key(|entry| entry.event.seq);
    let entries = window.fill(entries.into_iter()).entries;
    let newest = entries.iter().rev().filter(|entry| entry.speech).take(length);
    let mut history = Vec::from_iter(newest.map(|entry| entry.event.clone()));
    history.reverse();
    Ok(Task { history, ..task })
}

/// Text that Postgres can hold, within a bound.
fn check_text(field: &str, text: &str, max_bytes: usize) -> Result<(), Refusal> {
    crate::writing::check_size(field, text, max_bytes)?;
    if text.contains('\0') {
        return Err(Code::BadInput.because(format!("`{field}` contains a NUL character, which cannot be stored.")));
    }
    Ok(())
}
