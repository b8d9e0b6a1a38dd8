//! `plenum mcp`: the hub's MCP tools over stdio, as a local profile.

mod files;
mod relay;
mod versions;

use std::{sync::Arc, time::Duration};

use rmcp::{
    ErrorData, RoleServer, ServiceExt,
    model::{CallToolRequestParams, CallToolResult, ContentBlock, Tool},
    service::RequestContext,
};
use tokio::sync::{mpsc, oneshot};

use super::{
    Globals,
    commands::Registration,
    failure::{Exit, Failure, Outcome},
    output,
    private::{Guard, WithTools},
    profiles::{Profile, Profiles},
    seen::Memory,
    session::Session,
    sharing::{IdentityClaim, claim_identity, take_seat},
    sight::{check_may_take_news, is_under_runner},
    variable,
};
use crate::{
    client::Client,
    wire::{Next, Request},
};
use plenum_mcp::{Backend, Server, TOOLS, ToolCall, refused};
use relay::{Answer, pass_on};

/// Given both forms of a result, these show their model the JSON, which is longer and does not mark others' words.
const TEXT_ONLY_CLIENTS: [&str; 2] = ["claude-code", "codex-mcp-client"];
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
    memory: Arc<Memory>,
}

impl Identity {
    fn guard(&self) -> Guard<'_> {
        Guard { client: &self.client, profile: self.profile.as_ref() }
    }

    fn explain(&self, error: crate::client::Error) -> Failure {
        Failure::of_call(error, self.client.address())
    }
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
        // From the start and not the first call, as a resident with this identity must stand back before any mail comes.
        let _seat = Session::open(globals).ok().filter(|_| !is_under_runner()).and_then(|it| take_seat(it.profile()?));
        let scratch =
            tempfile::tempdir().map_err(|error| Failure::failed(format!("Cannot make a directory: {error}")))?;
        let identify = async {
            let mut known = None;
            while let Some(reply) = asked.recv().await {
                let _ = reply.send(match &known {
                    Some((identity, _claim)) => Ok((Identity::clone(identity), None)),
                    None => self.identify(globals, scratch.path()).await.map(|(identity, claim)| {
                        let warning = claim.as_ref().and_then(IdentityClaim::warning);
                        warning.iter().for_each(|warning| output::note(&format!("plenum: {warning}\n")));
                        known = Some((identity.clone(), claim));
                        (identity, warning)
                    }),
                });
            }
        };
        let serve = async {
            let running = Server(ForModel(WithTools::new(Remote(asks), globals)))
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

    async fn identify(
        &self,
        globals: &Globals,
        scratch: &std::path::Path,
    ) -> Outcome<(Identity, Option<IdentityClaim>)> {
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
        let memory = Arc::new(session.memory().unwrap_or_else(|| Memory::in_directory(scratch)));
        let identity = Identity { client: session.client.clone(), profile: session.profile().cloned(), memory };
        // A runner has a server for each of its sessions.
        Ok((identity, session.profile().filter(|_| !is_under_runner()).map(claim_identity)))
    }
}

/// Answers while the client still listens, so that the model learns what went wrong, and in the form that it reads best.
struct ForModel<B>(B);

impl<B: Backend> Backend for ForModel<B> {
    async fn call(
        &self,
        tool: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        let result = tokio::time::timeout(CALL_TIMEOUT, self.0.call(tool, context)).await;
        let mut result = result.unwrap_or_else(|_| Ok(refused(&Failure::timed_out(CALL_TIMEOUT).problem)))?;
        if context.client_info().is_some_and(|client| TEXT_ONLY_CLIENTS.contains(&client.name.as_str())) {
            result.structured_content = None;
        }
        Ok(result)
    }

    fn tools(&self) -> Vec<Tool> {
        self.0.tools()
    }
}

/// The hub's tools, with what only this machine has: the versions that were shown, and the project's files.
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
        let mut result = match carry_out(&identity, tool).await {
            Ok(Answer::Result(result)) => *result,
            Ok(Answer::Error(error)) => return Err(error),
            Err(failure) => refused(&failure.problem),
        };
        result.content.extend(warning.map(ContentBlock::text));
        Ok(result)
    }

    fn tools(&self) -> Vec<Tool> {
        let usable = TOOLS.iter().filter(|tool| tool.name != Next::NAME || !is_under_runner());
        usable.cloned().map(versions::unlisted).map(files::listed).chain([files::download_tool()]).collect()
    }
}

async fn carry_out(identity: &Identity, tool: CallToolRequestParams) -> Outcome<Answer> {
    let mut call = match ToolCall::read(&tool.name, tool.arguments.clone().unwrap_or_default()) {
        Ok(Ok(call)) if !call.is_body => call,
        _ => return pass_on(identity, tool).await.map_err(|error| identity.explain(error)),
    };
    if call.operation.route.name == Next::NAME {
        check_may_take_news()?;
    }
    if let Some(saved) = files::save(identity, &call).await? {
        return Ok(Answer::Result(Box::new(saved)));
    }
    let place = versions::recall(identity, &mut call).await?;
    files::attach(identity, &mut call, place.as_deref()).await?;
    let tool = CallToolRequestParams::new(call.operation.route.name).with_arguments(call.arguments.clone());
    Ok(match pass_on(identity, tool).await.map_err(|error| identity.explain(error))? {
        Answer::Result(result) => Answer::Result(Box::new(versions::take_in(identity, &call, place, *result).await)),
        error => error,
    })
}
