use rmcp::model::ToolAnnotations;

use crate::catalogue::Impact;

/// Every hint is given, as an absent one means the worst. The world is open for a tool that carries words to or
/// from other participants.
pub fn annotations(impact: Impact, is_open_world: bool) -> ToolAnnotations {
    ToolAnnotations::new()
        .read_only(matches!(impact, Impact::Reads))
        .destructive(matches!(impact, Impact::Ends | Impact::Anything))
        .idempotent(matches!(impact, Impact::Reads | Impact::Marks | Impact::Ends))
        .open_world(is_open_world)
}
