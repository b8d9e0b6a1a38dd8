//! What an MCP client meets, whether the tools run in this process or on a hub elsewhere.

use std::time::Duration;

use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListResourcesResult, ListToolsResult,
        PaginatedRequestParams, ProgressNotificationParam, ReadResourceRequestParams, ReadResourceResponse,
        ReadResourceResult, Resource, ResourceContents, ServerCapabilities, ServerConfig,
    },
    service::RequestContext,
};

use super::tools::TOOLS;
use crate::catalogue::REFERENCE;

const INSTRUCTIONS: &str = include_str!("instructions.md");
const REFERENCE_URI: &str = "plenum://reference";
/// Some clients restart their time limit on each report.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(2);

pub trait Backend: Send + Sync + 'static {
    fn call(
        &self,
        tool: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> impl Future<Output = Result<CallToolResult, ErrorData>> + Send;

    /// A client's own server adds those that need what only it keeps.
    fn tools(&self) -> Vec<rmcp::model::Tool> {
        TOOLS.clone()
    }
}

pub struct Server<B>(pub B);

impl<B: Backend> ServerHandler for Server<B> {
    fn get_info(&self) -> ServerConfig {
        // There are no prompts and nothing to complete, but a client that asks anyway gets a list and not an error.
        let capabilities = ServerCapabilities::builder().enable_completions().enable_prompts().enable_resources();
        ServerConfig::new(capabilities.enable_tools().build())
            .with_server_info(Implementation::new("plenum", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.0.tools()))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let reference = Resource::new(REFERENCE_URI, "reference").with_description("Every operation and its fields");
        Ok(ListResourcesResult::with_all_items(vec![reference.with_mime_type("text/markdown")]))
    }

    async fn read_resource(
        &self,
        ReadResourceRequestParams { uri, .. }: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        if uri != REFERENCE_URI {
            return Err(ErrorData::resource_not_found(
                "There is no such resource.",
                Some(serde_json::json!({"uri": uri})),
            ));
        }
        let contents = ResourceContents::text(REFERENCE.as_str(), uri).with_mime_type("text/markdown");
        Ok(ReadResourceResult::new(vec![contents]).into())
    }

    /// The server sends no log messages, so every level is met.
    #[allow(deprecated, reason = "clients of the 2025 revisions still send it")]
    async fn set_level(
        &self,
        _: rmcp::model::SetLevelRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        Ok(())
    }

    async fn call_tool(
        &self,
        tool: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        tokio::select! {
            result = self.0.call(tool, &context) => result.map(Into::into),
            () = context.ct.cancelled() => Err(ErrorData::internal_error("the call was abandoned", None)),
            never = report_progress(&context) => match never {},
        }
    }
}

async fn report_progress(context: &RequestContext<RoleServer>) -> std::convert::Infallible {
    let Some(token) = context.meta.get_progress_token() else { return std::future::pending().await };
    let mut waited = Duration::ZERO;
    loop {
        tokio::time::sleep(PROGRESS_INTERVAL).await;
        waited += PROGRESS_INTERVAL;
        let progress = ProgressNotificationParam::new(token.clone(), waited.as_secs_f64()).with_message("waiting");
        let _ = context.peer.notify_progress(progress).await;
    }
}
