/** Simple Machines Forum 2. */
import { selectOne } from '../read/dom';
import type { Locate } from './locating';
import { markupEngine, trailingNumber } from './markup';

/** "topic=12.15" is topic 12 from its 15th post on. Parameters are joined by ";", and may stand in the path. */
const locate: Locate = (path, query) => {
  if (!/^(?:index\.php(?:\/.*)?)?$/.test(path)) return undefined;
  const route = `${path};${[...query].map((pair) => pair.join('=')).join(';')}`;
  if (/[;/]action[=,]/.test(route)) return /action=forum\b/.test(route) ? { kind: 'front' } : undefined;
  const [, name, key, start = '0'] = /[;/](topic|board)[=,](\d+)(?:\.(?!html)(\w+))?/.exec(route) ?? [];
  if (!key) return /;msg=\d/.test(route) ? { kind: 'post' } : undefined;
  const first = `index.php?${name}=${key}`;
  const page = /^\d+$/.test(start) && !route.includes('prev_next') ? Number(start) + 1 : undefined;
  return {
    kind: name === 'topic' ? 'thread' : 'board',
    key,
    path: `${first}.0`,
    page,
    pagePath: `${first}.${start}`,
  };
};

export const smf = markupEngine({
  name: 'smf',
  detect: ({ source }) => source.includes('var smf_scripturl') || source.includes('var smf_theme_url'),
  locate,
  title: ['#top_subject', '.navigate_section li.last span'],
  trail: '.navigate_section a',
  post: {
    box: '.post_wrapper',
    body: '.inner[id^=msg_]',
    id: (_box, body) => trailingNumber(body.attribs.id),
    author: ['.poster h4 a[href*=profile]', '.poster h4'],
    date: (box) => selectOne(box, ['.keyinfo a.smalltext', '.keyinfo .smalltext']),
    besideDate: 'strong:first-child:not(a > strong)',
    accepted: '.best_answer',
    permalink: (id, thread) =>
      thread ? `index.php?topic=${thread.key}.msg${id}#msg${id}` : `index.php?msg=${id}`,
  },
  listing: {
    thread: 'span[id^=msg_] > a',
    row: 'tr, #topic_container > div',
    replies: '.stats, .board_stats',
    lastPost: '.lastpost',
    board: '[id^=board_] a.subject, [id^=board_] .children a, [id^=board_].children a',
    name: '.navigate_section li.last span',
  },
});
