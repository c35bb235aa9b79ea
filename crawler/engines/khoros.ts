/** Khoros (once Lithium) in its classic markup. Its newer pages have hashed class names, and go to the generic reader. */
import { closest, selectOne } from '../read/dom';
import { paged, type Locate } from './locating';
import { markupEngine, trailingNumber } from './markup';

const locate: Locate = (path) => {
  const [, first, type, key, rest = ''] = /^(t5\/.*\/(td|m|bd|ct|qaq)-p\/([^/]+))(.*)$/.exec(path) ?? [];
  if (!first || !key) return undefined;
  // "m-p" takes any message's id, so only the page that it leads to can name the thread.
  if (type === 'm') return { kind: 'post' };
  const number = /\/page\/(\d+)/.exec(rest)?.[1] ?? '1';
  const page = rest.includes('jump-to') ? undefined : Number(number);
  return paged(type === 'bd' || type === 'ct' ? 'board' : 'thread', key, first, page, `/page/${number}`);
};

export const khoros = markupEngine({
  name: 'khoros',
  detect: (page) => selectOne(page, 'body.lia-body, #lia-body') !== undefined,
  locate,
  title: '.lia-thread-topic .lia-message-subject',
  trail: '.lia-breadcrumb-node a',
  tags: '.lia-thread-topic a.label-link, .lia-thread-topic a.lia-tag',
  post: {
    box: '.lia-message-view-forum-message, .lia-message-view-qanda-question, .lia-message-view-qanda-answer',
    body: '.lia-message-body-content',
    id: (box) =>
      closest(box, '[data-lia-message-uid]')?.attribs['data-lia-message-uid'] ??
      selectOne(box, '[data-lia-message-uid]')?.attribs['data-lia-message-uid'] ??
      trailingNumber(
        /\bmessage-uid-\d+/.exec(closest(box, '[class*=message-uid-]')?.attribs.class ?? '')?.[0],
      ),
    author: ['.lia-user-name-link', '.UserName'],
    date: ['.lia-message-posted-on', '.DateTime', '.local-friendly-date', '.local-date'],
    besideWords: '.lia-solution-link-wrapper, p:has(> a[href*="/m-p/"].lia-link-navigation)',
    accepted: '.lia-accepted-solution',
    permalink: (id, thread) => thread?.path.replace(/\/\w+-p\/\d+$/, `/m-p/${id}`),
  },
  listing: {
    thread: '.MessageSubject a.page-link, .message-subject a',
    row: 'tr, article',
    replies:
      '.lia-component-messages-column-message-replies-count, .cRepliesCountColumn .lia-message-stats-count',
    lastPost: '.cLatestPostColumn .DateTime, .cLastPostColumn .DateTime',
    board: 'a.board-title, a.category-title, .lia-node-title a',
    name: '.lia-node-header-title',
  },
});
