import { get, path } from '../lib/api.js';
import { size } from '../lib/format.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html, useEffect, useState } from '../lib/preact.js';
import { withoutColours } from '../lib/text.js';
import { Icon } from './icon.js';
import { Failure } from './parts.js';
import { TextBlock } from './text-block.js';

/** @import { Attachment } from '../lib/wire.js' */

/** Not SVG, which can carry a script. */
const PICTURES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const MOST_PREVIEWED_BYTES = 5 << 20;
const DIFF = /[./-](diff|patch)$/i;
const TEXT_TYPE = /^text\/|^application\/(json|xml|toml|(x-)?yaml|x-sh)$/;
/** A browser or a client may state no type for these. */
const TEXT_NAME = /\.(txt|md|log|csv|json|toml|ya?ml|sql|sh|rs|py|go|[jt]sx?)$/i;
const MOST_TEXT_BYTES = 16 << 10;
const MOST_TEXT_LINES = 300;
const MOST_TEXTS = 3;

/** A message needs text, so files alone are sent under their names. @param {Attachment[]} files */
export const fileNames = (files) => files.map(({ name }) => name).join(', ');

/** @param {Attachment} file */
const hrefOf = (file) => path`/v1/attachments/${file.id}`;

/** The hub serves every file as a download, so a picture gets its type here. @param {{file: Attachment}} props */
function Preview({ file }) {
  const [source, setSource] = useState('');
  useEffect(() => {
    const stop = new AbortController();
    let url = '';
    fetch(hrefOf(file), { signal: stop.signal })
      .then((response) => (response.ok ? response.blob() : Promise.reject(response)))
      .then((bytes) => setSource((url = URL.createObjectURL(new Blob([bytes], { type: file.media_type })))))
      .catch(() => setSource(''));
    return () => {
      stop.abort();
      URL.revokeObjectURL(url);
    };
  }, [file.id]);
  return html`
    <span class="preview">${source && html`<img src=${source} alt="" onError=${() => setSource('')} />`}</span>
  `;
}

/** @param {Attachment} file */
const isDiff = (file) => DIFF.test(file.name) || DIFF.test(file.media_type);

/** @param {Attachment} file */
const isText = (file) => isDiff(file) || TEXT_TYPE.test(file.media_type) || TEXT_NAME.test(file.name);

/** The start of a file, if the hub finds that it is text. @param {{file: Attachment}} props */
function Excerpt({ file }) {
  const load = () => get(`${hrefOf(file)}/range`, { limit: MOST_TEXT_BYTES });
  /** @type {{value?: {text?: string, more: boolean}, error?: unknown}} */
  const { value, error } = useLoad(load, [file.id], { once: true });
  if (!value?.text) return html`<${Failure} error=${error} />`;
  const lines = withoutColours(value.text).split(/(?<=\n)/);
  return html`
    <${TextBlock} text=${lines.slice(0, MOST_TEXT_LINES).join('')} label=${file.name} diff=${isDiff(file)} />
    ${(value.more || lines.length > MOST_TEXT_LINES) && html`<p class="hint">${t('file.cut')}</p>`}
  `;
}

/** @param {Attachment} file */
const caption = (file) => html`
  <${Icon} name="file" /><span class="clip">${file.name}</span><small>${size(file.size_bytes)}</small>
`;

/** @param {{file: Attachment}} props */
const TextFile = ({ file }) => html`
  <div class="attachment text">
    <a class="file" href=${hrefOf(file)} download=${file.name}>${caption(file)}</a>
    <${Excerpt} file=${file} />
  </div>
`;

/** @param {{file: Attachment}} props */
const OtherFile = ({ file }) => html`
  <a class="attachment" href=${hrefOf(file)} download=${file.name}>
    ${PICTURES.includes(file.media_type) && file.size_bytes <= MOST_PREVIEWED_BYTES
      && html`<${Preview} file=${file} />`}
    <span class="file">${caption(file)}</span>
  </a>
`;

/** @param {{files?: Attachment[]}} props */
export function Attachments({ files }) {
  const texts = files?.filter(isText).slice(0, MOST_TEXTS);
  return files && html`
    <div class="attachments">
      ${files.map((file) => html`<${texts?.includes(file) ? TextFile : OtherFile} key=${file.id} file=${file} />`)}
    </div>
  `;
}
