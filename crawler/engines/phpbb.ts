/** phpBB 3, in prosilver and the themes made from it. */
import { selectOne } from '../read/dom';
import { numberIn, paged, type Locate } from './locating';
import { markupEngine } from './markup';

const locate: Locate = (path, query) => {
  const start = numberIn(query, 'start') ?? '0';
  const page = Number(start) + 1;
  const [topic, forum, post] = [numberIn(query, 't'), numberIn(query, 'f'), numberIn(query, 'p')];
  if (path === 'viewforum.php' && forum)
    return paged('board', forum, `viewforum.php?f=${forum}`, page, `&start=${start}`);
  if (path !== 'viewtopic.php') return undefined;
  if (!topic) return post ? { kind: 'post' } : undefined;
  const isPlain = !post && !query.has('view') && query.get('sd') !== 'd';
  return paged('thread', topic, `viewtopic.php?t=${topic}`, isPlain ? page : undefined, `&start=${start}`);
};

export const phpbb = markupEngine({
  name: 'phpbb',
  detect: (page) =>
    selectOne(page, 'body#phpbb, a[href*="viewforum.php?f="], a[href*="ucp.php?mode="]') !== undefined,
  locate,
  recent: 'search.php?search_id=active_topics',
  title: ['.topic-title', '#page-body > h2:has(a[href*=viewtopic])', '#pageheader h2 a'],
  trail: '.breadcrumbs a, .navlinks a, a.crumb',
  post: {
    box: 'div.post[id^=p]',
    body: '.content',
    author: [
      '.author .username, .author .username-coloured',
      '.author strong',
      '.postprofile .username, .postprofile .username-coloured',
      '.postprofile [itemprop=name]',
      '.postprofile dt',
    ],
    date: ['.author time', '.author', 'time'],
    besideDate: 'strong, .username, .username-coloured, .sr-only',
    accepted: '.bestanswer, .best-answer',
    permalink: (id) => `viewtopic.php?p=${id}#p${id}`,
  },
  listing: {
    thread: 'a.topictitle',
    row: 'li.row, tr',
    replies: '.posts',
    lastPost: '.lastpost',
    board: 'a.forumtitle, a.subforum, a.forumlink',
    name: '.forum-title',
  },
});
