/** XenForo 1 and 2. */
import { selectOne } from '../read/dom';
import { numberIn, paged, routeOf, type Locate } from './locating';
import { markupEngine, trailingNumber } from './markup';

const locate: Locate = (path, query) => {
  const { prefix, route } = routeOf(path, query);
  if (/^(?:posts\/\d+\/?|goto\/post)$/.test(route)) return { kind: 'post' };
  const [, section, slug, rest = ''] = /^(threads|forums|categories)\/([^/]+)(?:\/(.*))?$/.exec(route) ?? [];
  // A board may have a name of its own in place of "slug.id".
  const key =
    /(?:^|\.)(\d+)$/.exec(slug ?? '')?.[1] ??
    (section === 'forums' && /^(?!threads$|forums$|members$)\w[\w-]*$/.test(slug ?? '') ? slug : undefined);
  if (!key) return route === 'forums/' ? { kind: 'front' } : undefined;
  const number =
    /^page-(\d+)$/.exec(rest)?.[1] ?? (rest === '' ? (numberIn(query, 'page') ?? '1') : undefined);
  const isJump = section === 'threads' && /^(?:post-\d+|latest|unread)$/.test(rest);
  if (!number && !isJump) return undefined;
  const kind = section === 'threads' ? 'thread' : 'board';
  return paged(
    kind,
    key,
    `${prefix}${section}/${slug}/`,
    number ? Number(number) : undefined,
    `page-${number}`,
  );
};

export const xenforo = markupEngine({
  name: 'xenforo',
  detect: (page) => selectOne(page, 'html#XF, html#XenForo') !== undefined,
  locate,
  // Where a portal has the root, the boards are one step below it.
  listings: (page) => [selectOne(page, 'a[data-nav-id=forums][href]')?.attribs.href ?? ''],
  recent: 'whats-new/posts/',
  title: '.p-title-value, .titleBar h1',
  trail: '.p-breadcrumbs a, .breadcrumb a.crumb',
  tags: '.js-tagList a.tagItem, .tagList a.tag',
  post: {
    box: '[id^=js-post-], li.message[id^=post-]',
    body: ['.bbWrapper', '.messageText', '.message-body'],
    id: (box) => trailingNumber(box.attribs['data-content']) ?? trailingNumber(box.attribs.id),
    author: ['[class*=user-info] a[href*="members/"]:not(.avatar)', '.username'],
    date: ['.message-attribution-main time', '.messageMeta .DateTime', 'time', '.DateTime'],
    accepted: '.message--solution, [itemprop=acceptedAnswer]',
    permalink: (id, thread) => `${thread?.path.match(/^index\.php[?/]/)?.[0] ?? ''}posts/${id}/`,
  },
  listing: {
    thread:
      '.structItem--thread .structItem-title a:not(.labelLink), .discussionListItem .title a:not(.prefixLink):not(.unreadLink)',
    row: '.structItem, .discussionListItem',
    replies: '.structItem-cell--meta dd, .stats .major dd',
    lastPost: '.structItem-latestDate, .lastPost .DateTime',
    board: '.node--forum .node-title a, a.subNodeLink--forum, .node.forum .nodeTitle a',
    name: '.p-title-value, .titleBar h1',
  },
});
