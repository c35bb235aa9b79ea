/** MyBB 1.8, with plain and search-friendly addresses. */
import { numberIn, paged, type Locate } from './locating';
import { markupEngine } from './markup';

const locate: Locate = (path, query) => {
  const friendly = /^(thread|forum)-(\d+)(?:-page-(\d+)|(-[\w-]+))?\.html$/.exec(path);
  if (friendly) {
    const [, kind, key = '', number = numberIn(query, 'page') ?? '1', jump] = friendly;
    const spot = paged(
      kind === 'forum' ? 'board' : 'thread',
      key,
      `${kind}-${key}.html`,
      jump ? undefined : Number(number),
      '',
    );
    return number === '1' ? spot : { ...spot, pagePath: `${kind}-${key}-page-${number}.html` };
  }
  const page = Number(numberIn(query, 'page') ?? 1);
  const [thread, forum] = [numberIn(query, 'tid'), numberIn(query, 'fid')];
  if (path === 'forumdisplay.php' && forum)
    return paged('board', forum, `forumdisplay.php?fid=${forum}`, page, `&page=${page}`);
  if (path === 'showthread.php' && thread) {
    const isPlain = !['pid', 'action', 'mode'].some((name) => query.has(name));
    return paged(
      'thread',
      thread,
      `showthread.php?tid=${thread}`,
      isPlain ? page : undefined,
      `&page=${page}`,
    );
  }
  return (path === 'showthread.php' && query.has('pid')) || /^post-\d+\.html$/.test(path)
    ? { kind: 'post' }
    : undefined;
};

export const mybb = markupEngine({
  name: 'mybb',
  detect: ({ source }) =>
    source.includes('var my_post_key') || source.includes('<!-- start: headerinclude -->'),
  locate,
  title: '.navigation > span.active',
  trail: '.navigation a:not([class^=pagination]), .breadcrumb a',
  post: {
    box: '.post[id^=post_], table[id^=post_]',
    body: '.post_body',
    author: ['.author_information .largetext', '.post_author .largetext', '.post_author strong'],
    date: '.post_date',
    besideDate: '.post_edit',
    accepted: '.bestanswer, .best_answer',
    permalink: (id, thread) => `showthread.php?${thread ? `tid=${thread.key}&` : ''}pid=${id}#pid${id}`,
  },
  listing: {
    thread: 'span[id^=tid_] > a, a[id^=tid_]',
    row: 'tr',
    replies: 'a[href*=whoposted], a[href*=whoPosted]',
    lastPost: '.lastpost',
    board:
      'td[class^=trow] a[href*="forumdisplay.php"], td[class^=trow] a[href^="forum-"], td[class^=trow] a[href^="Forum-"]',
    name: '.navigation > span.active',
  },
});
