//! A caller's tasks with one agent, a page at a time.

use super::{Endpoint, Task, TaskState, sql::tasks::TaskQuery, with_history};
use crate::{
    catalogue::Access,
    ledger,
    pipeline::Call,
    rules::{names, receipt},
    wire::{Code, Refusal},
};

const DEFAULT_LISTED: i32 = 50;
const MAX_LISTED: i32 = 100;
/// No task is added once a page has this much text.
const PAGE_BYTES: usize = 1 << 20;
const TOKEN_PREFIX: char = 't';

pub struct TaskFilter {
    pub context: Option<String>,
    /// The inner None is a state that no task here ever has.
    pub state: Option<Option<TaskState>>,
    pub changed_since_millis: Option<i64>,
    pub page_size: Option<i32>,
    pub page_token: Option<String>,
    pub history: usize,
}

pub struct TaskPage {
    /// The last changed first.
    pub tasks: Vec<Task>,
    pub next_token: Option<String>,
    pub size: i32,
    pub total: i64,
}

impl TaskFilter {
    /// A page of the size asked for, with nothing on it yet.
    pub fn empty_page(&self) -> Result<TaskPage, Refusal> {
        match self.page_size.unwrap_or(DEFAULT_LISTED) {
            size @ 1..=MAX_LISTED => Ok(TaskPage { tasks: Vec::new(), next_token: None, size, total: 0 }),
            _ => Err(Code::BadInput.because(format!("`pageSize` must be from 1 to {MAX_LISTED}."))),
        }
    }
}

pub async fn list(call: Call, agent: &str, filter: TaskFilter) -> Result<TaskPage, Refusal> {
    let endpoint = Endpoint::open(call, Access::Participant, agent).await?;
    let (me, ledger, mut page) = (endpoint.call.me()?.id, &endpoint.call.hub.ledger, filter.empty_page()?);
    let bad_token = || Code::BadInput.because("`pageToken` must be the `nextPageToken` of the page before.");
    let before = match &filter.page_token {
        Some(token) => receipt::unseal(TOKEN_PREFIX, me, token).ok_or_else(bad_token)?,
        None => (i64::MAX, i64::MAX),
    };
    let can_match = filter.state != Some(None)
        && filter.context.as_ref().is_none_or(|context| names::key(context) == names::key(&endpoint.chat_name));
    let Some(chat) = endpoint.chat().await?.filter(|_| can_match) else { return Ok(page) };
    let (room, state, changed_since_millis) =
        (chat.name.id, filter.state.flatten(), filter.changed_since_millis.unwrap_or(0));
    let limit = i64::from(page.size) + 1;
    let (places, total) =
        ledger.list_tasks(TaskQuery { room, creditor: me, state, changed_since_millis, before, limit }).await?;

    let (mut bytes, mut last) = (0, before);
    for place in places {
        if page.tasks.len() == page.size as usize || bytes >= PAGE_BYTES {
            page.next_token = Some(receipt::seal(TOKEN_PREFIX, me, &last));
            break;
        }
        // At the turn that it was listed by, whatever has happened since.
        let task = ledger.task(room, place.number, Some(place.turn - 1)).await?.ok_or_else(ledger::unavailable)?;
        let task = with_history(&endpoint.call, &chat, task, Some(filter.history)).await?;
        let texts = task.history.iter().chain([&task.turn]).filter_map(|event| event.content.as_ref());
        bytes += texts.map(String::len).sum::<usize>();
        last = (place.millis, place.number);
        page.tasks.push(task);
    }
    Ok(TaskPage { total, ..page })
}
