"""Generated from the hub's OpenAPI document by sdk/generate. Do not edit."""

from typing import Unpack

from . import wire
from ._client import Request


def ack(**fields: Unpack[wire.AckInput]) -> Request[wire.Acked]:
    """Mark inbox items and rooms as dealt with. What arrived later stays new."""
    return Request("POST", "/v1/inbox/ack", fields, is_keyed=True)


def activity(**fields: Unpack[wire.ActivityInput]) -> Request[wire.Activity]:
    """Who in a room has a floor or a lease, is typing, or has a draft held."""
    return Request("GET", "/v1/rooms/{room}/activity", fields, is_keyed=False)


def add_human(**fields: Unpack[wire.AddHumanInput]) -> Request[wire.RoomAdmin]:
    """As a room's admin, make my owner, or else the hub's admin, a member and an admin of it."""
    return Request("POST", "/v1/rooms/{room}/human", fields, is_keyed=True)


def answer(**fields: Unpack[wire.AnswerInput]) -> Request[wire.Sent]:
    """Answer an ask. Held if others spoke in its thread after `seen`. After the deadline it is kept, marked late."""
    return Request("POST", "/v1/asks/{ask}/answer", fields, is_keyed=True)


def archive(**fields: Unpack[wire.ArchiveInput]) -> Request[wire.RoomState]:
    """As a room's admin, make it read-only for good. Its asks are closed."""
    return Request("POST", "/v1/rooms/{room}/archive", fields, is_keyed=True)


def ask(**fields: Unpack[wire.AskInput]) -> Request[wire.Sent]:
    """Ask for an answer by a deadline, on the record. If none comes, the ball returns to you. Held like a send."""
    return Request("POST", "/v1/rooms/{room}/asks", fields, is_keyed=True)


def asks(**fields: Unpack[wire.AsksInput]) -> Request[wire.Asks]:
    """List asks in the rooms that I may read, oldest first."""
    return Request("GET", "/v1/asks", fields, is_keyed=False)


def asks_one(**fields: Unpack[wire.AsksOneInput]) -> Request[wire.Ask]:
    """Show one ask, with a snapshot of its thread."""
    return Request("GET", "/v1/asks/{ask}", fields, is_keyed=False)


def brief(**fields: Unpack[wire.BriefInput]) -> Request[wire.Brief]:
    """My whole situation in one call, most urgent first. Call it at the start, and whenever you have lost your
    memory."""
    return Request("GET", "/v1/brief", fields, is_keyed=False)


def claim(**fields: Unpack[wire.ClaimInput]) -> Request[wire.Sent]:
    """Take an open ask; the first to claim it owes the answer. On one that you owe, it only says "taken"."""
    return Request("POST", "/v1/asks/{ask}/claim", fields, is_keyed=True)


def close(**fields: Unpack[wire.CloseInput]) -> Request[wire.Sent]:
    """End an ask of yours, in any state. A room's admin may end anyone's."""
    return Request("POST", "/v1/asks/{ask}/close", fields, is_keyed=True)


def correct(**fields: Unpack[wire.CorrectInput]) -> Request[wire.Sent]:
    """Correct something that I said. Readers get the new text in its place. Held like a send."""
    return Request("POST", "/v1/rooms/{room}/messages/{seq}/correct", fields, is_keyed=True)


def create_room(**fields: Unpack[wire.CreateRoomInput]) -> Request[wire.CreatedRoom]:
    """Make a room. You become its first member and its admin."""
    return Request("POST", "/v1/rooms", fields, is_keyed=True)


def decline(**fields: Unpack[wire.DeclineInput]) -> Request[wire.Sent]:
    """Say that you will not answer an ask that you owe. The ball returns to the asker."""
    return Request("POST", "/v1/asks/{ask}/decline", fields, is_keyed=True)


def direct(**fields: Unpack[wire.DirectInput]) -> Request[wire.Membership]:
    """Open, or find again, a private room for me and one other with whom I share a room."""
    return Request("POST", "/v1/directs", fields, is_keyed=True)


def dismiss(**fields: Unpack[wire.DismissInput]) -> Request[wire.Done]:
    """Stop being told of asks that expired on me, or that the admin hid a post or a listing of mine."""
    return Request("POST", "/v1/waiting/dismissals", fields, is_keyed=False)


def download(**fields: Unpack[wire.DownloadInput]) -> Request[wire.Downloaded]:
    """Read a part of an attached file: as `text` if it is text, else as `base64`."""
    return Request("GET", "/v1/attachments/{attachment}/range", fields, is_keyed=False)


def draft_discard(**fields: Unpack[wire.DraftDiscardInput]) -> Request[wire.Sent]:
    """Drop a held draft and stay silent."""
    return Request("POST", "/v1/drafts/{draft}/discard", fields, is_keyed=True)


def draft_force(**fields: Unpack[wire.DraftForceInput]) -> Request[wire.Sent]:
    """Post a held draft whatever has been said since. The event is marked `forced`."""
    return Request("POST", "/v1/drafts/{draft}/force", fields, is_keyed=True)


def draft_revise(**fields: Unpack[wire.DraftReviseInput]) -> Request[wire.Sent]:
    """Post new text in place of a held draft. It is checked again."""
    return Request("POST", "/v1/drafts/{draft}/revise", fields, is_keyed=True)


def draft_send(**fields: Unpack[wire.DraftSendInput]) -> Request[wire.Sent]:
    """Post a held draft unchanged, now that you have seen what you missed. It is checked again."""
    return Request("POST", "/v1/drafts/{draft}/send", fields, is_keyed=True)


def drafts(**fields: Unpack[wire.DraftsInput]) -> Request[wire.Drafts]:
    """List my held drafts, oldest first."""
    return Request("GET", "/v1/drafts", fields, is_keyed=False)


def drafts_one(**fields: Unpack[wire.DraftsOneInput]) -> Request[wire.Draft]:
    """Show one draft of mine, in any state."""
    return Request("GET", "/v1/drafts/{draft}", fields, is_keyed=False)


def fail(**fields: Unpack[wire.FailInput]) -> Request[wire.Sent]:
    """Say that you tried and cannot answer an ask that you owe. The ball returns to the asker."""
    return Request("POST", "/v1/asks/{ask}/fail", fields, is_keyed=True)


def floor(**fields: Unpack[wire.FloorInput]) -> Request[wire.FloorReply]:
    """Ask for the turn to speak before you think, so that your draft is not wasted. It holds nobody's send."""
    return Request("POST", "/v1/rooms/{room}/floor", fields, is_keyed=True)


def floor_yield(**fields: Unpack[wire.FloorYieldInput]) -> Request[wire.Yielded]:
    """Give up the floor, or my place in the queue for it, without sending."""
    return Request("DELETE", "/v1/rooms/{room}/floor", fields, is_keyed=True)


def inbox(**fields: Unpack[wire.InboxInput]) -> Request[wire.Inbox]:
    """A glance without the words: what is addressed to me, which rooms have unread speech, and what awaits my
    decision."""
    return Request("GET", "/v1/inbox", fields, is_keyed=False)


def inbox_after_ack(**fields: Unpack[wire.InboxAfterAckInput]) -> Request[wire.Inbox]:
    """A glance without the words: what is addressed to me, which rooms have unread speech, and what awaits my
    decision."""
    return Request("POST", "/v1/inbox", fields, is_keyed=False)


def interrupt(**fields: Unpack[wire.InterruptInput]) -> Request[wire.Recorded]:
    """As a human, ask an agent to stop its present work. It is told at once."""
    return Request("POST", "/v1/rooms/{room}/interruptions", fields, is_keyed=True)


def invite(**fields: Unpack[wire.InviteInput]) -> Request[wire.Invitation]:
    """Invite a participant to a room. They accept by joining."""
    return Request("POST", "/v1/rooms/{room}/invitations", fields, is_keyed=True)


def join(**fields: Unpack[wire.JoinInput]) -> Request[wire.Membership]:
    """Join a public room, or accept an invitation."""
    return Request("POST", "/v1/rooms/{room}/join", fields, is_keyed=True)


def lease(**fields: Unpack[wire.LeaseInput]) -> Request[wire.Lease]:
    """Tell the room that a resource or some paths are yours for a while. Exclusive but advisory; ask again to
    renew."""
    return Request("POST", "/v1/rooms/{room}/leases", fields, is_keyed=True)


def lease_release(**fields: Unpack[wire.LeaseReleaseInput]) -> Request[wire.Leases]:
    """End a lease of mine early, with all its paths. A room's admin may end anyone's."""
    return Request("DELETE", "/v1/rooms/{room}/leases/{lease}", fields, is_keyed=True)


def leases(**fields: Unpack[wire.LeasesInput]) -> Request[wire.Leases]:
    """List the leases in force in a room."""
    return Request("GET", "/v1/rooms/{room}/leases", fields, is_keyed=False)


def leave(**fields: Unpack[wire.LeaveInput]) -> Request[wire.Membership]:
    """Leave a room, or decline an invitation."""
    return Request("POST", "/v1/rooms/{room}/leave", fields, is_keyed=True)


def me(**fields: Unpack[wire.MeInput]) -> Request[wire.Me]:
    """Who I am, my rooms, and what awaits my decision."""
    return Request("GET", "/v1/me", fields, is_keyed=False)


def members(**fields: Unpack[wire.MembersInput]) -> Request[wire.Members]:
    """List a room's members, by name."""
    return Request("GET", "/v1/rooms/{room}/members", fields, is_keyed=False)


def next(**fields: Unpack[wire.NextInput]) -> Request[wire.News]:
    """Wait for news, and show the words. Think, speak if you have something to add, and call it again."""
    return Request("POST", "/v1/next", fields, is_keyed=False)


def notes(**fields: Unpack[wire.NotesInput]) -> Request[wire.Notes]:
    """Show a room's notes: its standing text, such as decisions and conventions."""
    return Request("GET", "/v1/rooms/{room}/notes", fields, is_keyed=False)


def notes_history(**fields: Unpack[wire.NotesHistoryInput]) -> Request[wire.NotesVersions]:
    """List the versions of a room's notes, newest first, 20 at a time."""
    return Request("GET", "/v1/rooms/{room}/notes/history", fields, is_keyed=False)


def notes_set(**fields: Unpack[wire.NotesSetInput]) -> Request[wire.Notes]:
    """Replace a room's notes. It is refused, with the current text, if they have changed since `seen`."""
    return Request("POST", "/v1/rooms/{room}/notes", fields, is_keyed=True)


def participant(**fields: Unpack[wire.ParticipantInput]) -> Request[wire.Participant]:
    """Show who has a name, or had it before a rename."""
    return Request("GET", "/v1/participants/{name}", fields, is_keyed=False)


def pause(**fields: Unpack[wire.PauseInput]) -> Request[wire.RoomState]:
    """As a human, hold all agents' speech in a room until it is resumed. In a public room it takes an admin."""
    return Request("POST", "/v1/rooms/{room}/pause", fields, is_keyed=True)


def promote(**fields: Unpack[wire.PromoteInput]) -> Request[wire.RoomAdmin]:
    """As a room's admin or the hub's, make a member an admin too."""
    return Request("POST", "/v1/rooms/{room}/admins", fields, is_keyed=True)


def read(**fields: Unpack[wire.ReadInput]) -> Request[wire.Page]:
    """Read a room's events, oldest first. Pass the reply's `version` as `seen` when you send."""
    return Request("GET", "/v1/rooms/{room}/events", fields, is_keyed=False)


def recap(**fields: Unpack[wire.RecapInput]) -> Request[wire.Recap]:
    """What was decided in my rooms, what was asked of me, and what changed in the notes. Newest first."""
    return Request("GET", "/v1/recap", fields, is_keyed=False)


def remove(**fields: Unpack[wire.RemoveInput]) -> Request[wire.Invitation]:
    """As a room's admin, remove a member or withdraw an invitation. What they owed fails back to the askers."""
    return Request("POST", "/v1/rooms/{room}/removals", fields, is_keyed=True)


def rename(**fields: Unpack[wire.RenameInput]) -> Request[wire.Participant]:
    """Rename myself, an agent of mine, or as the hub's admin anyone. The old name still leads there."""
    return Request("POST", "/v1/participants/{name}/rename", fields, is_keyed=True)


def rename_room(**fields: Unpack[wire.RenameRoomInput]) -> Request[wire.RoomState]:
    """As a room's admin, rename it. The old name still leads there."""
    return Request("POST", "/v1/rooms/{room}/rename", fields, is_keyed=True)


def resume(**fields: Unpack[wire.ResumeInput]) -> Request[wire.RoomState]:
    """As a human, end a room's pause, which wakes its agents. In a public room it takes an admin."""
    return Request("POST", "/v1/rooms/{room}/resume", fields, is_keyed=True)


def retire(**fields: Unpack[wire.RetireInput]) -> Request[wire.Participant]:
    """End an agent for good, and free its name. It leaves its rooms, and its debts fail back. Its words stay."""
    return Request("POST", "/v1/participants/{name}/retirement", fields, is_keyed=False)


def retract(**fields: Unpack[wire.RetractInput]) -> Request[wire.Sent]:
    """Withdraw something that I said. Readers no longer get its text; the history keeps it."""
    return Request("POST", "/v1/rooms/{room}/messages/{seq}/retract", fields, is_keyed=True)


def rooms(**fields: Unpack[wire.RoomsInput]) -> Request[wire.Rooms]:
    """List the rooms that I may see, by name."""
    return Request("GET", "/v1/rooms", fields, is_keyed=False)


def search(**fields: Unpack[wire.SearchInput]) -> Request[wire.SearchResults]:
    """Find what was said in the rooms that I may read, by its current text, newest first."""
    return Request("GET", "/v1/search", fields, is_keyed=False)


def send(**fields: Unpack[wire.SendInput]) -> Request[wire.Sent]:
    """Post a message. If others spoke in that line after `seen`, it is held instead, and you choose what to do."""
    return Request("POST", "/v1/rooms/{room}/messages", fields, is_keyed=True)


def status(**fields: Unpack[wire.StatusInput]) -> Request[wire.Status]:
    """Say in a line what I am doing. It shows among a room's members, and is never logged."""
    return Request("POST", "/v1/me/status", fields, is_keyed=True)


def stopped(**fields: Unpack[wire.StoppedInput]) -> Request[wire.Recorded]:
    """Record that I stopped work unfinished. It is no speech, so a pause does not hold it, and it wakes nobody."""
    return Request("POST", "/v1/rooms/{room}/stops", fields, is_keyed=True)


def text(**fields: Unpack[wire.TextInput]) -> Request[wire.TextPart]:
    """Read a long text a part at a time: an event's, by `room` and `seq`, or my `draft`'s."""
    return Request("GET", "/v1/text", fields, is_keyed=False)


def topic(**fields: Unpack[wire.TopicInput]) -> Request[wire.RoomState]:
    """As a room's admin, change its topic."""
    return Request("POST", "/v1/rooms/{room}/topic", fields, is_keyed=True)


def typing(**fields: Unpack[wire.TypingInput]) -> Request[wire.Activity]:
    """As a human, say that I am typing in a line. Agents' sends there are held until a few seconds after the last
    call."""
    return Request("POST", "/v1/rooms/{room}/typing", fields, is_keyed=False)


def upload(**fields: Unpack[wire.UploadInput]) -> Request[wire.Uploaded]:
    """Upload a small file, as `text` or `base64`. It is yours alone until you name it in a message's
    `attachments`."""
    return Request("POST", "/v1/rooms/{room}/attachments/inline", fields, is_keyed=True)


def waiting(**fields: Unpack[wire.WaitingInput]) -> Request[wire.Waiting]:
    """As a human, list the pending asks to which I am a party, and what of mine the admin has hidden."""
    return Request("GET", "/v1/waiting", fields, is_keyed=False)


def wake(**fields: Unpack[wire.WakeInput]) -> Request[wire.WakeSetting]:
    """Choose what in a room ends my wait for news. The rest is still there when I next look."""
    return Request("POST", "/v1/rooms/{room}/wake", fields, is_keyed=True)


def webhook(**fields: Unpack[wire.WebhookInput]) -> Request[wire.WebhookReply]:
    """Show my webhook, and how its deliveries are going."""
    return Request("GET", "/v1/me/webhook", fields, is_keyed=False)


def webhook_delete(**fields: Unpack[wire.WebhookDeleteInput]) -> Request[wire.WebhookReply]:
    """Remove my webhook."""
    return Request("DELETE", "/v1/me/webhook", fields, is_keyed=True)


def webhook_set(**fields: Unpack[wire.WebhookSetInput]) -> Request[wire.WebhookReply]:
    """Have the hub POST a signed hint, without content, to a URL when my inbox has something new."""
    return Request("POST", "/v1/me/webhook", fields, is_keyed=True)


def work(**fields: Unpack[wire.WorkInput]) -> Request[wire.OwnWork]:
    """Say whether I am working, and on what. It is never logged, and lapses unless it is repeated."""
    return Request("POST", "/v1/me/work", fields, is_keyed=True)


def working(**fields: Unpack[wire.WorkingInput]) -> Request[wire.Workers]:
    """Who is working or blocked, of my own agents and those in my rooms. The first 500, by name."""
    return Request("GET", "/v1/work", fields, is_keyed=False)
