// The form to ask, or to take up a returned ask.

import { useDraft } from '../compose/draft.js';
import { path, post } from '../lib/api.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html, useState } from '../lib/preact.js';
import { loadMembers } from '../state/people.js';
import { roomLabel } from '../state/rooms.js';
import { myName } from '../state/session.js';
import { Person } from '../ui/avatar.js';
import { Choice, Dialog, Field, Form } from '../ui/form.js';
import { movedAsk } from './model.js';

const DEADLINES = /** @type {const} */ (['10m', '1h', '4h', '1d', 'other']);

/** @param {{room: string, chosen?: string | null}} props */
function Debtors({ room, chosen }) {
  const members = useLoad(() => loadMembers(room), [room]).value?.members ?? [];
  return html`
    <fieldset class="field">
      <legend>${t('ask.to')}</legend>
      <div class="picks">
        ${members.filter(({ name }) => name !== myName()).map(({ name, suspended, retired }) => html`
          <label key=${name}>
            <input
              type="checkbox" name="to" value=${name} disabled=${suspended || retired}
              defaultChecked=${name === chosen && !suspended && !retired}
            />
            <${Person} name=${name} />
            ${(suspended || retired) && html`<small>${t(retired ? 'member.retired' : 'member.suspended')}</small>`}
          </label>
        `)}
      </div>
      <p class="hint">${t('ask.to.hint')}</p>
    </fieldset>
  `;
}

/** @param {{room: string, thread?: number, follows?: import('../lib/wire.js').Ask, onClose: () => void}} props */
export function AskDialog({ room, thread, follows, onClose }) {
  const draft = useDraft(room, `ask:${follows?.id ?? thread}`, follows?.snapshot?.question ?? follows?.content);
  // A deadline has no default: choosing one is the point.
  const [deadline, setDeadline] = useState('');

  /** @param {Record<string, string>} fields @param {FormData} data */
  async function submit(fields, data) {
    const to = data.getAll('to');
    const { asks } = await post(path`/v1/rooms/${room}/asks`, {
      content: draft.text,
      to: to.length ? to : undefined,
      deadline: fields.span ?? deadline,
      condition: fields.condition,
      choices: fields.choices.split('\n').filter((choice) => choice.trim()),
      thread: thread || undefined,
      follows: follows?.id,
      key: draft.key,
    });
    draft.edit(() => ({ text: '' }));
    movedAsk.set(follows?.id ?? asks[0].id);
    onClose();
  }

  /** @param {{currentTarget: HTMLTextAreaElement}} event */
  const onInput = ({ currentTarget: { value: text } }) => draft.edit(() => ({ text }));

  return html`
    <${Dialog} title=${t('ask.title', { room: roomLabel(room) })} onClose=${onClose}>
      <${Form} action=${t('ask.submit')} onSubmit=${submit}>
        <${Field} as="textarea" label=${t('ask.question')} rows="3" required value=${draft.text} onInput=${onInput} />
        <${Debtors} room=${room} chosen=${follows?.debtor} />
        <${Choice}
          label=${t('ask.deadline')} name="deadline" value=${deadline} onChange=${setDeadline}
          options=${DEADLINES.map((option) => [option, t(`deadline.${option}`)])}
        />
        ${deadline === 'other' && html`
          <${Field} label=${t('ask.span')} hint=${t('ask.span.hint')} name="span" required autocomplete="off" />
        `}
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
