//! The methods of an agent's endpoint.

use a2a::{methods::*, *};
use serde_json::Value;

use super::{fault::Fault, params, rpc::Answer, show};
use crate::{
    features::tasks::{self, Watch},
    pipeline::Call,
    wire::Code,
};

pub async fn answer(call: Call, agent: &str, method: &str, given: Value) -> Result<Answer, Fault> {
    Ok(match method {
        SEND_MESSAGE => Answer::of(SendMessageResponse::Task(send(call, agent, params::read(given)?).await?)),
        SEND_STREAMING_MESSAGE => {
            stream(tasks::send_and_watch(call, agent, params::message(params::read(given)?)?).await?)
        }
        SUBSCRIBE_TO_TASK => {
            stream(tasks::subscribe(call, agent, &params::read::<SubscribeToTaskRequest>(given)?.id).await?)
        }
        GET_TASK => {
            let GetTaskRequest { id, history_length, .. } = params::read(given)?;
            Answer::of(show::task(&tasks::get(call, agent, &id, params::history(history_length)?).await?))
        }
        LIST_TASKS => {
            let request: ListTasksRequest = params::read(given)?;
            let with_artifacts = request.include_artifacts == Some(true);
            Answer::of(show::page(tasks::list(call, agent, params::filter(request)?).await?, with_artifacts))
        }
        CANCEL_TASK => match tasks::cancel(call, agent, &params::read::<CancelTaskRequest>(given)?.id).await {
            Err(refusal) if refusal.is(Code::AskState) => {
                return Err(Fault::coded(error_code::TASK_NOT_CANCELABLE, &refusal));
            }
            other => Answer::of(show::task(&other?)),
        },
        CREATE_PUSH_CONFIG => {
            let config: TaskPushNotificationConfig = params::read(given)?;
            let task = config.task_id.clone();
            Answer::of(show::push(&task, tasks::set_push(call, agent, &task, params::push(config)).await?))
        }
        GET_PUSH_CONFIG => {
            let GetTaskPushNotificationConfigRequest { task_id, id, .. } = params::read(given)?;
            Answer::of(show::push(&task_id, tasks::get_push(call, agent, &task_id, &id).await?))
        }
        // A task has so few that they are never paged.
        LIST_PUSH_CONFIGS => {
            let ListTaskPushNotificationConfigsRequest { task_id, .. } = params::read(given)?;
            let targets = tasks::list_pushes(call, agent, &task_id).await?;
            let configs = targets.into_iter().map(|target| show::push(&task_id, target)).collect();
            Answer::of(ListTaskPushNotificationConfigsResponse { configs, next_page_token: None })
        }
        DELETE_PUSH_CONFIG => {
            let DeleteTaskPushNotificationConfigRequest { task_id, id, .. } = params::read(given)?;
            tasks::delete_push(call, agent, &task_id, &id).await?;
            Answer::of(serde_json::Map::new())
        }
        _ => unreachable!("the envelope lets no other method through"),
    })
}

async fn send(call: Call, agent: &str, request: SendMessageRequest) -> Result<Task, Fault> {
    let blocks = request.configuration.as_ref().and_then(|it| it.return_immediately) != Some(true);
    let mut message = params::message(request)?;
    if !blocks {
        return Ok(show::task(&tasks::send(call, agent, message).await?));
    }
    // The history is read once, at the end.
    let history = message.history.replace(0);
    let (task, watch) = tasks::send_and_watch(call, agent, message).await?;
    Ok(show::task(&watch.finish(task, history).await?))
}

fn stream((task, watch): (tasks::Task, Watch)) -> Answer {
    Answer::Stream(Box::new(StreamResponse::Task(show::task(&task))), Some(Box::new(watch)))
}
