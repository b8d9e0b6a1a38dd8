//! One process that speaks ACP, and the connection to it.

use std::{
    collections::VecDeque,
    future::pending,
    io,
    process::Stdio,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use agent_client_protocol::{
    Agent, Client, Error, JsonRpcRequest, Lines, on_receive_notification, on_receive_request,
    schema::ProtocolVersion,
    v1::{ConnectionTo, Responder, schema::*},
};
use futures_util::{FutureExt, SinkExt, StreamExt, TryStreamExt, future::LocalBoxFuture};
use tokio::sync::{mpsc, oneshot};
use tokio_util::{
    codec::{AnyDelimiterCodec, FramedRead, FramedWrite, LinesCodec},
    task::AbortOnDropHandle,
};

use super::activity::Activity;
use crate::{
    failure::Outcome,
    family::Family,
    output::log,
    run::program::{Fault, Program},
    writing::excerpt,
};

const MAX_LINE_BYTES: usize = 16 << 20;
const MAX_WAITING_REQUESTS: usize = 16;
const KEPT_LOG_LINES: usize = 10;
const LOG_LINE_BYTES: usize = 500;
/// Its first start may have to download it.
const SET_UP_PATIENCE: Duration = Duration::from_secs(180);
/// What it wrote just before it ended may still be on its way.
const LAST_WORDS_PATIENCE: Duration = Duration::from_millis(200);
/// A stop takes under a second, whatever the agent makes of it.
const CANCEL_PATIENCE: Duration = Duration::from_millis(600);

type Request = (RequestPermissionRequest, Responder<RequestPermissionResponse>);

#[derive(Default)]
struct Shared {
    activity: Mutex<Activity>,
    /// Adapters are talkative, so their stderr is shown only when something has gone wrong.
    log: Mutex<VecDeque<String>>,
}

pub struct Link {
    connection: ConnectionTo<Agent>,
    shared: Arc<Shared>,
    requests: mpsc::Receiver<Request>,
    /// Kept here, so that a turn that is dropped can still be cancelled.
    prompt: Option<LocalBoxFuture<'static, Result<PromptResponse, Error>>>,
    asking: Option<Responder<RequestPermissionResponse>>,
    family: Family,
    _driver: AbortOnDropHandle<()>,
}

pub enum Step {
    Ended(Result<StopReason, Fault>),
    /// It waits for [`Link::answer`].
    Asks(Box<RequestPermissionRequest>),
}

impl Link {
    pub async fn open(program: &Program, variables: &[(&str, String)]) -> Outcome<Result<Self, Fault>> {
        let family = Family::spawn(program.command(variables).stderr(Stdio::piped()));
        let mut family = family.map_err(|error| program.cannot_start(&error))?;
        let child = &mut family.child;
        let ((stdin, stdout), stderr) =
            child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take()).expect("all are piped");
        let transport = Lines::new(
            SinkExt::<String>::sink_map_err(FramedWrite::new(stdin, LinesCodec::new()), io::Error::other),
            FramedRead::new(stdout, LinesCodec::new_with_max_length(MAX_LINE_BYTES)).map_err(io::Error::other),
        );
        let (shared, (asks, requests)) = (Arc::<Shared>::default(), mpsc::channel(MAX_WAITING_REQUESTS));
        let (updated, logged, (connected, connection)) = (shared.clone(), shared.clone(), oneshot::channel());
        let talk = Client
            .v1()
            .on_receive_notification(
                async move |notification: SessionNotification, _| {
                    lock(&updated.activity).take_in(notification.update);
                    Ok(())
                },
                on_receive_notification!(),
            )
            .on_receive_request(
                async move |request: RequestPermissionRequest, responder, _| {
                    asks.try_send((request, responder)).or_else(|full| full.into_inner().1.respond(cancelled()))
                },
                on_receive_request!(),
            )
            .connect_with(transport, async |connection: ConnectionTo<Agent>| {
                let _ = connected.send(connection.clone());
                connection.incoming_closed().await;
                Ok(())
            });
        tokio::task::spawn_local(async move {
            let mut lines = FramedRead::new(
                stderr,
                AnyDelimiterCodec::new_with_max_length(b"\n".into(), Vec::new(), MAX_LINE_BYTES),
            );
            while let Some(Ok(line)) = lines.next().await {
                let mut log = lock(&logged.log);
                log.truncate(KEPT_LOG_LINES - 1);
                log.push_front(excerpt(&String::from_utf8_lossy(&line), LOG_LINE_BYTES));
            }
        });
        let _driver = AbortOnDropHandle::new(tokio::task::spawn_local(talk.map(drop)));
        let Ok(connection) = connection.await else { return Ok(Err("the agent did not connect".into())) };
        Ok(Ok(Self { connection, shared, requests, prompt: None, asking: None, family, _driver }))
    }

    pub async fn initialize(&mut self) -> Result<AgentCapabilities, Fault> {
        let me = Implementation::new("plenum", env!("CARGO_PKG_VERSION"));
        let agent = self.call(InitializeRequest::new(ProtocolVersion::V1).client_info(me)).await?;
        match agent.protocol_version == ProtocolVersion::V1 {
            true => Ok(agent.agent_capabilities),
            false => Err("the agent speaks another version of ACP than 1".into()),
        }
    }

    /// For all but a prompt.
    pub async fn call<R: JsonRpcRequest>(&mut self, request: R) -> Result<R::Response, Fault> {
        let reply = self.connection.send_request(request).block_task();
        match tokio::time::timeout(SET_UP_PATIENCE, reply_or_exit(reply, &mut self.family)).await {
            Ok(reply) => reply.map_err(|error| self.fault(error)),
            Err(_) => Err(format!("the agent gave no answer in {SET_UP_PATIENCE:?}")),
        }
    }

    pub fn activity(&self) -> MutexGuard<'_, Activity> {
        lock(&self.shared.activity)
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.family.child.try_wait(), Ok(None)) && self.connection.termination().is_none()
    }

    pub fn is_prompted(&self) -> bool {
        self.prompt.is_some()
    }

    pub fn prompt(&mut self, session: &SessionId, text: String) {
        // What it asked between two turns has nobody to wait for.
        self.cancel_requests();
        self.activity().begin_prompt();
        let request = PromptRequest::new(session.clone(), vec![ContentBlock::Text(TextContent::new(text))]);
        self.prompt = Some(self.connection.send_request(request).block_task().boxed_local());
    }

    /// Safe to drop. While a request awaits its answer this gives no other, and None if the agent takes it back.
    pub async fn step(&mut self) -> Option<Step> {
        let Some(prompt) = &mut self.prompt else { return pending().await };
        let taken_back = self.asking.as_ref().map(Responder::cancellation);
        tokio::select! {
            biased;
            reply = reply_or_exit(prompt, &mut self.family) => {
                self.prompt = None;
                self.cancel_requests();
                Some(Step::Ended(reply.map(|reply| reply.stop_reason).map_err(|error| self.fault(error))))
            }
            Some((request, responder)) = self.requests.recv(), if taken_back.is_none() => {
                self.asking = Some(responder);
                Some(Step::Asks(Box::new(request)))
            }
            Some(()) = async { taken_back.as_ref()?.cancelled().map(Some).await } => {
                self.answer(None);
                None
            }
        }
    }

    pub fn answer(&mut self, option: Option<&PermissionOption>) {
        let selected =
            option.map(|it| RequestPermissionOutcome::Selected(SelectedPermissionOutcome::new(it.option_id.clone())));
        if let Some(responder) = self.asking.take() {
            let _ = responder.respond(selected.map_or_else(cancelled, RequestPermissionResponse::new));
        }
    }

    /// Whether the agent ended the prompt in time.
    pub async fn cancel(&mut self, session: &SessionId) -> bool {
        let _ = self.connection.send_notification(CancelNotification::new(session.clone()));
        self.cancel_requests();
        let Some(prompt) = self.prompt.take() else { return true };
        matches!(tokio::time::timeout(CANCEL_PATIENCE, prompt).await, Ok(Ok(_)))
    }

    fn cancel_requests(&mut self) {
        self.answer(None);
        while let Ok((_, responder)) = self.requests.try_recv() {
            let _ = responder.respond(cancelled());
        }
    }

    /// The agent's own words go only to the log, as they may have anything in them.
    fn fault(&mut self, error: Option<Error>) -> Fault {
        lock(&self.shared.log).drain(..).rev().for_each(|line| log(&format!("  {line}")));
        match error.filter(|_| self.is_alive() && !self.connection.is_incoming_closed()) {
            Some(error) => {
                let data = error.data.map(|data| format!(" {data}")).unwrap_or_default();
                log(&excerpt(&format!("The agent says: {}{data}", error.message), LOG_LINE_BYTES));
                format!("the agent reported error {}", error.code.value())
            }
            None => "the agent crashed, or broke the protocol".to_owned(),
        }
    }
}

/// Its stdout may outlive it, in something that it started.
async fn reply_or_exit<T>(
    reply: impl Future<Output = Result<T, Error>>,
    family: &mut Family,
) -> Result<T, Option<Error>> {
    tokio::select! {
        biased;
        reply = reply => reply.map_err(Some),
        () = family.child.wait().then(|_| tokio::time::sleep(LAST_WORDS_PATIENCE)) => Err(None),
    }
}

fn cancelled() -> RequestPermissionResponse {
    RequestPermissionResponse::new(RequestPermissionOutcome::Cancelled)
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
