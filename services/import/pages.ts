/** Makes threads of captured pages, with the crawler's own readers. */

import { madePostId } from '#core/postId';
import type { Post } from '#core/thread';
import { withoutFragment, withoutSession } from '#crawler/read/addresses';
import {
  detectEngine,
  joinPages,
  parsePage,
  type Engine,
  type Fetched,
  type Page,
  type ThreadPage,
} from '#crawler/read/index';
import { readAny } from '#crawler/read/savedPage';
import { forumNameOf } from '../forums/find';
import { capturedPages } from './capturedPages';
import { missingQuestion, unlessTooDeep, type FormatContext, type Gatherer } from './format';

const PAGE_IN_PATH = /\/(?:page[-/]?|p)\d+\/?$/i;
const PAGE_PARAMETERS = ['page', 'pg', 'paged', 'start', 'offset'];
const byNumbers = new Intl.Collator('en', { numeric: true });

interface ReadPage {
  thread: ThreadPage;
  url: string;
  threadUrl: string;
  fetchedAt: number;
}

export function gatherPages(context: FormatContext): Gatherer {
  const [pages, seenPosts] = [context.newSpool<ReadPage>(), context.newSpool<true>()];
  /** By host. An API's response does not show which folder its forum lives in. */
  const roots = new Map<string, Set<string>>();

  function addPage(fetched: Fetched): void {
    const read = unlessTooDeep(() => readPage(fetched));
    if (!read) return context.skip('pages that nest too deeply');
    const { page, engine, thread } = read;
    if (!thread?.posts.length) return context.skip('pages that are no thread');
    const { host } = new URL(page.url);
    if (engine) roots.set(host, (roots.get(host) ?? new Set<string>()).add(engine.site(page).root));
    const threadUrl = thread.place?.url ?? withoutPageNumber(thread.canonicalUrl ?? page.url);
    // Threads that an engine knows sort first, so that a print view of one is then seen to be a copy.
    const key = thread.place ? `1 ${forumOf(threadUrl)} ${thread.place.key}` : `2 ${threadUrl}`;
    pages.add(key, { thread, threadUrl, url: page.url, fetchedAt: page.fetchedAt.getTime() });
  }

  function forumOf(url: string): string {
    const { host, origin } = new URL(url);
    const holding = [...(roots.get(host) ?? [])].filter((root) => url.startsWith(root));
    return forumNameOf(holding.sort((a, b) => b.length - a.length)[0] ?? `${origin}/`);
  }

  const fingerprintOf = ({ author, text }: Post): string => madePostId({ author, text });

  return {
    async add(file) {
      for await (const fetched of capturedPages(file, context)) addPage(fetched);
    },

    *threads() {
      for (const [, group] of pages.groups()) {
        const [first, ...later] = group.sort(inPageOrder);
        const { place, title, category, tags, posts } = joinPages([
          first.thread,
          ...later.map(({ thread }) => thread),
        ]);
        if (!place && posts.every((post) => seenPosts.get(fingerprintOf(post)).length > 0)) {
          context.skip('other views of a thread');
          continue;
        }
        for (const post of posts) seenPosts.add(fingerprintOf(post), true);
        const lacksStart = group.every(({ thread }) => thread.isFirst === false);
        yield {
          ...{
            key: place?.key,
            url: first.threadUrl,
            forum: forumOf(first.threadUrl),
            title,
            category,
            tags,
          },
          posts: lacksStart ? [missingQuestion(), ...posts] : posts,
          isPartial: true,
        };
      }
    },
  };
}

function readPage(fetched: Fetched): { page: Page; engine?: Engine; thread?: ThreadPage } {
  const page = parsePage(fetched);
  const engine = page.json === undefined ? detectEngine(page) : undefined;
  return { page, engine, thread: readAny(page, engine) };
}

function withoutPageNumber(address: string): string {
  const url = new URL(withoutFragment(withoutSession(address)));
  for (const name of PAGE_PARAMETERS)
    if (/^\d+$/.test(url.searchParams.get(name) ?? '')) url.searchParams.delete(name);
  url.pathname = url.pathname.replace(PAGE_IN_PATH, '').replace(/(?<=.)\/$/, '');
  return url.href;
}

/** Of two captures of one page the later goes first, since the first copy of a post is the one kept. */
function inPageOrder(a: ReadPage, b: ReadPage): number {
  const isFirst = ({ thread }: ReadPage): number => Number(thread.isFirst ?? false);
  const endsAt = ({ thread }: ReadPage): number => Date.parse(thread.posts.at(-1)?.createdAt ?? '');
  if (a.url === b.url) return b.fetchedAt - a.fetchedAt;
  return isFirst(b) - isFirst(a) || endsAt(a) - endsAt(b) || byNumbers.compare(a.url, b.url);
}
