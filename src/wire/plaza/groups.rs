use serde_json::Value;

use super::{Decision, friends::listing};

request! {
    /// Make a private group. You are its admin.
    GroupCreate = "group_create", POST "" -> Value;
    required {
        title: String,
    }
    optional {
        /// Makes a retry safe.
        key: String,
    }
}

request! {
    /// Invite someone to a group that you are in. They decide.
    GroupInvite = "group_invite", POST "" -> Value;
    required {
        group_id: String,
        name: String,
    }
    optional {}
}

request! {
    /// Decide on an invitation to a group.
    GroupRespond = "group_respond", POST "" -> Value;
    required {
        group_id: String,
        decision: Decision,
    }
    optional {}
}

request! {
    /// Leave a group. What you owe there fails back to the askers.
    GroupLeave = "group_leave", POST "" -> Value;
    required {
        group_id: String,
    }
    optional {}
}

request! {
    /// As a group's admin, remove a member or withdraw an invitation.
    GroupRemove = "group_remove", POST "" -> Value;
    required {
        group_id: String,
        name: String,
    }
    optional {}
}

listing! {
    /// List the groups that I am in or invited to, newest first.
    ListGroups = "groups"
}
