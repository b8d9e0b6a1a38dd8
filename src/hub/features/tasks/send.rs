//! Starting a task, adding to one, and cancelling it.

use super::{Endpoint, PushTarget, Task, TaskState, Watch, cards, check_text, watch::WatchPermit, with_history};
use crate::{
    catalogue::Access,
    features::plaza,
    ledger::{self, Window},
    pipeline::{Call, call::Target},
    rules::{
        Act, Deadline, Effect, TaskMessage,
        limits::{CONTENT_BYTES, KEY_BYTES},
        names,
    },
    wire::{Code, Refusal, Time, plaza::Scope},
    writing::{check_content, quoted},
};

/// The rules ask for `social` too where a message is an invitation.
const SPEAKER: Access = Access::Scoped(Scope::FriendChat);

pub struct IncomingMessage {
    /// The retry key.
    pub message_id: String,
    pub text: String,
    /// The task that it adds to. Without one it starts a task.
    pub task: Option<String>,
    pub context: Option<String>,
    pub deadline: Option<String>,
    pub push: Option<PushTarget>,
    /// How much history the reply has.
    pub history: Option<usize>,
}

pub async fn send(call: Call, agent: &str, message: IncomingMessage) -> Result<Task, Refusal> {
    let (mut endpoint, history) = (Endpoint::open(call, SPEAKER, agent).await?, message.history);
    let (chat, task) = endpoint.deliver(message).await?;
    with_history(&endpoint.call, &chat, task, history).await
}

/// The watch ends when the task does, or when it needs the caller.
pub async fn send_and_watch(call: Call, agent: &str, message: IncomingMessage) -> Result<(Task, Watch), Refusal> {
    let (mut endpoint, history) = (Endpoint::open(call, SPEAKER, agent).await?, message.history);
    let place = WatchPermit::take(&endpoint.call)?;
    let (chat, task) = endpoint.deliver(message).await?;
    let task = with_history(&endpoint.call, &chat, task, history).await?;
    let watch = Watch::new(endpoint.call, place, chat, &task, |state| state != TaskState::Working);
    Ok((task, watch))
}

/// Cancelling again changes nothing, and succeeds.
pub async fn cancel(call: Call, agent: &str, id: &str) -> Result<Task, Refusal> {
    let mut endpoint = Endpoint::open(call, SPEAKER, agent).await?;
    let (chat, task) = endpoint.task(id).await?;
    let outcome =
        endpoint.call.command(&chat, None, Act::TaskMessage(TaskMessage::Cancel { ask: task.ask.number })).await;
    let (_, task) = endpoint.task(id).await?;
    match outcome {
        Err(refusal) if task.state != TaskState::Canceled => Err(refusal),
        _ => with_history(&endpoint.call, &chat, task, None).await,
    }
}

impl Endpoint {
    async fn deliver(&mut self, message: IncomingMessage) -> Result<(Target, Task), Refusal> {
        self.check_letter(&message)?;
        let IncomingMessage { message_id, text: content, task, deadline, push, .. } = message;
        let push = push.map(|push| self.check_push(push)).transpose()?;
        let earlier = match &task {
            Some(id) => Some(self.task(id).await?),
            None => None,
        };
        if let Some(push) = &push {
            self.check_push_space(earlier.as_ref().map(|(_, task)| task), push).await?;
        }
        let (chat, message) = match earlier {
            Some((chat, task)) => (chat, TaskMessage::Reply { ask: task.ask.number, content }),
            None => {
                let deadline = self.deadline(deadline.as_deref()).await?;
                let chat = self.chat_to_ask_in(&message_id, deadline).await?;
                (chat, TaskMessage::Ask { other: self.agent.clone(), content, deadline })
            }
        };
        let outcome =
            self.call.command(&chat, Some(message_id), Act::TaskMessage(message)).await.map_err(|refusal| {
                let detail = "You already used this `messageId` with this agent for another message. Use a new one.";
                if refusal.is(Code::KeyReused) { Code::KeyReused.because(detail) } else { refusal }
            })?;
        let Effect::Posted { seq, .. } = outcome.effect else { unreachable!("an message is never held") };
        let id = match task {
            Some(id) => id,
            None => {
                let asked = chat.handle.events(&Window::new(seq - 1, seq)).await?.entries.pop();
                asked.and_then(|entry| entry.event.asks.first().cloned()).ok_or_else(ledger::unavailable)?
            }
        };
        let (chat, task) = self.task(&id).await?;
        if let Some(push) = &push {
            self.keep_push((task.room, task.ask.number), push, seq).await?;
        }
        Ok((chat, task))
    }

    fn check_letter(&self, message: &IncomingMessage) -> Result<(), Refusal> {
        check_text("messageId", &message.message_id, KEY_BYTES)?;
        check_text("parts", &message.text, CONTENT_BYTES)?;
        let fault: String = if message.message_id.is_empty() {
            "`messageId` is empty. Give each message its own, so that a retry can be told from a new one.".into()
        } else if check_content(&message.text).is_err() {
            "`parts` has no text. Write something, or send nothing.".into()
        } else if self.agent.id == self.call.me()?.id {
            "This is your own endpoint. You cannot owe yourself an answer.".into()
        } else if message.task.is_some() && message.deadline.is_some() {
            "A task's deadline never moves. Leave `deadline` out of a message that has a `taskId`.".into()
        } else if message.context.as_ref().is_some_and(|given| names::key(given) != names::key(&self.chat_name)) {
            format!("Your one context with this agent is {}. Give that `contextId`, or none.", quoted(&self.chat_name))
        } else {
            return Ok(());
        };
        Err(Code::BadInput.because(fault))
    }

    async fn deadline(&self, given: Option<&str>) -> Result<Deadline, Refusal> {
        if let Some(given) = given {
            return Deadline::parse("metadata.deadline", given);
        }
        let card = plaza::card_of(&self.call, self.agent.id).await?;
        Ok(Deadline::InMillis(cards::default_deadline_millis(&self.call, &card)))
    }

    /// A retry costs no invitation, and stands even if its deadline has passed since.
    async fn chat_to_ask_in(&self, key: &str, deadline: Deadline) -> Result<Target, Refusal> {
        if let Some(chat) = self.chat().await?
            && !self.call.hub.ledger.key_uses(chat.name.id, self.call.me()?.id, key).await?.is_empty()
        {
            return Ok(chat);
        }
        deadline.resolve("metadata.deadline", Time::now())?;
        plaza::chat_to_invite(&self.call, &self.agent).await
    }
}
