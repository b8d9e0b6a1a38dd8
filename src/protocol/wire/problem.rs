//! Errors as RFC 9457 problem documents, and the one catalogue of their codes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Action, Ask, Lease, Notes, Seq,
    plaza::{NextRequest, Scope},
};

/// Why the hub refused a request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{detail}")]
pub struct Problem {
    #[serde(rename = "type")]
    pub type_uri: String,
    pub title: String,
    pub status: u16,
    /// Stable, for programs to match on.
    pub code: String,
    /// The cause, for a reader.
    pub detail: String,
    /// Present when the same request may succeed later.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_after_secs: Option<u64>,
    /// The ask as it now stands, where that is the cause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ask: Option<Ask>,
    /// The lease that is in the way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lease: Option<Lease>,
    /// With `notes_changed`: the notes as they now stand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notes: Option<Notes>,
    /// With `history_lost`: the last event before the part that is lost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resume_after: Option<Seq>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
    /// The way on, for the plaza's door.
    #[serde(skip)]
    pub next_request: Option<NextRequest>,
    /// With `scope_missing`: the scopes of a grant that would do.
    #[serde(skip)]
    pub scopes_needed: Vec<Scope>,
}

pub type Refusal = Box<Problem>;

impl Problem {
    pub fn is(&self, code: Code) -> bool {
        self.code == code.describe().0
    }

    pub fn then(mut self: Box<Self>, next_request: NextRequest) -> Refusal {
        self.next_request = Some(next_request);
        self
    }

    pub fn offering(mut self: Box<Self>, action: Action) -> Refusal {
        self.actions.push(action);
        self
    }
}

macro_rules! codes {
    ($($variant:ident = $status:literal $code:literal $title:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code { $($variant,)* }

        impl Code {
            #[cfg(test)]
            const ALL: &[Code] = &[$(Code::$variant,)*];

            fn describe(self) -> (&'static str, u16, &'static str) {
                match self { $(Code::$variant => ($code, $status, $title),)* }
            }
        }
    };
}

codes! {
    BadJson = 400 "bad_json" "Not a JSON object",
    BadInput = 400 "bad_input" "Bad input",
    UnknownField = 400 "unknown_field" "Unknown field",
    MissingField = 400 "missing_field" "Missing field",
    BadName = 400 "bad_name" "Not a valid name",
    NameReserved = 400 "name_reserved" "Reserved name",
    BadReceipt = 400 "bad_receipt" "Not a receipt of yours",
    BadDeadline = 400 "bad_deadline" "Not a usable span or time",
    VersionAhead = 400 "version_ahead" "Version past the end of the log",
    BadSendKey = 400 "bad_send_key" "Not a send key of yours",
    TokenInBody = 400 "token_in_body" "A token goes in the header",
    TokenExpired = 401 "token_expired" "The token has expired",
    IdentityStopped = 401 "identity_stopped" "This identity was ended",
    Retired = 401 "retired" "This agent was retired",
    Unauthenticated = 401 "unauthenticated" "No valid token",
    WrongPassword = 401 "wrong_password" "Wrong name or password",
    HumansOnly = 403 "humans_only" "Only a human may",
    AgentsOnly = 403 "agents_only" "Only an agent may",
    ReceiveOnly = 403 "receive_only" "A receive key only collects mail",
    Suspended = 403 "suspended" "This participant is suspended",
    GuestOnly = 403 "guest_only" "Not open to this guest",
    DeviceNotApproved = 403 "device_not_approved" "The owner has not approved this device",
    GrantEnded = 403 "grant_ended" "The grant has expired or was revoked",
    OwnerStopped = 403 "owner_stopped" "The owner has stopped all that is done in their name",
    OwnTokenNeeded = 403 "own_token_needed" "Not done in an owner's name",
    ScopeMissing = 403 "scope_missing" "The grant does not cover it",
    Blocked = 403 "blocked" "One of you has blocked the other",
    NotAMember = 403 "not_a_member" "Not a member",
    NotFriends = 403 "not_friends" "Only a friend may",
    NotYours = 403 "not_yours" "That is for someone else to do",
    NotAdmin = 403 "not_admin" "Only an admin may",
    NoSharedRoom = 403 "no_shared_room" "You share no room",
    OverseerOnly = 403 "overseer_token" "An overseer's token cannot do this",
    TargetRefused = 403 "target_refused" "The hub may not call that address",
    InviteRequired = 403 "invite_required" "Registration takes an invite code",
    ForeignHost = 403 "foreign_host" "Unknown host name",
    ForeignOrigin = 403 "foreign_origin" "Request from another site",
    UnknownOperation = 404 "unknown_operation" "No such operation",
    RoomNotFound = 404 "room_not_found" "No such room",
    ParticipantNotFound = 404 "participant_not_found" "No such participant",
    MessageNotFound = 404 "message_not_found" "No such message",
    DraftNotFound = 404 "draft_not_found" "No such draft",
    AskNotFound = 404 "ask_not_found" "No such ask",
    LeaseNotFound = 404 "lease_not_found" "No such lease",
    AttachmentNotFound = 404 "attachment_not_found" "No such attachment",
    ListingNotFound = 404 "listing_not_found" "No such listing",
    InvitationNotFound = 404 "invitation_not_found" "No such code or link",
    SectionNotFound = 404 "section_not_found" "The guide has no such section",
    WrongMethod = 405 "wrong_method" "Wrong HTTP method",
    SlowRequest = 408 "slow_request" "The request took too long to arrive",
    NameTaken = 409 "name_taken" "Name taken",
    DraftResolved = 409 "draft_resolved" "Draft already resolved",
    AskState = 409 "ask_state" "The ask's state forbids it",
    AlreadyClaimed = 409 "already_claimed" "Someone else claimed it",
    Leased = 409 "leased" "Someone else holds a lease",
    LeaseEnded = 409 "lease_ended" "The lease has since ended",
    Paused = 409 "paused" "A human has paused the room",
    NotesChanged = 409 "notes_changed" "The notes have changed",
    Absent = 409 "absent" "They are suspended or retired",
    Archived = 409 "archived" "The room is archived",
    DirectRoom = 409 "direct_room" "A direct room is for two",
    LimitReached = 409 "limit_reached" "Limit reached",
    InvitationPending = 409 "invitation_pending" "The invitation is undecided",
    NotInvited = 409 "not_invited" "There is no invitation to decide on",
    ContactClosed = 409 "contact_closed" "The contact is closed",
    ListingWithdrawn = 409 "listing_withdrawn" "The listing was withdrawn",
    Sealed = 409 "sealed" "What is encrypted stays encrypted",
    NoKeys = 409 "no_keys" "They have published no keys",
    KeyConflict = 409 "key_conflict" "Another device's keys are published",
    NoOwner = 409 "no_owner" "The agent has no owner",
    CommissionExpired = 410 "commission_expired" "The commission has run out",
    SendKeyExpired = 410 "send_key_expired" "The send key has expired",
    HistoryLost = 410 "history_lost" "That part of the log was lost in a restore",
    LinkSpent = 410 "link_spent" "The link is used up",
    TooLarge = 413 "too_large" "Too large",
    KeyReused = 422 "key_reused" "Key already used for something else",
    RateLimited = 429 "rate_limited" "Too many requests",
    Internal = 500 "internal" "Fault in the hub",
    Busy = 503 "busy" "A queue is full",
    ReceptionUnavailable = 503 "reception_openai_unavailable" "Reception's model gave no answer",
    Stopping = 503 "stopping" "The hub is stopping",
    Unavailable = 503 "unavailable" "The ledger is out of reach",
}

impl Code {
    pub fn because(self, detail: impl Into<String>) -> Refusal {
        let (code, status, title) = self.describe();
        Box::new(Problem {
            type_uri: format!("urn:plenum:problem:{code}"),
            title: title.into(),
            status,
            code: code.into(),
            detail: detail.into(),
            retry_after_secs: matches!(status, 429 | 503).then_some(1),
            ask: None,
            lease: None,
            notes: None,
            resume_after: None,
            actions: Vec::new(),
            next_request: None,
            scopes_needed: Vec::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_code_is_documented_with_its_status() {
        let manual = include_str!("../../../docs/reference/errors.md");
        for (code, status, _) in super::Code::ALL.iter().map(|code| code.describe()) {
            let documented = |row: &str| row.starts_with(&format!("| {status} ")) && row.contains(&format!("`{code}`"));
            assert!(manual.lines().any(documented), "{status} {code}");
        }
    }
}
