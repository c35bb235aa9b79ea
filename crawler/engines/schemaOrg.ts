/** Any page that describes its thread as a schema.org DiscussionForumPosting or QAPage, in JSON-LD or microdata. */
import type { Element } from 'domhandler';
import { webUrl, withoutSession } from '../read/addresses';
import { readBody, readBodyHtml, type Body } from '../read/body';
import { exactTime } from '../read/dates';
import { closest, parentOf, scriptOf, select, textOf } from '../read/dom';
import { headOf } from '../read/head';
import { parseJson, type Page } from '../read/page';
import { finishPosts, type FoundPost } from '../read/posts';
import { siteNameOf, titleOf } from '../read/title';
import type { Engine } from './engine';

const NAME = 'schema.org';
const THREAD_TYPE = /\b(?:DiscussionForumPosting|Question)$/;
const MENTIONS_THREAD = /DiscussionForumPosting|QAPage|schema\.org\/Question/;
const DEEPEST_REPLY = 100;

/** One view of an item, whichever syntax it came in. */
interface Item {
  text(property: string): string | undefined;
  body(): Body | undefined;
  items(property: string): Item[];
  /** Its own address or anchor. */
  id?: string;
}

type Json = Record<string, unknown>;
const objectsIn = (value: unknown): Json[] =>
  [value].flat().filter((item): item is Json => typeof item === 'object' && item !== null);

function jsonItem(json: Json, page: Page): Item {
  const text = (property: string): string | undefined =>
    [json[property]]
      .flat()
      .find((value) => typeof value === 'string' || typeof value === 'number')
      ?.toString();
  return {
    text,
    items: (property) => objectsIn(json[property]).map((item) => jsonItem(item, page)),
    id: text('@id'),
    body() {
      const content = text('text') ?? text('articleBody');
      if (content === undefined) return undefined;
      // The standard says plain text, and many sites write HTML.
      const isHtml = /<\/(?:p|div|a|span|li|code|pre|b|strong|blockquote)>|<br ?\/?>/i.test(content);
      return readBodyHtml(
        isHtml ? content : content.replaceAll('<', '&lt;').replaceAll('\n', '<br>'),
        page.baseUrl,
      );
    },
  };
}

function jsonThread(page: Page): Item | undefined {
  const roots = select(page, 'script[type="application/ld+json"]').flatMap((script) =>
    objectsIn(parseJson(scriptOf(script))),
  );
  const isTyped = (item: Json, type: RegExp): boolean =>
    [item['@type']].flat().some((name) => typeof name === 'string' && type.test(name));
  const threads = roots
    .flatMap((root) => [root, ...objectsIn(root['@graph'])])
    .filter((item) => !isTyped(item, /FAQPage/))
    .flatMap((item) => [item, ...objectsIn(item.mainEntity)])
    .filter((item) => isTyped(item, THREAD_TYPE));
  return threads[0] && jsonItem(threads[0], page);
}

function microdataThread(page: Page): Item | undefined {
  const threads = page.elements.filter(({ attribs }) => THREAD_TYPE.test(attribs.itemtype ?? ''));
  // A listing or an FAQ has many.
  if (threads.length !== 1 || !threads[0]) return undefined;
  const properties = new Map<Element | undefined, Element[]>();
  for (const element of page.$('[itemprop]')) {
    const owner = closest(parentOf(element), '[itemscope], [itemtype]');
    if (!properties.get(owner)?.push(element)) properties.set(owner, [element]);
  }
  const itemOf = (scope: Element): Item => {
    const named = (property: string): Element[] =>
      (properties.get(scope) ?? []).filter(({ attribs }) => attribs.itemprop?.split(' ').includes(property));
    return {
      id: scope.attribs.itemid ?? (scope.attribs.id && `#${scope.attribs.id}`),
      items: (property) =>
        named(property)
          .filter((element) => properties.has(element))
          .map(itemOf),
      text(property) {
        const [element] = named(property);
        const link = property === 'url' ? element?.attribs.href : undefined;
        return element && (element.attribs.content ?? element.attribs.datetime ?? link ?? textOf(element));
      },
      body() {
        const element = named('text')[0] ?? named('articleBody')[0];
        const content = element?.attribs.content?.replaceAll('<', '&lt;');
        return (
          element &&
          (content ? readBodyHtml(content, page.baseUrl) : readBody(element.children, page.baseUrl))
        );
      },
    };
  };
  return itemOf(threads[0]);
}

function postOf(item: Item, page: Page): FoundPost | undefined {
  const body = item.body();
  if (!body) return undefined;
  const address = webUrl(item.text('url') ?? item.id, page.url);
  const url = address && withoutSession(address.href);
  // An address names the post only where it is more than the page's own.
  const isOwn =
    address &&
    (address.hash ||
      address.pathname + address.search !== new URL(page.url).pathname + new URL(page.url).search);
  return {
    id:
      (isOwn ? /(?<!\d)(\d+)\/?$/.exec(url ?? '')?.[1] : undefined) ?? /#\D*(\d+)$/.exec(item.id ?? '')?.[1],
    author: item.items('author')[0]?.text('name') ?? item.text('author') ?? '',
    time: exactTime(item.text('datePublished') ?? item.text('dateCreated')),
    body,
    url,
  };
}

function repliesTo(item: Item, page: Page, depth: number, parent?: FoundPost): FoundPost[] {
  if (depth > DEEPEST_REPLY) return [];
  const answers = ['acceptedAnswer', 'suggestedAnswer'].flatMap((property) =>
    item.items(property).map((answer) => ({ reply: answer, accepted: property === 'acceptedAnswer' })),
  );
  // Beside answers, comments are remarks and not posts.
  const replies = answers.length
    ? answers
    : item.items('comment').map((reply) => ({ reply, accepted: false }));
  return replies.flatMap(({ reply, accepted }) => {
    const post = postOf(reply, page);
    const own = post ? [{ ...post, accepted, replyTo: parent?.id }] : [];
    return answers.length ? own : [...own, ...repliesTo(reply, page, depth + 1, post)];
  });
}

export const schemaOrg: Engine = {
  name: NAME,
  readsThreadsOnly: true,
  detect: ({ source }) => MENTIONS_THREAD.test(source),
  site(page) {
    const root = new URL('/', page.url).href;
    return { root, name: siteNameOf(page), listings: [root] };
  },
  classify: () => ({ kind: 'other' }),
  readListing: () => undefined,
  readThread(page) {
    const microdata = microdataThread(page);
    const [fullest] = [microdata, jsonThread(page)]
      .flatMap((thread) =>
        thread ? [{ thread, found: [postOf(thread, page) ?? [], repliesTo(thread, page, 0)].flat() }] : [],
      )
      .sort((one, other) => other.found.length - one.found.length);
    if (!fullest?.found.length) return undefined;
    const { thread, found } = fullest;
    const { canonicalUrl, siteName } = headOf(page);
    const title = thread.text('headline') ?? thread.text('name') ?? titleOf(page);
    return {
      canonicalUrl,
      siteName,
      title,
      category: thread.text('articleSection') || undefined,
      ...finishPosts(found),
      // Many sites describe only the question, or only it and the accepted answer. Microdata on more than that is on all.
      isPartial:
        found.length <=
        Number(thread.text('answerCount') ?? (thread === microdata && thread.body() ? 2 : Infinity)),
      next: [],
      readBy: NAME,
    };
  },
};
