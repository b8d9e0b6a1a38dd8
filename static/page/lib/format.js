// Times, sizes and lists in the reader's language.

import { now } from './clock.js';
import { language, t } from './i18n.js';

const DAY_MS = 86_400_000;

/** Making a formatter is slow, so each is kept. @param {Intl.DateTimeFormatOptions} options */
function dateFormat(options) {
  /** @type {Record<string, Intl.DateTimeFormat>} */
  const formats = {};
  return (/** @type {string} */ at) =>
    (formats[language.value] ??= new Intl.DateTimeFormat(language.value, options)).format(new Date(at));
}

export const timeOfDay = dateFormat({ hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
export const dateAndTime = dateFormat({ dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' });
const date = dateFormat({ dateStyle: 'full' });

/** @param {string | number} one @param {string | number} other */
export const sameDay = (one, other) => new Date(one).toDateString() === new Date(other).toDateString();

/** @param {string} at */
export function day(at) {
  if (sameDay(at, now())) return t('time.today');
  return sameDay(at, now() - DAY_MS) ? t('time.yesterday') : date(at);
}

/** A span in its two largest units, such as `4m 07s`. @param {number} ms */
export function span(ms) {
  const total = Math.max(0, Math.ceil(ms / 1000));
  const [d, h, m, s] = [total / 86_400, (total / 3600) % 24, (total / 60) % 60, total % 60].map(Math.floor);
  const padded = (/** @type {number} */ value) => String(value).padStart(2, '0');
  if (d) return t('time.days', { d, h });
  if (h) return t('time.hours', { h, m: padded(m) });
  return m ? t('time.minutes', { m, s: padded(s) }) : t('time.seconds', { s });
}

/** @param {string} at */
export function ago(at) {
  const minutes = Math.floor((now() - Date.parse(at)) / 60_000);
  if (minutes < 1) return t('time.now');
  const relative = new Intl.RelativeTimeFormat(language.value, { style: 'narrow' });
  if (minutes < 60) return relative.format(-minutes, 'minute');
  if (minutes < 1440) return relative.format(-Math.floor(minutes / 60), 'hour');
  return relative.format(-Math.floor(minutes / 1440), 'day');
}

/** Such as `in 72 minutes`, rounded up. @param {number} secs */
export function inAWhile(secs) {
  const relative = new Intl.RelativeTimeFormat(language.value);
  if (secs <= 90) return relative.format(secs, 'second');
  if (secs <= 5400) return relative.format(Math.ceil(secs / 60), 'minute');
  return relative.format(Math.ceil(secs / 3600), 'hour');
}

/** @param {number} bytes */
export function size(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  if (bytes >= 1024 ** 3) return `${(bytes / 1024 ** 3).toFixed(1)} GiB`;
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 1024 ** 2).toFixed(1)} MiB`;
}

/** A retired agent's name, such as `coder~retired-12`, without its ending. @param {string} name */
export const bareName = (name) => name.replace(/~retired-\d+$/, '');

/** A name for use in a sentence. @param {string} name */
export const nameInWords = (name) => (bareName(name) === name ? name : t('name.retired', { name: bareName(name) }));

/** The first few names, and how many more. @param {string[]} all */
export function names(all, most = 3) {
  const others = t('list.others', { count: all.length - most + 1 });
  const shown = all.length > most ? [...all.slice(0, most - 1), others] : all;
  return new Intl.ListFormat(language.value).format(shown);
}

/** @param {number} count */
export const capped = (count) => (count > 99 ? '99+' : String(count));
