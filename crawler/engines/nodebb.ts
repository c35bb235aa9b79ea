/** NodeBB: every page has a JSON twin under `api/`, and embeds the same JSON. */
import { z } from 'zod';
import { webUrl } from '../read/addresses';
import { readBodyHtml } from '../read/body';
import { exactTime } from '../read/dates';
import { scriptOf, selectOne, textOf } from '../read/dom';
import { headOf } from '../read/head';
import { parseJson, type Page } from '../read/page';
import { parseHtml } from '../read/parse';
import { finishPosts } from '../read/posts';
import { siteNameOf, titleOf } from '../read/title';
import type { Engine, ListedBoard, Place, ThreadPage } from './engine';
import { Addresses, findRoot, type Locate } from './locating';
import { listOf } from './markup';
import { fingerprintOf } from './markupListing';

const NAME = 'nodebb';
/** A key such as "[[global:guest]]", which the browser translates. */
const UNTRANSLATED = /^\[\[.*\]\]$/;
const OLDEST_FIRST = 'oldest_to_newest';

const locate: Locate = (path) => {
  const [, route, key, slug = ''] =
    /^(?:api\/)?(topic|category)\/(\d+)(\/[^/]+)?(?:\/\d+)?\/?$/.exec(path) ?? [];
  if (key)
    return {
      kind: route === 'topic' ? 'thread' : 'board',
      key,
      path: `${route}/${key}${slug}`,
      request: `api/${route}/${key}`,
    };
  if (/^post\/\d+$/.test(path)) return { kind: 'post' };
  return /^(?:api\/)?(?:categories|recent|popular)$/.test(path) ? { kind: 'front' } : undefined;
};

/** Posts from other servers have addresses for ids. */
const id = z.union([z.number(), z.string()]).transform(String);
/** Names and titles arrive escaped for HTML. */
const escaped = z.string().transform((text) => textOf(parseHtml(text.replaceAll('<', '&lt;')).document));
const pagination = z
  .object({ currentPage: z.coerce.number(), pageCount: z.number() })
  .catch({ currentPage: 1, pageCount: 1 });

const topicSchema = z.object({
  tid: id,
  slug: z.string(),
  title: escaped,
  category: z.object({ name: escaped }).nullish(),
  tags: z.array(z.object({ value: escaped })).catch([]),
  solvedPid: id.nullish(),
  sortOptionLabel: z.string().optional(),
  pagination,
  posts: z.array(
    z.object({
      pid: id,
      index: z.number().optional(),
      content: z.string().nullish(),
      timestampISO: z.string().optional(),
      toPid: id.nullish(),
      deleted: z.unknown().optional(),
      user: z.object({ username: escaped, displayname: escaped.optional() }).nullish(),
    }),
  ),
});

const boardSchema = z.object({
  cid: id,
  slug: z.string(),
  name: escaped,
  link: z.string().nullish(),
  get children() {
    return z.array(boardSchema).optional();
  },
});

const listSchema = z.object({
  name: escaped.optional(),
  categories: z.array(boardSchema).optional().catch(undefined),
  children: z.array(boardSchema).optional().catch(undefined),
  topics: z
    .array(
      z.object({
        tid: id,
        slug: z.string(),
        title: escaped,
        postcount: z.number().optional(),
        lastposttimeISO: z.string().optional(),
        solvedPid: id.nullish(),
        deleted: z.unknown().optional(),
      }),
    )
    .optional(),
  pagination,
});

function dataOf(page: Page): unknown {
  return page.json ?? parseJson(scriptOf(selectOne(page, 'script#ajaxify-data')));
}

function placeOf(root: string, route: 'topic' | 'category', key: string, slug: string): Place {
  return { key, url: new URL(`${root}${route}/${slug}`).href, request: `${root}api/${route}/${key}` };
}

function boardsIn(boards: z.infer<typeof boardSchema>[] | undefined, root: string): ListedBoard[] {
  return (boards ?? []).flatMap(({ cid, slug, name, link, children }) =>
    link ? [] : [{ ...placeOf(root, 'category', cid, slug), name }, ...boardsIn(children, root)],
  );
}

function readTopic(topic: z.infer<typeof topicSchema>, page: Page, root: string): ThreadPage {
  const place = placeOf(root, 'topic', topic.tid, topic.slug);
  const { currentPage, pageCount } = topic.pagination;
  const found = topic.posts
    .filter((post) => !post.deleted)
    .map((post) => ({
      id: post.pid,
      author: (post.user?.displayname ?? post.user?.username ?? '').replace(UNTRANSLATED, ''),
      time: exactTime(post.timestampISO),
      body: readBodyHtml(post.content ?? '', place.url),
      url: `${root}post/${encodeURIComponent(post.pid)}`,
      replyTo: post.toPid ?? undefined,
      accepted: post.pid === topic.solvedPid,
    }));
  // A site may order replies by votes, which can shift between two requests.
  const isSorted = new URL(page.url).searchParams.get('sort') === OLDEST_FIRST;
  const isReordered = !isSorted && /votes|newest-to-oldest/.test(topic.sortOptionLabel ?? '');
  // The sorted first page may prove the same as this one, and a page that repeats another leads no further.
  const nextPages = pageCount <= 1 ? [] : isReordered ? [1, 2] : [currentPage + 1];
  const sort = isSorted || isReordered ? `&sort=${OLDEST_FIRST}` : '';
  return {
    place,
    canonicalUrl: place.url,
    title: topic.title,
    siteName: headOf(page).siteName,
    category: topic.category?.name,
    tags: listOf(topic.tags.map((tag) => tag.value)),
    ...finishPosts(found),
    isFirst: currentPage === 1 && !topic.posts[0]?.index,
    next: nextPages
      .filter((number) => number <= pageCount)
      .map((number) => `${place.request}?page=${number}${sort}`),
    readBy: NAME,
  };
}

export const nodebb: Engine = {
  name: NAME,
  detect: (page) =>
    selectOne(page, 'script#ajaxify-data, script[src*="/assets/nodebb.min.js"]') !== undefined,
  site(page) {
    const folder = /"relative_path":"([^"]*)"/.exec(page.source)?.[1];
    const root =
      (folder === undefined ? undefined : webUrl(`${folder}/`, page.url)?.href) ?? findRoot(page, locate);
    return { root, name: siteNameOf(page), listings: [`${root}api/categories`], recent: `${root}api/recent` };
  },
  classify: (url, root) => new Addresses(root, locate).classify(url),
  readListing(page, root) {
    const list = listSchema.safeParse(dataOf(page)).data;
    if (!list || !(list.topics ?? list.categories)) return undefined;
    const { currentPage, pageCount } = list.pagination;
    const route = new URL(page.url).pathname.slice(new URL(root).pathname.length).replace(/^api\/?/, '');
    return {
      name: list.name,
      threads: (list.topics ?? [])
        .filter((topic) => !topic.deleted)
        .map((topic) => ({
          ...placeOf(root, 'topic', topic.tid, topic.slug),
          title: topic.title,
          fingerprint: fingerprintOf([topic.postcount, topic.lastposttimeISO, topic.solvedPid]),
          activeAt: exactTime(topic.lastposttimeISO)?.iso,
        })),
      boards: boardsIn(list.topics ? list.children : list.categories, root),
      next: currentPage < pageCount ? `${root}api/${route}?page=${currentPage + 1}` : undefined,
    };
  },
  readThread(page, root) {
    const topic = topicSchema.safeParse(dataOf(page)).data;
    if (topic) return readTopic(topic, page, root);
    const address = nodebb.classify(page.url, root);
    if (address.kind !== 'thread' || page.json !== undefined) return undefined;
    const { kind: _, ...place } = address;
    return { place, title: titleOf(page), posts: [], isFirst: false, next: [], readBy: NAME };
  },
};
