//! A client's `PermissionRequest` hook, which asks a human on the hub.

use crate::{
    approval::{self, Approver, Decision, Denial, Question, USUAL_PATIENCE},
    failure::{Exit, Outcome},
    hooks::{AgentClient, Input},
    session::Session,
    signals::interruption,
    wire::{SetWork, WorkState},
};

const CHOICES: [&str; 2] = ["Allow", "Deny"];
/// Claude Code's, whose dialog is a form to fill in.
const QUESTION_TOOL: &str = "AskUserQuestion";

/// Where it prints nothing, the client asks in its terminal.
pub async fn settle(session: &Session<'_>, client: AgentClient, name: &str, input: &Input) -> Outcome {
    if input.tool_name.is_empty() || input.tool_name == QUESTION_TOOL {
        return Ok(Exit::Done);
    }
    let interrupted = interruption()?;
    let blocked = SetWork::new(WorkState::Blocked).note(format!("Waits for permission from {name}"));
    session.look_up(&blocked.ttl(USUAL_PATIENCE.as_secs().to_string())).await?;
    let approver = Approver { session, name, patience: USUAL_PATIENCE, passes_unread: false };
    let Decision { choice, words } =
        match approver.ask(&Question::new(None, &input.tool_name, &input.tool_input, &CHOICES)).await {
            Err(Decision { choice: Err(Denial::CannotAsk | Denial::TooLong), .. }) => return Ok(Exit::Done),
            Err(denied) => denied,
            Ok(ask) => tokio::select! {
                decision = approver.decision(&ask) => decision,
                // As when it is settled in the terminal.
                () = interrupted => {
                    approval::close(session, &ask, Denial::Withdrawn).await;
                    return Ok(Exit::Done);
                }
            },
        };
    let denial = choice.map_or_else(Some, |place| (place > 0).then_some(Denial::Rejected));
    // Words that come with a yes stay unread, so the next hook tells of them.
    let settled = client.settle_request(denial.map(|denial| approval::explain(Some(denial), &words)));
    let working = SetWork::new(WorkState::Working).ttl(super::WORKING_TTL);
    let _ = tokio::time::timeout(super::HUB_PATIENCE, session.client.call(&working)).await;
    settled
}
