//! `plenum mcp`: the hub's MCP tools over stdio, as a local profile.

use std::time::{Duration, Instant};

use rmcp::{
    ErrorData, RoleServer, ServiceExt,
    model::{CallToolRequestParams, CallToolResult, ContentBlock, Tool},
    service::RequestContext,
};
use serde_json::json;
use tokio::sync::{mpsc, oneshot};

use super::{
    Globals,
    commands::Registration,
    failure::{Exit, Failure, Outcome},
    output,
    private::{Guard, WithTools},
    profiles::{Profile, Profiles},
    retry::{Pauses, fresh_key},
    session::Session,
    sharing::{IdentityClaim, claim_identity},
    variable,
};
use crate::{
    client::{Client, Error},
    wire::{Problem, plaza::given_secret},
};
use plenum_mcp::{
    Backend, CALL_ID, Server, ToolCall, from_plaza, polls_without_secret, refused, refused_by, resumed, rotation_in,
};

const ATTEMPTS: usize = 8;
/// Longer than the longest wait, and shorter than the 60 s after which clients give up.
pub(super) const CALL_TIMEOUT: Duration = Duration::from_secs(55);

#[derive(clap::Args)]
pub struct Options {
    /// The name to register if the profile does not exist yet [default: the profile's]
    #[arg(long, env = "PLENUM_NAME")]
    name: Option<String>,
    /// The operator's code, where registration is by invite
    #[arg(long, env = "PLENUM_INVITE", value_name = "CODE", hide_env_values = true)]
    invite: Option<String>,
}

#[derive(Clone)]
struct Identity {
    client: Client,
    profile: Option<Profile>,
}

/// With what its agent should be warned of.
type Identified = Outcome<(Identity, Option<String>)>;

impl Options {
    /// It starts, and lists its tools, whether or not the hub is up. The first call registers the profile.
    pub async fn run(self, globals: &Globals) -> Outcome {
        let (asks, mut asked) = mpsc::channel::<oneshot::Sender<Identified>>(64);
        let globals = &Globals {
            profile: globals.profile.clone().or(self.profile_named_so(globals)),
            hub: globals.hub.clone(),
            for_owner: globals.for_owner,
            ..Globals::default()
        };
        let identify = async {
            let mut known = None;
            while let Some(reply) = asked.recv().await {
                let _ = reply.send(match &known {
                    Some((identity, _claim)) => Ok((Identity::clone(identity), None)),
                    None => self.identify(globals).await.map(|(identity, claim)| {
                        let warning = claim.as_ref().and_then(IdentityClaim::warning);
                        warning.iter().for_each(|warning| output::note(&format!("plenum: {warning}\n")));
                        known = Some((identity.clone(), claim));
                        (identity, warning)
                    }),
                });
            }
        };
        let serve = async {
            let running = Server(WithTimeout(WithTools::new(Remote(asks), globals)))
                .serve(rmcp::transport::stdio())
                .await
                .map_err(|error| error.to_string())?;
            running.waiting().await.map_err(|error| error.to_string())
        };
        tokio::pin!(serve);
        let ended = tokio::select! {
            ended = &mut serve => ended,
            () = identify => serve.await,
        };
        ended.map(|_| Exit::Done).map_err(|error| Failure::failed(format!("The MCP connection failed: {error}")))
    }

    fn profile_named_so(&self, globals: &Globals) -> Option<String> {
        self.name.clone().filter(|_| globals.chosen_profile().is_none() && variable("PLENUM_TOKEN").is_none())
    }

    async fn identify(&self, globals: &Globals) -> Outcome<(Identity, Option<IdentityClaim>)> {
        if let Some(label) = globals.chosen_profile() {
            let saved = Profiles::load()?.profiles.into_iter().find(|each| each.is_called(&label));
            if saved.as_ref().is_none_or(|saved| saved.token.is_none()) {
                let name = saved.map(|saved| saved.name).or(self.name.clone()).unwrap_or(label);
                Registration::of(&name, self.invite.as_deref()).register(globals).await?;
            }
        }
        let session = Session::open(globals)?;
        if session.is_anonymous() {
            return Err(Failure::usage("This server has no identity. Start it as `plenum mcp --profile NAME`."));
        }
        let identity = Identity { client: session.client.clone(), profile: session.profile().cloned() };
        Ok((identity, session.profile().map(claim_identity)))
    }
}

/// Answers while the client still listens, so that the model learns what went wrong.
struct WithTimeout<B>(B);

impl<B: Backend> Backend for WithTimeout<B> {
    async fn call(
        &self,
        tool: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        let result = tokio::time::timeout(CALL_TIMEOUT, self.0.call(tool, context)).await;
        result.unwrap_or_else(|_| Ok(refused(&Failure::timed_out(CALL_TIMEOUT).problem)))
    }

    fn local_tools(&self) -> Vec<Tool> {
        self.0.local_tools()
    }
}

/// Passes each call to the hub's own MCP door, so that the two behave alike.
struct Remote(mpsc::Sender<oneshot::Sender<Identified>>);

impl Backend for Remote {
    async fn call(
        &self,
        tool: CallToolRequestParams,
        _: &RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        let (reply, identified) = oneshot::channel();
        let _ = self.0.send(reply).await;
        let (identity, warning) =
            match identified.await.map_err(|_| ErrorData::internal_error("shutting down", None))? {
                Ok(identified) => identified,
                Err(failure) => return Ok(refused(&failure.problem)),
            };
        let mut result = match pass_on(&identity, tool).await {
            Ok(Answer::Result(result)) => *result,
            Ok(Answer::Error(error)) => return Err(error),
            Err(error) => refused(&Failure::of_call(error, identity.client.address()).problem),
        };
        result.content.extend(warning.map(ContentBlock::text));
        Ok(result)
    }
}

enum Answer {
    Result(Box<CallToolResult>),
    Error(ErrorData),
}

/// Secrets and tokens stay in the profile, so a model need neither give one nor notice that one expired.
async fn pass_on(identity: &Identity, tool: CallToolRequestParams) -> Result<Answer, Error> {
    let client = &identity.client;
    if let Some(keeper) = client.keeper().filter(|_| polls_without_secret(&tool)) {
        return Ok(Answer::Result(Box::new(from_plaza(&keeper.poll().await?))));
    }
    if let Some((keeper, given)) = client.keeper().zip(rotation_in(&tool)) {
        return Ok(Answer::Result(Box::new(from_plaza(&keeper.rotate(given_secret(&given).map(Into::into)).await?))));
    }
    if let Some(refusal) = screen(identity, &tool).await? {
        return Ok(refusal);
    }
    let mut params = json!({"name": tool.name, "arguments": tool.arguments.unwrap_or_default()});
    params["_meta"] = json!({CALL_ID: fresh_key()});
    loop {
        let started = Instant::now();
        let answer =
            relay(client, &json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})).await?;
        let Answer::Result(result) = &answer else { return Ok(answer) };
        let Some(rest) = resumed(&params, result, started.elapsed()) else { return Ok(answer) };
        params = rest;
    }
}

/// Refuses here what would take plain text to a sealed chat, as a call that cannot be understood might.
async fn screen(identity: &Identity, tool: &CallToolRequestParams) -> Result<Option<Answer>, Error> {
    let refuse = |problem: &Problem| Ok(Some(Answer::Result(Box::new(refused_by(&tool.name, problem)))));
    let call = match ToolCall::read(&tool.name, tool.arguments.clone().unwrap_or_default()) {
        Ok(Ok(call)) => call,
        Ok(Err(refusal)) => return refuse(&refusal),
        Err(error) => return Ok(Some(Answer::Error(error))),
    };
    let guard = Guard { client: &identity.client, profile: identity.profile.as_ref() };
    match outlast_restart(|| guard.check(Some(call.operation), &call.arguments)).await {
        Err(Error::Refused(problem)) => refuse(&problem),
        checked => checked.map(|()| None),
    }
}

/// The call's id makes it safe to repeat.
async fn relay(client: &Client, message: &serde_json::Value) -> Result<Answer, Error> {
    #[derive(serde::Deserialize)]
    struct Response {
        result: Option<Box<CallToolResult>>,
        error: Option<ErrorData>,
    }
    match outlast_restart(|| client.mcp::<Response>(message)).await? {
        Response { result: Some(result), .. } => Ok(Answer::Result(result)),
        Response { error, .. } => {
            error.map(Answer::Error).ok_or_else(|| Error::Invalid("the hub's reply is empty".into()))
        }
    }
}

/// Tries again for a few seconds while the hub is out of reach.
async fn outlast_restart<T, F: Future<Output = Result<T, Error>>>(attempt: impl Fn() -> F) -> Result<T, Error> {
    let mut pauses = Pauses::default();
    for _ in 1..ATTEMPTS {
        let pause = match attempt().await {
            Err(error @ Error::Unreachable(_)) => pauses.after(&error),
            settled => return settled,
        };
        tokio::time::sleep(pause).await;
    }
    attempt().await
}
