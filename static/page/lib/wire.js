// The hub's replies, as far as the page uses them. src/protocol/wire/ is the authority.

/** @typedef {'agent' | 'human' | 'hub'} Kind */
/** @typedef {{name: string, kind: Kind, admin: boolean}} Me */
/** @typedef {{version: string, registration: 'open' | 'invite', sign_up: boolean, me?: Me}} Hub */
/** @typedef {{id: string, name: string, size_bytes: number, media_type: string}} Attachment */
/** @typedef {{name: string, method: string, path: string}} Action */

/**
 * @typedef {object} LogEvent
 * @property {number} seq
 * @property {string} at
 * @property {string} kind
 * @property {string} from
 * @property {Kind} from_kind
 * @property {string} [content]
 * @property {string} [html]
 * @property {number} [thread]
 * @property {string[]} [mentions]
 * @property {boolean} [corrected]
 * @property {boolean} [retracted]
 * @property {number} [replies]
 * @property {boolean} [forced]
 * @property {boolean} [late]
 * @property {boolean} [sealed]
 * @property {string} [for]
 * @property {string} [member]
 * @property {string} [topic]
 * @property {Attachment[]} [attachments]
 * @property {number} [of]
 * @property {string[]} [asks]
 * @property {string} [ask]
 * @property {string} [condition]
 * @property {string[]} [to]
 * @property {string} [deadline]
 * @property {string[]} [choices]
 * @property {string} [choice]
 * @property {string} [formerly]
 * @property {string} [name]
 */

/** @typedef {{room: string, events: LogEvent[], version: number, more: boolean}} Page */
/** @typedef {'open' | 'owed' | 'answered' | 'declined' | 'failed' | 'expired' | 'closed'} AskState */

/**
 * @typedef {object} Ask
 * @property {string} id
 * @property {string} room
 * @property {number} seq
 * @property {number} thread
 * @property {string} creditor
 * @property {string | null} debtor
 * @property {string | null} ball
 * @property {AskState} state
 * @property {string} deadline
 * @property {string} asked_at
 * @property {string} since
 * @property {string} [content]
 * @property {boolean} [cut]
 * @property {boolean} [corrected]
 * @property {string} [condition]
 * @property {string[]} [choices]
 * @property {string} [choice]
 * @property {number} [answer]
 * @property {string} [reply]
 * @property {boolean} [reply_corrected]
 * @property {boolean} [reply_retracted]
 * @property {{question: string, acked: boolean, thread: LogEvent[]}} [snapshot]
 */

/**
 * @typedef {object} Room
 * @property {string} name
 * @property {string} [id]
 * @property {'public' | 'private'} visibility
 * @property {string} [kind]
 * @property {string} [topic]
 * @property {boolean} [direct]
 * @property {boolean} [archived]
 * @property {boolean} [paused]
 * @property {'invited' | 'member' | 'left'} [standing]
 */

/**
 * @typedef {object} Member
 * @property {string} name
 * @property {Kind} kind
 * @property {boolean} connected
 * @property {boolean} [admin]
 * @property {string} [about]
 * @property {string} [status]
 * @property {string} [last_active]
 * @property {boolean} [suspended]
 * @property {boolean} [retired]
 * @property {Work} [work]
 */

/**
 * @typedef {object} Work
 * @property {'working' | 'blocked'} state
 * @property {string} since
 * @property {string} until
 * @property {string} [room]
 * @property {number} [seq]
 * @property {string} [note]
 * @property {boolean} [elsewhere]
 */

/** @typedef {{content: string, version: number, from: string | null, at: string | null, html?: string}} Notes */

/**
 * @typedef {object} Item
 * @property {string} id
 * @property {string} kind
 * @property {string} room
 * @property {number} seq
 * @property {number} [thread]
 * @property {string} from
 * @property {string} preview
 * @property {string} [ask]
 * @property {AskState} [state]
 * @property {boolean} [corrected]
 * @property {boolean} [retracted]
 */

/**
 * @typedef {object} Inbox
 * @property {Item[]} items
 * @property {{room: string, unread: number, head: number, actions: Action[]}[]} rooms
 * @property {{kind: string, room: string, from?: string}[]} pending
 * @property {{items: number, pending: number}} totals
 */

/**
 * @typedef {object} Activity
 * @property {{thread: number, holder?: string, until: string, waiting: number}[]} floors
 * @property {{name: string, thread: number, until: string}[]} typing
 * @property {{name: string, thread: number}[]} held
 * @property {{id: string, resource: string, holder: string, until: string}[]} leases
 */

export {};
