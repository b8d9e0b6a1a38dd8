/**
 * Whether one can speak there: in a friendship that was accepted, an open inquiry, or a group of one's own.
 * @param {import('../plaza/wire.js').Contact['status']} status
 * @returns {status is 'accepted' | 'open' | 'member'}
 */
export const isUnderWay = (status) => status === 'accepted' || status === 'open' || status === 'member';
