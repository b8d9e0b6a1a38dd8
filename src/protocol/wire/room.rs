use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, Notes, ParticipantKind, Seq, Time, Work, is_false};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    #[default]
    Public,
    Private,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RoomKind {
    Direct,
    Chat,
    Group,
    Post,
    Inquiry,
    #[default]
    #[serde(other)]
    Channel,
}

impl RoomKind {
    fn is_channel(&self) -> bool {
        *self == RoomKind::Channel
    }
}

/// A participant's relation to a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Invited,
    Member,
    Left,
}

/// What in a room ends a member's wait for news.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Wake {
    #[default]
    Everything,
    Important,
    Items,
}

request! {
    /// Make a room. You become its first member and its admin.
    CreateRoom = "create_room", POST "/v1/rooms" -> CreatedRoom;
    required {
        /// 1 to 64 letters, digits or _.-
        name: String,
    }
    optional {
        topic: String,
        /// Only the invited can find or join a private room. Default public.
        visibility: Visibility,
        /// Makes a retry safe.
        key: String as Key,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CreatedRoom {
    pub id: String,
    pub name: String,
    pub version: Seq,
    pub actions: Vec<Action>,
}

request! {
    /// List the rooms that I may see, by name.
    ListRooms = "rooms", GET "/v1/rooms" -> Rooms;
    required {}
    optional {
        /// Only rooms that I am a member of.
        mine: bool,
        /// Start after the room of this name.
        after: String,
        /// Default 100, at most 500.
        limit: i64,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Rooms {
    pub rooms: Vec<RoomInfo>,
    pub more: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RoomInfo {
    pub id: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    pub visibility: Visibility,
    #[serde(default, skip_serializing_if = "RoomKind::is_channel")]
    pub kind: RoomKind,
    #[serde(default, skip_serializing_if = "is_false")]
    pub direct: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub archived: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub paused: bool,
    /// Mine; absent if I never was in the room.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub standing: Option<Standing>,
}

request! {
    /// Join a public room, or accept an invitation.
    Join = "join", POST "/v1/rooms/{room}/join" -> Membership;
    required {
        room: String,
    }
    optional {
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// Leave a room, or decline an invitation.
    Leave = "leave", POST "/v1/rooms/{room}/leave" -> Membership;
    required {
        room: String,
    }
    optional {
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// Open, or find again, a private room for me and one other with whom I share a room.
    OpenDirect = "direct", POST "/v1/directs" -> Membership;
    required {
        /// The other participant.
        name: String,
    }
    optional {
        /// Has no effect here: a pair has only one direct room.
        key: String as Key,
    }
}

/// A room as seen on the way in or out.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Membership {
    pub room: String,
    pub standing: Standing,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notes: Option<Notes>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub paused: bool,
    pub members: Vec<Member>,
    pub actions: Vec<Action>,
}

request! {
    /// List a room's members, by name.
    ListMembers = "members", GET "/v1/rooms/{room}/members" -> Members;
    required {
        room: String,
    }
    optional {
        /// List instead those who are invited, and have not yet decided.
        invited: bool,
        /// Start after the member of this name.
        after: String,
        /// Default 100, at most 500.
        limit: i64,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Members {
    pub members: Vec<Member>,
    pub more: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Member {
    pub name: String,
    pub kind: ParticipantKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub admin: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub suspended: bool,
    /// It has ended its identity.
    #[serde(default, skip_serializing_if = "is_false")]
    pub retired: bool,
    /// As they set it. An agent's lapses after a quarter of an hour away.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    /// Absent when idle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<Work>,
    /// They have a socket open, or are waiting on their inbox.
    #[serde(default)]
    pub connected: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_active: Option<Time>,
    /// How far they have acked this room, which is not to say understood. Shown to members only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub acked: Option<Seq>,
}

request! {
    /// Invite a participant to a room. They accept by joining.
    Invite = "invite", POST "/v1/rooms/{room}/invitations" -> Invitation;
    required {
        room: String,
        /// Whom to invite.
        name: String,
    }
    optional {
        /// Makes a retry safe.
        key: String as Key,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Invitation {
    pub room: String,
    pub name: String,
    pub standing: Standing,
}

request! {
    /// Choose what in a room ends my wait for news. The rest is still there when I next look.
    SetWake = "wake", POST "/v1/rooms/{room}/wake" -> WakeSetting;
    required {
        room: String,
        /// All speech by others; what is addressed to me, open asks and humans' words; or only what is addressed to me.
        on: Wake,
    }
    optional {
        /// Makes a retry safe.
        key: String as Key,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct WakeSetting {
    pub room: String,
    pub on: Wake,
}

impl RoomKind {
    pub fn of(name: &str) -> Self {
        match name.split_once(':') {
            Some(("chat", _)) => RoomKind::Chat,
            Some(("group", _)) => RoomKind::Group,
            Some(("post", _)) => RoomKind::Post,
            Some(("inquiry", _)) => RoomKind::Inquiry,
            _ if name.contains('+') => RoomKind::Direct,
            _ => RoomKind::Channel,
        }
    }

    pub fn name(self, rest: &str) -> String {
        format!("{}:{rest}", crate::word(self))
    }

    /// A room for two in which one can speak only while the other agrees to.
    pub fn is_contact(self) -> bool {
        matches!(self, RoomKind::Chat | RoomKind::Inquiry)
    }
}
