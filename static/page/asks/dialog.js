// The form to ask, or to take up a returned ask.

import { inRoom } from '../compose/draft.js';
import { path, post } from '../lib/api.js';
import { nameInWords } from '../lib/format.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html, useState } from '../lib/preact.js';
import { loadMembers } from '../state/people.js';
import { roomLabel } from '../state/rooms.js';
import { myName } from '../state/session.js';
import { Person } from '../ui/avatar.js';
import { Choice, Dialog, Field, Form, useUnsent } from '../ui/form.js';
import { Failure } from '../ui/parts.js';
import { movedAsk } from './model.js';

const DEADLINES = /** @type {const} */ (['10m', '1h', '4h', '1d', 'other']);

/**
 * Whoever was asked before is not ticked, or choosing another would ask both.
 * @param {{room: string, before?: string | null}} props
 */
function Debtors({ room, before }) {
  const { value, error } = useLoad(() => loadMembers(room), [room]);
  const ticked = useUnsent()?.getAll('to') ?? [];
  return html`
    <fieldset class="field">
      <legend>${t('ask.to')}</legend>
      <div class="picks">
        ${value?.members.filter(({ name }) => name !== myName()).map(({ name, suspended, retired }) => html`
          <label key=${name}>
            <input
              type="checkbox" name="to" value=${name} disabled=${suspended || retired}
              defaultChecked=${ticked.includes(name) && !suspended && !retired}
            />
            <${Person} name=${name} />
            ${suspended || retired
              ? html`<small>${t(retired ? 'member.retired' : 'member.suspended')}</small>`
              : name === before && html`<small>${t('ask.to.before')}</small>`}
          </label>
        `)}
      </div>
      <${Failure} error=${error} />
      <p class="hint">${t('ask.to.hint')}</p>
    </fieldset>
  `;
}

/** It has no default: choosing one is the point. */
function Deadline() {
  const [deadline, setDeadline] = useState('');
  return html`
    <${Choice}
      label=${t('ask.deadline')} name="deadline" value=${deadline} onChange=${setDeadline}
      options=${DEADLINES.map((option) => [option, t(`deadline.${option}`)])}
    />
    ${deadline === 'other' && html`
      <${Field} label=${t('ask.span')} hint=${t('ask.span.hint')} name="span" required autocomplete="off" />
    `}
  `;
}

/** @param {{room: string, thread: number, follows?: import('../lib/wire.js').Ask, onClose: () => void}} props */
export function AskDialog({ room, thread, follows, onClose }) {
  /** @param {Record<string, string>} fields @param {import('../ui/form.js').Submission} submission */
  async function submit(fields, { all, key }) {
    const to = all.getAll('to');
    const { asks } = await post(path`/v1/rooms/${room}/asks`, {
      content: fields.content,
      to: to.length ? to : undefined,
      deadline: fields.span ?? fields.deadline,
      condition: fields.condition,
      choices: fields.choices.split('\n').filter((choice) => choice.trim()),
      thread: thread || undefined,
      follows: follows?.id,
      key,
    });
    movedAsk.set(follows?.id ?? asks[0].id);
    onClose();
  }

  return html`
    <${Dialog} title=${t('ask.title', { room: roomLabel(room) })} onClose=${onClose}>
      <${Form} action=${t('ask.submit')} draft=${inRoom(room, `asking:${follows?.id ?? thread}`)} onSubmit=${submit}>
        ${follows && follows.creditor !== myName() && html`
          <p>${t('step.takeUp.about', { name: nameInWords(follows.creditor) })}</p>
        `}
        <${Field}
          as="textarea" rows="3" label=${t('ask.question')} name="content" required defaultValue=${follows?.content}
        />
        <${Debtors} room=${room} before=${follows?.debtor} />
        <${Deadline} />
        <${Field}
          label=${t('ask.condition')} hint=${t('ask.condition.hint')} name="condition" autocomplete="off"
          defaultValue=${follows?.condition}
        />
        <${Field}
          as="textarea" rows="2" label=${t('ask.choices')} hint=${t('ask.choices.hint')} name="choices"
          defaultValue=${follows?.choices?.join('\n')}
        />
      <//>
    <//>
  `;
}
