// The hub's refusals are worded for programs, and in English. This words them for the reader.

import { Problem } from './api.js';
import { inAWhile } from './format.js';
import { isKey, t } from './i18n.js';

/** What the page calls the fields of a request. @type {Record<string, import('./i18n.js').Key>} */
const LABELS = {
  choices: 'ask.choices',
  condition: 'ask.condition',
  content: 'post.text',
  description: 'listing.description',
  ends_when: 'commission.endsWhen',
  goal: 'commission.goal',
  label: 'settings.tokens.label',
  name: 'name',
  password: 'account.password',
  price: 'listing.price',
  q: 'search.words',
  scope: 'commission.scope',
  since: 'search.since',
  tags: 'field.tags',
  title: 'field.title',
  topic: 'rooms.topic',
  until: 'search.until',
};

/** The hub counts bytes, and people count characters. @param {unknown} text @param {number} mostBytes */
function charactersOver(text, mostBytes) {
  if (typeof text !== 'string' || !mostBytes) return 0;
  return [...text.slice(new TextEncoder().encodeInto(text, new Uint8Array(mostBytes)).read)].length;
}

/** A refusal's detail starts with the field at fault, if there is one. @param {Problem} problem */
function explainField({ code, message, sent }) {
  const name = message.match(/^`(\w+)`/)?.[1] ?? '';
  const advice = `invalid.${name}`;
  if (code === 'bad_input' && isKey(advice)) return t(advice);
  if (!Object.hasOwn(LABELS, name)) return undefined;
  const field = t(LABELS[name]);
  if (code === 'bad_input' || code === 'missing_field') return t('field.unusable', { field });
  const count = charactersOver(sent[name], Number(message.match(/the most is (\d+)/)?.[1]));
  return code === 'too_large' ? t(count ? 'field.tooLongBy' : 'field.tooLong', { field, count }) : undefined;
}

/** @param {unknown} error @param {import('./i18n.js').Meanings} [here] */
export function explain(error, here = {}) {
  if (!(error instanceof Problem)) return String(error);
  const { code } = error;
  if (here[code]) return t(here[code]);
  const key = `problem.${code}`;
  return explainField(error) ?? t(isKey(key) ? key : 'problem.other', { code, when: inAWhile(error.retryAfterSecs) });
}
