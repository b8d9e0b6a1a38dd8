//! Tasks and their events in A2A's types.

use std::collections::HashMap;

use a2a::{
    Artifact, AuthenticationInfo, ListTasksResponse, Message, Part, Role, StreamResponse, TaskArtifactUpdateEvent,
    TaskPushNotificationConfig, TaskStatus, TaskStatusUpdateEvent,
};
use serde_json::{Value, json};

use crate::{
    features::tasks::{PushTarget, Task, TaskPage, TaskState},
    rules::IdKind,
    wire::{Event, EventKind, ParticipantKind},
};

pub fn task(task: &Task) -> a2a::Task {
    let history = Vec::from_iter(task.history.iter().filter_map(|event| message(task, event)));
    let invitation_pending = task.invitation_pending.then_some(true);
    a2a::Task {
        id: id(task),
        context_id: task.room_name.clone(),
        status: status(task),
        artifacts: answer(task).map(|artifact| vec![artifact]),
        history: Some(history).filter(|history| !history.is_empty()),
        metadata: fields(json!({"deadline": task.ask.deadline, "invitationPending": invitation_pending})),
    }
}

pub fn page(page: TaskPage, with_artifacts: bool) -> ListTasksResponse {
    let listed = |whole: a2a::Task| a2a::Task {
        artifacts: with_artifacts.then(|| whole.artifacts.unwrap_or_default()),
        ..whole
    };
    ListTasksResponse {
        tasks: page.tasks.iter().map(task).map(listed).collect(),
        next_page_token: page.next_token.unwrap_or_default(),
        page_size: page.size,
        total_size: page.total as i32,
    }
}

/// What a stream says of a turn.
pub fn updates(task: &Task) -> Vec<StreamResponse> {
    let artifact = answer(task).map(|artifact| {
        StreamResponse::ArtifactUpdate(TaskArtifactUpdateEvent {
            task_id: id(task),
            context_id: task.room_name.clone(),
            artifact,
            append: None,
            last_chunk: Some(true),
            metadata: None,
        })
    });
    artifact.into_iter().chain([status_update(task)]).collect()
}

/// One request is enough for a turn, as the status has the answer in it.
pub fn render_push(task: &Task) -> String {
    json!(status_update(task)).to_string()
}

/// Credentials are never given back.
pub fn push(task_id: &str, target: PushTarget) -> TaskPushNotificationConfig {
    TaskPushNotificationConfig {
        url: target.url,
        id: Some(target.id),
        task_id: task_id.into(),
        token: target.token,
        authentication: target.scheme.map(|scheme| AuthenticationInfo { scheme, credentials: None }),
        tenant: None,
    }
}

/// Those of an object's fields that are not null.
pub fn fields(object: Value) -> Option<HashMap<String, Value>> {
    let Value::Object(fields) = object else { return None };
    Some(fields.into_iter().filter(|(_, value)| !value.is_null()).collect())
}

fn id(task: &Task) -> String {
    IdKind::Ask.id(task.room, task.ask.number)
}

fn status_update(task: &Task) -> StreamResponse {
    let (task_id, context_id) = (id(task), task.room_name.clone());
    StreamResponse::StatusUpdate(TaskStatusUpdateEvent { task_id, context_id, status: status(task), metadata: None })
}

fn status(task: &Task) -> TaskStatus {
    let state = match task.state {
        TaskState::Working => a2a::TaskState::Working,
        TaskState::InputRequired => a2a::TaskState::InputRequired,
        TaskState::Completed => a2a::TaskState::Completed,
        TaskState::Rejected => a2a::TaskState::Rejected,
        TaskState::Failed => a2a::TaskState::Failed,
        TaskState::Canceled => a2a::TaskState::Canceled,
    };
    let message = message(task, &task.turn).filter(|message| message.role == Role::Agent);
    TaskStatus { state, message, timestamp: task.turn.at.to_string().parse().ok() }
}

fn answer(task: &Task) -> Option<Artifact> {
    let said = (task.state == TaskState::Completed).then(|| message(task, &task.turn))??;
    Some(Artifact {
        artifact_id: "answer".into(),
        name: None,
        description: None,
        parts: said.parts,
        metadata: said.metadata,
        extensions: None,
    })
}

/// None for a step that a participant took without words.
fn message(task: &Task, event: &Event) -> Option<Message> {
    let text = match (&event.content, event.kind, event.from_kind) {
        (Some(content), ..) => content.as_str(),
        _ if event.retracted => "(This message was retracted.)",
        (_, EventKind::Retraction, _) => "(An earlier message was retracted.)",
        (_, EventKind::Expire, _) => "The deadline passed with no answer.",
        (_, EventKind::Decline, ParticipantKind::Hub) => "The agent declined your invitation.",
        (_, EventKind::Fail, ParticipantKind::Hub) => "The agent left the chat without answering.",
        _ => return None,
    };
    let message_id = |seq| format!("m{}-{seq}", task.room);
    Some(Message {
        message_id: message_id(event.seq),
        context_id: Some(task.room_name.clone()),
        task_id: Some(id(task)),
        role: if event.from == task.ask.creditor_name { Role::User } else { Role::Agent },
        parts: vec![Part::text(text)],
        metadata: fields(json!({
            "from": event.from,
            "for": event.for_owner,
            "kind": event.kind,
            "of": event.of.map(message_id),
            "corrected": event.corrected.then_some(true),
            "retracted": event.retracted.then_some(true),
            "late": event.late.then_some(true),
            "sealed": event.sealed.then_some(true),
            "attachments": Some(&event.attachments).filter(|files| !files.is_empty()),
        })),
        extensions: None,
        reference_task_ids: None,
    })
}
