import { haveSameAuthor, isByAsker, type Passage, type PassagePost } from './passage';
import { CODE, IMAGE, LINK } from './text/tokens';

interface Place {
  passage: Passage;
  post: PassagePost;
  before: PassagePost[];
  after: PassagePost[];
}

const count = (tokens: string[], token: string): number => tokens.filter((other) => other === token).length;
const length = (post: PassagePost | undefined): number =>
  Math.log1p(Math.min(post?.text.length ?? 0, 2000) / 20) / 3;
const postsBy = (post: PassagePost | undefined, posts: PassagePost[]): number =>
  posts.filter((other) => haveSameAuthor(post, other)).length;

function delay(earlier: PassagePost | undefined, later: PassagePost | undefined): number {
  const hours = (later?.hour ?? NaN) - (earlier?.hour ?? NaN);
  return hours > 0 ? Math.log1p(Math.min(hours, 10_000)) / 5 : 0;
}

/** What can be known of a post in any language, each from 0 to about 1. */
const SIGNALS: Record<string, (place: Place) => number | boolean> = {
  isQuestion: ({ before }) => before.length === 0,
  isByAsker: ({ passage, post }) => isByAsker(passage, post),
  isAuthorUnknown: ({ passage, post }) => !post.author || !passage[0]!.author,
  isFirstReply: ({ before }) => before.length === 1,
  isLast: ({ after }) => after.length === 0,
  postsBefore: ({ before }) => Math.log1p(before.length) / 2,
  postsAfter: ({ after }) => Math.log1p(after.length) / 2,
  isAuthorsFirst: ({ post, before }) => postsBy(post, before) === 0,
  isAuthorsLast: ({ post, after }) => postsBy(post, after) === 0,
  authorsPostsBefore: ({ post, before }) => Math.log1p(postsBy(post, before)),
  authorsPostsAfter: ({ post, after }) => Math.log1p(postsBy(post, after)),
  followsOwnPost: ({ post, before }) => haveSameAuthor(post, before.at(-1)),
  precedesOwnPost: ({ post, after }) => haveSameAuthor(post, after[0]),
  answersResponse: ({ post, before }) => haveSameAuthor(post, before.at(-2)),
  answersBack: ({ post, after }) => haveSameAuthor(post, after[1]),
  followsAsker: ({ passage, before }) => isByAsker(passage, before.at(-1)),
  precedesAsker: ({ passage, after }) => isByAsker(passage, after[0]),
  precedesAskersLast: ({ passage, after }) =>
    isByAsker(passage, after[0]) && postsBy(passage[0], after) === 1,
  askerReturns: ({ passage, after }) => postsBy(passage[0], after) > 0,
  onlyAskerSoFar: ({ passage, before }) => postsBy(passage[0], before) === before.length,
  isByFirstHelper: ({ passage, post }) =>
    haveSameAuthor(
      post,
      passage.find((other) => !isByAsker(passage, other)),
    ),
  isTimeUnknown: ({ post }) => Number.isNaN(post.hour),
  sincePrevious: ({ post, before }) => delay(before.at(-1), post),
  sinceQuestion: ({ passage, post }) => delay(passage[0], post),
  untilNext: ({ post, after }) => delay(post, after[0]),
  length: ({ post }) => length(post),
  isShort: ({ post }) => post.text.length < 60,
  previousLength: ({ before }) => length(before.at(-1)),
  nextLength: ({ after }) => length(after[0]),
  questionMarks: ({ post }) => Math.log1p(count(post.tokens, '?')),
  endsAsking: ({ post }) => post.tokens.at(-1) === '?',
  previousAsks: ({ before }) => before.at(-1)?.tokens.includes('?') ?? false,
  nextAsks: ({ after }) => after[0]?.tokens.includes('?') ?? false,
  exclaims: ({ post }) => post.tokens.includes('!'),
  nextExclaims: ({ after }) => after[0]?.tokens.includes('!') ?? false,
  hasLink: ({ post }) => post.tokens.includes(LINK),
  hasCode: ({ post }) => post.tokens.includes(CODE),
  hasImage: ({ post }) => post.tokens.includes(IMAGE),
};

const MEASURES = Object.values(SIGNALS);
export const SIGNAL_COUNT = MEASURES.length;

export function signalsOf(passage: Passage, index: number): number[] {
  const place = {
    passage,
    post: passage[index]!,
    before: passage.slice(0, index),
    after: passage.slice(index + 1),
  };
  return MEASURES.map((measure) => Number(measure(place)));
}
