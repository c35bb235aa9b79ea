/** bbPress 2, the forum plugin of WordPress. */
import type { Element } from 'domhandler';
import { webUrl } from '../read/addresses';
import { matches, neighbour, selectOne } from '../read/dom';
import { numberIn, paged, type Locate } from './locating';
import { markupEngine } from './markup';

/** The folder before `topic/` is a setting, and a thread's address holds no id but its slug. */
const locate: Locate = (path, query) => {
  const [, first = path, number = numberIn(query, 'paged') ?? '1'] =
    /^(.*\/)page\/(\d+)\/?$/.exec(path) ?? [];
  const folder = first.endsWith('/') ? first : `${first}/`;
  if (/(?:^|\/)(?:feed|edit|users|search|topic-tag)\//.test(folder)) return undefined;
  const topic = /(?:^|\/)topic\/([^/]+)\/$/.exec(folder)?.[1];
  if (topic) return paged('thread', topic, folder, Number(number), `page/${number}/`);
  if (/(?:^|\/)reply\/\d+\/$/.test(folder)) return { kind: 'post' };
  const forum = /^(?:.*\/)?forum\/(.+)\/$/.exec(folder)?.[1];
  if (forum) return paged('board', forum, folder, Number(number), `page/${number}/`);
  for (const [name, kind] of [
    ['topic', 'thread'],
    ['forum', 'board'],
  ] as const) {
    const slug = path === '' && query.get(name);
    if (slug)
      return paged(kind, slug, `?${name}=${encodeURIComponent(slug)}`, Number(number), `&paged=${number}`);
  }
  return folder === 'forums/' ? { kind: 'front' } : undefined;
};

/** The default theme puts a post's date in an element before the post. */
function dateOf(box: Element): Element | undefined {
  const date = '.bbp-reply-post-date, .bbp-topic-post-date, .bbp-reply-date';
  const header = neighbour(box, 'prev');
  return (
    selectOne(box, date) ??
    (header && matches(header, '.bbp-reply-header, .bbp-topic-header')
      ? selectOne(header, date)
      : selectOne(box, 'time'))
  );
}

export const bbpress = markupEngine({
  name: 'bbpress',
  detect: (page) => selectOne(page, '#bbpress-forums, body.bbpress') !== undefined,
  locate,
  root(page) {
    const api = webUrl(selectOne(page, 'link[rel="https://api.w.org/"]')?.attribs.href, page.baseUrl);
    return new URL(api?.pathname.replace(/(?:index\.php\/?)?(?:wp-json\/?)?$/, '') ?? '/', page.url).href;
  },
  listings(page) {
    const isIndex = selectOne(page, '#forums-list-0') !== undefined;
    return [isIndex ? page.url : (selectOne(page, 'a.bbp-breadcrumb-root')?.attribs.href ?? 'forums/')];
  },
  title: '.bbp-breadcrumb-current',
  trail: '.bbp-breadcrumb a',
  tags: '.bbp-topic-tags a',
  post: {
    box: 'div.type-reply, div.type-topic, li.type-reply',
    body: '.bbp-reply-content, .bbp-topic-content',
    opening: '.type-topic',
    id: (box) => /\bpost-(\d+)/.exec(`${box.attribs.class} ${box.attribs.id}`)?.[1],
    author: ['.bbp-author-name', '.bbp-reply-author a', '.bbp-reply-author'],
    date: dateOf,
    besideWords: '.bbp-attachments, .bbp-admin-links',
    permalink: (id) => `?p=${id}`,
  },
  listing: {
    thread: 'a.bbp-topic-permalink',
    row: 'ul.topic, ul.type-topic, tr',
    replies: '.bbp-topic-reply-count',
    lastPost: '.bbp-topic-freshness > a',
    board: 'a.bbp-forum-title, a.bbp-forum-link',
    name: '.bbp-breadcrumb-current',
  },
});
