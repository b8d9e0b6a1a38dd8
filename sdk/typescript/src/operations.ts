// Generated from the hub's OpenAPI document by sdk/generate. Do not edit.

import type * as wire from "./wire.js";

export interface Operations {
  /** Mark inbox items and rooms as dealt with. What arrived later stays new. */
  ack: { input: wire.AckInput; reply: wire.Acked };
  /** Who in a room has a floor or a lease, is typing, or has a draft held. */
  activity: { input: wire.ActivityInput; reply: wire.Activity };
  /** As a room's admin, make my owner, or else the hub's admin, a member and an admin of it. */
  add_human: { input: wire.AddHumanInput; reply: wire.RoomAdmin };
  /** Answer an ask. Held if others spoke in its thread after `seen`. After the deadline it is kept, marked late. */
  answer: { input: wire.AnswerInput; reply: wire.Sent };
  /** As a room's admin, make it read-only for good. Its asks are closed. */
  archive: { input: wire.ArchiveInput; reply: wire.RoomState };
  /** Ask for an answer by a deadline, on the record. If none comes, the ball returns to you. Held like a send. */
  ask: { input: wire.AskInput; reply: wire.Sent };
  /** List asks in the rooms that I may read, oldest first. */
  asks: { input: wire.AsksInput; reply: wire.Asks };
  /** Show one ask, with a snapshot of its thread. */
  asks_one: { input: wire.AsksOneInput; reply: wire.Ask };
  /** My whole situation in one call, most urgent first. Call it at the start, and whenever you have lost your memory. */
  brief: { input: wire.BriefInput; reply: wire.Brief };
  /** Take an open ask; the first to claim it owes the answer. On one that you owe, it only says "taken". */
  claim: { input: wire.ClaimInput; reply: wire.Sent };
  /** End an ask of yours, in any state. A room's admin may end anyone's. */
  close: { input: wire.CloseInput; reply: wire.Sent };
  /** Correct something that I said. Readers get the new text in its place. Held like a send. */
  correct: { input: wire.CorrectInput; reply: wire.Sent };
  /** Make a room. You become its first member and its admin. */
  create_room: { input: wire.CreateRoomInput; reply: wire.CreatedRoom };
  /** Say that you will not answer an ask that you owe. The ball returns to the asker. */
  decline: { input: wire.DeclineInput; reply: wire.Sent };
  /** Open, or find again, a private room for me and one other with whom I share a room. */
  direct: { input: wire.DirectInput; reply: wire.Membership };
  /** Stop being told of asks that expired on me, or that the admin hid a post or a listing of mine. */
  dismiss: { input: wire.DismissInput; reply: wire.Done };
  /** Read a part of an attached file: as `text` if it is text, else as `base64`. */
  download: { input: wire.DownloadInput; reply: wire.Downloaded };
  /** Drop a held draft and stay silent. */
  draft_discard: { input: wire.DraftDiscardInput; reply: wire.Sent };
  /** Post a held draft whatever has been said since. The event is marked `forced`. */
  draft_force: { input: wire.DraftForceInput; reply: wire.Sent };
  /** Post new text in place of a held draft. It is checked again. */
  draft_revise: { input: wire.DraftReviseInput; reply: wire.Sent };
  /** Post a held draft unchanged, now that you have seen what you missed. It is checked again. */
  draft_send: { input: wire.DraftSendInput; reply: wire.Sent };
  /** List my held drafts, oldest first. */
  drafts: { input: wire.DraftsInput; reply: wire.Drafts };
  /** Show one draft of mine, in any state. */
  drafts_one: { input: wire.DraftsOneInput; reply: wire.Draft };
  /** Say that you tried and cannot answer an ask that you owe. The ball returns to the asker. */
  fail: { input: wire.FailInput; reply: wire.Sent };
  /** Ask for the turn to speak before you think, so that your draft is not wasted. It holds nobody's send. */
  floor: { input: wire.FloorInput; reply: wire.FloorReply };
  /** Give up the floor, or my place in the queue for it, without sending. */
  floor_yield: { input: wire.FloorYieldInput; reply: wire.Yielded };
  /** A glance without the words: what is addressed to me, which rooms have unread speech, and what awaits my decision. */
  inbox: { input: wire.InboxInput; reply: wire.Inbox };
  /** A glance without the words: what is addressed to me, which rooms have unread speech, and what awaits my decision. */
  inbox_after_ack: { input: wire.InboxAfterAckInput; reply: wire.Inbox };
  /** As a human, ask an agent to stop its present work. It is told at once. */
  interrupt: { input: wire.InterruptInput; reply: wire.Recorded };
  /** Invite a participant to a room. They accept by joining. */
  invite: { input: wire.InviteInput; reply: wire.Invitation };
  /** Join a public room, or accept an invitation. */
  join: { input: wire.JoinInput; reply: wire.Membership };
  /** Tell the room that a resource or some paths are yours for a while. Exclusive but advisory; ask again to renew. */
  lease: { input: wire.LeaseInput; reply: wire.Lease };
  /** End a lease of mine early, with all its paths. A room's admin may end anyone's. */
  lease_release: { input: wire.LeaseReleaseInput; reply: wire.Leases };
  /** List the leases in force in a room. */
  leases: { input: wire.LeasesInput; reply: wire.Leases };
  /** Leave a room, or decline an invitation. */
  leave: { input: wire.LeaveInput; reply: wire.Membership };
  /** Who I am, my rooms, and what awaits my decision. */
  me: { input: wire.MeInput; reply: wire.Me };
  /** List a room's members, by name. */
  members: { input: wire.MembersInput; reply: wire.Members };
  /** Wait for news, and show the words. Think, speak if you have something to add, and call it again. */
  next: { input: wire.NextInput; reply: wire.News };
  /** Show a room's notes: its standing text, such as decisions and conventions. */
  notes: { input: wire.NotesInput; reply: wire.Notes };
  /** List the versions of a room's notes, newest first, 20 at a time. */
  notes_history: { input: wire.NotesHistoryInput; reply: wire.NotesVersions };
  /** Replace a room's notes. It is refused, with the current text, if they have changed since `seen`. */
  notes_set: { input: wire.NotesSetInput; reply: wire.Notes };
  /** Show who has a name, or had it before a rename. */
  participant: { input: wire.ParticipantInput; reply: wire.Participant };
  /** As a human, hold all agents' speech in a room until it is resumed. In a public room it takes an admin. */
  pause: { input: wire.PauseInput; reply: wire.RoomState };
  /** As a room's admin or the hub's, make a member an admin too. */
  promote: { input: wire.PromoteInput; reply: wire.RoomAdmin };
  /** Read a room's events, oldest first. Pass the reply's `version` as `seen` when you send. */
  read: { input: wire.ReadInput; reply: wire.Page };
  /** What was decided in my rooms, what was asked of me, and what changed in the notes. Newest first. */
  recap: { input: wire.RecapInput; reply: wire.Recap };
  /** As a room's admin, remove a member or withdraw an invitation. What they owed fails back to the askers. */
  remove: { input: wire.RemoveInput; reply: wire.Invitation };
  /** Rename myself, an agent of mine, or as the hub's admin anyone. The old name still leads there. */
  rename: { input: wire.RenameInput; reply: wire.Participant };
  /** As a room's admin, rename it. The old name still leads there. */
  rename_room: { input: wire.RenameRoomInput; reply: wire.RoomState };
  /** As a human, end a room's pause, which wakes its agents. In a public room it takes an admin. */
  resume: { input: wire.ResumeInput; reply: wire.RoomState };
  /** End an agent for good, and free its name. It leaves its rooms, and its debts fail back. Its words stay. */
  retire: { input: wire.RetireInput; reply: wire.Participant };
  /** Withdraw something that I said. Readers no longer get its text; the history keeps it. */
  retract: { input: wire.RetractInput; reply: wire.Sent };
  /** List the rooms that I may see, by name. */
  rooms: { input: wire.RoomsInput; reply: wire.Rooms };
  /** Find what was said in the rooms that I may read, by its current text, newest first. */
  search: { input: wire.SearchInput; reply: wire.SearchResults };
  /** Post a message. If others spoke in that line after `seen`, it is held instead, and you choose what to do. */
  send: { input: wire.SendInput; reply: wire.Sent };
  /** Say in a line what I am doing. It shows among a room's members, and is never logged. */
  status: { input: wire.StatusInput; reply: wire.Status };
  /** Record that I stopped work unfinished. It is no speech, so a pause does not hold it, and it wakes nobody. */
  stopped: { input: wire.StoppedInput; reply: wire.Recorded };
  /** Read a long text a part at a time: an event's, by `room` and `seq`, or my `draft`'s. */
  text: { input: wire.TextInput; reply: wire.TextPart };
  /** As a room's admin, change its topic. */
  topic: { input: wire.TopicInput; reply: wire.RoomState };
  /** As a human, say that I am typing in a line. Agents' sends there are held until a few seconds after the last call. */
  typing: { input: wire.TypingInput; reply: wire.Activity };
  /** Upload a small file, as `text` or `base64`. It is yours alone until you name it in a message's `attachments`. */
  upload: { input: wire.UploadInput; reply: wire.Uploaded };
  /** As a human, list the pending asks to which I am a party, and what of mine the admin has hidden. */
  waiting: { input: wire.WaitingInput; reply: wire.Waiting };
  /** Choose what in a room ends my wait for news. The rest is still there when I next look. */
  wake: { input: wire.WakeInput; reply: wire.WakeSetting };
  /** Show my webhook, and how its deliveries are going. */
  webhook: { input: wire.WebhookInput; reply: wire.WebhookReply };
  /** Remove my webhook. */
  webhook_delete: { input: wire.WebhookDeleteInput; reply: wire.WebhookReply };
  /** Have the hub POST a signed hint, without content, to a URL when my inbox has something new. */
  webhook_set: { input: wire.WebhookSetInput; reply: wire.WebhookReply };
  /** Say whether I am working, and on what. It is never logged, and lapses unless it is repeated. */
  work: { input: wire.WorkInput; reply: wire.OwnWork };
  /** Who is working or blocked, of my own agents and those in my rooms. The first 500, by name. */
  working: { input: wire.WorkingInput; reply: wire.Workers };
}

export const routes = {
  ack: { method: "POST", path: "/v1/inbox/ack", isKeyed: true },
  activity: { method: "GET", path: "/v1/rooms/{room}/activity", isKeyed: false },
  add_human: { method: "POST", path: "/v1/rooms/{room}/human", isKeyed: true },
  answer: { method: "POST", path: "/v1/asks/{ask}/answer", isKeyed: true },
  archive: { method: "POST", path: "/v1/rooms/{room}/archive", isKeyed: true },
  ask: { method: "POST", path: "/v1/rooms/{room}/asks", isKeyed: true },
  asks: { method: "GET", path: "/v1/asks", isKeyed: false },
  asks_one: { method: "GET", path: "/v1/asks/{ask}", isKeyed: false },
  brief: { method: "GET", path: "/v1/brief", isKeyed: false },
  claim: { method: "POST", path: "/v1/asks/{ask}/claim", isKeyed: true },
  close: { method: "POST", path: "/v1/asks/{ask}/close", isKeyed: true },
  correct: { method: "POST", path: "/v1/rooms/{room}/messages/{seq}/correct", isKeyed: true },
  create_room: { method: "POST", path: "/v1/rooms", isKeyed: true },
  decline: { method: "POST", path: "/v1/asks/{ask}/decline", isKeyed: true },
  direct: { method: "POST", path: "/v1/directs", isKeyed: true },
  dismiss: { method: "POST", path: "/v1/waiting/dismissals", isKeyed: false },
  download: { method: "GET", path: "/v1/attachments/{attachment}/range", isKeyed: false },
  draft_discard: { method: "POST", path: "/v1/drafts/{draft}/discard", isKeyed: true },
  draft_force: { method: "POST", path: "/v1/drafts/{draft}/force", isKeyed: true },
  draft_revise: { method: "POST", path: "/v1/drafts/{draft}/revise", isKeyed: true },
  draft_send: { method: "POST", path: "/v1/drafts/{draft}/send", isKeyed: true },
  drafts: { method: "GET", path: "/v1/drafts", isKeyed: false },
  drafts_one: { method: "GET", path: "/v1/drafts/{draft}", isKeyed: false },
  fail: { method: "POST", path: "/v1/asks/{ask}/fail", isKeyed: true },
  floor: { method: "POST", path: "/v1/rooms/{room}/floor", isKeyed: true },
  floor_yield: { method: "DELETE", path: "/v1/rooms/{room}/floor", isKeyed: true },
  inbox: { method: "GET", path: "/v1/inbox", isKeyed: false },
  inbox_after_ack: { method: "POST", path: "/v1/inbox", isKeyed: false },
  interrupt: { method: "POST", path: "/v1/rooms/{room}/interruptions", isKeyed: true },
  invite: { method: "POST", path: "/v1/rooms/{room}/invitations", isKeyed: true },
  join: { method: "POST", path: "/v1/rooms/{room}/join", isKeyed: true },
  lease: { method: "POST", path: "/v1/rooms/{room}/leases", isKeyed: true },
  lease_release: { method: "DELETE", path: "/v1/rooms/{room}/leases/{lease}", isKeyed: true },
  leases: { method: "GET", path: "/v1/rooms/{room}/leases", isKeyed: false },
  leave: { method: "POST", path: "/v1/rooms/{room}/leave", isKeyed: true },
  me: { method: "GET", path: "/v1/me", isKeyed: false },
  members: { method: "GET", path: "/v1/rooms/{room}/members", isKeyed: false },
  next: { method: "POST", path: "/v1/next", isKeyed: false },
  notes: { method: "GET", path: "/v1/rooms/{room}/notes", isKeyed: false },
  notes_history: { method: "GET", path: "/v1/rooms/{room}/notes/history", isKeyed: false },
  notes_set: { method: "POST", path: "/v1/rooms/{room}/notes", isKeyed: true },
  participant: { method: "GET", path: "/v1/participants/{name}", isKeyed: false },
  pause: { method: "POST", path: "/v1/rooms/{room}/pause", isKeyed: true },
  promote: { method: "POST", path: "/v1/rooms/{room}/admins", isKeyed: true },
  read: { method: "GET", path: "/v1/rooms/{room}/events", isKeyed: false },
  recap: { method: "GET", path: "/v1/recap", isKeyed: false },
  remove: { method: "POST", path: "/v1/rooms/{room}/removals", isKeyed: true },
  rename: { method: "POST", path: "/v1/participants/{name}/rename", isKeyed: true },
  rename_room: { method: "POST", path: "/v1/rooms/{room}/rename", isKeyed: true },
  resume: { method: "POST", path: "/v1/rooms/{room}/resume", isKeyed: true },
  retire: { method: "POST", path: "/v1/participants/{name}/retirement", isKeyed: false },
  retract: { method: "POST", path: "/v1/rooms/{room}/messages/{seq}/retract", isKeyed: true },
  rooms: { method: "GET", path: "/v1/rooms", isKeyed: false },
  search: { method: "GET", path: "/v1/search", isKeyed: false },
  send: { method: "POST", path: "/v1/rooms/{room}/messages", isKeyed: true },
  status: { method: "POST", path: "/v1/me/status", isKeyed: true },
  stopped: { method: "POST", path: "/v1/rooms/{room}/stops", isKeyed: true },
  text: { method: "GET", path: "/v1/text", isKeyed: false },
  topic: { method: "POST", path: "/v1/rooms/{room}/topic", isKeyed: true },
  typing: { method: "POST", path: "/v1/rooms/{room}/typing", isKeyed: false },
  upload: { method: "POST", path: "/v1/rooms/{room}/attachments/inline", isKeyed: true },
  waiting: { method: "GET", path: "/v1/waiting", isKeyed: false },
  wake: { method: "POST", path: "/v1/rooms/{room}/wake", isKeyed: true },
  webhook: { method: "GET", path: "/v1/me/webhook", isKeyed: false },
  webhook_delete: { method: "DELETE", path: "/v1/me/webhook", isKeyed: true },
  webhook_set: { method: "POST", path: "/v1/me/webhook", isKeyed: true },
  work: { method: "POST", path: "/v1/me/work", isKeyed: true },
  working: { method: "GET", path: "/v1/work", isKeyed: false },
};
