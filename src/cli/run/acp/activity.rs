//! What an agent's updates add up to during one prompt. The agent chooses how much it sends, so all of it is bounded.

use std::collections::VecDeque;

use agent_client_protocol::v1::schema::{
    ContentBlock, ContentChunk, MessageId, PlanEntryStatus, SessionUpdate, ToolCall, ToolCallStatus, ToolCallUpdate,
    UsageUpdate,
};

use crate::{
    limits::{CONTENT_BYTES, STATUS_BYTES},
    text, word,
    writing::excerpt,
};

const MAX_TOOL_CALLS: usize = 32;

#[derive(Default)]
pub struct Activity {
    /// Since the last tool call. What came before was said to nobody.
    pub text: String,
    message: Option<MessageId>,
    /// The latest, as a permission request may give only an id.
    tool_calls: VecDeque<ToolCall>,
    /// The place of the step at hand, the number of steps, and its words.
    step: Option<(usize, usize, String)>,
    usage: Option<UsageUpdate>,
    pub updates: u64,
}

impl Activity {
    /// Usage is the session's, and so it lasts.
    pub fn begin_prompt(&mut self) {
        *self = Self { usage: self.usage.take(), ..Self::default() };
    }

    pub fn take_in(&mut self, update: SessionUpdate) {
        self.updates += 1;
        match update {
            SessionUpdate::AgentMessageChunk(ContentChunk {
                content: ContentBlock::Text(chunk), message_id, ..
            }) => {
                let is_another = message_id.is_some() && message_id != self.message && !self.text.is_empty();
                if self.text.len() <= CONTENT_BYTES {
                    self.text.extend([if is_another { "\n\n" } else { "" }, &chunk.text]);
                }
                self.message = message_id;
            }
            SessionUpdate::ToolCall(call) => {
                self.text.clear();
                self.add(call);
            }
            SessionUpdate::ToolCallUpdate(update) => {
                if let Some(call) = self.tool_calls.iter_mut().find(|call| call.tool_call_id == update.tool_call_id) {
                    call.update(update.fields);
                }
            }
            SessionUpdate::Plan(plan) => {
                let at_hand = plan.entries.iter().position(|entry| entry.status != PlanEntryStatus::Completed);
                self.step = at_hand.map(|place| (place + 1, plan.entries.len(), plan.entries[place].content.clone()));
            }
            SessionUpdate::UsageUpdate(usage) => self.usage = Some(usage),
            _ => {}
        }
    }

    /// All that is known of the call that a permission request is about.
    pub fn complete(&mut self, update: ToolCallUpdate) -> ToolCall {
        let known = self.tool_calls.iter().find(|call| call.tool_call_id == update.tool_call_id).cloned();
        let mut call = known.unwrap_or_else(|| ToolCall::new(update.tool_call_id, "A tool call"));
        call.update(update.fields);
        self.text.clear();
        self.add(call.clone());
        call
    }

    fn add(&mut self, call: ToolCall) {
        self.tool_calls.retain(|known| known.tool_call_id != call.tool_call_id);
        self.tool_calls.truncate(MAX_TOOL_CALLS - 1);
        self.tool_calls.push_front(call);
    }

    pub fn has_called_tool(&self) -> bool {
        !self.tool_calls.is_empty()
    }

    /// Titles have commands and paths in them, so where strangers may read it says only the kind of work.
    pub fn note(&self, is_trusted: bool) -> Option<String> {
        let is_running = |call: &&ToolCall| matches!(call.status, ToolCallStatus::Pending | ToolCallStatus::InProgress);
        let call = self.tool_calls.iter().find(is_running);
        let call =
            call.map(|call| if is_trusted { call.title.clone() } else { format!("Uses a tool ({})", word(call.kind)) });
        let step = self.step.as_ref().map(|(place, count, words)| match is_trusted {
            true => format!("Step {place} of {count}: {words}"),
            false => format!("Step {place} of {count}"),
        });
        let parts = [step, call, self.usage()].into_iter().flatten();
        let share_bytes = STATUS_BYTES / 3 - " · …".len();
        let note = Vec::from_iter(parts.map(|part| excerpt(&text::visible(&part), share_bytes))).join(" · ");
        (!note.is_empty()).then_some(note)
    }

    pub fn usage(&self) -> Option<String> {
        let UsageUpdate { used, size, cost, .. } = self.usage.as_ref()?;
        let cost = cost.as_ref().map(|cost| format!(", {:.2} {}", cost.amount, cost.currency)).unwrap_or_default();
        Some(format!("{}k of {}k tokens{cost}", used.div_ceil(1000), size / 1000))
    }
}
