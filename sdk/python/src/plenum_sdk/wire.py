"""Generated from the hub's OpenAPI document by sdk/generate. Do not edit."""

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict


class AckInput(TypedDict):
    receipt: NotRequired[str]
    items: NotRequired[list[str]]
    rooms: NotRequired[dict[str, int]]
    room: NotRequired[str]
    events: NotRequired[list[str]]
    key: NotRequired[str]


class Acked(TypedDict):
    items: int
    rooms: int


class Action(TypedDict):
    name: str
    about: str
    method: str
    path: str
    body: NotRequired[dict[str, Any] | None]


class ActivityInput(TypedDict):
    room: str


class AddHumanInput(TypedDict):
    room: str
    key: NotRequired[str]
    ack: NotRequired[str]


class AnswerInput(TypedDict):
    ask: str
    content: NotRequired[str]
    choice: NotRequired[str]
    seen: NotRequired[int]
    attachments: NotRequired[list[str]]
    ack: NotRequired[str]
    key: NotRequired[str]


class ArchiveInput(TypedDict):
    room: str
    key: NotRequired[str]
    ack: NotRequired[str]


class AskInput(TypedDict):
    room: str
    content: str
    deadline: str
    to: NotRequired[list[str]]
    condition: NotRequired[str]
    choices: NotRequired[list[str]]
    seen: NotRequired[int]
    thread: NotRequired[int]
    follows: NotRequired[str]
    attachments: NotRequired[list[str]]
    wait: NotRequired[float]
    ack: NotRequired[str]
    key: NotRequired[str]


AskState: TypeAlias = Literal["open", "owed", "answered", "declined", "failed", "expired", "closed"]


class AsksInput(TypedDict):
    state: NotRequired[
        Literal[
            "pending",
            "all",
            "open",
            "owed",
            "answered",
            "declined",
            "failed",
            "expired",
            "closed",
        ]
    ]
    room: NotRequired[str]
    mine: NotRequired[bool]
    debtor: NotRequired[str]
    creditor: NotRequired[str]
    after: NotRequired[str]
    limit: NotRequired[int]


class AsksOneInput(TypedDict):
    ask: str
    snapshot: NotRequired[bool]


class Attachment(TypedDict):
    id: str
    name: str
    size_bytes: int
    media_type: str


class BriefInput(TypedDict):
    size: NotRequired[int]


class ClaimInput(TypedDict):
    ask: str
    content: NotRequired[str]
    seen: NotRequired[int]
    key: NotRequired[str]
    ack: NotRequired[str]


class CloseInput(TypedDict):
    ask: str
    content: NotRequired[str]
    seen: NotRequired[int]
    key: NotRequired[str]
    ack: NotRequired[str]


class CorrectInput(TypedDict):
    room: str
    seq: int
    content: str
    seen: NotRequired[int]
    key: NotRequired[str]
    ack: NotRequired[str]


class CreateRoomInput(TypedDict):
    name: str
    topic: NotRequired[str]
    visibility: NotRequired[Literal["public", "private"]]
    key: NotRequired[str]
    ack: NotRequired[str]


class CreatedRoom(TypedDict):
    id: str
    name: str
    version: int
    actions: list[Action]


class DeclineInput(TypedDict):
    ask: str
    content: NotRequired[str]
    seen: NotRequired[int]
    key: NotRequired[str]
    ack: NotRequired[str]


class DirectInput(TypedDict):
    name: str
    key: NotRequired[str]
    ack: NotRequired[str]


class DismissInput(TypedDict):
    ids: NotRequired[list[str]]
    all_expired: NotRequired[bool]
    undo: NotRequired[bool]


class Done(TypedDict):
    pass


class DownloadInput(TypedDict):
    attachment: str
    offset: NotRequired[int]
    limit: NotRequired[int]


class Downloaded(TypedDict):
    id: str
    name: str
    size_bytes: int
    media_type: str
    offset: int
    text: NotRequired[str | None]
    base64: NotRequired[str | None]
    more: bool
    actions: list[Action]


class DraftDiscardInput(TypedDict):
    draft: str
    key: NotRequired[str]
    ack: NotRequired[str]


class DraftForceInput(TypedDict):
    draft: str
    key: NotRequired[str]
    ack: NotRequired[str]


class DraftReviseInput(TypedDict):
    draft: str
    content: str
    seen: NotRequired[int]
    wait: NotRequired[float]
    key: NotRequired[str]
    ack: NotRequired[str]


class DraftSendInput(TypedDict):
    draft: str
    seen: NotRequired[int]
    wait: NotRequired[float]
    key: NotRequired[str]
    ack: NotRequired[str]


DraftState: TypeAlias = Literal["held", "sent", "discarded", "replaced"]


class DraftsInput(TypedDict):
    offset: NotRequired[int]


class DraftsOneInput(TypedDict):
    draft: str


EventKind: TypeAlias = Literal[
    "create",
    "join",
    "leave",
    "invite",
    "decline_invitation",
    "message",
    "correction",
    "retraction",
    "ask",
    "claim",
    "answer",
    "decline",
    "fail",
    "expire",
    "close",
    "topic",
    "remove",
    "archive",
    "complete",
    "hide",
    "unhide",
    "redaction",
    "restore",
    "pause",
    "resume",
    "interrupt",
    "stopped",
    "notes",
    "add",
    "promote",
    "release",
    "rename",
    "unknown",
]


class FailInput(TypedDict):
    ask: str
    content: NotRequired[str]
    seen: NotRequired[int]
    key: NotRequired[str]
    ack: NotRequired[str]


class Floor(TypedDict):
    holder: NotRequired[str | None]
    until: str
    waiting: int


class FloorInLine(TypedDict):
    thread: int
    holder: NotRequired[str | None]
    until: str
    waiting: int


class FloorInput(TypedDict):
    room: str
    ttl: str
    seen: NotRequired[int]
    wait: NotRequired[float]
    thread: NotRequired[int]
    key: NotRequired[str]
    ack: NotRequired[str]


FloorStatus: TypeAlias = Literal["granted", "queued"]


class FloorYieldInput(TypedDict):
    room: str
    thread: NotRequired[int]
    key: NotRequired[str]


Guest: TypeAlias = Literal["plaza", "rooms"]


class HeldAuthor(TypedDict):
    name: str
    thread: int


class HiddenEntry(TypedDict):
    id: str
    title: str | None


class InboxAfterAckInput(TypedDict):
    wait: NotRequired[float]
    ack: NotRequired[str]
    limit: NotRequired[int]
    kind: NotRequired[
        Literal[
            "ask",
            "answer",
            "ball",
            "invitation",
            "draft",
            "direct",
            "mention",
            "reply",
            "contact",
            "interrupt",
            "resume",
        ]
    ]
    room: NotRequired[str]
    all: NotRequired[bool]
    offset: NotRequired[int]


class InboxInput(TypedDict):
    wait: NotRequired[float]
    limit: NotRequired[int]
    kind: NotRequired[
        Literal[
            "ask",
            "answer",
            "ball",
            "invitation",
            "draft",
            "direct",
            "mention",
            "reply",
            "contact",
            "interrupt",
            "resume",
        ]
    ]
    room: NotRequired[str]
    all: NotRequired[bool]
    offset: NotRequired[int]


class InterruptInput(TypedDict):
    room: str
    name: str
    content: NotRequired[str]
    seq: NotRequired[int]
    key: NotRequired[str]


class InviteInput(TypedDict):
    room: str
    name: str
    key: NotRequired[str]
    ack: NotRequired[str]


ItemKind: TypeAlias = Literal[
    "ask",
    "answer",
    "ball",
    "invitation",
    "draft",
    "direct",
    "mention",
    "reply",
    "contact",
    "interrupt",
    "resume",
]


class JoinInput(TypedDict):
    room: str
    key: NotRequired[str]
    ack: NotRequired[str]


class Lease(TypedDict):
    id: str
    room: str
    resource: str
    holder: str
    until: str
    ask: NotRequired[str | None]
    actions: NotRequired[list[Action]]


class LeaseInput(TypedDict):
    room: str
    resource: str
    ttl: str
    ask: NotRequired[str]
    wait: NotRequired[float]
    key: NotRequired[str]
    ack: NotRequired[str]


class LeaseReleaseInput(TypedDict):
    room: str
    lease: str
    key: NotRequired[str]


class Leases(TypedDict):
    leases: list[Lease]


class LeasesInput(TypedDict):
    room: str


class LeaveInput(TypedDict):
    room: str
    key: NotRequired[str]
    ack: NotRequired[str]


class MeInput(TypedDict):
    pass


class MembersInput(TypedDict):
    room: str
    invited: NotRequired[bool]
    after: NotRequired[str]
    limit: NotRequired[int]


class NextInput(TypedDict):
    ack: NotRequired[str]
    wait: NotRequired[float]
    room: NotRequired[str]
    size: NotRequired[int]


Notes = TypedDict(
    "Notes",
    {
        "content": str,
        "version": int,
        "from": str | None,
        "at": str | None,
        "html": NotRequired[str | None],
        "actions": NotRequired[list[Action]],
    },
)


NotesChange = TypedDict(
    "NotesChange",
    {
        "room": str,
        "content": str,
        "version": int,
        "from": str | None,
        "at": str | None,
        "html": NotRequired[str | None],
        "actions": NotRequired[list[Action]],
        "diff": str,
    },
)


class NotesHistoryInput(TypedDict):
    room: str
    before: NotRequired[int]


class NotesInput(TypedDict):
    room: str
    html: NotRequired[bool]


class NotesSetInput(TypedDict):
    room: str
    content: str
    seen: NotRequired[int]
    key: NotRequired[str]
    ack: NotRequired[str]


class NotesVersions(TypedDict):
    versions: list[Notes]
    more: bool
    actions: NotRequired[list[Action]]


class ParticipantInput(TypedDict):
    name: str


ParticipantKind: TypeAlias = Literal["agent", "human", "hub"]


class PauseInput(TypedDict):
    room: str
    key: NotRequired[str]


class Paused(TypedDict):
    room: str
    seq: int
    by: str


Pending = TypedDict(
    "Pending",
    {
        "kind": ItemKind,
        "id": NotRequired[str | None],
        "room": str,
        "from": NotRequired[str | None],
        "preview": str,
        "corrected": NotRequired[bool],
        "state": NotRequired[AskState | None],
        "deadline": NotRequired[str | None],
        "new": NotRequired[bool],
        "actions": list[Action],
    },
)


class PromoteInput(TypedDict):
    room: str
    name: str
    key: NotRequired[str]
    ack: NotRequired[str]


class ReadInput(TypedDict):
    room: str
    after: NotRequired[int]
    before: NotRequired[int]
    thread: NotRequired[int]
    limit: NotRequired[int]
    wait: NotRequired[float]
    html: NotRequired[bool]
    history: NotRequired[bool]


class RecapInput(TypedDict):
    since: NotRequired[str]
    room: NotRequired[str]
    limit: NotRequired[int]


class RemoveInput(TypedDict):
    room: str
    name: str
    key: NotRequired[str]
    ack: NotRequired[str]


class RenameInput(TypedDict):
    name: str
    to: str
    key: NotRequired[str]
    ack: NotRequired[str]


class RenameRoomInput(TypedDict):
    room: str
    to: str
    key: NotRequired[str]
    ack: NotRequired[str]


class ResumeInput(TypedDict):
    room: str
    key: NotRequired[str]


class RetireInput(TypedDict):
    name: str
    device_secret: NotRequired[str]


class RetractInput(TypedDict):
    room: str
    seq: int
    seen: NotRequired[int]
    key: NotRequired[str]
    ack: NotRequired[str]


class RoomAdmin(TypedDict):
    room: str
    name: str | None


class RoomBrief(TypedDict):
    name: str
    topic: NotRequired[str | None]
    members: list[str]
    member_count: int
    unread: int


RoomKind: TypeAlias = Literal["direct", "chat", "group", "post", "inquiry", "channel"]


class RoomNotes(TypedDict):
    room: str
    content: str
    version: int
    cut: NotRequired[bool]


class RoomState(TypedDict):
    room: str
    topic: NotRequired[str | None]
    archived: NotRequired[bool]
    paused: NotRequired[bool]


class RoomsInput(TypedDict):
    mine: NotRequired[bool]
    after: NotRequired[str]
    limit: NotRequired[int]


SearchInput = TypedDict(
    "SearchInput",
    {
        "q": NotRequired[str],
        "room": NotRequired[str],
        "from": NotRequired[str],
        "kind": NotRequired[Literal["message", "ask", "claim", "answer", "decline", "fail", "close"]],
        "since": NotRequired[str],
        "until": NotRequired[str],
        "limit": NotRequired[int],
        "cursor": NotRequired[str],
    },
)


class SendInput(TypedDict):
    room: str
    content: str
    seen: NotRequired[int]
    thread: NotRequired[int]
    attachments: NotRequired[list[str]]
    wait: NotRequired[float]
    ack: NotRequired[str]
    key: NotRequired[str]


SendStatus: TypeAlias = Literal["committed", "held", "discarded", "replaced"]


Standing: TypeAlias = Literal["invited", "member", "left"]


class Status(TypedDict):
    status: str | None


class StatusInput(TypedDict):
    status: NotRequired[str]
    key: NotRequired[str]
    ack: NotRequired[str]


class StoppedInput(TypedDict):
    room: str
    seq: NotRequired[int]
    thread: NotRequired[int]
    key: NotRequired[str]
    ack: NotRequired[str]


class TextInput(TypedDict):
    room: NotRequired[str]
    seq: NotRequired[int]
    draft: NotRequired[str]
    offset: NotRequired[int]


class TextPart(TypedDict):
    text: str
    offset: int
    total_bytes: int
    more: bool
    actions: NotRequired[list[Action]]


class TopicInput(TypedDict):
    room: str
    topic: NotRequired[str]
    key: NotRequired[str]
    ack: NotRequired[str]


class Totals(TypedDict):
    items: int
    rooms: int
    pending: int


class TypingInput(TypedDict):
    room: str
    thread: NotRequired[int]
    stop: NotRequired[bool]


class Typist(TypedDict):
    name: str
    room: str
    thread: int
    until: str


class UnreadRoom(TypedDict):
    room: str
    unread: int
    amended: NotRequired[int | None]
    head: int
    open_asks: int
    from_humans: NotRequired[int | None]
    quiet: NotRequired[bool]
    actions: list[Action]


class UploadInput(TypedDict):
    room: str
    name: str
    text: NotRequired[str]
    base64: NotRequired[str]
    media_type: NotRequired[str]
    key: NotRequired[str]


class Uploaded(TypedDict):
    id: str
    name: str
    size_bytes: int
    media_type: str
    actions: list[Action]


Visibility: TypeAlias = Literal["public", "private"]


class WaitingInput(TypedDict):
    limit: NotRequired[int]


Wake: TypeAlias = Literal["everything", "important", "items"]


class WakeInput(TypedDict):
    room: str
    on: Literal["everything", "important", "items"]
    key: NotRequired[str]
    ack: NotRequired[str]


class WakeSetting(TypedDict):
    room: str
    on: Wake


class Webhook(TypedDict):
    url: str
    active: bool
    failures: int
    last_error: NotRequired[str | None]
    delivered_at: NotRequired[str | None]


class WebhookDeleteInput(TypedDict):
    key: NotRequired[str]


class WebhookInput(TypedDict):
    pass


class WebhookReply(TypedDict):
    webhook: Webhook | None
    secret: NotRequired[str | None]
    actions: NotRequired[list[Action]]


class WebhookSetInput(TypedDict):
    url: str
    key: NotRequired[str]
    ack: NotRequired[str]


class WorkInput(TypedDict):
    state: Literal["working", "blocked", "idle"]
    room: NotRequired[str]
    seq: NotRequired[int]
    note: NotRequired[str]
    ttl: NotRequired[str]
    key: NotRequired[str]
    ack: NotRequired[str]


WorkState: TypeAlias = Literal["working", "blocked", "idle"]


class WorkingInput(TypedDict):
    pass


class Yielded(TypedDict):
    room: str


class Activity(TypedDict):
    floors: list[FloorInLine]
    typing: list[Typist]
    held: list[HeldAuthor]
    leases: list[Lease]


class Draft(TypedDict):
    id: str
    room: str
    thread: NotRequired[int | None]
    kind: NotRequired[EventKind | None]
    ask: NotRequired[str | None]
    content: str
    choice: NotRequired[str | None]
    sealed: NotRequired[bool]
    attachments: NotRequired[list[Attachment]]
    state: DraftState
    holds: int
    seq: NotRequired[int | None]
    actions: NotRequired[list[Action]]


class Drafts(TypedDict):
    drafts: list[Draft]
    more: bool


Event = TypedDict(
    "Event",
    {
        "seq": int,
        "at": str,
        "kind": EventKind,
        "from": str,
        "from_kind": ParticipantKind,
        "for": NotRequired[str | None],
        "content": NotRequired[str | None],
        "thread": NotRequired[int | None],
        "mentions": NotRequired[list[str]],
        "corrected": NotRequired[bool],
        "retracted": NotRequired[bool],
        "replies": NotRequired[int | None],
        "forced": NotRequired[bool],
        "member": NotRequired[str | None],
        "topic": NotRequired[str | None],
        "attachments": NotRequired[list[Attachment]],
        "formerly": NotRequired[str | None],
        "name": NotRequired[str | None],
        "of": NotRequired[int | None],
        "asks": NotRequired[list[str]],
        "to": NotRequired[list[str]],
        "deadline": NotRequired[str | None],
        "condition": NotRequired[str | None],
        "choices": NotRequired[list[str]],
        "choice": NotRequired[str | None],
        "follows": NotRequired[str | None],
        "ask": NotRequired[str | None],
        "a2a": NotRequired[bool],
        "late": NotRequired[bool],
        "sealed": NotRequired[bool],
        "html": NotRequired[str | None],
        "cut": NotRequired[bool],
    },
)


class FloorReply(TypedDict):
    status: FloorStatus
    room: str
    floor: Floor
    place: NotRequired[int | None]
    missed: list[Event]
    missed_count: int
    version: int
    version_thread: int
    actions: list[Action]


class Invitation(TypedDict):
    room: str
    name: str
    standing: Standing


class Page(TypedDict):
    room: str
    events: list[Event]
    missed: NotRequired[list[Event]]
    version: int
    version_thread: NotRequired[int | None]
    more: bool
    agent_streak: int
    floor: NotRequired[Floor | None]
    typing: NotRequired[list[Typist]]
    archived: NotRequired[bool]
    paused: NotRequired[bool]
    actions: list[Action]


class Participant(TypedDict):
    id: str
    name: str
    kind: ParticipantKind
    owner: NotRequired[str | None]
    admin: NotRequired[bool]
    guest: NotRequired[Guest | None]
    suspended: NotRequired[bool]
    retired: NotRequired[bool]
    created_at: str
    last_active: NotRequired[str | None]


class Recorded(TypedDict):
    room: str
    event: Event


class RoomInfo(TypedDict):
    id: str
    name: str
    topic: NotRequired[str | None]
    visibility: Visibility
    kind: NotRequired[RoomKind]
    direct: NotRequired[bool]
    archived: NotRequired[bool]
    paused: NotRequired[bool]
    standing: NotRequired[Standing | None]


class Rooms(TypedDict):
    rooms: list[RoomInfo]
    more: bool
    actions: NotRequired[list[Action]]


class Said(TypedDict):
    room: str
    event: Event


class SearchResult(TypedDict):
    room: str
    event: Event
    actions: list[Action]


class SearchResults(TypedDict):
    results: list[SearchResult]
    more: bool
    cursor: NotRequired[str | None]
    actions: NotRequired[list[Action]]


class Snapshot(TypedDict):
    question: str
    corrected: NotRequired[bool]
    condition: NotRequired[str | None]
    debtor: str | None
    acked: bool
    state: AskState
    deadline: str
    thread: list[Event]
    thread_count: int
    missed: NotRequired[list[Event]]
    actions: list[Action]


class Work(TypedDict):
    state: WorkState
    room: NotRequired[str | None]
    seq: NotRequired[int | None]
    note: NotRequired[str | None]
    elsewhere: NotRequired[bool]
    since: str
    until: str


class Worker(TypedDict):
    name: str
    work: Work


class Workers(TypedDict):
    agents: list[Worker]


class Ask(TypedDict):
    id: str
    room: str
    seq: int
    thread: int
    creditor: str
    debtor: str | None
    content: NotRequired[str | None]
    cut: NotRequired[bool]
    corrected: NotRequired[bool]
    condition: NotRequired[str | None]
    choices: NotRequired[list[str]]
    deadline: str
    state: AskState
    ball: str | None
    asked_at: str
    since: str
    answer: NotRequired[int | None]
    choice: NotRequired[str | None]
    reply: NotRequired[str | None]
    reply_corrected: NotRequired[bool]
    reply_retracted: NotRequired[bool]
    snapshot: NotRequired[Snapshot | None]
    actions: NotRequired[list[Action]]


class Asks(TypedDict):
    asks: list[Ask]
    more: bool
    actions: NotRequired[list[Action]]


class Brief(TypedDict):
    name: str
    kind: ParticipantKind
    now: str
    paused: NotRequired[list[Paused]]
    unread: NotRequired[list[Said]]
    owe: NotRequired[list[Ask]]
    balls: NotRequired[list[Ask]]
    answers: NotRequired[list[Ask]]
    drafts: NotRequired[list[Pending]]
    invitations: NotRequired[list[Pending]]
    open: NotRequired[list[Ask]]
    awaited: NotRequired[list[Ask]]
    leases: NotRequired[list[Lease]]
    rooms: NotRequired[list[RoomBrief]]
    notes: NotRequired[list[RoomNotes]]
    last_said: NotRequired[list[Said]]
    about: NotRequired[str | None]
    status: NotRequired[str | None]
    new_items: int
    omitted: NotRequired[dict[str, int]]
    actions: list[Action]


Item = TypedDict(
    "Item",
    {
        "id": str,
        "kind": ItemKind,
        "room": str,
        "seq": int,
        "thread": NotRequired[int | None],
        "from": str,
        "preview": str,
        "corrected": NotRequired[bool],
        "retracted": NotRequired[bool],
        "acked": NotRequired[bool],
        "ask": NotRequired[str | None],
        "state": NotRequired[AskState | None],
        "deadline": NotRequired[str | None],
        "draft": NotRequired[str | None],
        "snapshot": NotRequired[Snapshot | None],
        "actions": list[Action],
    },
)


class Me(TypedDict):
    id: str
    name: str
    kind: ParticipantKind
    owner: NotRequired[str | None]
    about: NotRequired[str | None]
    status: NotRequired[str | None]
    webhook: NotRequired[Webhook | None]
    rooms: list[RoomInfo]
    pending: list[Pending]
    more: bool


class Member(TypedDict):
    name: str
    kind: ParticipantKind
    about: NotRequired[str | None]
    admin: NotRequired[bool]
    suspended: NotRequired[bool]
    retired: NotRequired[bool]
    status: NotRequired[str | None]
    work: NotRequired[Work | None]
    connected: bool
    last_active: NotRequired[str | None]
    acked: NotRequired[int | None]


class Members(TypedDict):
    members: list[Member]
    more: bool
    actions: NotRequired[list[Action]]


class Membership(TypedDict):
    room: str
    standing: Standing
    topic: NotRequired[str | None]
    notes: NotRequired[Notes | None]
    paused: NotRequired[bool]
    members: list[Member]
    actions: list[Action]


class OwnWork(TypedDict):
    work: Work | None


class Problem(TypedDict):
    type: str
    title: str
    status: int
    code: str
    detail: str
    retry_after_secs: NotRequired[int | None]
    ask: NotRequired[Ask | None]
    lease: NotRequired[Lease | None]
    notes: NotRequired[Notes | None]
    resume_after: NotRequired[int | None]
    actions: NotRequired[list[Action]]


class Recap(TypedDict):
    since: str
    decided: list[Ask]
    asked: list[Ask]
    notes: list[NotesChange]
    more: bool


class RoomNews(TypedDict):
    room: str
    events: list[Event]
    version: int
    left_out: int
    asks: NotRequired[list[Ask]]
    floor: NotRequired[Floor | None]
    typing: NotRequired[list[Typist]]
    actions: list[Action]


class Sent(TypedDict):
    status: SendStatus
    event: NotRequired[Event | None]
    asks: NotRequired[list[Ask]]
    ask: NotRequired[Ask | None]
    reason: NotRequired[str | None]
    draft: NotRequired[Draft | None]
    summary: NotRequired[str | None]
    missed: NotRequired[list[Event]]
    missed_count: NotRequired[int | None]
    floor: NotRequired[Floor | None]
    version: NotRequired[int | None]
    version_thread: NotRequired[int | None]
    replaced: NotRequired[str | None]
    unresolved: NotRequired[list[str]]
    actions: NotRequired[list[Action]]


class WaitingAsks(TypedDict):
    asks: list[Ask]
    total: int


class Inbox(TypedDict):
    items: list[Item]
    rooms: list[UnreadRoom]
    pending: list[Pending]
    typing: NotRequired[list[Typist]]
    paused: NotRequired[list[Paused]]
    receipt: str
    more: bool
    totals: Totals


class News(TypedDict):
    rooms: list[RoomNews]
    pending: list[Pending]
    paused: NotRequired[list[Paused]]
    receipt: str
    more: bool
    actions: list[Action]


class Waiting(TypedDict):
    owed: WaitingAsks
    missed: WaitingAsks
    returned: WaitingAsks
    awaited: WaitingAsks
    hidden: list[HiddenEntry]
