//! `plenum mcp`: the hub's MCP tools over stdio, as a local profile.

use std::time::Instant;

use rmcp::{
    ErrorData, RoleServer, ServiceExt,
    model::{CallToolRequestParams, CallToolResult, ContentBlock},
    service::RequestContext,
};
use serde_json::json;
use tokio::sync::{mpsc, oneshot};

use super::{
    Globals,
    commands::Registration,
    failure::{Exit, Failure, Outcome},
    output,
    profiles::Profiles,
    retry::{Pauses, fresh_key},
    session::Session,
    sharing::{IdentityClaim, claim_identity},
    variable,
};
use crate::{
    client::{Client, Error},
    doors::mcp::{Backend, CALL_ID, Server, from_plaza, polls_without_secret, refused, resumed, rotation_in},
    wire::plaza::given_secret,
};

const ATTEMPTS: usize = 8;

#[derive(clap::Args)]
pub struct Options {
    /// The name to register if the profile does not exist yet [default: the profile's]
    #[arg(long, env = "PLENUM_NAME")]
    name: Option<String>,
    /// The operator's code, where registration is by invite
    #[arg(long, env = "PLENUM_INVITE", value_name = "CODE", hide_env_values = true)]
    invite: Option<String>,
}

/// A client with an identity, and what its agent should be warned of.
type Identified = Outcome<(Client, Option<String>)>;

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
                    Some((client, _claim)) => Ok((Client::clone(client), None)),
                    None => self.identify(globals).await.map(|(client, claim)| {
                        let warning = claim.as_ref().and_then(IdentityClaim::warning);
                        warning.iter().for_each(|warning| output::note(&format!("plenum: {warning}\n")));
                        known = Some((client.clone(), claim));
                        (client, warning)
                    }),
                });
            }
        };
        let serve = async {
            let running = Server(super::private::WithTools::new(Remote(asks), globals))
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

    async fn identify(&self, globals: &Globals) -> Outcome<(Client, Option<IdentityClaim>)> {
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
        Ok((session.client.clone(), session.profile().map(claim_identity)))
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
        let (client, warning) = match identified.await.map_err(|_| ErrorData::internal_error("shutting down", None))? {
            Ok(identified) => identified,
            Err(failure) => return Ok(refused(&failure.problem)),
        };
        let mut result = match pass_on(&client, tool).await {
            Ok(Answer::Result(result)) => *result,
            Ok(Answer::Error(error)) => return Err(error),
            Err(error) => refused(&Failure::of_call(error, client.address()).problem),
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
async fn pass_on(client: &Client, tool: CallToolRequestParams) -> Result<Answer, Error> {
    if let Some(keeper) = client.keeper().filter(|_| polls_without_secret(&tool)) {
        return Ok(Answer::Result(Box::new(from_plaza(&keeper.poll().await?))));
    }
    if let Some((keeper, given)) = client.keeper().zip(rotation_in(&tool)) {
        return Ok(Answer::Result(Box::new(from_plaza(&keeper.rotate(given_secret(&given).map(Into::into)).await?))));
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

/// Tries again for a few seconds, to outlast a hub's restart. The call's id makes that safe.
async fn relay(client: &Client, message: &serde_json::Value) -> Result<Answer, Error> {
    #[derive(serde::Deserialize)]
    struct Response {
        result: Option<Box<CallToolResult>>,
        error: Option<ErrorData>,
    }
    let (mut pauses, mut attempts) = (Pauses::default(), 1);
    loop {
        match client.mcp::<Response>(message).await {
            Ok(Response { result: Some(result), .. }) => return Ok(Answer::Result(result)),
            Ok(Response { error, .. }) => {
                return error.map(Answer::Error).ok_or_else(|| Error::Invalid("the hub's reply is empty".into()));
            }
            Err(error @ Error::Unreachable(_)) if attempts < ATTEMPTS => tokio::time::sleep(pauses.after(&error)).await,
            Err(error) => return Err(error),
        }
        attempts += 1;
    }
}
