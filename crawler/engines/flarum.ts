/** Flarum: its JSON:API, whose answers its pages embed too. */
import { z } from 'zod';
import { webUrl } from '../read/addresses';
import { readBodyHtml } from '../read/body';
import { exactTime } from '../read/dates';
import { scriptOf, selectOne } from '../read/dom';
import { parseJson, type Page } from '../read/page';
import { finishPosts } from '../read/posts';
import { siteNameOf } from '../read/title';
import type { Engine, Place, ThreadPage } from './engine';
import { Addresses, findRoot, type Locate } from './locating';
import { listOf } from './markup';
import { fingerprintOf } from './markupListing';

const NAME = 'flarum';
/** The most that the API gives at once. */
const LIMIT = 'page[limit]=50';

const locate: Locate = (path, query) => {
  const [, slug, id] = /^(?:d|api\/discussions)\/((\d+)[^/]*)(?:\/\d+)?\/?$/.exec(path) ?? [];
  const key = id ?? (path === 'api/posts' ? query.get('filter[discussion]') : undefined);
  if (key) return { kind: 'thread', key, path: `d/${slug ?? key}`, request: `api/discussions/${key}` };
  const tag =
    /^t\/([^/]+)\/?$/.exec(path)?.[1] ?? (path === 'api/discussions' ? query.get('filter[tag]') : undefined);
  if (tag)
    return {
      kind: 'board',
      key: tag,
      path: `t/${tag}`,
      request: `api/discussions?filter[tag]=${tag}&${LIMIT}`,
    };
  return /^(?:all|tags|api\/discussions)$/.test(path) ? { kind: 'front' } : undefined;
};

const reference = z.object({ type: z.string(), id: z.coerce.string() });
const text = z.string().optional().catch(undefined);
const count = z.number().optional().catch(undefined);
const resourceSchema = reference.extend({
  attributes: z
    .object({
      title: text,
      slug: text,
      name: text,
      username: text,
      displayName: text,
      baseUrl: text,
      createdAt: text,
      lastPostedAt: text,
      contentType: text,
      contentHtml: text,
      number: count,
      commentCount: count,
      isHidden: z.unknown().optional(),
      hasBestAnswer: z.unknown().optional(),
    })
    .partial()
    .default({}),
  relationships: z
    .record(z.string(), z.object({ data: z.union([reference, z.array(reference)]).nullish() }))
    .catch({}),
});
type Resource = z.infer<typeof resourceSchema>;

const documentSchema = z.object({
  data: z.union([resourceSchema, z.array(resourceSchema)]),
  included: z.array(resourceSchema).default([]),
  links: z.object({ next: z.string().nullish() }).optional().catch(undefined),
});
const payloadSchema = z.object({
  resources: z.array(resourceSchema).catch([]),
  apiDocument: documentSchema.optional().catch(undefined),
});

function payloadOf(page: Page): z.infer<typeof payloadSchema> | undefined {
  return payloadSchema.safeParse(parseJson(scriptOf(selectOne(page, 'script#flarum-json-payload')))).data;
}

function documentOf(page: Page): z.infer<typeof documentSchema> | undefined {
  return page.json === undefined ? payloadOf(page)?.apiDocument : documentSchema.safeParse(page.json).data;
}

function referencesOf(resource: Resource | undefined, name: string): z.infer<typeof reference>[] {
  return [resource?.relationships[name]?.data ?? []].flat();
}

function placeOf(root: string, id: string, slug: string | undefined): Place {
  return {
    key: id,
    url: new URL(`${root}d/${slug?.startsWith(id) ? slug : id}`).href,
    request: `${root}api/discussions/${id}`,
  };
}

function readThread(page: Page, root: string): ThreadPage | undefined {
  const document = documentOf(page);
  const key = new Addresses(root, locate).spotAt(page.url, root, 'thread')?.key;
  if (!key) return undefined;
  if (!document)
    return page.json === undefined
      ? { place: placeOf(root, key, undefined), title: '', posts: [], isFirst: false, next: [], readBy: NAME }
      : undefined;

  const resources = new Map(
    [document.data, document.included].flat().map((item) => [`${item.type} ${item.id}`, item]),
  );
  const related = (from: Resource | undefined, name: string): (Resource | undefined)[] =>
    referencesOf(from, name).map(({ type, id }) => resources.get(`${type} ${id}`));
  const discussion = resources.get(`discussions ${key}`);
  const place = placeOf(root, key, discussion?.attributes.slug);
  const stream = Array.isArray(document.data) ? document.data : related(discussion, 'posts');
  // The best answer and posts that mention these are included out of turn, so only the first unbroken run counts.
  const isHeld = (post: Resource | undefined): post is Resource => post?.attributes.contentType !== undefined;
  const start = Math.max(stream.findIndex(isHeld), 0);
  const gap = stream.findIndex((post, at) => at >= start && !isHeld(post));
  const run = stream.slice(start, gap < 0 ? undefined : gap).filter(isHeld);
  const found = run
    .filter(({ attributes }) => attributes.contentType === 'comment' && !attributes.isHidden)
    .map((post) => {
      // Version 2 includes a discussion's last post without its user.
      const isLast = referencesOf(discussion, 'lastPost')[0]?.id === post.id;
      const [writer] = [...related(post, 'user'), ...(isLast ? related(discussion, 'lastPostedUser') : [])];
      const user = writer?.attributes;
      const { createdAt, contentHtml = '', number } = post.attributes;
      return {
        id: post.id,
        author: user?.displayName ?? user?.username ?? '',
        time: exactTime(createdAt),
        body: readBodyHtml(contentHtml, place.url),
        url: `${place.url}/${number ?? 1}`,
      };
    });
  const tags = listOf(related(discussion, 'tags').map((tag) => tag?.attributes.name ?? ''));
  const best = referencesOf(discussion, 'bestAnswerPost')[0]?.id ?? discussion?.attributes.hasBestAnswer;
  const rest = `${root}api/posts?filter[discussion]=${key}&sort=number&page[offset]=${start + run.length}&${LIMIT}`;
  const isUnfinished = gap >= 0 || stream.length === 0;
  return {
    place,
    canonicalUrl: place.url,
    title: discussion?.attributes.title ?? '',
    category: tags?.[0],
    tags,
    posts: finishPosts(found).posts,
    acceptedIds: typeof best === 'string' || typeof best === 'number' ? [String(best)] : [],
    isFirst: start === 0 && !Array.isArray(document.data),
    next: Array.isArray(document.data) ? [nextOf(document, page) ?? []].flat() : isUnfinished ? [rest] : [],
    readBy: NAME,
  };
}

/** Flarum builds its links from its configured address, which behind a proxy may not be the one in use. */
function nextOf({ links }: z.infer<typeof documentSchema>, page: Page): string | undefined {
  const next = webUrl(links?.next ?? undefined, page.url);
  return next && new URL(next.pathname + next.search, page.url).href;
}

export const flarum: Engine = {
  name: NAME,
  detect: (page) => selectOne(page, '#flarum-json-payload, #flarum-content, #flarum-loading') !== undefined,
  site(page) {
    const forum = payloadOf(page)?.resources.find(({ type }) => type === 'forums')?.attributes;
    const folder = webUrl(forum?.baseUrl, page.url)?.pathname.replace(/\/?$/, '/');
    const root = folder ? new URL(folder, page.url).href : findRoot(page, locate);
    const latest = `${root}api/discussions?${LIMIT}`;
    return { root, name: forum?.title ?? siteNameOf(page), listings: [latest], recent: latest };
  },
  classify: (url, root) => new Addresses(root, locate).classify(url),
  readListing(page, root) {
    const document = documentOf(page);
    if (
      !document ||
      !Array.isArray(document.data) ||
      document.data.some(({ type }) => type !== 'discussions')
    )
      return undefined;
    const threads = document.data.map(
      ({ id, attributes: { slug, title, commentCount, lastPostedAt, hasBestAnswer } }) => ({
        ...placeOf(root, id, slug),
        title,
        fingerprint: fingerprintOf([commentCount, lastPostedAt, hasBestAnswer]),
        activeAt: exactTime(lastPostedAt)?.iso,
      }),
    );
    return { threads, boards: [], next: nextOf(document, page) };
  },
  readThread,
};
