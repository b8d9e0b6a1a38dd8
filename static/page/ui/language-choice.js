import { chooseLanguage, language, LANGUAGES, t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { Choice } from './form.js';

export const LanguageChoice = () => html`
  <${Choice}
    label=${t('settings.language')} name="language" value=${language.value} onChange=${chooseLanguage}
    options=${Object.entries(LANGUAGES).map(([tag, { name }]) => [tag, name])}
  />
`;
