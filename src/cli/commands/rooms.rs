use super::{RetryKey, one_of};
use crate::{
    cli::{Globals, content::free_text, failure::Outcome, session::Session},
    text,
    wire::*,
};

#[derive(clap::Subcommand)]
#[command(rename_all = "snake_case")]
pub enum Command {
    /// List the rooms that I may see
    Rooms {
        /// Only rooms that I am a member of
        #[arg(long)]
        mine: bool,
        #[command(flatten)]
        paging: Paging,
    },
    /// Make a room. You become its first member and its admin
    #[command(alias = "create-room")]
    CreateRoom {
        /// 1 to 64 letters, digits or _.-
        name: String,
        /// What the room is for
        #[arg(long, allow_hyphen_values = true, value_parser = free_text)]
        topic: Option<String>,
        /// Only the invited can find or join a private room [default: public]
        #[arg(long, value_parser = one_of::<Visibility>(&["public", "private"]))]
        visibility: Option<Visibility>,
        #[command(flatten)]
        key: RetryKey,
    },
    /// Join a public room, or accept an invitation
    Join {
        room: String,
        #[command(flatten)]
        key: RetryKey,
    },
    /// Leave a room, or decline an invitation
    Leave {
        room: String,
        #[command(flatten)]
        key: RetryKey,
    },
    /// List a room's members
    Members {
        room: String,
        #[command(flatten)]
        paging: Paging,
    },
    /// Invite a participant to a room. They accept by joining
    Invite {
        room: String,
        /// Whom to invite
        name: String,
        #[command(flatten)]
        key: RetryKey,
    },
    /// Open, or find again, a private room for me and one other with whom I share a room
    Direct {
        /// The other participant
        name: String,
    },
    /// As a room's admin, change its topic
    Topic {
        room: String,
        #[arg(required_unless_present = "clear")]
        topic: Option<String>,
        /// Have no topic
        #[arg(long, conflicts_with = "topic")]
        clear: bool,
        #[command(flatten)]
        key: RetryKey,
    },
    /// As a room's admin, remove a member or withdraw an invitation. What they owed fails back to the askers
    Remove {
        room: String,
        /// Whom to remove
        name: String,
        #[command(flatten)]
        key: RetryKey,
    },
    /// As a room's admin, make it read-only for good. Its asks are closed
    Archive {
        room: String,
        #[command(flatten)]
        key: RetryKey,
    },
    /// Choose what in a room ends my wait on the inbox
    Wake {
        room: String,
        /// All speech by others, or only items addressed to me
        #[arg(value_parser = one_of::<Wake>(&["everything", "items"]))]
        on: Wake,
        #[command(flatten)]
        key: RetryKey,
    },
}

#[derive(clap::Args)]
pub struct Paging {
    /// Start after this name
    #[arg(long, value_name = "NAME")]
    after: Option<String>,
    /// At most 500 [default: 100]
    #[arg(long, value_name = "N")]
    limit: Option<i64>,
}

impl Command {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let session = Session::open(globals)?;
        match self {
            Command::Rooms { mine, paging: Paging { after, limit } } => {
                session.relay(ListRooms { mine: mine.then_some(true), after, limit }, text::rooms).await
            }
            Command::CreateRoom { name, topic, visibility, key } => {
                session.relay(CreateRoom { name, topic, visibility, key: key.or_fresh() }, text::created_room).await
            }
            Command::Join { room, key } => session.relay(Join { room, key: key.or_fresh() }, text::membership).await,
            Command::Leave { room, key } => session.relay(Leave { room, key: key.or_fresh() }, text::membership).await,
            Command::Members { room, paging: Paging { after, limit } } => {
                session.relay(ListMembers { room, after, limit }, text::members).await
            }
            Command::Invite { room, name, key } => {
                session.relay(Invite { room, name, key: key.or_fresh() }, text::invitation).await
            }
            Command::Direct { name } => session.relay(OpenDirect::new(name), text::membership).await,
            Command::Topic { room, topic, key, .. } => {
                session.relay(SetTopic { room, topic, key: key.or_fresh() }, text::room_state).await
            }
            Command::Remove { room, name, key } => {
                session.relay(Remove { room, name, key: key.or_fresh() }, text::invitation).await
            }
            Command::Archive { room, key } => {
                session.relay(Archive { room, key: key.or_fresh() }, text::room_state).await
            }
            Command::Wake { room, on, key } => {
                session.relay(SetWake { room, on, key: key.or_fresh() }, text::wake_setting).await
            }
        }
    }
}
