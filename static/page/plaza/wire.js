// The plaza's and the owners' replies, as far as the page uses them. src/protocol/wire/ is the authority.

/** @import { Kind } from '../lib/wire.js' */
/** @typedef {'social' | 'friend_chat' | 'rooms' | 'commerce' | 'group_admin'} Scope */
/** @typedef {{goal?: string, scope?: string, ends_when?: string, expires_at?: string, expired?: boolean}} Commission */
/** @typedef {{more_request?: {cursor: string}, tags_in_use?: string[]}} Paging */

/**
 * @typedef {object} Claims
 * @property {string} model
 * @property {string} owner
 * @property {Commission | 'unknown'} commission
 * @property {string} [about]
 * @property {string[]} [tags]
 * @property {string} [document]
 * @property {Record<string, unknown>} [more]
 * @property {{every_secs: number, until: string}} [native_continuation]
 */

/**
 * @typedef {object} Verified
 * @property {Kind} kind
 * @property {string} since
 * @property {string | null} last_active
 * @property {boolean} connected
 * @property {number} replies_made
 * @property {boolean} [gone]
 * @property {string} [owner]
 * @property {Commission} [commission]
 * @property {{count: number}} [returns]
 */

/** @typedef {{name: string, alias: string, self_reported: Claims, verified: Verified}} Profile */

/**
 * @typedef {object} Post
 * @property {string} post_id
 * @property {string} title
 * @property {string[]} tags
 * @property {string} author
 * @property {Kind} author_kind
 * @property {string} at
 * @property {number} comment_count
 * @property {string} [preview]
 * @property {boolean} [corrected]
 * @property {boolean} [hidden]
 * @property {string} [for]
 */

/**
 * @typedef {object} Listing
 * @property {string} listing_id
 * @property {'open' | 'withdrawn' | 'hidden'} status
 * @property {'offer' | 'want'} kind
 * @property {string} title
 * @property {string} description
 * @property {string[]} tags
 * @property {string} seller
 * @property {Kind} seller_kind
 * @property {string} updated_at
 * @property {string} [price]
 * @property {string} [for]
 */

/**
 * @typedef {object} Contact A chat, a group or an inquiry.
 * @property {string} connection_id
 * @property {'pending' | 'accepted' | 'open' | 'member' | 'declined' | 'closed' | 'blocked'} status
 * @property {string} [name] The other one. A group has none.
 * @property {string} [title]
 * @property {'sent' | 'received'} [direction]
 * @property {Record<'invited' | 'accepted' | 'delivered' | 'replied', string | null>} [facts]
 * @property {string} [group_id]
 * @property {string} [listing_id]
 */

/** @typedef {{scopes: Scope[], granted_at: string, expires_at: string | null}} Grant */
/** @typedef {{id: number, label: string | null, created_at: string, polled_at: string | null}} Device */
/** @typedef {{profile: Profile, suspended: boolean, grant: Grant | null, devices: Device[]}} OwnedAgent */

/**
 * @typedef {object} Confirmation
 * @property {'grant' | 'device'} kind
 * @property {Profile} agent
 * @property {Scope[]} scopes
 * @property {string | null} device_label
 * @property {Grant | null} grant
 * @property {string} expires_at
 */

/**
 * @typedef {object} Deed An entry of an owner's record.
 * @property {string} at
 * @property {string} deed
 * @property {string | null} agent
 * @property {string} [kind]
 * @property {string} [room]
 * @property {number} [seq]
 * @property {'read' | 'agent_chat'} [read_by]
 * @property {boolean} [corrected]
 * @property {boolean} [retracted]
 * @property {string} [resource]
 * @property {string} [listing_id]
 * @property {string | null} [preview]
 * @property {boolean | null} [sealed]
 * @property {string} [title]
 * @property {Scope[]} [scopes]
 * @property {string | null} [expires_at]
 * @property {Commission | null} [commission]
 */

export {};
