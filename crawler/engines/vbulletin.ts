/** vBulletin 3 and 4. Version 5 shares little with them but its name. */
import type { Element } from 'domhandler';
import { parentOf, selectOne } from '../read/dom';
import { headOf } from '../read/head';
import { numberIn, paged, type Locate } from './locating';
import { markupEngine } from './markup';

const locate: Locate = (path, query) => {
  // Version 4 names a page "12-Some-title/page2", after a script and "?" or "/", or after a folder.
  const [first = ''] = query.keys();
  const address = /^\d/.test(first) && path.endsWith('.php') ? `${path}?${encodeURI(first)}` : path;
  const [, start, route = '', key, number = numberIn(query, 'page') ?? '1'] =
    /^(((?:showthread|forumdisplay)\.php[?/]|threads\/|forums\/)(\d+)(?:-[^/]*)?)(?:\/page(\d+))?\/?$/.exec(
      address,
    ) ?? [];
  const page = ['p', 'goto', 'mode'].some((name) => query.has(name)) ? undefined : Number(number);
  if (start && key)
    return paged(route.includes('thread') ? 'thread' : 'board', key, start, page, `/page${number}`);
  const [thread, forum] = [numberIn(query, 't', 'threadid'), numberIn(query, 'f', 'forumid')];
  if (path === 'showthread.php' && thread)
    return paged('thread', thread, `${path}?t=${thread}`, page, `&page=${number}`);
  if (path === 'forumdisplay.php' && forum)
    return paged('board', forum, `${path}?f=${forum}`, page, `&page=${number}`);
  if (path === 'forum.php') return { kind: 'front' };
  return /^show(?:thread|post)\.php$/.test(path) && query.has('p') ? { kind: 'post' } : undefined;
};

/** Version 3 writes the date as bare text after the post's anchor. */
function dateOf(box: Element): Element | undefined {
  const anchor = selectOne(box, 'a[name^=post]');
  return selectOne(box, '.postdate, .posthead .date') ?? (anchor && parentOf(anchor));
}

export const vbulletin = markupEngine({
  name: 'vbulletin',
  detect: (page) =>
    /vBulletin [34]/.test(headOf(page).generator) ||
    selectOne(page, 'script[src*=vbulletin_global], script[src*=vbulletin-core]') !== undefined,
  locate,
  // A content management system may have the root.
  listings: (page) => [selectOne(page, '#vbtab_forum a.navtab')?.attribs.href?.replace(/\?.*/, '') ?? ''],
  title: 'span.threadtitle, td.navbar > strong',
  trail: 'span.navbar a, .navbit a',
  tags: '#tag_list_cell a, #thread_tags_list a',
  post: {
    box: 'table[id^=post], div[id^=post]:not([id^=post_message]):not([id^=postmenu]):not(#posts):not(#postlist), li[id^=post_]',
    body: ['blockquote.postcontent', '[id^=post_message_]'],
    author: ['.bigusername', '.username', '[id^=postmenu_]'],
    date: dateOf,
    permalink: (id) => `showthread.php?p=${id}#post${id}`,
  },
  listing: {
    thread: 'a[id^=thread_title_]',
    row: 'li.threadbit, tr, .trow',
    replies: 'a[href*=whoposted], .threadstats li',
    lastPost: ['.threadlastpost dd:last-child', 'td[id^=td_threadtitle_] + td .smallfont'],
    board: '.forumtitle a, .subforum a, td[id^=f] a[href*=forumdisplay]',
    name: 'span.forumtitle, td.navbar > strong',
  },
});
