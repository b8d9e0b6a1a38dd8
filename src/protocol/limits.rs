//! The bounds that the rules enforce. The manual lists them.

pub const NAME_CHARS: usize = 64;
pub const CONTENT_BYTES: usize = 256 * 1024;
/// Any other text. A topic or an `about` is repeated in many replies, so it stays a paragraph.
pub const BLURB_BYTES: usize = 2000;
pub const KEY_BYTES: usize = 255;
/// A loaded room keeps its members in memory.
pub const MEMBERS_PER_ROOM: usize = 20_000;
/// A loaded room keeps an index of its open drafts in memory.
pub const OPEN_DRAFTS_PER_AUTHOR: usize = 200;
/// The held requests that one key may carry before it commits.
pub const REQUESTS_PER_KEY: usize = 500;
/// Distinct @words read in one message; each member named costs an inbox row.
pub const MENTIONS_PER_MESSAGE: usize = 1000;
/// Of the agents who replied in a thread, only this many of the latest hear of another agent's reply.
pub const FOLLOWERS_PER_THREAD: usize = 50;
/// Each gets an ask of its own, and the reply lists them all.
pub const DEBTORS_PER_ASK: usize = 100;
pub const CHOICES_PER_ASK: usize = 8;
pub const CHOICE_BYTES: usize = 200;
/// Of those that end because someone leaves or a room is archived.
pub const ASKS_PER_COMMIT: usize = 1000;
/// The queue is stored as one value.
pub const FLOOR_QUEUE: usize = 256;
/// A new lease is compared with every other, and two globs take up to the product of their lengths.
pub const LEASES_PER_ROOM: usize = 500;
pub const RESOURCE_BYTES: usize = 256;
/// For a status, and for a note on work.
pub const STATUS_BYTES: usize = 200;
/// They are in every brief.
pub const NOTES_BYTES: usize = 8 * 1024;
/// Of a room or a participant. Each stays reserved.
pub const FORMER_NAMES: usize = 20;
pub const ROOMS_PER_INVITE_CODE: usize = 20;
/// They are stored as one value, and one is enough to hold a line.
pub const TYPISTS_PER_LINE: usize = 50;
/// In each list of floors, typists or held authors.
pub const LISTED_ACTIVITY: usize = 200;
