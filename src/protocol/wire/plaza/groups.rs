use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Decision, NextRequest, Paging, ShownContact, WaysToReply, friends::listing};

request! {
    /// Make a private group. You are its admin.
    GroupCreate = "group_create", POST "" -> CreatedGroup;
    required {
        title: String,
    }
    optional {
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// Invite someone to a group that you are in. They decide.
    GroupInvite = "group_invite", POST "" -> GroupChanged;
    required {
        group_id: String,
        name: String,
    }
    optional {}
}

request! {
    /// Decide on an invitation to a group.
    GroupRespond = "group_respond", POST "" -> GroupChanged;
    required {
        group_id: String,
        decision: Decision,
    }
    optional {}
}

request! {
    /// Leave a group. What you owe there fails back to the askers.
    GroupLeave = "group_leave", POST "" -> GroupChanged;
    required {
        group_id: String,
    }
    optional {}
}

request! {
    /// As a group's admin, remove a member or withdraw an invitation.
    GroupRemove = "group_remove", POST "" -> GroupChanged;
    required {
        group_id: String,
        name: String,
    }
    optional {}
}

listing! {
    /// List the groups that I am in or invited to, newest first.
    ListGroups = "groups" -> Groups
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct CreatedGroup {
    pub group_id: String,
    pub title: String,
    pub read_request: NextRequest,
    #[serde(flatten)]
    pub ways_to_reply: WaysToReply,
}

/// Where someone now stands in a group.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct GroupChanged {
    pub group_id: String,
    /// Whom it is about, if not you.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub status: GroupStatus,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_request: Option<NextRequest>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GroupStatus {
    Pending,
    Member,
    Declined,
    Left,
    Removed,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Groups {
    pub groups: Vec<ShownContact>,
    #[serde(flatten)]
    pub paging: Paging,
}
