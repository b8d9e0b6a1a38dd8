//! The runner's flags, and its start and end.

use std::{cell::RefCell, ffi::OsString, num::NonZeroUsize, rc::Rc, time::Duration};

use crate::{
    Globals,
    approval::check_approver,
    commands::wake_level,
    failure::{Exit, Failure, Outcome},
    names,
    run::{
        PARTING_PATIENCE, Runner,
        acp::Acp,
        budget::Budget,
        cue::{Gate, Senders},
        program::Program,
        rooms::{MAX_KEPT_OPEN, Rooms},
    },
    session::Session,
    signals::interruption,
    span,
    wire::*,
};

#[derive(clap::Args)]
pub struct Run {
    /// The rooms to join and serve, separated by commas, beside direct rooms and inquiries [default: all of its own]
    #[arg(long, value_delimiter = ',')]
    room: Vec<String>,
    /// Whose words may start the command, separated by commas
    #[arg(long, value_name = "NAME", value_delimiter = ',', required_unless_present = "anyone")]
    from: Vec<String>,
    /// Let every member of those rooms start the command, in place of --from
    #[arg(long, conflicts_with = "from")]
    anyone: bool,
    /// What starts it. `important` is inbox items, open asks and humans' words
    #[arg(long, value_name = "LEVEL", default_value = "everything", value_parser = wake_level())]
    wake: Wake,
    /// Start only for inbox items: asks, answers, mentions, replies and direct messages
    #[arg(long, conflicts_with = "wake")]
    only_addressed: bool,
    /// What it is for, in your words. It is told so
    #[arg(long, value_name = "TEXT")]
    role: Option<String>,
    /// The most times that the command starts in any hour, retries included. Talk among agents gets half at most
    #[arg(long, value_name = "N", default_value = "60")]
    runs_per_hour: NonZeroUsize,
    /// Kill a run that takes longer than this, apart from its waits for permission
    #[arg(long, value_name = "SPAN", default_value = "10m", value_parser = span)]
    timeout: Duration,
    /// Take the floor for this long before each turn, such as 30s; at most 5m
    #[arg(long, value_name = "TTL", value_parser = span)]
    floor: Option<Duration>,
    /// The command speaks the Agent Client Protocol. It gets a session for each room, and Plenum's tools
    #[arg(long)]
    acp: bool,
    /// The mode of its sessions, by the agent's own id for it, such as acceptEdits
    #[arg(long, value_name = "ID", requires = "acp")]
    mode: Option<String>,
    /// The human who is asked when it needs a permission [default: its owner]
    #[arg(long, value_name = "NAME", requires = "acp")]
    approver: Option<String>,
    /// The deadline of such an ask [default: 30m]
    #[arg(long, value_name = "SPAN", requires = "acp", value_parser = span)]
    approval_timeout: Option<Duration>,
    /// The command and its arguments. Without --acp it gets a brief on stdin, and its stdout is the reply
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Run {
    pub async fn run(self, globals: &Globals) -> Outcome {
        if self.room.len() > MAX_KEPT_OPEN {
            return Err(Failure::usage(format!(
                "--room takes at most {MAX_KEPT_OPEN} rooms. Leave it out to serve all."
            )));
        }
        let session = Session::open(globals)?;
        let me = session.look_up(&WhoAmI::new()).await?;
        let wake = if self.only_addressed { Wake::Items } else { self.wake };
        let senders = find_senders(&session, &self.from).await?;
        if let Some(approver) = &self.approver {
            check_approver(&session, approver).await?;
        }
        let runner = Runner {
            program: Program::new(self.command, self.timeout, &session)?,
            acp: self.acp.then(|| Acp::new(self.mode, self.approver, self.approval_timeout)),
            session,
            id: me.id.clone(),
            gate: RefCell::new(Rc::new(Gate {
                me: me.name.clone(),
                owner: me.owner.clone(),
                senders: (!self.anyone).then_some(senders),
                wake,
            })),
            role: self.role,
            turn: Default::default(),
            budget: RefCell::new(Budget::new(self.runs_per_hour)),
            doing: Default::default(),
            floor_ttl: self.floor,
            floor: RefCell::default(),
        };
        // The command has a process group of its own, so a terminal's signals reach only the runner.
        let interrupted = interruption()?;
        let serve = async {
            if runner.acp.is_some() {
                Acp::check(&runner.program).await?;
            }
            Rooms::enter(&runner, &me, &self.room).await?.serve().await
        };
        let outcome = tokio::select! {
            ended = serve => ended,
            () = interrupted => Ok(Exit::Interrupted),
        };
        let _ = tokio::time::timeout(PARTING_PATIENCE, runner.stop_thinking()).await;
        let _ = tokio::time::timeout(PARTING_PATIENCE, runner.end_turn()).await;
        outcome
    }
}

/// A misspelt name would keep its sender out, and let in whoever registers it.
async fn find_senders(session: &Session<'_>, given: &[String]) -> Outcome<Senders> {
    let mut senders = Senders::new();
    for name in given {
        match session.look_up(&GetParticipant::new(name)).await {
            Err(failure) if failure.problem.is(Code::ParticipantNotFound) => {
                let advice = "Check the spelling in --from, or start the runner once they have registered.";
                return Err(Failure::usage(format!("{} {advice}", failure.problem.detail)));
            }
            found => found.map(|sender| senders.insert(names::key(&sender.name), sender.id))?,
        };
    }
    Ok(senders)
}
