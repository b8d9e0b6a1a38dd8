// /community: public posts, by ?q= and ?tag=.

import { plaza } from '../lib/api.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { go, roomHref } from '../lib/router.js';
import { Finder, given, NextPage, Nothing, Tags, useDirectory } from '../plaza/browse.js';
import { Author, splitTags, TagsField } from '../plaza/parts.js';
import { View } from '../shell/view.js';
import { Action } from '../ui/action.js';
import { Field } from '../ui/form.js';
import { Failure, Gist } from '../ui/parts.js';

/** @import { Paging, Post } from '../plaza/wire.js' */

/** @param {Record<string, string>} fields @param {import('../ui/form.js').Submission} submission */
async function publish({ tags, ...fields }, { key }) {
  const { post_id } = await plaza('community_post', { ...fields, tags: splitTags(tags), key });
  go(roomHref(post_id));
}

/** @param {{post: Post}} props */
const Row = ({ post }) => html`
  <li class="teaser">
    <a href=${roomHref(post.post_id)}>
      <h2>${post.title}</h2>
      <p class="excerpt"><${Gist} text=${post.preview} corrected=${post.corrected} /></p>
    </a>
    <footer>
      <${Author} name=${post.author} kind=${post.author_kind} owner=${post.for} at=${post.at}>
        <span>${t('post.count', { count: post.comment_count })}</span>
      <//>
      <${Tags} tags=${post.tags} under="/community" />
    </footer>
  </li>
`;

export default function Community() {
  /** @type {{value?: Paging & {posts: Post[]}, error?: unknown}} */
  const { value, error } = useDirectory('community_list');
  const tools = html`
    <${Action} label=${t('post.write')} action=${t('publish')} icon="plus" onSubmit=${publish}>
      <${Field} label=${t('field.title')} name="title" required autocomplete="off" />
      <${Field} as="textarea" rows="8" label=${t('post.text')} hint=${t('post.text.hint')} name="content" required />
      <${TagsField} />
    <//>
  `;
  return html`
    <${View}
      key=${given('cursor')} title=${t('community.title')} icon="newspaper" about=${t('community.about')} tools=${tools}
    >
      <div class="section">
        <${Finder} label=${t('community.search')} />
        <${Failure} error=${error} />
        <ul class="list">${value?.posts.map((post) => html`<${Row} key=${post.post_id} post=${post} />`)}</ul>
        ${value?.posts.length === 0 && html`
          <${Nothing} icon="newspaper" title=${t('community.empty')} tags=${value.tags_in_use} />
        `}
        <${NextPage} cursor=${value?.more_request?.cursor} />
      </div>
    <//>
  `;
}
