/** Invision Community 4 and 5. */
import { selectOne } from '../read/dom';
import { numberIn, paged, routeOf, type Locate } from './locating';
import { markupEngine } from './markup';

const locate: Locate = (path, query) => {
  const { prefix, route } = routeOf(path, query);
  // The forums are one application among several, with a folder of their own unless they are the default.
  const [, first, section, key, number = numberIn(query, 'page') ?? '1'] =
    /^((?:forums\/)?(topic|forum)\/(\d+)-[^/]*)(?:\/page\/(\d+))?\/?$/.exec(route) ?? [];
  if (!first || !key) return route === 'forums/' ? { kind: 'front' } : undefined;
  const page = query.has('do') || query.has('comment') ? undefined : Number(number);
  return paged(section === 'topic' ? 'thread' : 'board', key, `${prefix}${first}/`, page, `page/${number}/`);
};

export const invision = markupEngine({
  name: 'invision',
  detect: (page) => selectOne(page, 'body.ipsApp, #ipsLayout_body, [data-ips-layout]') !== undefined,
  locate,
  listings: (page) => [selectOne(page, 'li[data-navext=Forums] > a')?.attribs.href ?? ''],
  title: 'h1.ipsType_pageTitle > .ipsContained, h1.ipsType_pageTitle, .ipsPageHeader__title h1',
  trail: '.ipsBreadcrumb li a',
  tags: '.ipsPageHeader .ipsTags a',
  post: {
    box: 'article[id^=elComment_]',
    body: '[data-role=commentContent]',
    author: [
      'aside .cAuthorPane_author strong',
      'aside .cAuthorPane_author',
      '.ipsEntry__username',
      '.cAuthorPane_author',
    ],
    date: ['.ipsComment_meta time', '.ipsEntry__date time', 'time'],
    besideWords: '[data-excludequote]',
    accepted: '.ipsComment_solved, .ipsEntry--solved',
    permalink: (id, thread) =>
      thread && `${thread.path}${thread.path.includes('?') ? '&' : '?'}do=findComment&comment=${id}`,
  },
  listing: {
    thread:
      '[data-rowid] .ipsDataItem_title a[href*="topic/"], [data-rowid] .ipsData__title a[href*="topic/"]',
    row: '[data-rowid]',
    replies: '.ipsDataItem_stats_number, [data-stattype=forums_comments]',
    lastPost: '.ipsDataItem_lastPoster time, .ipsData__last time',
    board:
      '[data-forumid] .ipsDataItem_title a, [data-forumid] .ipsData__title a, .ipsDataItem_subList a, .cForumGrid__title a',
    name: '.ipsPageHeader h1',
  },
});
