//! A resident that speaks the Agent Client Protocol: a session for each room, and a prompt for each run.

mod activity;
mod link;
mod permission;
mod session;
mod told;

use std::time::Duration;

use agent_client_protocol::v1::schema::StopReason;
use tokio::{sync::Mutex, time::Instant};

use crate::{
    approval::{self, Denial},
    failure::{Failure, Outcome},
    limits::CONTENT_BYTES,
    output::log,
    run::{
        Runner,
        brief::Brief,
        place::Place,
        program::{Fault, Program},
        watch::Doing,
    },
    writing::excerpt,
};
use link::{Link, Step};
use permission::Permissions;
use session::Session;

const MAX_PROCESSES: usize = 4;
/// An agent that is left running may call its model by itself, such as to compact its context after an hour.
const LONGEST_IDLE: Duration = Duration::from_secs(30 * 60);
const NOTE_INTERVAL: Duration = Duration::from_millis(300);
const MAX_FOLLOW_UPS: usize = 3;
const DENIALS_BYTES: usize = 16 * 1024;

pub struct Acp {
    mode: Option<String>,
    permissions: Permissions,
    /// The least recently used first.
    sessions: Mutex<Vec<Session>>,
}

/// What became of one prompt's permission requests.
#[derive(Default)]
struct Requests {
    has_denial: bool,
    has_words: bool,
    unshown: Option<Denial>,
}

impl Acp {
    pub fn new(mode: Option<String>, approver: Option<String>, patience: Option<Duration>) -> Self {
        let permissions = Permissions { approver, patience: patience.unwrap_or(approval::USUAL_PATIENCE) };
        Self { mode, permissions, sessions: Mutex::default() }
    }

    /// So that a wrong command is found out while its owner is still there. No session is made.
    pub async fn check(program: &Program) -> Outcome<()> {
        let link = Link::open(program, &[]).await?;
        let answered = async { link?.initialize().await }.await;
        answered
            .map(drop)
            .map_err(|fault| Failure::failed(format!("{:?} does not work as an ACP agent: {fault}.", program.words[0])))
    }

    pub async fn think(&self, runner: &Runner<'_>, place: &Place, brief: &Brief<'_>) -> Outcome<Result<String, Fault>> {
        let mut sessions = self.sessions.lock().await;
        sessions.retain_mut(|session| session.link.is_alive());
        let session = match sessions.iter().position(|session| session.key == place.key) {
            Some(at) => sessions.remove(at),
            None => {
                if sessions.len() == MAX_PROCESSES {
                    sessions.remove(0);
                }
                // A runner that was killed may have left one.
                withdraw(runner, &place.name).await;
                match Session::open(runner, place, self.mode.as_deref()).await? {
                    Ok(session) => session,
                    Err(fault) => return Ok(Err(fault)),
                }
            }
        };
        sessions.push(session);
        let session = sessions.last_mut().expect("it has just been added");
        let reply = self.converse(runner, place, brief, session).await?;
        if let Some(usage) = session.link.activity().usage() {
            log(&format!("#{}: its session has used {usage}", place.name));
        }
        session.used_at = Instant::now();
        drop(sessions);
        // After a timeout it is still at work.
        self.cancel(runner).await;
        Ok(reply)
    }

    async fn converse(
        &self,
        runner: &Runner<'_>,
        place: &Place,
        brief: &Brief<'_>,
        session: &mut Session,
    ) -> Outcome<Result<String, Fault>> {
        let mut prompt = session.told.prompt(runner, place, brief).await?;
        // So that its own `send` or `ask` is not held for what the prompt shows.
        if let Some(memory) = runner.session.memory() {
            memory.revise(&place.name, |seen| brief.lines_shown().for_each(|(line, at)| seen.advance(Some(line), at)));
        }
        let mut follow_ups = 0;
        loop {
            (session.told.is_in_turn, session.told.denials) = (true, String::new());
            session.told.save()?;
            session.link.prompt(&session.id, prompt);
            let mut requests = Requests::default();
            let ended = self.see_through(runner, place, session, &mut requests).await;
            if let Some(denial) = requests.unshown
                && let Err(failure) = permission::announce(runner, place, brief.line(), denial).await
            {
                log(&failure.problem.detail);
            }
            if ended.is_ok() {
                session.told.note(runner, brief);
            }
            session.told.save()?;
            let text = std::mem::take(&mut session.link.activity().text);
            // ACP has no place for a reason beside a denial, and some agents end their turn at one.
            let needs_follow_up = requests.has_words || (requests.has_denial && text.trim().is_empty());
            return Ok(match ended {
                Ok(_) if needs_follow_up && follow_ups < MAX_FOLLOW_UPS => {
                    follow_ups += 1;
                    prompt =
                        format!("{}Nothing was posted yet. Go on, and end with your reply.\n", session.told.denials);
                    continue;
                }
                Ok(_) if text.len() > CONTENT_BYTES => {
                    Err(format!("the agent wrote more than {} KiB", CONTENT_BYTES / 1024))
                }
                Ok(StopReason::EndTurn) => Ok(text),
                Ok(StopReason::Cancelled) if requests.has_denial && !text.trim().is_empty() => Ok(text),
                Ok(reason) => Err(format!("the agent stopped early ({})", crate::word(reason))),
                Err(fault) => Err(fault),
            });
        }
    }

    /// Waits for the prompt's end, and meanwhile shows the work and settles its requests.
    async fn see_through(
        &self,
        runner: &Runner<'_>,
        place: &Place,
        session: &mut Session,
        requests: &mut Requests,
    ) -> Result<StopReason, Fault> {
        let (link, timeout) = (&mut session.link, runner.program.timeout);
        let mut deadline = Instant::now() + timeout;
        while Instant::now() < deadline {
            let doing = Doing { is_blocked: false, note: link.activity().note(place.is_trusted) };
            runner.doing.send_if_modified(|shown| std::mem::replace(shown, doing.clone()) != doing);
            let request = match tokio::time::timeout(NOTE_INTERVAL, link.step()).await {
                Ok(Some(Step::Ended(ended))) => return ended,
                Ok(Some(Step::Asks(request))) => request,
                Ok(None) | Err(_) => continue,
            };
            let (call, asked_at) = (link.activity().complete(request.tool_call.clone()), Instant::now());
            tokio::select! {
                settled = self.permissions.settle(runner, place, &request, &call) => {
                    link.answer(settled.option);
                    requests.has_denial |= settled.denial.is_some();
                    requests.has_words |= !settled.words.is_empty();
                    requests.unshown = settled.denial.filter(|_| settled.is_unasked).or(requests.unshown);
                    if settled.denial.is_some() || !settled.words.is_empty() {
                        let explained = approval::explain(settled.denial, &settled.words);
                        log(&format!("#{}: {}", place.name, explained.lines().next().unwrap_or_default()));
                        let denials = &mut session.told.denials;
                        *denials += &excerpt(&explained, DENIALS_BYTES.saturating_sub(denials.len()));
                    }
                }
                step = link.step() => {
                    withdraw(runner, &place.name).await;
                    if let Some(Step::Ended(ended)) = step {
                        return ended;
                    }
                }
            }
            deadline += asked_at.elapsed();
        }
        Err(format!("the agent timed out after {timeout:?}"))
    }

    /// Ends the prompt that is under way, if any.
    pub async fn cancel(&self, runner: &Runner<'_>) {
        let mut sessions = self.sessions.lock().await;
        let Some(mut session) = sessions.pop_if(|session| session.link.is_prompted()) else { return };
        let room = session.room.clone();
        // A command that a tool started can outlive its cancelled turn, but not the process.
        if session.link.cancel(&session.id).await && !session.link.activity().has_called_tool() {
            sessions.push(session);
        } else {
            drop(session);
        }
        withdraw(runner, &room).await;
    }

    pub fn end_idle_processes(&self) {
        if let Ok(mut sessions) = self.sessions.try_lock() {
            let may_end =
                |it: &Session| it.can_come_back && !it.link.is_prompted() && it.used_at.elapsed() > LONGEST_IDLE;
            sessions.retain(|session| !may_end(session));
        }
    }
}

async fn withdraw(runner: &Runner<'_>, room: &str) {
    approval::withdraw(&runner.session, &runner.gate().me, Some(room)).await;
}
