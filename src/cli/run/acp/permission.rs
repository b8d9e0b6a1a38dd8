//! An agent's `session/request_permission`, put to its approver.

use std::time::Duration;

use agent_client_protocol::v1::schema::{
    ContentBlock, PermissionOption, PermissionOptionKind::*, RequestPermissionRequest, ToolCall, ToolCallContent,
};
use serde_json::{Value, json};
use similar::TextDiff;

use crate::{
    Line, MAIN_LINE,
    approval::{Approver, Decision, Denial, Question},
    failure::Outcome,
    hooks::daily_tools,
    retry::fresh_key,
    run::{Runner, place::Place, watch::Doing},
    wire::{DraftDiscard, DraftForce, Event, SendMessage, SendStatus, WhoAmI},
};

pub struct Permissions {
    /// None for the agent's owner.
    pub approver: Option<String>,
    pub patience: Duration,
}

pub struct Settled<'r> {
    /// None cancels the request.
    pub option: Option<&'r PermissionOption>,
    pub denial: Option<Denial>,
    pub words: Vec<Event>,
    /// Then nothing on the page shows it yet.
    pub is_unasked: bool,
}

impl Permissions {
    pub async fn settle<'r>(
        &self,
        runner: &Runner<'_>,
        place: &Place,
        request: &'r RequestPermissionRequest,
        call: &ToolCall,
    ) -> Settled<'r> {
        let of_kind = |kind| request.options.iter().find(|option| option.kind == kind);
        if let Some(option) = of_kind(AllowOnce).filter(|_| is_daily_tool(request, call)) {
            return Settled { option: Some(option), denial: None, words: Vec::new(), is_unasked: false };
        }
        let names = Vec::from_iter(request.options.iter().map(|option| option.name.as_str()));
        let decided = self.decide(runner, &Question::new(Some(&place.name), &call.title, &input(call), &names)).await;
        let is_unasked = decided.is_err();
        let (Ok(Decision { choice, words }) | Err(Decision { choice, words })) = decided;
        let (option, denial) = match choice.map(|place| &request.options[place]) {
            Ok(option) => (Some(option), (!matches!(option.kind, AllowOnce | AllowAlways)).then_some(Denial::Rejected)),
            Err(denial) => (of_kind(RejectOnce), Some(denial)),
        };
        Settled { option, denial, words, is_unasked }
    }

    /// An error if it came to no ask.
    async fn decide(&self, runner: &Runner<'_>, question: &Question) -> Result<Decision, Decision> {
        let session = &runner.session;
        let name = match self.approver.clone().or_else(|| runner.gate().owner.clone()) {
            Some(name) => name,
            // It may have been given an owner since it started.
            None => session.look_up(&WhoAmI::new()).await.ok().and_then(|me| me.owner).ok_or(Denial::NoApprover)?,
        };
        runner.doing.send_replace(Doing { is_blocked: true, note: Some(format!("Waits for permission from {name}")) });
        let approver = Approver { session, name: &name, patience: self.patience, passes_unread: true };
        let decision = approver.decision(&approver.ask(question).await?).await;
        if decision.choice == Err(Denial::Unreachable) { Err(decision) } else { Ok(decision) }
    }
}

/// By what the adapters say of a call, as its title may be the model's own words.
fn is_daily_tool(request: &RequestPermissionRequest, call: &ToolCall) -> bool {
    let in_claude = call.name.as_deref().and_then(|name| name.strip_prefix("mcp__plenum__"));
    let is_of_server = request.meta.as_ref().is_some_and(|meta| meta.get("is_mcp_tool_approval") == Some(&json!(true)));
    let input = call.raw_input.as_ref().filter(|input| is_of_server && input["server"] == "plenum");
    let in_codex = input.and_then(|input| input["tool"].as_str());
    in_claude.or(in_codex).is_some_and(|name| daily_tools().any(|tool| tool == name))
}

/// What the call would do: its own input, or else what the agent shows of it.
fn input(call: &ToolCall) -> Value {
    if let Some(input) = call.raw_input.clone().filter(|input| !input.is_null() && *input != json!({})) {
        return input;
    }
    let shown = call.content.iter().filter_map(|content| match content {
        ToolCallContent::Diff(diff) => {
            let lines = TextDiff::from_lines(diff.old_text.as_deref().unwrap_or_default(), &diff.new_text);
            Some(format!("{}\n{}", diff.path.display(), lines.unified_diff()))
        }
        ToolCallContent::Content(content) => match &content.content {
            ContentBlock::Text(text) => Some(text.text.clone()),
            _ => None,
        },
        _ => None,
    });
    let paths = call.locations.iter().map(|location| location.path.display().to_string());
    let fields = [("paths", Vec::from_iter(paths)), ("content", Vec::from_iter(shown))];
    fields.into_iter().filter(|(_, parts)| !parts.is_empty()).map(|(name, parts)| (name, parts.join("\n"))).collect()
}

/// Shows a denial that no ask does, in the line of the work. Whatever else was said there, it stays true.
pub async fn announce(runner: &Runner<'_>, place: &Place, line: Line, denial: Denial) -> Outcome<()> {
    let message =
        SendMessage::new(&place.name, format!("A permission request of mine was denied: {}.", denial.cause()));
    let sent = runner
        .call(&SendMessage { thread: Some(line).filter(|&it| it != MAIN_LINE), ..message.key(fresh_key()) })
        .await?;
    if let Some(draft) = sent.draft.filter(|_| sent.status == SendStatus::Held)
        && runner.call(&DraftForce::new(&draft.id).key(fresh_key())).await.is_err()
    {
        runner.call(&DraftDiscard::new(draft.id)).await?;
    }
    Ok(())
}
