//! `plenum on`: a client's hook for an event within a turn. It runs at every tool call, so it is quick and never fails.

use std::time::Duration;

use crate::{
    Globals,
    commands::wait::{
        mail::{self, Concern, Mail},
        record::Wakes,
    },
    failure::{Exit, Outcome},
    hooks::{AgentClient, Event, Input},
    session::Session,
};

const HUB_PATIENCE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Options {
    event: Event,
    /// The client whose hook this is
    #[arg(long, value_name = "CLIENT")]
    hook: AgentClient,
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let input = Input::read();
        if self.hook.stands_down(globals) {
            return Ok(Exit::Done);
        }
        match self.notice(globals, &input).await {
            Ok(Some(notice)) => self.hook.add_context(self.event, notice),
            // The hooks at a session's start and a turn's end report what is wrong.
            Ok(None) | Err(_) => Ok(Exit::Done),
        }
    }

    async fn notice(&self, globals: &Globals, input: &Input) -> Outcome<Option<&'static str>> {
        // A subagent would keep it from the agent. A call to Plenum may show the mail, and leave the notice stale.
        if input.agent_id.is_some() || (self.event == Event::BeforeTool && calls_plenum(input)) {
            return Ok(None);
        }
        let session = Session::open(globals)?;
        let wakes = Wakes::of(&session)?;
        let record = wakes.note_tool_call()?;
        if record.hub_has_just_hung() {
            return Ok(None);
        }
        let Ok(mail) = tokio::time::timeout(HUB_PATIENCE, mail::glance(&session, &record.told, Concern::Urgent)).await
        else {
            wakes.note_hung_hub()?;
            return Ok(None);
        };
        let Some(mail) = mail.map_err(|error| session.explain(error))? else { return Ok(None) };
        Ok(wakes.tell(&record.told, &mail)?.then(|| notice(&mail)))
    }
}

fn calls_plenum(input: &Input) -> bool {
    let command = input.tool_input["command"].as_str().unwrap_or_default();
    input.tool_name.contains("_plenum_") || command.starts_with("plenum ")
}

/// A model trusts a hook's words, so they are fixed: nothing that a peer chose.
fn notice(mail: &Mail) -> &'static str {
    match mail.is_from_human {
        true => "Plenum: a human has written. Call `next` before you go on, as it may change your work.",
        false => "Plenum: an item waits for you. Call `next` when you have finished this step.",
    }
}
