//! What each tool does to the world. Clients decide by this whether to ask their user first.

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
