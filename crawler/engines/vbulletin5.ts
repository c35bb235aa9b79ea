/** vBulletin 5 and 6, where a thread's address is its board's with "id-slug" added. */
import { webUrl } from '../read/addresses';
import { selectOne } from '../read/dom';
import { headOf } from '../read/head';
import { paged, type Locate } from './locating';
import { markupEngine } from './markup';

const locate: Locate = (path, query) => {
  if (/^node\/\d+$/.test(path)) return { kind: 'post' };
  const [, first, number = '1'] = /^(forum\/.+?)(?:\/page(\d+))?\/?$/.exec(path) ?? [];
  if (!first) return path === 'forum' ? { kind: 'front' } : undefined;
  const page = query.has('p') ? undefined : Number(number);

  const thread = /^forum\/.+\/(\d+)-[^/]*$/.exec(first)?.[1];
  return paged(
    thread ? 'thread' : 'board',
    thread ?? first.slice('forum/'.length),
    first,
    page,
    `/page${number}`,
  );
};

export const vbulletin5 = markupEngine({
  name: 'vbulletin5',
  detect: (page) =>
    /vBulletin [56]/.test(headOf(page).generator) ||
    selectOne(page, 'body#vb-page-body, html#htmlTag') !== undefined,
  locate,
  root: (page) => webUrl(selectOne(page, 'base')?.attribs.href?.replace(/\/?$/, '/'), page.url)?.href,
  title: '.conversation-content-widget .main-title, h2.b-post__title',
  trail: '#breadcrumbs a',
  tags: '.tag-list a',
  post: {
    box: 'li.b-post',
    body: '.js-post__content-text',
    id: (box) => box.attribs['data-node-id'],
    author: '.author',
    // The box has the time in UTC, and its `time` element in the site's zone without saying which.
    date: (box) => ('data-node-publishdate' in box.attribs ? box : selectOne(box, 'time')),
    accepted: '.b-post--answer',
    permalink: (id, thread) => (thread ? `${thread.path}?p=${id}#post${id}` : `node/${id}`),
  },
  listing: {
    thread: 'a.topic-title',
    row: 'tr.topic-item',
    replies: '.posts-count',
    lastPost: '.post-date',
    board: 'a.forum-title, a.subforum-title',
    name: '#breadcrumbs .crumb:last-child',
  },
});
