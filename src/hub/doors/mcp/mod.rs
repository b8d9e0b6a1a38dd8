//! The MCP door: `/mcp`, streamable HTTP with no sessions.

mod fit;

use std::sync::Arc;

use actix_web::{
    Error, HttpMessage,
    body::{BoxBody, MessageBody},
    dev::{ServiceRequest, ServiceResponse},
    middleware::{Next, from_fn},
    web,
};
use rmcp::{
    ErrorData, RoleServer,
    model::{CallToolRequestParams, CallToolResult, Extensions},
    service::RequestContext,
    transport::streamable_http_server::session::never::NeverSessionManager,
};
use rmcp_actix_web::transport::StreamableHttpService;

use plenum_mcp::{Backend, CALL_ID, Server, ToolCall, refused_by};

use super::{body, budget::Claim, http as http_door};
use crate::{
    catalogue::MAX_INPUT_BYTES,
    logging::RequestId,
    pipeline::{Call, Hub},
};

pub(super) fn routes(config: &mut web::ServiceConfig) {
    let service = StreamableHttpService::builder()
        .service_factory(Arc::new(|| Ok(Server(InHub))))
        .session_manager(Arc::new(NeverSessionManager::default()))
        .stateful_mode(false)
        .json_response(true)
        .max_request_body_bytes(MAX_INPUT_BYTES)
        // The guard has checked Host and Origin already, by a rule that a list cannot state: any IP address passes.
        .allowed_hosts(Vec::new())
        .on_request_fn(|request, passed| {
            if let Some(call) = request.extensions().get::<Arc<Call>>() {
                passed.insert(call.clone());
            }
            if let Some(id) = RequestId::current() {
                passed.insert(id);
            }
            // A call that reports its progress outlasts its request.
            if let Some(claim) = request.extensions().get::<Arc<Claim>>() {
                passed.insert(claim.clone());
            }
        })
        .build();
    config.service(service.scope_with_path("/mcp").wrap(from_fn(authenticate)));
}

async fn authenticate(
    hub: web::Data<Hub>,
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> Result<ServiceResponse<BoxBody>, Error> {
    let payload = request.take_payload();
    let admitted = async {
        let call = http_door::call(hub, request.request()).await?.with_token()?;
        body::read_for_tree(request.request(), payload).await.map(|body| (call, body))
    };
    match admitted.await {
        Ok((call, body)) => {
            request.set_payload(body.into());
            request.extensions_mut().insert(Arc::new(call));
            Ok(next.call(request).await?.map_into_boxed_body())
        }
        Err(refusal) => Ok(request.into_response(http_door::problem_response(&refusal))),
    }
}

struct InHub;

impl Backend for InHub {
    async fn call(
        &self,
        tool: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        let passed =
            context.extensions.get::<http::request::Parts>().and_then(|parts| parts.extensions.get::<Extensions>());
        let caller = passed.and_then(|passed| passed.get::<Arc<Call>>());
        let caller = caller.ok_or_else(|| ErrorData::internal_error("the caller is unknown", None))?;
        // Clients send a broken call again without telling the model.
        let caller = &caller.again().repeatable(context.meta.get(CALL_ID).and_then(|id| id.as_str()));
        // The tool runs in a task of its own.
        let id = passed.and_then(|passed| passed.get()).cloned().unwrap_or_else(|| RequestId::new(None));
        let reply = match ToolCall::read(&tool.name, tool.arguments.unwrap_or_default())? {
            Ok(call) => id.marking(fit::run_to_fit(caller, call)).await,
            Err(refusal) => Err(refusal),
        };
        Ok(reply.unwrap_or_else(|refusal| refused_by(&tool.name, &refusal)))
    }
}
