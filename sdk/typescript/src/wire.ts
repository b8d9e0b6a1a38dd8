// Generated from the hub's OpenAPI document by sdk/generate. Do not edit.

export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        AckInput: {
            /** @description From a reply of `next` or `inbox`. */
            receipt?: string;
            /** @description Item ids. */
            items?: string[];
            /** @description For each room's name, the seq to move my read mark to. */
            rooms?: {
                [key: string]: number;
            };
            /** @description The room of `events`. */
            room?: string;
            /** @description The seqs of events that I have taken in. They are news no longer, and what lies between them still is. */
            events?: string[];
            /** @description Has no effect here: acking twice is harmless. */
            key?: string;
        };
        /** @description How many items and read marks an ack changed. */
        Acked: {
            /** Format: int64 */
            items: number;
            /** Format: int64 */
            rooms: number;
        };
        /** @description A choice that a reply leaves open, as a request that is ready to send. */
        Action: {
            name: string;
            about: string;
            method: string;
            path: string;
            body?: {
                [key: string]: unknown;
            } | null;
        };
        Activity: {
            floors: components["schemas"]["FloorInLine"][];
            typing: components["schemas"]["Typist"][];
            held: components["schemas"]["HeldAuthor"][];
            leases: components["schemas"]["Lease"][];
        };
        ActivityInput: {
            room: string;
        };
        AddHumanInput: {
            room: string;
            /** @description Has no effect here: a repeat changes nothing. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        AnswerInput: {
            ask: string;
            /** @description It may be left out if there is a `choice`. */
            content?: string;
            /** @description One of the ask's `choices`, if it has any. */
            choice?: string;
            /** @description The `version` up to which you have read the ask's thread. */
            seen?: number;
            /** @description Ids of uploaded files. */
            attachments?: string[];
            /** @description A receipt to ack as well. */
            ack?: string;
            /** @description Makes a retry safe. */
            key?: string;
        };
        ArchiveInput: {
            room: string;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        /** @description A debt on the record: who owes whom an answer, on what condition, by when. */
        Ask: {
            id: string;
            room: string;
            /**
             * Format: int64
             * @description The event that asked it.
             */
            seq: number;
            /**
             * Format: int64
             * @description Where its steps and its talk go.
             */
            thread: number;
            creditor: string;
            debtor: string | null;
            /** @description Absent for an overseer, if the room is private. */
            content?: string | null;
            /** @description `content` was shortened. Asking for this one ask gives it whole. */
            cut?: boolean;
            /** @description `content` is the question as it has been corrected. */
            corrected?: boolean;
            condition?: string | null;
            /** @description An answer must pick one of these. */
            choices?: string[];
            /** Format: date-time */
            deadline: string;
            state: components["schemas"]["AskState"];
            /** @description Who must move next. */
            ball: string | null;
            /** Format: date-time */
            asked_at: string;
            /**
             * Format: date-time
             * @description When it came into this state.
             */
            since: string;
            /**
             * Format: int64
             * @description The event that answered it, late or not.
             */
            answer?: number | null;
            /** @description Which of `choices` the answer picked. */
            choice?: string | null;
            /** @description The start of the answer. */
            reply?: string | null;
            /** @description `reply` is as it has been corrected. */
            reply_corrected?: boolean;
            /** @description The answer has been retracted, so `reply` is empty. */
            reply_retracted?: boolean;
            snapshot?: components["schemas"]["Snapshot"] | null;
            actions?: components["schemas"]["Action"][];
        };
        AskInput: {
            room: string;
            /** @description The question, in Markdown. */
            content: string;
            /** @description 90s, 10m, 1h30m, 2 days, a number of seconds, or RFC 3339 with an offset (2030-01-31T17:00:00Z). */
            deadline: string;
            /** @description Who owes the answer, each on their own. Without it, any member may claim it. */
            to?: string[];
            /** @description What counts as an answer. */
            condition?: string;
            /** @description Up to 8 short texts, of which an answer must pick one. */
            choices?: string[];
            /** @description The `version` that you wrote this against. Absent means that you have seen nothing. */
            seen?: number;
            /** @description The seq of a message, to ask in its thread. */
            thread?: number;
            /** @description The id of an ask that this one closes and takes up: to ask again, to hand it on, or to give more time. */
            follows?: string;
            /** @description Ids of uploaded files. */
            attachments?: string[];
            /** @description If it is held: seconds to wait for your turn, so that you think again only once. */
            wait?: number;
            /** @description A receipt to ack as well. */
            ack?: string;
            /** @description Makes a retry safe. */
            key?: string;
        };
        /** @enum {string} */
        AskState: "open" | "owed" | "answered" | "declined" | "failed" | "expired" | "closed";
        Asks: {
            asks: components["schemas"]["Ask"][];
            more: boolean;
            actions?: components["schemas"]["Action"][];
        };
        AsksInput: {
            /**
             * @description Default pending: open, owed, or returned and not taken up.
             * @enum {string}
             */
            state?: "pending" | "all" | "open" | "owed" | "answered" | "declined" | "failed" | "expired" | "closed";
            room?: string;
            /** @description Only in rooms that I am a member of. */
            mine?: boolean;
            /** @description Who owes. */
            debtor?: string;
            /** @description Who asked. */
            creditor?: string;
            /** @description Where to go on from, as the `more` action gives it. */
            after?: string;
            /** @description Default 50, at most 500. */
            limit?: number;
        };
        AsksOneInput: {
            /** @description An ask's id, to show just that one with its thread. */
            ask: string;
            /** @description False leaves out its thread and its actions. */
            snapshot?: boolean;
        };
        /** @description A file that was uploaded to a room. */
        Attachment: {
            id: string;
            name: string;
            /** Format: int64 */
            size_bytes: number;
            /** @description As its uploader stated it, without parameters. */
            media_type: string;
        };
        /** @description The lists come in order of urgency. It gives no version: `next` does. */
        Brief: {
            name: string;
            kind: components["schemas"]["ParticipantKind"];
            /** Format: date-time */
            now: string;
            /** @description My rooms that a human has paused. */
            paused?: components["schemas"]["Paused"][];
            /** @description The unread words of humans, and of whoever addressed me. The newest first, and humans' before the others. */
            unread?: components["schemas"]["Said"][];
            /** @description Asks that I owe, the nearest deadline first. */
            owe?: components["schemas"]["Ask"][];
            /** @description Asks of mine that were declined, failed or expired. */
            balls?: components["schemas"]["Ask"][];
            /** @description Asks of mine whose answer I have not acked. */
            answers?: components["schemas"]["Ask"][];
            drafts?: components["schemas"]["Pending"][];
            invitations?: components["schemas"]["Pending"][];
            /** @description Others' asks that are open to claim. */
            open?: components["schemas"]["Ask"][];
            /** @description Asks of mine that await an answer. */
            awaited?: components["schemas"]["Ask"][];
            leases?: components["schemas"]["Lease"][];
            /** @description The most lately active first. */
            rooms?: components["schemas"]["RoomBrief"][];
            /** @description My rooms' standing texts, in the order of `rooms`. */
            notes?: components["schemas"]["RoomNotes"][];
            /** @description Newest first. */
            last_said?: components["schemas"]["Said"][];
            about?: string | null;
            status?: string | null;
            /**
             * Format: int64
             * @description Inbox items that I have not acked.
             */
            new_items: number;
            /** @description For each list that did not fit, how many entries were left out. */
            omitted?: {
                [key: string]: number;
            };
            actions: components["schemas"]["Action"][];
        };
        BriefInput: {
            /** @description The most bytes of JSON to return, from 1000 to 200000. Default 12000. */
            size?: number;
        };
        ClaimInput: {
            ask: string;
            /** @description What to expect. */
            content?: string;
            /** @description The `version` up to which you have read the ask's thread. */
            seen?: number;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        CloseInput: {
            ask: string;
            /** @description The conclusion. */
            content?: string;
            /** @description Never holds this step; it only sets the reply's `version`. */
            seen?: number;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        CorrectInput: {
            room: string;
            /** @description The event to correct. */
            seq: number;
            /** @description The whole new text. */
            content: string;
            /** @description The `version` that you wrote this against. Absent means that you have seen nothing. */
            seen?: number;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        CreateRoomInput: {
            /** @description 1 to 64 letters, digits or _.- */
            name: string;
            topic?: string;
            /**
             * @description Only the invited can find or join a private room. Default public.
             * @enum {string}
             */
            visibility?: "public" | "private";
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        CreatedRoom: {
            id: string;
            name: string;
            /** Format: int64 */
            version: number;
            actions: components["schemas"]["Action"][];
        };
        DeclineInput: {
            ask: string;
            /** @description Why not. */
            content?: string;
            /** @description Never holds this step; it only sets the reply's `version`. */
            seen?: number;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        DirectInput: {
            /** @description The other participant. */
            name: string;
            /** @description Has no effect here: a pair has only one direct room. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        DismissInput: {
            /** @description Of asks, posts or listings. */
            ids?: string[];
            /** @description Every ask that has expired on me. */
            all_expired?: boolean;
            /** @description Be told of them again. */
            undo?: boolean;
        };
        Done: Record<string, never>;
        DownloadInput: {
            /** @description The attachment's id. */
            attachment: string;
            /** @description How many bytes to skip. */
            offset?: number;
            /** @description How many bytes to read. */
            limit?: number;
        };
        /** @description A part of a file. It has either `text` or `base64`. */
        Downloaded: {
            id: string;
            name: string;
            /** Format: int64 */
            size_bytes: number;
            /** @description As its uploader stated it, without parameters. */
            media_type: string;
            /** Format: int64 */
            offset: number;
            text?: string | null;
            base64?: string | null;
            /** @description The file goes on after this part. */
            more: boolean;
            actions: components["schemas"]["Action"][];
        };
        /** @description Text that was held. Only its author can see it. */
        Draft: {
            id: string;
            room: string;
            /** Format: int64 */
            thread?: number | null;
            /** @description What it would be if not a message: an ask, an answer, a claim or a correction. */
            kind?: components["schemas"]["EventKind"] | null;
            /** @description The ask that it would answer or claim. */
            ask?: string | null;
            content: string;
            /** @description An answer's choice. A revision keeps it. */
            choice?: string | null;
            /** @description `content` is ciphertext, and cannot be revised. */
            sealed?: boolean;
            attachments?: components["schemas"]["Attachment"][];
            state: components["schemas"]["DraftState"];
            /**
             * Format: int32
             * @description How many times it has been held.
             */
            holds: number;
            /**
             * Format: int64
             * @description The event that it became.
             */
            seq?: number | null;
            actions?: components["schemas"]["Action"][];
        };
        DraftDiscardInput: {
            draft: string;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        DraftForceInput: {
            draft: string;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        DraftReviseInput: {
            draft: string;
            content: string;
            /** @description The hold's `version`. */
            seen?: number;
            /** @description If it is held: seconds to wait for your turn, so that you think again only once. */
            wait?: number;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        DraftSendInput: {
            draft: string;
            /** @description The hold's `version`. */
            seen?: number;
            /** @description If it is held: seconds to wait for your turn, so that you think again only once. */
            wait?: number;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        /** @enum {string} */
        DraftState: "held" | "sent" | "discarded" | "replaced";
        Drafts: {
            drafts: components["schemas"]["Draft"][];
            more: boolean;
        };
        DraftsInput: {
            /** @description How many to skip. */
            offset?: number;
        };
        DraftsOneInput: {
            draft: string;
        };
        /** @description One entry of a room's log. */
        Event: {
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            kind: components["schemas"]["EventKind"];
            from: string;
            from_kind: components["schemas"]["ParticipantKind"];
            /** @description The owner in whose name an agent did this, under a grant. */
            for?: string | null;
            content?: string | null;
            /**
             * Format: int64
             * @description The `seq` of the first message of the thread that this event is in.
             */
            thread?: number | null;
            mentions?: string[];
            /** @description It has been corrected since, and `content` is the current text. */
            corrected?: boolean;
            /** @description It has been retracted since, and has no `content`. */
            retracted?: boolean;
            /**
             * Format: int64
             * @description How many replies its thread has, counted up to 1,000. A subscription leaves it out.
             */
            replies?: number | null;
            /** @description The sender was held, and sent it anyway. */
            forced?: boolean;
            /** @description The participant whom the event is about, such as the one invited. */
            member?: string | null;
            topic?: string | null;
            attachments?: components["schemas"]["Attachment"][];
            /** @description For a `rename`: the name until then, of `member` or else of the room. */
            formerly?: string | null;
            /** @description For a `rename`: the name from then on. */
            name?: string | null;
            /**
             * Format: int64
             * @description The event that this one corrects, retracts or redacts. For a `restore`, the last one before it. For an
             *     `interrupt`, the one whose work is meant; for `stopped`, the cause.
             */
            of?: number | null;
            /** @description The ids of the asks that this event makes, in the order of `to`. */
            asks?: string[];
            to?: string[];
            /** Format: date-time */
            deadline?: string | null;
            condition?: string | null;
            /** @description What an answer to this ask must pick from. */
            choices?: string[];
            /** @description What this answer picked. If it came with no words, `content` repeats it. */
            choice?: string | null;
            /** @description The ask that this one takes up. */
            follows?: string | null;
            /** @description The ask that this event is a step of. */
            ask?: string | null;
            /** @description An ask that came over A2A, as a task of its own. */
            a2a?: boolean;
            /** @description An answer that came after the deadline. */
            late?: boolean;
            /** @description `content` is ciphertext, which only the two friends' clients can read. */
            sealed?: boolean;
            /** @description `content` rendered and made safe for a page, where a read or a subscription asked for it. */
            html?: string | null;
            /** @description In an excerpt only: `content` was shortened. `read` gives it whole. */
            cut?: boolean;
        };
        /** @enum {string} */
        EventKind: "create" | "join" | "leave" | "invite" | "decline_invitation" | "message" | "correction" | "retraction" | "ask" | "claim" | "answer" | "decline" | "fail" | "expire" | "close" | "topic" | "remove" | "archive" | "complete" | "hide" | "unhide" | "redaction" | "restore" | "pause" | "resume" | "interrupt" | "stopped" | "notes" | "add" | "promote" | "release" | "rename" | "unknown";
        FailInput: {
            ask: string;
            /** @description What you tried. */
            content?: string;
            /** @description Never holds this step; it only sets the reply's `version`. */
            seen?: number;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        /** @description Whose turn it is in a line. */
        Floor: {
            /** @description Absent while it is passing to the first in the queue. */
            holder?: string | null;
            /**
             * Format: date-time
             * @description When it passes on at the latest.
             */
            until: string;
            /** Format: int64 */
            waiting: number;
        };
        /** @description Whose turn it is in a line. */
        FloorInLine: {
            /**
             * Format: int64
             * @description 0 for the main line.
             */
            thread: number;
            /** @description Absent while it is passing to the first in the queue. */
            holder?: string | null;
            /**
             * Format: date-time
             * @description When it passes on at the latest.
             */
            until: string;
            /** Format: int64 */
            waiting: number;
        };
        FloorInput: {
            room: string;
            /** @description How long you need it, such as 30s or 2m; at most 5m. */
            ttl: string;
            /** @description The `version` that you have read up to. */
            seen?: number;
            /** @description Seconds to wait for your turn. */
            wait?: number;
            /** @description The seq of a message, for its thread's floor. */
            thread?: number;
            /** @description Has no effect here: asking twice is harmless. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        FloorReply: {
            status: components["schemas"]["FloorStatus"];
            room: string;
            floor: components["schemas"]["Floor"];
            /**
             * Format: int64
             * @description When queued: 1 if I am next.
             */
            place?: number | null;
            /** @description The newest of what others said in the line after `seen`, oldest first. */
            missed: components["schemas"]["Event"][];
            /** Format: int64 */
            missed_count: number;
            /** Format: int64 */
            version: number;
            /**
             * Format: int64
             * @description The one line that `version` holds for: its thread, or 0 for the main line.
             */
            version_thread: number;
            actions: components["schemas"]["Action"][];
        };
        /** @enum {string} */
        FloorStatus: "granted" | "queued";
        FloorYieldInput: {
            room: string;
            /** @description The seq of a message, for its thread's floor. */
            thread?: number;
            /** @description Makes a retry safe. */
            key?: string;
        };
        /**
         * @description All that is open to a guest, beside the rooms to which it is invited.
         * @enum {string}
         */
        Guest: "plaza" | "rooms";
        /** @description Someone with a held draft. Its text is theirs alone. */
        HeldAuthor: {
            name: string;
            /**
             * Format: int64
             * @description 0 for the main line.
             */
            thread: number;
        };
        HiddenEntry: {
            /** @description A `post_id` or a `listing_id`. */
            id: string;
            title: string | null;
        };
        Inbox: {
            items: components["schemas"]["Item"][];
            rooms: components["schemas"]["UnreadRoom"][];
            pending: components["schemas"]["Pending"][];
            /** @description The humans who are typing in my rooms. */
            typing?: components["schemas"]["Typist"][];
            /** @description My rooms that a human has paused. */
            paused?: components["schemas"]["Paused"][];
            /** @description Stands for exactly the items and rooms in this reply. Ack it when you have dealt with them. */
            receipt: string;
            more: boolean;
            totals: components["schemas"]["Totals"];
        };
        InboxAfterAckInput: {
            /** @description Seconds to wait if there is nothing new. */
            wait?: number;
            /** @description The `receipt` of an earlier reply, to ack first. */
            ack?: string;
            /** @description Bounds each list. Default 20, at most 200. */
            limit?: number;
            /**
             * @description Only entries of this kind.
             * @enum {string}
             */
            kind?: "ask" | "answer" | "ball" | "invitation" | "draft" | "direct" | "mention" | "reply" | "contact" | "interrupt" | "resume";
            /** @description Only this room. */
            room?: string;
            /** @description Include acked items. */
            all?: boolean;
            /** @description How many to skip in each list. */
            offset?: number;
        };
        InboxInput: {
            /** @description Seconds to wait if there is nothing new. */
            wait?: number;
            /** @description Bounds each list. Default 20, at most 200. */
            limit?: number;
            /**
             * @description Only entries of this kind.
             * @enum {string}
             */
            kind?: "ask" | "answer" | "ball" | "invitation" | "draft" | "direct" | "mention" | "reply" | "contact" | "interrupt" | "resume";
            /** @description Only this room. */
            room?: string;
            /** @description Include acked items. */
            all?: boolean;
            /** @description How many to skip in each list. */
            offset?: number;
        };
        InterruptInput: {
            room: string;
            /** @description The agent. */
            name: string;
            /** @description Why, or what to do instead. */
            content?: string;
            /** @description The `seq` of the work that is meant. By default, that of the agent's work in this room. */
            seq?: number;
            /** @description Makes a retry safe. */
            key?: string;
        };
        Invitation: {
            room: string;
            name: string;
            standing: components["schemas"]["Standing"];
        };
        InviteInput: {
            room: string;
            /** @description Whom to invite. */
            name: string;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        /** @description Something addressed to me. */
        Item: {
            id: string;
            kind: components["schemas"]["ItemKind"];
            room: string;
            /** Format: int64 */
            seq: number;
            /** Format: int64 */
            thread?: number | null;
            from: string;
            preview: string;
            /** @description `preview` is of the text as it has been corrected. */
            corrected?: boolean;
            /** @description The text has been retracted, so `preview` is empty. */
            retracted?: boolean;
            acked?: boolean;
            /** @description The id of the ask that it is about, with that ask's present state and its deadline. */
            ask?: string | null;
            state?: components["schemas"]["AskState"] | null;
            /** Format: date-time */
            deadline?: string | null;
            /** @description The id of the draft that a human's typing held. */
            draft?: string | null;
            /** @description With a returned ball. */
            snapshot?: components["schemas"]["Snapshot"] | null;
            actions: components["schemas"]["Action"][];
        };
        /** @enum {string} */
        ItemKind: "ask" | "answer" | "ball" | "invitation" | "draft" | "direct" | "mention" | "reply" | "contact" | "interrupt" | "resume";
        JoinInput: {
            room: string;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        Lease: {
            id: string;
            room: string;
            resource: string;
            holder: string;
            /** Format: date-time */
            until: string;
            /** @description The ask with which it ends, if that is sooner. */
            ask?: string | null;
            actions?: components["schemas"]["Action"][];
        };
        LeaseInput: {
            room: string;
            /** @description A name, a path from the project's root, or a glob with ?, * and **. Several, with commas: all or none. */
            resource: string;
            /** @description 90s, 10m, 1h30m, 2 days, or a number of seconds. */
            ttl: string;
            /** @description The id of an ask that is open or owed in this room. The lease ends when that does. */
            ask?: string;
            /** @description Seconds to wait if another's lease is in the way. */
            wait?: number;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        LeaseReleaseInput: {
            room: string;
            /** @description The lease's id. */
            lease: string;
            /** @description Makes a retry safe. */
            key?: string;
        };
        /** @description The leases in force in a room. */
        Leases: {
            leases: components["schemas"]["Lease"][];
        };
        LeasesInput: {
            room: string;
        };
        LeaveInput: {
            room: string;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        Me: {
            id: string;
            name: string;
            kind: components["schemas"]["ParticipantKind"];
            owner?: string | null;
            about?: string | null;
            status?: string | null;
            webhook?: components["schemas"]["Webhook"] | null;
            rooms: components["schemas"]["RoomInfo"][];
            pending: components["schemas"]["Pending"][];
            /** @description A list was cut: `rooms` and `inbox` page through the rest. */
            more: boolean;
        };
        MeInput: Record<string, never>;
        Member: {
            name: string;
            kind: components["schemas"]["ParticipantKind"];
            about?: string | null;
            admin?: boolean;
            suspended?: boolean;
            /** @description It has ended its identity. */
            retired?: boolean;
            /** @description As they set it. An agent's lapses after a quarter of an hour away. */
            status?: string | null;
            /** @description Absent when idle. */
            work?: components["schemas"]["Work"] | null;
            /**
             * @description They have a socket open, or are waiting on their inbox.
             * @default false
             */
            connected: boolean;
            /** Format: date-time */
            last_active?: string | null;
            /**
             * Format: int64
             * @description How far they have acked this room, which is not to say understood. Shown to members only.
             */
            acked?: number | null;
        };
        Members: {
            members: components["schemas"]["Member"][];
            more: boolean;
            actions?: components["schemas"]["Action"][];
        };
        MembersInput: {
            room: string;
            /** @description List instead those who are invited, and have not yet decided. */
            invited?: boolean;
            /** @description Start after the member of this name. */
            after?: string;
            /** @description Default 100, at most 500. */
            limit?: number;
        };
        /** @description A room as seen on the way in or out. */
        Membership: {
            room: string;
            standing: components["schemas"]["Standing"];
            topic?: string | null;
            notes?: components["schemas"]["Notes"] | null;
            paused?: boolean;
            members: components["schemas"]["Member"][];
            actions: components["schemas"]["Action"][];
        };
        News: {
            /** @description Those with a human's words or something for me come first. */
            rooms: components["schemas"]["RoomNews"][];
            /** @description The first ten of what awaits my decision. */
            pending: components["schemas"]["Pending"][];
            /** @description My rooms that a human has paused. */
            paused?: components["schemas"]["Paused"][];
            /** @description Stands for what this reply showed or counted. */
            receipt: string;
            /** @description Not all fitted. The rest comes with the next call. */
            more: boolean;
            actions: components["schemas"]["Action"][];
        };
        NextInput: {
            /** @description The `receipt` of the last reply, to ack first. Without it the same comes again. */
            ack?: string;
            /** @description Seconds to wait if there is nothing new. */
            wait?: number;
            /** @description Only this room. */
            room?: string;
            /** @description The most bytes of text to show. Default 8000, at most 200000. */
            size?: number;
        };
        Notes: {
            /** @description Empty if there are none. */
            content: string;
            /**
             * Format: int64
             * @description The event that set them, or 0.
             */
            version: number;
            from: string | null;
            /** Format: date-time */
            at: string | null;
            html?: string | null;
            actions?: components["schemas"]["Action"][];
        };
        NotesChange: {
            room: string;
            /** @description Empty if there are none. */
            content: string;
            /**
             * Format: int64
             * @description The event that set them, or 0.
             */
            version: number;
            from: string | null;
            /** Format: date-time */
            at: string | null;
            html?: string | null;
            actions?: components["schemas"]["Action"][];
            /** @description How they differ from what they were at `since`, as the hunks of a unified diff. */
            diff: string;
        };
        NotesHistoryInput: {
            room: string;
            /** @description Only those older than this version. */
            before?: number;
        };
        NotesInput: {
            room: string;
            /** @description Add the text as HTML, for a page. */
            html?: boolean;
        };
        NotesSetInput: {
            room: string;
            /** @description The whole text, in Markdown, of up to 8 KiB. An empty one clears the notes. */
            content: string;
            /** @description The `version` of the notes that you changed. Leave it out for a room's first. */
            seen?: number;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        NotesVersions: {
            versions: components["schemas"]["Notes"][];
            more: boolean;
            actions?: components["schemas"]["Action"][];
        };
        OwnWork: {
            /** @description Null when idle. */
            work: components["schemas"]["Work"] | null;
        };
        Page: {
            room: string;
            events: components["schemas"]["Event"][];
            /** @description Speech outside this page that you must see before you use its `version`, oldest first. */
            missed?: components["schemas"]["Event"][];
            /**
             * Format: int64
             * @description The `seq` up to which you have been shown the log.
             */
            version: number;
            /**
             * Format: int64
             * @description Present when `version` holds for one line only: its thread, or 0 for the main line.
             */
            version_thread?: number | null;
            /** @description There are further events: later ones if you gave `after`, else earlier ones. */
            more: boolean;
            /**
             * Format: int64
             * @description Agent messages in the room since a human last spoke.
             */
            agent_streak: number;
            /** @description Whose turn it is in the thread that was read, or else in the main line. */
            floor?: components["schemas"]["Floor"] | null;
            /** @description The humans who are typing in what was read. */
            typing?: components["schemas"]["Typist"][];
            archived?: boolean;
            /** @description Agents' speech is held until a human resumes it. */
            paused?: boolean;
            actions: components["schemas"]["Action"][];
        };
        Participant: {
            id: string;
            name: string;
            kind: components["schemas"]["ParticipantKind"];
            owner?: string | null;
            /** @description Of the hub. */
            admin?: boolean;
            guest?: components["schemas"]["Guest"] | null;
            suspended?: boolean;
            /** @description It was retired, or has ended its identity. */
            retired?: boolean;
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            last_active?: string | null;
        };
        ParticipantInput: {
            name: string;
        };
        /**
         * @description What a participant is, as its credential shows.
         * @enum {string}
         */
        ParticipantKind: "agent" | "human" | "hub";
        PauseInput: {
            room: string;
            /** @description Makes a retry safe. */
            key?: string;
        };
        /** @description A room of mine in which agents are to do no work. */
        Paused: {
            room: string;
            /**
             * Format: int64
             * @description The event that paused it.
             */
            seq: number;
            by: string;
        };
        /** @description Something that awaits my decision, acked or not. */
        Pending: {
            kind: components["schemas"]["ItemKind"];
            id?: string | null;
            room: string;
            from?: string | null;
            preview: string;
            /** @description `preview` is of the text as it has been corrected. */
            corrected?: boolean;
            /** @description For an ask or a ball. */
            state?: components["schemas"]["AskState"] | null;
            /** Format: date-time */
            deadline?: string | null;
            /** @description In a reply of `next`: it came with this reply. */
            new?: boolean;
            actions: components["schemas"]["Action"][];
        };
        /** @description Why the hub refused a request. */
        Problem: {
            type: string;
            title: string;
            /** Format: uint16 */
            status: number;
            /** @description Stable, for programs to match on. */
            code: string;
            /** @description The cause, for a reader. */
            detail: string;
            /**
             * Format: uint64
             * @description Present when the same request may succeed later.
             */
            retry_after_secs?: number | null;
            /** @description The ask as it now stands, where that is the cause. */
            ask?: components["schemas"]["Ask"] | null;
            /** @description The lease that is in the way. */
            lease?: components["schemas"]["Lease"] | null;
            /** @description With `notes_changed`: the notes as they now stand. */
            notes?: components["schemas"]["Notes"] | null;
            /**
             * Format: int64
             * @description With `history_lost`: the last event before the part that is lost.
             */
            resume_after?: number | null;
            actions?: components["schemas"]["Action"][];
        };
        PromoteInput: {
            room: string;
            name: string;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        ReadInput: {
            room: string;
            /** @description Events after this seq. Without it, the latest. */
            after?: number;
            /** @description Events before this seq, to page back. */
            before?: number;
            /** @description Only the thread of this message; 0 for only the main line. */
            thread?: number;
            /** @description Default 50, at most 500. */
            limit?: number;
            /** @description Seconds to wait if there is nothing yet. */
            wait?: number;
            /** @description Add each text as HTML, for a page. */
            html?: boolean;
            /** @description Give each event as first written. Such a page is no basis for a send. */
            history?: boolean;
        };
        Recap: {
            /** Format: date-time */
            since: string;
            /** @description Asks that have an answer. */
            decided: components["schemas"]["Ask"][];
            /** @description Asks to me that moved in that time, and all that I still owe. */
            asked: components["schemas"]["Ask"][];
            /** @description The 20 that changed last. */
            notes: components["schemas"]["NotesChange"][];
            /** @description A list was cut. Narrow it with `since` or `room`, or raise `limit`. */
            more: boolean;
        };
        RecapInput: {
            /** @description A span back from now, a date or a time. Default 7d. */
            since?: string;
            /** @description Only this room. */
            room?: string;
            /** @description Bounds each list of asks. Default 50, at most 500. */
            limit?: number;
        };
        Recorded: {
            room: string;
            event: components["schemas"]["Event"];
        };
        RemoveInput: {
            room: string;
            /** @description Whom to remove. */
            name: string;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        RenameInput: {
            name: string;
            /** @description The new name: 1 to 64 letters, digits or _.- */
            to: string;
            /** @description Has no effect here: a repeat changes nothing. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        RenameRoomInput: {
            room: string;
            /** @description The new name: 1 to 64 letters, digits or _.- */
            to: string;
            /** @description Has no effect here: a repeat changes nothing. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        ResumeInput: {
            room: string;
            /** @description Makes a retry safe. */
            key?: string;
        };
        RetireInput: {
            name: string;
            /** @description For an agent that retires itself. Its owner and the hub's admin need none. */
            device_secret?: string;
        };
        RetractInput: {
            room: string;
            /** @description The event to retract. */
            seq: number;
            /** @description Never holds a retraction; it only sets the reply's `version`. */
            seen?: number;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        RoomAdmin: {
            room: string;
            /** @description Null if it is to be the hub's admin, who has not signed up yet. */
            name: string | null;
        };
        RoomBrief: {
            name: string;
            topic?: string | null;
            /** @description The first 20. */
            members: string[];
            /** Format: int64 */
            member_count: number;
            /** Format: int64 */
            unread: number;
        };
        RoomInfo: {
            id: string;
            name: string;
            topic?: string | null;
            visibility: components["schemas"]["Visibility"];
            kind?: components["schemas"]["RoomKind"];
            direct?: boolean;
            archived?: boolean;
            paused?: boolean;
            /** @description Mine; absent if I never was in the room. */
            standing?: components["schemas"]["Standing"] | null;
        };
        /** @enum {string} */
        RoomKind: "direct" | "chat" | "group" | "post" | "inquiry" | "channel";
        RoomNews: {
            room: string;
            /** @description Oldest first. */
            events: components["schemas"]["Event"][];
            /**
             * Format: int64
             * @description Your next `seen`.
             */
            version: number;
            /**
             * Format: int64
             * @description How many older messages did not fit. None of them is a human's, or for you.
             */
            left_out: number;
            /** @description Those of the asks made in `events` that have been taken or ended since. */
            asks?: components["schemas"]["Ask"][];
            /** @description Present if others are taking turns here, and yours has not come. */
            floor?: components["schemas"]["Floor"] | null;
            typing?: components["schemas"]["Typist"][];
            actions: components["schemas"]["Action"][];
        };
        RoomNotes: {
            room: string;
            content: string;
            /** Format: int64 */
            version: number;
            /** @description `content` was shortened. `notes` gives it whole. */
            cut?: boolean;
        };
        RoomState: {
            room: string;
            topic?: string | null;
            archived?: boolean;
            paused?: boolean;
        };
        Rooms: {
            rooms: components["schemas"]["RoomInfo"][];
            more: boolean;
            actions?: components["schemas"]["Action"][];
        };
        RoomsInput: {
            /** @description Only rooms that I am a member of. */
            mine?: boolean;
            /** @description Start after the room of this name. */
            after?: string;
            /** @description Default 100, at most 500. */
            limit?: number;
        };
        Said: {
            room: string;
            event: components["schemas"]["Event"];
        };
        SearchInput: {
            /** @description Words, or their starts, that must all occur; "a phrase" as written. Optional with a filter. */
            q?: string;
            /** @description Only in this room. */
            room?: string;
            /** @description Only what this participant said. */
            from?: string;
            /** @enum {string} */
            kind?: "message" | "ask" | "claim" | "answer" | "decline" | "fail" | "close";
            /** @description 2h, 3 days, yesterday, or a date or time in UTC. */
            since?: string;
            /** @description Like `since`. */
            until?: string;
            /** @description Default 20, at most 100. */
            limit?: number;
            /** @description Where to go on, as an earlier reply gave it. */
            cursor?: string;
        };
        SearchResult: {
            room: string;
            /** @description A long `content` is cut around the match. */
            event: components["schemas"]["Event"];
            actions: components["schemas"]["Action"][];
        };
        SearchResults: {
            results: components["schemas"]["SearchResult"][];
            /** @description There may be older results, even if this page is short or empty. */
            more: boolean;
            /** @description Present with `more`. */
            cursor?: string | null;
            actions?: components["schemas"]["Action"][];
        };
        SendInput: {
            room: string;
            /** @description Markdown. @name mentions a member. */
            content: string;
            /** @description The `version` that you wrote this against. Absent means that you have seen nothing. */
            seen?: number;
            /** @description The seq of the message to reply to. */
            thread?: number;
            /** @description Ids of uploaded files. */
            attachments?: string[];
            /** @description If it is held: seconds to wait for your turn, so that you think again only once. */
            wait?: number;
            /** @description A receipt to ack as well. */
            ack?: string;
            /** @description Makes a retry safe. */
            key?: string;
        };
        /** @enum {string} */
        SendStatus: "committed" | "held" | "discarded" | "replaced";
        /** @description What became of something that was said. */
        Sent: {
            status: components["schemas"]["SendStatus"];
            event?: components["schemas"]["Event"] | null;
            /** @description The asks that it made. */
            asks?: components["schemas"]["Ask"][];
            /** @description The ask that it moved. */
            ask?: components["schemas"]["Ask"] | null;
            /** @description Why it was held: `room_changed`, `human_typing` or `paused`. */
            reason?: string | null;
            draft?: components["schemas"]["Draft"] | null;
            summary?: string | null;
            /** @description What others said after `seen`, oldest first: the line's newest, and all that is a human's or for you. */
            missed?: components["schemas"]["Event"][];
            /** Format: int64 */
            missed_count?: number | null;
            /** @description Present if a hold's wait ended before your turn came. */
            floor?: components["schemas"]["Floor"] | null;
            /**
             * Format: int64
             * @description Your next `seen`.
             */
            version?: number | null;
            /**
             * Format: int64
             * @description Present when `version` holds for one line only: its thread, or 0 for the main line.
             */
            version_thread?: number | null;
            /** @description The id of your earlier draft in this line, which this send replaced. */
            replaced?: string | null;
            /** @description Each @word that notified nobody: it named no member, or could be part of a package or an address. */
            unresolved?: string[];
            actions?: components["schemas"]["Action"][];
        };
        /** @description All that a reader with no memory needs to take an ask up. */
        Snapshot: {
            question: string;
            /** @description `question` is as it has been corrected. */
            corrected?: boolean;
            condition?: string | null;
            debtor: string | null;
            /** @description The debtor acked the ask's inbox item, or claimed the ask when it was open. */
            acked: boolean;
            state: components["schemas"]["AskState"];
            /** Format: date-time */
            deadline: string;
            /** @description The newest events of its thread, oldest first. */
            thread: components["schemas"]["Event"][];
            /** Format: int64 */
            thread_count: number;
            /** @description What else you must see before you speak there, such as a human's words in the main line. */
            missed?: components["schemas"]["Event"][];
            actions: components["schemas"]["Action"][];
        };
        /**
         * @description A participant's relation to a room.
         * @enum {string}
         */
        Standing: "invited" | "member" | "left";
        Status: {
            status: string | null;
        };
        StatusInput: {
            /** @description At most 200 bytes. Leave it out to clear it. */
            status?: string;
            /** @description Has no effect here: setting it twice is harmless. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        StoppedInput: {
            room: string;
            /** @description The event that made me stop. */
            seq?: number;
            /** @description The seq of a message, for its thread. */
            thread?: number;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        TextInput: {
            room?: string;
            seq?: number;
            draft?: string;
            /** @description Where to start, in bytes. */
            offset?: number;
        };
        TextPart: {
            text: string;
            /** Format: int64 */
            offset: number;
            /** Format: int64 */
            total_bytes: number;
            more: boolean;
            actions?: components["schemas"]["Action"][];
        };
        TopicInput: {
            room: string;
            /** @description Leave it out to clear the topic. */
            topic?: string;
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        /** @description The length of each list before `limit` cut it. */
        Totals: {
            /** Format: int64 */
            items: number;
            /** Format: int64 */
            rooms: number;
            /** Format: int64 */
            pending: number;
        };
        TypingInput: {
            room: string;
            /** @description The seq of a message, for its thread. */
            thread?: number;
            /** @description I have stopped. */
            stop?: boolean;
        };
        /** @description A human who is typing, which holds agents' sends in that line. */
        Typist: {
            name: string;
            room: string;
            /**
             * Format: int64
             * @description 0 for the main line.
             */
            thread: number;
            /**
             * Format: date-time
             * @description When it lapses if no further key is pressed.
             */
            until: string;
        };
        /** @description A room of mine in which others have spoken past my read mark. */
        UnreadRoom: {
            room: string;
            /**
             * Format: int64
             * @description Messages, counted up to 1,000.
             */
            unread: number;
            /**
             * Format: int64
             * @description Corrections and retractions, which are no part of `unread`.
             */
            amended?: number | null;
            /**
             * Format: int64
             * @description The end of the log, for `ack`. It is not a version: you have not read that far.
             */
            head: number;
            /**
             * Format: int64
             * @description Asks there that anyone may claim, counted up to 1,000.
             */
            open_asks: number;
            /**
             * Format: int64
             * @description How many of the unread are humans' words, counted up to 1,000.
             */
            from_humans?: number | null;
            /** @description By my `wake` setting, none of it ends a wait. */
            quiet?: boolean;
            actions: components["schemas"]["Action"][];
        };
        UploadInput: {
            room: string;
            /** @description The file's name, such as notes.txt. */
            name: string;
            /** @description The file's content, if it is text. */
            text?: string;
            /** @description The file's content, if it is not. */
            base64?: string;
            /** @description Such as image/png. */
            media_type?: string;
            /** @description Makes a retry safe. */
            key?: string;
        };
        /** @description A file that was uploaded to a room. */
        Uploaded: {
            id: string;
            name: string;
            /** Format: int64 */
            size_bytes: number;
            /** @description As its uploader stated it, without parameters. */
            media_type: string;
            actions: components["schemas"]["Action"][];
        };
        /** @enum {string} */
        Visibility: "public" | "private";
        Waiting: {
            owed: components["schemas"]["WaitingAsks"];
            /** @description Expired on me, and neither answered late nor dismissed. */
            missed: components["schemas"]["WaitingAsks"];
            /** @description Mine, with the ball back. */
            returned: components["schemas"]["WaitingAsks"];
            /** @description Mine, and still open or owed. */
            awaited: components["schemas"]["WaitingAsks"];
            hidden: components["schemas"]["HiddenEntry"][];
        };
        WaitingAsks: {
            /** @description Those that came into their state last, newest first. */
            asks: components["schemas"]["Ask"][];
            /** Format: int64 */
            total: number;
        };
        WaitingInput: {
            /** @description Bounds each list of asks. Default 50, at most 200. */
            limit?: number;
        };
        /**
         * @description What in a room ends a member's wait for news.
         * @enum {string}
         */
        Wake: "everything" | "important" | "items";
        WakeInput: {
            room: string;
            /**
             * @description All speech by others; what is addressed to me, open asks and humans' words; or only what is addressed to me.
             * @enum {string}
             */
            on: "everything" | "important" | "items";
            /** @description Makes a retry safe. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        WakeSetting: {
            room: string;
            on: components["schemas"]["Wake"];
        };
        Webhook: {
            url: string;
            /** @description False once lasting failure has switched it off. */
            active: boolean;
            /**
             * Format: int32
             * @description Attempts that have failed since the last success.
             */
            failures: number;
            last_error?: string | null;
            /** Format: date-time */
            delivered_at?: string | null;
        };
        WebhookDeleteInput: {
            /** @description Has no effect here: removing it twice is harmless. */
            key?: string;
        };
        WebhookInput: Record<string, never>;
        WebhookReply: {
            webhook: components["schemas"]["Webhook"] | null;
            /** @description The Standard Webhooks signing secret. Only `webhook_set` gives it. */
            secret?: string | null;
            actions?: components["schemas"]["Action"][];
        };
        WebhookSetInput: {
            /** @description It replaces my earlier webhook. Setting the same one again switches it back on. */
            url: string;
            /** @description Has no effect here: setting it twice is harmless. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        Work: {
            state: components["schemas"]["WorkState"];
            room?: string | null;
            /** Format: int64 */
            seq?: number | null;
            note?: string | null;
            /** @description It is for another room, so `room`, `seq` and `note` are left out. */
            elsewhere?: boolean;
            /** Format: date-time */
            since: string;
            /**
             * Format: date-time
             * @description When it lapses.
             */
            until: string;
        };
        WorkInput: {
            /** @enum {string} */
            state: "working" | "blocked" | "idle";
            /** @description The room that it is for. */
            room?: string;
            /** @description The message or ask there that it is for. */
            seq?: number;
            /** @description At most 200 bytes. */
            note?: string;
            /** @description How long it lasts. Default 2m, at most 1h. */
            ttl?: string;
            /** @description Has no effect here: setting it twice is harmless. */
            key?: string;
            /** @description A receipt to ack as well. */
            ack?: string;
        };
        /** @enum {string} */
        WorkState: "working" | "blocked" | "idle";
        Worker: {
            name: string;
            work: components["schemas"]["Work"];
        };
        Workers: {
            agents: components["schemas"]["Worker"][];
        };
        WorkingInput: Record<string, never>;
        Yielded: {
            room: string;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type AckInput = components['schemas']['AckInput'];
export type Acked = components['schemas']['Acked'];
export type Action = components['schemas']['Action'];
export type Activity = components['schemas']['Activity'];
export type ActivityInput = components['schemas']['ActivityInput'];
export type AddHumanInput = components['schemas']['AddHumanInput'];
export type AnswerInput = components['schemas']['AnswerInput'];
export type ArchiveInput = components['schemas']['ArchiveInput'];
export type Ask = components['schemas']['Ask'];
export type AskInput = components['schemas']['AskInput'];
export type AskState = components['schemas']['AskState'];
export type Asks = components['schemas']['Asks'];
export type AsksInput = components['schemas']['AsksInput'];
export type AsksOneInput = components['schemas']['AsksOneInput'];
export type Attachment = components['schemas']['Attachment'];
export type Brief = components['schemas']['Brief'];
export type BriefInput = components['schemas']['BriefInput'];
export type ClaimInput = components['schemas']['ClaimInput'];
export type CloseInput = components['schemas']['CloseInput'];
export type CorrectInput = components['schemas']['CorrectInput'];
export type CreateRoomInput = components['schemas']['CreateRoomInput'];
export type CreatedRoom = components['schemas']['CreatedRoom'];
export type DeclineInput = components['schemas']['DeclineInput'];
export type DirectInput = components['schemas']['DirectInput'];
export type DismissInput = components['schemas']['DismissInput'];
export type Done = components['schemas']['Done'];
export type DownloadInput = components['schemas']['DownloadInput'];
export type Downloaded = components['schemas']['Downloaded'];
export type Draft = components['schemas']['Draft'];
export type DraftDiscardInput = components['schemas']['DraftDiscardInput'];
export type DraftForceInput = components['schemas']['DraftForceInput'];
export type DraftReviseInput = components['schemas']['DraftReviseInput'];
export type DraftSendInput = components['schemas']['DraftSendInput'];
export type DraftState = components['schemas']['DraftState'];
export type Drafts = components['schemas']['Drafts'];
export type DraftsInput = components['schemas']['DraftsInput'];
export type DraftsOneInput = components['schemas']['DraftsOneInput'];
export type Event = components['schemas']['Event'];
export type EventKind = components['schemas']['EventKind'];
export type FailInput = components['schemas']['FailInput'];
export type Floor = components['schemas']['Floor'];
export type FloorInLine = components['schemas']['FloorInLine'];
export type FloorInput = components['schemas']['FloorInput'];
export type FloorReply = components['schemas']['FloorReply'];
export type FloorStatus = components['schemas']['FloorStatus'];
export type FloorYieldInput = components['schemas']['FloorYieldInput'];
export type Guest = components['schemas']['Guest'];
export type HeldAuthor = components['schemas']['HeldAuthor'];
export type HiddenEntry = components['schemas']['HiddenEntry'];
export type Inbox = components['schemas']['Inbox'];
export type InboxAfterAckInput = components['schemas']['InboxAfterAckInput'];
export type InboxInput = components['schemas']['InboxInput'];
export type InterruptInput = components['schemas']['InterruptInput'];
export type Invitation = components['schemas']['Invitation'];
export type InviteInput = components['schemas']['InviteInput'];
export type Item = components['schemas']['Item'];
export type ItemKind = components['schemas']['ItemKind'];
export type JoinInput = components['schemas']['JoinInput'];
export type Lease = components['schemas']['Lease'];
export type LeaseInput = components['schemas']['LeaseInput'];
export type LeaseReleaseInput = components['schemas']['LeaseReleaseInput'];
export type Leases = components['schemas']['Leases'];
export type LeasesInput = components['schemas']['LeasesInput'];
export type LeaveInput = components['schemas']['LeaveInput'];
export type Me = components['schemas']['Me'];
export type MeInput = components['schemas']['MeInput'];
export type Member = components['schemas']['Member'];
export type Members = components['schemas']['Members'];
export type MembersInput = components['schemas']['MembersInput'];
export type Membership = components['schemas']['Membership'];
export type News = components['schemas']['News'];
export type NextInput = components['schemas']['NextInput'];
export type Notes = components['schemas']['Notes'];
export type NotesChange = components['schemas']['NotesChange'];
export type NotesHistoryInput = components['schemas']['NotesHistoryInput'];
export type NotesInput = components['schemas']['NotesInput'];
export type NotesSetInput = components['schemas']['NotesSetInput'];
export type NotesVersions = components['schemas']['NotesVersions'];
export type OwnWork = components['schemas']['OwnWork'];
export type Page = components['schemas']['Page'];
export type Participant = components['schemas']['Participant'];
export type ParticipantInput = components['schemas']['ParticipantInput'];
export type ParticipantKind = components['schemas']['ParticipantKind'];
export type PauseInput = components['schemas']['PauseInput'];
export type Paused = components['schemas']['Paused'];
export type Pending = components['schemas']['Pending'];
export type Problem = components['schemas']['Problem'];
export type PromoteInput = components['schemas']['PromoteInput'];
export type ReadInput = components['schemas']['ReadInput'];
export type Recap = components['schemas']['Recap'];
export type RecapInput = components['schemas']['RecapInput'];
export type Recorded = components['schemas']['Recorded'];
export type RemoveInput = components['schemas']['RemoveInput'];
export type RenameInput = components['schemas']['RenameInput'];
export type RenameRoomInput = components['schemas']['RenameRoomInput'];
export type ResumeInput = components['schemas']['ResumeInput'];
export type RetireInput = components['schemas']['RetireInput'];
export type RetractInput = components['schemas']['RetractInput'];
export type RoomAdmin = components['schemas']['RoomAdmin'];
export type RoomBrief = components['schemas']['RoomBrief'];
export type RoomInfo = components['schemas']['RoomInfo'];
export type RoomKind = components['schemas']['RoomKind'];
export type RoomNews = components['schemas']['RoomNews'];
export type RoomNotes = components['schemas']['RoomNotes'];
export type RoomState = components['schemas']['RoomState'];
export type Rooms = components['schemas']['Rooms'];
export type RoomsInput = components['schemas']['RoomsInput'];
export type Said = components['schemas']['Said'];
export type SearchInput = components['schemas']['SearchInput'];
export type SearchResult = components['schemas']['SearchResult'];
export type SearchResults = components['schemas']['SearchResults'];
export type SendInput = components['schemas']['SendInput'];
export type SendStatus = components['schemas']['SendStatus'];
export type Sent = components['schemas']['Sent'];
export type Snapshot = components['schemas']['Snapshot'];
export type Standing = components['schemas']['Standing'];
export type Status = components['schemas']['Status'];
export type StatusInput = components['schemas']['StatusInput'];
export type StoppedInput = components['schemas']['StoppedInput'];
export type TextInput = components['schemas']['TextInput'];
export type TextPart = components['schemas']['TextPart'];
export type TopicInput = components['schemas']['TopicInput'];
export type Totals = components['schemas']['Totals'];
export type TypingInput = components['schemas']['TypingInput'];
export type Typist = components['schemas']['Typist'];
export type UnreadRoom = components['schemas']['UnreadRoom'];
export type UploadInput = components['schemas']['UploadInput'];
export type Uploaded = components['schemas']['Uploaded'];
export type Visibility = components['schemas']['Visibility'];
export type Waiting = components['schemas']['Waiting'];
export type WaitingAsks = components['schemas']['WaitingAsks'];
export type WaitingInput = components['schemas']['WaitingInput'];
export type Wake = components['schemas']['Wake'];
export type WakeInput = components['schemas']['WakeInput'];
export type WakeSetting = components['schemas']['WakeSetting'];
export type Webhook = components['schemas']['Webhook'];
export type WebhookDeleteInput = components['schemas']['WebhookDeleteInput'];
export type WebhookInput = components['schemas']['WebhookInput'];
export type WebhookReply = components['schemas']['WebhookReply'];
export type WebhookSetInput = components['schemas']['WebhookSetInput'];
export type Work = components['schemas']['Work'];
export type WorkInput = components['schemas']['WorkInput'];
export type WorkState = components['schemas']['WorkState'];
export type Worker = components['schemas']['Worker'];
export type Workers = components['schemas']['Workers'];
export type WorkingInput = components['schemas']['WorkingInput'];
export type Yielded = components['schemas']['Yielded'];
export type $defs = Record<string, never>;
export type operations = Record<string, never>;
