import { GENERIC } from '#core/crawl';
import { isMadePostId } from '#core/postId';
import { endingOf, Refusal } from '../fetch/refusal';
import { excuseOf, hasNoindexMeta, saysNoindex } from '../fetch/signs';
import { joinPages, withoutSession, type Page, type Place, type ThreadPage } from '../read';
import { digestOf } from './digest';
import type { Guide } from './guide';
import type { Loaded, Loader } from './loader';
import type { ThreadCursor, ThreadVisit, VisitResult } from './visits';

/** Reads a thread from its first page to its last, or as far as the job's time allows. */
export async function visitThread(
  loader: Loader,
  guide: Guide,
  visit: ThreadVisit,
  mostPages = Infinity,
): Promise<VisitResult> {
  const { limits } = loader.fetcher;
  const opening = visit.cursor ? undefined : await openThread(loader, guide, visit);
  const place = opening?.place ?? visit.cursor?.place ?? visit.place;
  const cursor: ThreadCursor = { queue: [], seen: [], pages: 0, characters: 0, ...visit.cursor, place };
  const seen = new Set(cursor.seen);
  const isNew = (parts: unknown): boolean => seen.size < seen.add(digestOf(parts)).size;
  const pages: ThreadPage[] = [];
  const take = (page: ThreadPage): void => {
    // Past its last page a forum may serve the first or the last again.
    if (page.posts.length > 0 && !isNew(page.posts.map(({ id }) => id))) return;
    pages.push({ ...page, next: [] });
    cursor.queue = [...cursor.queue, ...page.next.map(withoutSession).filter(isNew)];
    cursor.pages++;
    for (const { text, html = '' } of page.posts) cursor.characters += text.length + html.length;
    if (cursor.pages + cursor.queue.length > limits.threadPages)
      throw new Refusal('too-large', `over ${limits.threadPages} pages`);
    if (cursor.characters > limits.threadCharacters)
      throw new Refusal('too-large', `over ${limits.threadCharacters} characters`);
  };
  const unfinished = (): VisitResult['thread'] => ({ place, pages, cursor: { ...cursor, seen: [...seen] } });

  if (opening) {
    isNew(place.request);
    take(opening.thread);
  }
  let isCut = false;
  let mustGoOn = !opening;
  for (let request = cursor.queue[0]; request; request = cursor.queue[0], mustGoOn = false) {
    if (!mustGoOn && (!loader.hasTime || pages.length >= mostPages))
      return { outcome: 'read', thread: unfinished() };
    let page: ThreadPage | undefined;
    try {
      page = await laterPage(loader, guide, request, cursor.pages + 1, place);
    } catch (error) {
      return { ...endingOf(error), thread: unfinished() };
    }
    cursor.queue = cursor.queue.slice(1);
    if (page) take(page);
    else isCut = true;
  }
  const [first, ...rest] = pages;
  return {
    outcome: 'read',
    // That the first of several pages is unchanged says nothing of the others.
    validators: cursor.pages === 1 ? opening?.loaded.validators : undefined,
    thread: { place, pages: opening && first ? [joinPages([first, ...rest])] : pages, isCut },
  };
}

interface Opening {
  place: Place;
  thread: ThreadPage;
  loaded: Loaded;
}

async function openThread(loader: Loader, guide: Guide, visit: ThreadVisit): Promise<Opening> {
  const robots = await loader.fetcher.robots();
  const open = async (asked: Place, validators?: ThreadVisit['validators']): Promise<Opening> => {
    // An API is no way around a rule on the page, and where only the API is closed the page will do.
    const request = robots.allows(asked.request) && robots.allows(asked.url) ? asked.request : asked.url;
    const loaded = await loader.load(request, { validators });
    const thread = guide.readThread(loaded.page, 1);
    if (!thread || !hasPosts(thread, loaded.page) || isLedAstray(guide, asked, thread)) {
      const { outcome } = excuseOf(loaded.page) ?? { outcome: 'nothing-found' };
      throw new Refusal(outcome);
    }
    return { place: thread.place ?? asked, thread, loaded };
  };
  let opening = await open(visit.place, visit.validators);
  if (opening.thread.isFirst === false && opening.place.request !== visit.place.request)
    opening = await open(opening.place);

  // Sites mark an API's answers to keep search engines on the page itself, so only the page's word counts.
  const isTwin = opening.loaded.page.json !== undefined && opening.place.url !== opening.place.request;
  const { page, robotsTag } =
    isTwin && saysNoindex(opening.loaded.robotsTag) ? await loader.load(opening.place.url) : opening.loaded;
  if (saysNoindex(robotsTag) || hasNoindexMeta(page)) throw new Refusal('noindex');
  return opening;
}

/** A forum may send a deleted thread, or all of them while it is closed, to an article or to the news on its front page. */
function isLedAstray(guide: Guide, asked: Place, { place, posts, readBy }: ThreadPage): boolean {
  if (readBy !== GENERIC || !place || place.key === asked.key) return false;
  const { kind } = guide.classify(place.url);
  return (
    kind === 'front' ||
    (kind !== 'thread' && posts.length === 1 && guide.classify(asked.url).kind === 'thread')
  );
}

/** Undefined if the page is missing or empty. */
async function laterPage(
  loader: Loader,
  guide: Guide,
  request: string,
  number: number,
  place: Place,
): Promise<ThreadPage | undefined> {
  const loaded = await loader.load(request).catch((error: unknown) => {
    if (endingOf(error).outcome !== 'not-found') throw error;
  });
  if (!loaded) return undefined;
  const thread = guide.readThread(loaded.page, number);
  const isOtherThread = loaded.page.url !== request && thread?.place?.key !== place.key;
  // A batch from an API may hold only notices and deleted posts.
  if (thread && (loaded.page.json !== undefined || (hasPosts(thread, loaded.page) && !isOtherThread)))
    return thread;
  if (excuseOf(loaded.page)?.outcome === 'needs-login')
    throw new Refusal('blocked', 'a later page needs a login');
  return undefined;
}

/** The generic reader may take the message on an error page for a post. */
export function hasPosts({ posts, readBy }: ThreadPage, page: Page): boolean {
  if (!posts.some(({ text, html }) => text || html)) return false;
  if (readBy !== GENERIC || posts.some(({ author, createdAt }) => author && createdAt)) return true;
  const isNotice = posts.length === 1 && posts.every(({ id, author }) => !author && isMadePostId(id));
  return !isNotice && !excuseOf(page);
}
