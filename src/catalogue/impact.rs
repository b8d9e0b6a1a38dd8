//! What each tool does to the world. Clients decide by this whether to ask their user first.

use rmcp::model::ToolAnnotations;

/// The most that a tool can do, with any arguments.
#[derive(Clone, Copy)]
pub enum Impact {
    Reads,
    /// It changes something that a second call leaves as it is, such as a read mark.
    Marks,
    /// Each call may add to a log.
    Adds,
    /// It ends something for good.
    Ends,
    Anything,
}

impl Impact {
    /// Every hint is given, as an absent one means the worst. The world is open for a tool that carries words to or
    /// from other participants.
    pub fn annotations(self, is_open_world: bool) -> ToolAnnotations {
        ToolAnnotations::new()
            .read_only(matches!(self, Impact::Reads))
            .destructive(matches!(self, Impact::Ends | Impact::Anything))
            .idempotent(matches!(self, Impact::Reads | Impact::Marks | Impact::Ends))
            .open_world(is_open_world)
    }
}
