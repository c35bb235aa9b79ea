/** Vanilla, as its server renders it. */
import { selectOne } from '../read/dom';
import { paged, type Locate } from './locating';
import { markupEngine, trailingNumber } from './markup';

const locate: Locate = (path) => {
  if (/^discussion\/comment\/\d+/.test(path)) return { kind: 'post' };
  const [, key, slug = 'x', number = '1'] =
    /^discussion\/(\d+)(?:\/([^/]+))?(?:\/p(\d+))?\/?$/.exec(path) ?? [];
  if (key) return paged('thread', key, `discussion/${key}/${slug}`, Number(number), `/p${number}`);
  const [, board, page = '1'] =
    /^categories\/(?!all$|discussions$)([^/.]+)(?:\/p(\d+))?\/?$/.exec(path) ?? [];
  if (board) return paged('board', board, `categories/${board}`, Number(page), `/p${page}`);
  return /^(?:categories|discussions)(?:\/(?:all|p\d+))?\/?$/.test(path) ? { kind: 'front' } : undefined;
};

export const vanilla = markupEngine({
  name: 'vanilla',
  detect: (page) => selectOne(page, 'body.Vanilla, body[id^=vanilla_]') !== undefined,
  locate,
  listings: () => ['categories'],
  recent: 'discussions',
  title: '.PageTitle h1',
  trail: '.Breadcrumbs a, .DiscussionMeta .Category a',
  tags: '.InlineTags a',
  post: {
    box: '.ItemDiscussion, .ItemComment',
    body: '.Message',
    opening: '.ItemDiscussion',
    // Discussions and comments are numbered apart, so on a young forum the two can share a number.
    id: (box) => (box.attribs.id?.startsWith('Discussion') ? box.attribs.id : trailingNumber(box.attribs.id)),
    author: ['.Username', '.Author'],
    date: ['.DateCreated time', 'time'],
    accepted: '.QnA-Item-Accepted, .AcceptedAnswers .ItemComment',
    permalink: (id, thread) =>
      id.startsWith('Discussion') ? thread?.path : `discussion/comment/${id}/#Comment_${id}`,
  },
  listing: {
    thread: '.ItemDiscussion .Title a, .ItemDiscussion a.Title',
    row: '.ItemDiscussion',
    replies: '.CommentCount, .CountComments',
    lastPost: '.LastCommentDate time, .LastUser time',
    board: '.CategoryList .Title a, .CategoryList a.Title, .CategoryName a, .ChildCategories a',
    name: 'h1.HomepageTitle',
  },
});
