//! The MCP tools, for the hub's `/mcp` and for `plenum mcp` alike: their list, a call's input, and its result.

mod annotations;
pub mod plaza;
mod request;
mod result;
mod server;
mod tools;

use plenum_protocol::{catalogue, text, wire};

pub use self::{
    annotations::annotations,
    plaza::polls_without_secret,
    request::{ToolCall, resumed, rotation_in},
    result::{MAX_BYTES, Rendered, from_plaza, refused, refused_by},
    server::{Backend, Server},
    tools::TOOLS,
};

/// A field of `_meta`. A client that gives each call its own value may retry it after any other writes.
pub const CALL_ID: &str = "plenum/call-id";
