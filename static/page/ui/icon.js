import { html } from '../lib/preact.js';
import icons from '../vendor/icons.js';

/** A Lucide icon. It is decoration: the control around it has the name. @param {{name: string}} props */
export const Icon = ({ name }) => html`
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    ${icons[name].map(([shape, attributes]) => html`<${shape} ...${attributes} />`)}
  </svg>
`;

/** A button, or with `href` a link, that shows only an icon. @param {{icon: string, label: string, href?: string}} _ */
export const IconButton = ({ icon, label, ...rest }) => html`
  <${rest.href ? 'a' : 'button'}
    class="icon-button" type=${rest.href ? undefined : 'button'} aria-label=${label} title=${label} ...${rest}
  >
    <${Icon} name=${icon} />
  <//>
`;
