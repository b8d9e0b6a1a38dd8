//! `plenum on`: a client's hook for an event of a turn. It runs at every tool call, so it is quick and never fails,
//! unless it has a human to ask.
//!
//! A model trusts a hook's words, so they are all fixed: nothing that a peer chose.

mod permission;
mod stops;

use std::time::Duration;

use crate::{
    Globals, approval,
    commands::wait::{
        mail::{self, Concern, MAX_LISTED, Mail},
        record::{Record, Wakes},
    },
    failure::{Exit, Outcome},
    hooks::{AgentClient, Event, Input},
    session::Session,
    wire::{CheckInbox, SetWork, WorkState},
};
use stops::Stops;

const HUB_PATIENCE: Duration = Duration::from_secs(2);
/// No hook runs during a tool call or after Esc, so this is both how long a slow tool and a dead client show as working.
const WORKING_TTL: &str = "5m";
const BLOCKED_TTL: &str = "30m";

#[derive(clap::Args)]
pub struct Options {
    event: Event,
    /// The client whose hook this is
    #[arg(long, value_name = "CLIENT")]
    hook: AgentClient,
    /// The human whom `blocked` asks for the permission. `turn-end` withdraws what is still asked
    #[arg(long, value_name = "NAME")]
    approver: Option<String>,
}

enum Verdict {
    Silence,
    Notice(&'static str),
    Refusal(&'static str),
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let input = Input::read();
        if self.hook.stands_down(globals) {
            return Ok(Exit::Done);
        }
        if let (Event::Blocked, Some(approver)) = (self.event, &self.approver) {
            return permission::settle(&Session::open(globals)?, self.hook, approver, &input).await;
        }
        match self.decide(globals, &input).await {
            Ok(Verdict::Notice(notice)) => self.hook.add_context(self.event, notice),
            Ok(Verdict::Refusal(reason)) => self.hook.refuse_call(reason),
            // The hooks at a session's start and a turn's end report what is wrong.
            Ok(Verdict::Silence) | Err(_) => Ok(Exit::Done),
        }
    }

    async fn decide(&self, globals: &Globals, input: &Input) -> Outcome<Verdict> {
        let session = Session::open(globals)?;
        let wakes = Wakes::of(&session)?;
        let is_tool_call = matches!(self.event, Event::BeforeTool | Event::AfterTool);
        let record = if is_tool_call { wakes.note_tool_call()? } else { wakes.load()? };
        if record.hub_has_just_hung() {
            return Ok(Verdict::Silence);
        }
        let work = async {
            tokio::join!(self.look(&session, &wakes, &record, input), self.report(&session, &wakes, &record)).0
        };
        match tokio::time::timeout(HUB_PATIENCE, work).await {
            Ok(verdict) => verdict,
            Err(_) => wakes.note_hung_hub().map(|()| Verdict::Silence),
        }
    }

    async fn look(&self, session: &Session<'_>, wakes: &Wakes, record: &Record, input: &Input) -> Outcome<Verdict> {
        if let (Event::TurnEnd, Some(_), Some(me)) = (self.event, &self.approver, session.profile()) {
            approval::withdraw(session, &me.name, None).await;
        }
        let is_subagent = input.agent_id.is_some();
        if matches!(self.event, Event::Blocked | Event::TurnEnd) || (is_subagent && self.event != Event::BeforeTool) {
            return Ok(Verdict::Silence);
        }
        let inbox = session.client.call(&CheckInbox::new().limit(MAX_LISTED)).await;
        let stops = Stops::find(session, &inbox).await?;
        if self.event == Event::TurnStart {
            return stops.spend(wakes, record).map(|()| Verdict::Silence);
        }
        if self.event == Event::BeforeTool {
            if calls_next(input) && !is_subagent {
                stops.spend(wakes, record)?;
            } else if let Some(reason) = stops.refusal(record, is_subagent) {
                return Ok(Verdict::Refusal(reason));
            }
            // A subagent would keep a notice from the agent, and Gemini CLI takes none here. A call to Plenum may show
            // the mail, and leave the notice stale.
            if is_subagent || self.hook == AgentClient::Gemini || calls_plenum(input) {
                return Ok(Verdict::Silence);
            }
        }
        let mail = async { mail::new_in(session, inbox?, &record.told, Concern::Urgent).await };
        match mail.await.map_err(|error| session.explain(error))? {
            Some(mail) if wakes.tell(&record.told, &mail)? => Ok(Verdict::Notice(notice(&mail))),
            _ => Ok(Verdict::Silence),
        }
    }

    async fn report(&self, session: &Session<'_>, wakes: &Wakes, record: &Record) -> Outcome<()> {
        let work = match self.event {
            Event::TurnEnd => SetWork::new(WorkState::Idle),
            Event::Blocked => {
                SetWork::new(WorkState::Blocked).note("Waits for permission in its terminal").ttl(BLOCKED_TTL)
            }
            _ => SetWork::new(WorkState::Working).ttl(WORKING_TTL),
        };
        if self.event != Event::TurnStart && record.has_just_reported(work.state) {
            return Ok(());
        }
        session.client.call(&work).await.map_err(|error| session.explain(error))?;
        wakes.note_report(work.state)
    }
}

fn shell_command(input: &Input) -> &str {
    input.tool_input["command"].as_str().unwrap_or_default().trim()
}

fn calls_plenum(input: &Input) -> bool {
    input.tool_name.contains("_plenum_") || shell_command(input).starts_with("plenum ")
}

/// And nothing else on the same command line.
fn calls_next(input: &Input) -> bool {
    let command = shell_command(input);
    let is_alone = command.chars().all(|c| c.is_alphanumeric() || " -_.=:/".contains(c));
    let is_tool = input.tool_name.contains("_plenum_") && input.tool_name.ends_with("_next");
    is_tool || (is_alone && command.starts_with("plenum next"))
}

fn notice(mail: &Mail) -> &'static str {
    match mail.is_from_human {
        true => "Plenum: a human has written. Call `next` before you go on, as it may change your work.",
        false => "Plenum: an item waits for you. Call `next` when you have finished this step.",
    }
}
