//! A2A's requests as the operations take them. As in ProtoJSON, an empty string is an absent one.

use a2a::{
    A2AError, ListTasksRequest, Role, SendMessageRequest, TaskPushNotificationConfig, TaskState as Wanted,
    error_code::CONTENT_TYPE_NOT_SUPPORTED,
};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::proto_json;
use crate::{
    features::tasks::{IncomingMessage, PushTarget, TaskFilter, TaskState},
    writing::excerpt,
};

/// A parser's complaint may repeat its input.
const COMPLAINT_BYTES: usize = 300;

pub fn read<T: DeserializeOwned>(given: Value) -> Result<T, A2AError> {
    serde_json::from_value(proto_json::canonical(given)?)
        .map_err(|error| A2AError::invalid_params(complaint("`params` is not usable", &error)))
}

pub fn complaint(what: &str, error: &serde_json::Error) -> String {
    format!("{what}: {}.", excerpt(&error.to_string(), COMPLAINT_BYTES))
}

fn given(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.is_empty())
}

pub fn history(length: Option<i32>) -> Result<Option<usize>, A2AError> {
    let negative = |_| A2AError::invalid_params("`historyLength` must not be negative.");
    length.map(usize::try_from).transpose().map_err(negative)
}

pub fn message(
    SendMessageRequest { message, configuration, .. }: SendMessageRequest,
) -> Result<IncomingMessage, A2AError> {
    if message.role != Role::User {
        return Err(A2AError::invalid_params("A client's message has the `role` ROLE_USER."));
    }
    let texts = message.parts.iter().enumerate().map(|(place, part)| {
        let detail = || format!("`parts[{place}]` is not text, and only text is taken here. Nothing was sent.");
        part.as_text().ok_or_else(|| A2AError::new(CONTENT_TYPE_NOT_SUPPORTED, detail()))
    });
    let text = texts.collect::<Result<Vec<_>, _>>()?.join("\n");
    let deadline = match message.metadata.as_ref().and_then(|metadata| metadata.get("deadline")) {
        None | Some(Value::Null) => None,
        Some(Value::String(text)) => Some(text.clone()),
        Some(other) => Some(other.to_string()),
    };
    let (length, config) =
        configuration.map_or((None, None), |it| (it.history_length, it.task_push_notification_config));
    Ok(IncomingMessage {
        message_id: message.message_id,
        text,
        task: given(message.task_id),
        context: given(message.context_id),
        deadline,
        push: config.map(push),
        history: history(length)?,
    })
}

pub fn push(
    TaskPushNotificationConfig { url, id, token, authentication, .. }: TaskPushNotificationConfig,
) -> PushTarget {
    let (scheme, credentials) = authentication.map_or((None, None), |it| (Some(it.scheme), it.credentials));
    let (token, scheme, credentials) = (given(token), given(scheme), given(credentials));
    PushTarget { id: id.unwrap_or_default(), url, token, scheme, credentials }
}

pub fn filter(request: ListTasksRequest) -> Result<TaskFilter, A2AError> {
    let state = match request.status.unwrap_or_default() {
        Wanted::Unspecified => None,
        Wanted::Submitted | Wanted::AuthRequired => Some(None),
        Wanted::Working => Some(Some(TaskState::Working)),
        Wanted::InputRequired => Some(Some(TaskState::InputRequired)),
        Wanted::Completed => Some(Some(TaskState::Completed)),
        Wanted::Rejected => Some(Some(TaskState::Rejected)),
        Wanted::Failed => Some(Some(TaskState::Failed)),
        Wanted::Canceled => Some(Some(TaskState::Canceled)),
    };
    Ok(TaskFilter {
        context: given(request.context_id),
        state,
        changed_since_millis: request.status_timestamp_after.map(|time| time.timestamp_millis()),
        page_size: request.page_size,
        page_token: given(request.page_token),
        history: history(request.history_length)?.unwrap_or(0),
    })
}
