/** Discourse: its JSON API, the same JSON embedded in a page, or else the HTML that it serves to crawlers. */
import { z } from 'zod';
import { webUrl } from '../read/addresses';
import { readBodyHtml } from '../read/body';
import { exactTime } from '../read/dates';
import { scriptOf, select, selectOne, textOf } from '../read/dom';
import { headOf } from '../read/head';
import { parseJson, type Page } from '../read/page';
import { finishPosts } from '../read/posts';
import type { Engine, Listing, Place, ThreadPage } from './engine';
import { Addresses, numberIn, paged, type Locate } from './locating';
import { listOf, markupEngine } from './markup';
import { fingerprintOf } from './markupListing';

const POSTS_A_REQUEST = 20;
const ORDINARY_POST = 1;
/** A post that staff have given their colour. The other types are notices of closing or moving, and whispers. */
const STAFF_POST = 2;

const locate: Locate = (fullPath, query) => {
  const path = fullPath.replace(/\.json$|\/$/, '');
  const [, slug, topic, rest] = /^t\/(?:(?!\d+(?:\/|$))([^/]+)\/)?(\d+)(\/\w+)?$/.exec(path) ?? [];
  const number = numberIn(query, 'page');
  if (topic) {
    const page = rest && rest !== '/1' ? undefined : Number(number ?? 1);
    return {
      ...paged('thread', topic, `t/${slug ?? '-'}/${topic}`, page, `?page=${page}`),
      request: `t/${topic}.json`,
    };
  }
  const [, board, key] = /^(c\/(?:[^/]+\/)*?(\d+))(?:\/(?:l\/\w+|none|all))?$/.exec(path) ?? [];
  if (board && key)
    return {
      ...paged('board', key, board, Number(number ?? 0) + 1, `?page=${number}`),
      request: `${board}.json`,
    };
  if (/^p\/\d+$/.test(path)) return { kind: 'post' };
  return /^(?:latest|categories|top)$/.test(path) ? { kind: 'front' } : undefined;
};

/** A post's id is its number in the topic, which a deletion does not shift: the HTML shows no other. */
const html = markupEngine({
  name: 'discourse',
  detect: (page) =>
    headOf(page).generator.startsWith('Discourse') || selectOne(page, '#data-discourse-setup') !== undefined,
  locate,
  root(page) {
    const folder =
      selectOne(page, '#data-discourse-setup')?.attribs['data-base-uri'] ??
      headOf(page).meta.get('discourse-base-uri');
    return folder === undefined ? undefined : webUrl(`${folder}/`, page.url)?.href;
  },
  listings: () => ['latest.json'],
  recent: 'latest.json',
  title: '#topic-title h1',
  trail: '#topic-title a',
  tags: '#topic-title .discourse-tag, .topic-category .discourse-tag',
  post: {
    box: '.crawler-post, .topic-post article[id^=post_]',
    body: '[itemprop=text], [itemprop=articleBody], .cooked, .post',
    author: ['.creator [itemprop=name]', '.names .username', '.creator'],
    date: 'time, .relative-date',
    accepted: '[itemprop=acceptedAnswer], .accepted-text',
    permalink: (id, thread) => thread && `${thread.path}/${id}`,
  },
  listing: {
    thread: 'a.raw-topic-link',
    row: 'tr',
    replies: '.posts',
    lastPost: 'td:last-child',
    board: '.category-list td.category a',
  },
});

const solution = z.object({ post_number: z.number() });
const topicSchema = z.object({
  id: z.number().optional(),
  title: z.string().default(''),
  slug: z.string().nullish(),
  category_id: z.number().nullish(),
  highest_post_number: z.number().nullish(),
  tags: z.array(z.union([z.string(), z.object({ name: z.string() }).transform((tag) => tag.name)])).catch([]),
  accepted_answer: solution.optional().catch(undefined),
  accepted_answers: z.array(solution).catch([]),
  post_stream: z.object({
    stream: z.array(z.number()).nullish(),
    posts: z.array(
      z.object({
        id: z.number(),
        post_number: z.number(),
        post_type: z.number().default(ORDINARY_POST),
        topic_slug: z.string().nullish(),
        username: z.string().nullish(),
        created_at: z.string().nullish(),
        cooked: z.string().nullish(),
        reply_to_post_number: z.number().nullish(),
        hidden: z.boolean().nullish(),
        user_deleted: z.boolean().nullish(),
        accepted_answer: z.boolean().catch(false),
      }),
    ),
  }),
});
type Topic = z.infer<typeof topicSchema>;

const listSchema = z.object({
  topic_list: z.object({
    more_topics_url: z.string().nullish(),
    topics: z.array(
      z.object({
        id: z.number(),
        slug: z.string().nullish(),
        title: z.string().optional(),
        posts_count: z.number().nullish(),
        last_posted_at: z.string().nullish(),
        has_accepted_answer: z.boolean().nullish(),
      }),
    ),
  }),
});

const categoriesSchema = z.object({ categories: z.array(z.object({ id: z.number(), name: z.string() })) });

/** A page for browsers carries the API's answers, each as a string of JSON. */
function preloaded(page: Page, name: string): unknown {
  const holder = selectOne(page, '#data-preloaded');
  const answers = parseJson(holder?.attribs['data-preloaded'] ?? scriptOf(holder));
  const answer = z.object({ [name]: z.string() }).safeParse(answers).data?.[name];
  return answer && parseJson(answer);
}

function topicPlace(root: string, id: number | string, slug: string | null | undefined): Place {
  return { key: String(id), url: `${root}t/${slug || '-'}/${id}`, request: `${root}t/${id}.json` };
}

function readTopic(topic: Topic, page: Page, place: Place): ThreadPage {
  const { posts, stream } = topic.post_stream;
  const shown = posts.filter(
    (post) => [ORDINARY_POST, STAFF_POST].includes(post.post_type) && !post.hidden && !post.user_deleted,
  );
  const acceptedIds = [topic.accepted_answer ?? [], topic.accepted_answers]
    .flat()
    .map((post) => String(post.post_number));
  const found = shown.map((post) => ({
    id: String(post.post_number),
    author: post.username ?? '',
    time: exactTime(post.created_at),
    body: readBodyHtml(post.cooked ?? '', place.url),
    url: `${place.url}/${post.post_number}`,
    replyTo: post.reply_to_post_number?.toString(),
    accepted: post.accepted_answer,
  }));
  return {
    place,
    canonicalUrl: place.url,
    title: topic.title,
    boardKey: topic.category_id?.toString(),
    tags: listOf(topic.tags),
    posts: finishPosts(found).posts,
    acceptedIds,
    isFirst: posts[0]?.post_number === 1 || (stream?.length ? posts[0]?.id === stream[0] : false),
    next: remainingRequests(topic, page, place),
    readBy: html.name,
  };
}

function remainingRequests(
  { post_stream: { posts, stream }, highest_post_number }: Topic,
  page: Page,
  place: Place,
): string[] {
  const { pathname, searchParams } = new URL(page.url);
  const last = posts.at(-1);
  if (!last || pathname.endsWith('/posts.json')) return [];
  // A huge topic comes without the list of its posts.
  if (!stream)
    return last.post_number < (highest_post_number ?? 0)
      ? [`${place.request}?page=${Number(numberIn(searchParams, 'page') ?? 1) + 1}`]
      : [];
  const held = new Set(posts.map((post) => post.id));
  const missing = stream.filter((id) => !held.has(id)).map((id) => `post_ids[]=${id}`);
  const requests: string[] = [];
  for (let at = 0; at < missing.length; at += POSTS_A_REQUEST)
    requests.push(
      `${place.request.replace(/\.json$/, '/posts.json')}?${missing.slice(at, at + POSTS_A_REQUEST).join('&')}`,
    );
  return requests;
}

function readTopicList(page: Page, root: string): Listing | undefined {
  const list = listSchema.safeParse(page.json).data?.topic_list;
  if (!list) return undefined;
  const more = webUrl(list.more_topics_url || undefined, root);
  if (more && !more.pathname.endsWith('.json')) more.pathname += '.json';
  const threads = list.topics.map((topic) => ({
    ...topicPlace(root, topic.id, topic.slug),
    title: topic.title,
    fingerprint: fingerprintOf([topic.posts_count, topic.last_posted_at, topic.has_accepted_answer]),
    activeAt: exactTime(topic.last_posted_at)?.iso,
  }));
  // A category's list holds its subcategories' topics too.
  return { threads, boards: [], next: threads.length ? more?.href : undefined };
}

/** A topic's JSON gives only the id of its category. */
function categoryNames(page: Page, root: string): Record<string, string> {
  const addresses = new Addresses(root, locate);
  const names: Record<string, string> = {};
  for (const link of select(page, 'a[href*="/c/"]')) {
    const key = addresses.spotAt(link.attribs.href, page.baseUrl, 'board')?.key;
    if (key) names[key] ||= textOf(link);
  }
  return { ...names, ...namesIn(preloaded(page, 'site')) };
}

function namesIn(site: unknown): Record<string, string> {
  const categories = categoriesSchema.safeParse(site).data?.categories ?? [];
  return Object.fromEntries(categories.map(({ id, name }) => [id, name]));
}

export const discourse: Engine = {
  ...html,
  site(page) {
    const site = html.site(page);
    return { ...site, boardNames: categoryNames(page, site.root) };
  },
  boardNames: { request: (root) => `${root}site.json`, read: (page) => namesIn(page.json) },
  readListing: (page, root) => readTopicList(page, root) ?? html.readListing(page, root),
  readThread(page, root) {
    const key = new Addresses(root, locate).spotAt(page.url, root, 'thread')?.key;
    const topic = topicSchema.safeParse(page.json ?? (key && preloaded(page, `topic_${key}`))).data;
    const id = topic?.id ?? key;
    if (!topic || id === undefined) return html.readThread(page, root);
    const thread = readTopic(
      topic,
      page,
      topicPlace(root, id, topic.slug ?? topic.post_stream.posts[0]?.topic_slug),
    );
    const category = textOf(select(page, '#topic-title .category-name').at(-1)) || undefined;
    return { ...thread, category, siteName: headOf(page).siteName };
  },
};
