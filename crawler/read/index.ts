/** Turns responses into data. Nothing here fetches. */
import type { Post } from '#core/thread';
import type { Engine, ThreadPage } from '../engines/engine';
import { readGenericThread } from './generic';
import type { Page } from './page';

export { detectEngine, engineNamed, ENGINES } from '../engines';
export type {
  Address,
  Engine,
  ListedBoard,
  ListedThread,
  Listing,
  Place,
  Site,
  ThreadPage,
} from '../engines/engine';
export { withoutSession } from './addresses';
export { joinPages } from './posts';
export { parsePage, type Fetched, type Page } from './page';

/**
 * Undefined means that the page is no thread. With no engine, the generic reader alone decides.
 * It also finds the posts when a theme hides them from the engine, which still supplies the place and the next page.
 */
export function readThread(
  page: Page,
  engine?: Engine,
  root?: string,
  bodyKind?: string,
): ThreadPage | undefined {
  if (!engine) return readGenericThread(page, bodyKind);
  root ??= engine.site(page).root;
  const known = engine.readThread(page, root);
  if (known?.posts.length && !known.isPartial) return known;
  if (!known && ['board', 'front'].includes(engine.classify(page.url, root).kind)) return undefined;
  const generic = readGenericThread(page, bodyKind);
  if (!known || !generic) return known ?? generic;
  if (fullnessOf(generic) <= fullnessOf(known) * 1.05) return known;
  const acceptedTexts = new Set(
    known.posts.filter((post) => post.accepted).map((post) => opening(post.text)),
  );
  return {
    ...known,
    category: known.category ?? generic.category,
    posts: generic.posts.map((post) =>
      acceptedTexts.has(opening(post.text)) ? { ...post, accepted: true } : post,
    ),
    hasExactTimes: generic.hasExactTimes,
    bodyKind: generic.bodyKind,
    readBy: generic.readBy,
  };
}

/** Each post counts by its length, though less than in proportion, and for more with a name and a date. */
function fullnessOf({ posts }: ThreadPage): number {
  const worth = ({ text, author, createdAt }: Post): number =>
    (10 + Math.sqrt(text.length)) * (2 + Number(author !== '') + Number(createdAt !== undefined));
  return posts.reduce((sum, post) => sum + worth(post), 0);
}

/** Enough of a text to know it again in another rendering. */
function opening(text: string): string {
  return text.replace(/\(http\S+\)|[^\p{L}\p{N}]/gu, '').slice(0, 60);
}
