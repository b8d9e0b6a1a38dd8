import { path } from '../lib/api.js';
import { size } from '../lib/format.js';
import { html, useEffect, useState } from '../lib/preact.js';
import { Icon } from './icon.js';

/** @import { Attachment } from '../lib/wire.js' */

/** Not SVG, which can carry a script. */
const PICTURES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const MOST_PREVIEWED_BYTES = 5 << 20;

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

/** @param {{files?: Attachment[]}} props */
export const Attachments = ({ files }) =>
  files && html`
    <div class="attachments">
      ${files.map((file) => html`
        <a class="attachment" href=${hrefOf(file)} download=${file.name}>
          ${PICTURES.includes(file.media_type) && file.size_bytes <= MOST_PREVIEWED_BYTES
            && html`<${Preview} file=${file} />`}
          <span class="file">
            <${Icon} name="file" /><span class="clip">${file.name}</span><small>${size(file.size_bytes)}</small>
          </span>
        </a>
      `)}
    </div>
  `;
