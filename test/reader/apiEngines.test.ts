import { describe, expect, it } from 'vitest';
import {
  detectEngine,
  engineNamed,
  joinPages,
  readThread,
  type Engine,
  type ThreadPage,
} from '#crawler/read/index';
import { pageAt, ROOT } from './pages';

const range = (count: number) => Array.from({ length: count }, (_, at) => at + 1);
const minute = (count: number) => new Date(Date.UTC(2024, 2, 5, 14, count)).toISOString();

/** Follows a thread's requests through a function that answers them. */
function readWhole(engine: Engine, first: string, answer: (url: URL) => unknown) {
  const requests = [ROOT + first];
  const pages: ThreadPage[] = [];
  for (const request of requests) {
    pages.push(readThread(pageAt(request, answer(new URL(request))), engine, ROOT)!);
    requests.push(...pages.at(-1)!.next);
  }
  return { requests, ...joinPages(pages as [ThreadPage]) };
}

const acceptedIn = ({ posts }: ThreadPage) => posts.filter((post) => post.accepted).map((post) => post.id);

describe('Discourse', () => {
  const engine = engineNamed('discourse')!;
  const posts = range(45).map((number) => ({
    id: 900 + number,
    post_number: number,
    post_type: number === 45 ? 3 : 1,
    hidden: number === 7,
    username: `user${number}`,
    created_at: minute(number),
    cooked: `<p>Post ${number}</p>`,
    reply_to_post_number: number === 3 ? 2 : null,
  }));
  const topic = {
    id: 12,
    slug: 'kettle',
    title: 'Kettle',
    category_id: 3,
    tags: ['fuse'],
    post_stream: { posts: posts.slice(0, 20), stream: posts.map(({ id }) => id) },
  };
  const head =
    '<meta name="generator" content="Discourse 3.4"><meta id="data-discourse-setup" data-base-uri="/help">';

  it.each([{ accepted_answer: { post_number: 43 } }, { accepted_answers: [{ post_number: 43 }] }])(
    'reads 45 posts in three requests, with the solution at 43',
    (solution) => {
      const thread = readWhole(engine, 't/12.json', ({ searchParams }) => {
        const asked = searchParams.getAll('post_ids[]').map(Number);
        return asked.length
          ? { post_stream: { posts: posts.filter(({ id }) => asked.includes(id)) } }
          : { ...topic, ...solution };
      });
      expect(thread.requests).toHaveLength(3);
      expect(thread).toMatchObject({
        title: 'Kettle',
        tags: ['fuse'],
        boardKey: '3',
        isFirst: true,
        place: { url: `${ROOT}t/kettle/12` },
      });
      expect(thread.posts.map(({ id }) => Number(id))).toEqual(range(44).filter((number) => number !== 7));
      expect(thread.posts[2]).toMatchObject({ author: 'user3', replyTo: '2', url: `${ROOT}t/kettle/12/3` });
      expect(acceptedIn(thread)).toEqual(['43']);
    },
  );

  it('pages through a topic too large to list its posts', () => {
    const thread = readWhole(engine, 't/12.json', ({ searchParams }) => {
      const start = (Number(searchParams.get('page') ?? 1) - 1) * 20;
      return { ...topic, highest_post_number: 45, post_stream: { posts: posts.slice(start, start + 20) } };
    });
    expect([thread.requests.length, thread.posts.length]).toEqual([3, 43]);
  });

  it('uses the JSON in a page, and asks only for the rest', () => {
    const preloaded = JSON.stringify({ topic_12: JSON.stringify(topic) }).replaceAll('"', '&quot;');
    const page = pageAt(
      't/kettle/12',
      `${head}<div id="data-preloaded" data-preloaded="${preloaded}"></div>`,
    );
    expect(detectEngine(page)).toBe(engine);
    expect(engine.site(page)).toMatchObject({ root: ROOT, recent: `${ROOT}latest.json` });
    expect(readThread(page, engine)).toMatchObject({ posts: { length: 19 }, next: { length: 2 } });
  });

  it('gives posts the same ids from the HTML for crawlers', () => {
    const html = `${head}<link rel="next" href="/help/t/kettle/12?page=2"><div id="post_1" class="crawler-post"><span class="creator">ann</span><time datetime="${minute(1)}"></time><div class="post" itemprop="text">Post 1</div></div>`;
    expect(readThread(pageAt('t/kettle/12', html), engine)).toMatchObject({
      posts: [{ id: '1', author: 'ann' }],
      next: [`${ROOT}t/kettle/12?page=2`],
    });
  });

  it('reads lists, categories and addresses', () => {
    const list = {
      topic_list: {
        more_topics_url: '/help/latest?page=1',
        topics: [{ id: 12, slug: 'kettle', posts_count: 4, last_posted_at: minute(0) }],
      },
    };
    expect(engine.readListing(pageAt('latest.json', list), ROOT)).toMatchObject({
      threads: [{ key: '12', request: `${ROOT}t/12.json`, activeAt: '2024-03-05T14:00:00Z' }],
      next: `${ROOT}latest.json?page=1`,
    });
    expect(
      engine.boardNames?.read(pageAt('site.json', { categories: [{ id: 3, name: 'Kitchen' }] })),
    ).toEqual({ 3: 'Kitchen' });
    for (const path of ['t/renamed/12/43?u=ann', 't/12/43', 't/12.json', 't/2024-plans/12?page=3'])
      expect(engine.classify(ROOT + path, ROOT)).toMatchObject({ kind: 'thread', key: '12' });
    expect(engine.classify(`${ROOT}c/home/kitchen/3`, ROOT)).toMatchObject({
      kind: 'board',
      request: `${ROOT}c/home/kitchen/3.json`,
    });
  });

  it('takes an error in JSON for no thread', () => {
    expect(readThread(pageAt('t/12.json', { errors: ['Not found'] }), engine, ROOT)).toBeUndefined();
  });
});

describe('NodeBB', () => {
  const engine = engineNamed('nodebb')!;
  const topicPage = (page: number, numbers: number[], more = {}) => ({
    tid: 12,
    slug: '12/kettle',
    title: 'Kettle &amp; fuse &lt;3',
    category: { name: 'Kitchen' },
    solvedPid: 3,
    pagination: { currentPage: page, pageCount: 2 },
    posts: numbers.map((pid) => ({
      pid,
      index: pid - 1,
      content: `<p>Post ${pid}</p>`,
      timestampISO: minute(pid),
      deleted: pid === 4 ? 1 : 0,
      user: { username: 'ann' },
    })),
    ...more,
  });

  it('reads every page', () => {
    const thread = readWhole(engine, 'api/topic/12', ({ search }) =>
      search ? topicPage(2, [3, 4]) : topicPage(1, [1, 2]),
    );
    expect(thread).toMatchObject({
      title: 'Kettle & fuse <3',
      category: 'Kitchen',
      place: { url: `${ROOT}topic/12/kettle` },
    });
    expect(thread.posts.map(({ id }) => id)).toEqual(['1', '2', '3']);
    expect(acceptedIn(thread)).toEqual(['3']);
  });

  it('asks for posting order where the site sorts by votes', () => {
    const thread = readWhole(engine, 'api/topic/12', ({ searchParams }) =>
      searchParams.has('sort')
        ? searchParams.get('page') === '1'
          ? topicPage(1, [1, 2])
          : topicPage(2, [3])
        : topicPage(1, [1, 3], { sortOptionLabel: '[[topic:most-votes]]' }),
    );
    expect(thread.posts.map(({ id }) => id)).toEqual(['1', '2', '3']);
  });
});

describe('Flarum', () => {
  const engine = engineNamed('flarum')!;
  const posts = range(75).map((number) => ({
    type: 'posts',
    id: String(100 + number),
    attributes: {
      number,
      createdAt: minute(number),
      contentType: number === 5 ? 'discussionRenamed' : 'comment',
      contentHtml: `<p>Post ${number}</p>`,
    },
    relationships: { user: { data: { type: 'users', id: '7' } } },
  }));
  const user = { type: 'users', id: '7', attributes: { username: 'ann', displayName: 'Ann' } };
  const discussion = {
    type: 'discussions',
    id: '12',
    attributes: { title: 'Kettle', slug: '12-kettle', commentCount: 74, lastPostedAt: minute(0) },
    relationships: {
      posts: { data: posts.map(({ type, id }) => ({ type, id })) },
      tags: { data: [{ type: 'tags', id: '3' }] },
      bestAnswerPost: { data: { type: 'posts', id: '160' } },
    },
  };
  const first = {
    data: discussion,
    included: [
      posts[59],
      ...posts.slice(0, 20),
      user,
      { type: 'tags', id: '3', attributes: { name: 'Kitchen' } },
    ],
  };

  it('reads a discussion in order, though its best answer is included early', () => {
    const thread = readWhole(engine, 'api/discussions/12', ({ searchParams }) => {
      const offset = Number(searchParams.get('page[offset]'));
      const next =
        offset === 20
          ? 'http://internal/help/api/posts?filter%5Bdiscussion%5D=12&page%5Boffset%5D=70'
          : undefined;
      return offset ? { data: posts.slice(offset, offset + 50), included: [user], links: { next } } : first;
    });
    expect(thread.requests.map((request) => new URL(request).host)).toEqual(Array(3).fill('mend.test'));
    expect(thread).toMatchObject({
      title: 'Kettle',
      category: 'Kitchen',
      isFirst: true,
      place: { url: `${ROOT}d/12-kettle` },
    });
    expect(thread.posts.map(({ id }) => Number(id) - 100)).toEqual(
      range(75).filter((number) => number !== 5),
    );
    expect(thread.posts[0]).toMatchObject({ author: 'Ann', text: 'Post 1', url: `${ROOT}d/12-kettle/1` });
    expect(acceptedIn(thread)).toEqual(['160']);
  });

  it('names the writer of a last post that version 2 includes without its user', () => {
    const [question, answer] = [posts[0]!, { ...posts[1]!, relationships: {} }];
    const relationships = {
      posts: { data: [question, answer].map(({ type, id }) => ({ type, id })) },
      lastPost: { data: { type: 'posts', id: answer.id } },
      lastPostedUser: { data: { type: 'users', id: '8' } },
    };
    const included = [question, answer, user, { type: 'users', id: '8', attributes: { username: 'bob' } }];
    const thread = readWhole(engine, 'api/discussions/12', () => ({
      data: { ...discussion, relationships },
      included,
    }));
    expect(thread.posts.map(({ author }) => author)).toEqual(['Ann', 'bob']);
  });

  it('uses the JSON in a page, and reads lists', () => {
    const payload = {
      resources: [
        { type: 'forums', id: '1', attributes: { title: 'Mend It', baseUrl: 'https://mend.test/help' } },
      ],
      apiDocument: first,
    };
    const page = pageAt(
      'd/12-kettle',
      `<script id="flarum-json-payload" type="application/json">${JSON.stringify(payload)}</script>`,
    );
    expect(detectEngine(page)?.site(page)).toMatchObject({ root: ROOT, name: 'Mend It' });
    expect(readThread(page, engine)?.posts).toHaveLength(19);
    expect(
      engine.readListing(pageAt('api/discussions', { data: [discussion] }), ROOT)?.threads,
    ).toMatchObject([{ key: '12', activeAt: '2024-03-05T14:00:00Z' }]);
  });
});

describe('schema.org', () => {
  const item = (id: number, text: string) => ({
    text,
    url: `${ROOT}q/kettle#answer-${id}`,
    author: { name: `user${id}` },
    datePublished: minute(id),
  });
  const script = (data: unknown) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;
  const read = (html: string) => {
    const page = pageAt('q/kettle', html);
    return joinPages([readThread(page, detectEngine(page))!]);
  };

  it('reads a QAPage in posting order, with the accepted answer once', () => {
    const question = {
      '@type': 'Question',
      name: 'Kettle',
      ...item(1, 'Is 3 < 4?\nTruly?'),
      acceptedAnswer: item(3, '<p>Yes.</p>'),
      suggestedAnswer: [item(3, '<p>Yes.</p>'), item(2, 'No.')],
    };
    expect(read(script({ '@graph': [{ '@type': 'QAPage', mainEntity: question }] }))).toMatchObject({
      title: 'Kettle',
      posts: [
        { text: 'Is 3 < 4?\nTruly?' },
        { id: '2', author: 'user2' },
        { id: '3', text: 'Yes.', accepted: true },
      ],
    });
  });

  it('reads nested comments', () => {
    const posting = {
      '@type': 'DiscussionForumPosting',
      headline: 'Kettle',
      ...item(1, 'Why?'),
      comment: { ...item(2, 'Damp.'), comment: [item(3, 'Thanks.')] },
    };
    expect(read(script(posting)).posts).toMatchObject([{ id: '1' }, { id: '2' }, { id: '3', replyTo: '2' }]);
  });

  it('reads microdata, where a property belongs to the nearest item', () => {
    const post = (id: number) =>
      `<span itemprop="author" itemscope><b itemprop="name">user${id}</b></span><time itemprop="dateCreated" datetime="${minute(id)}"></time><div itemprop="text">Post ${id}</div>`;
    const html = `<div itemscope itemtype="https://schema.org/Question"><div id="a2" itemprop="acceptedAnswer" itemscope>${post(2)}</div><h1 itemprop="name">Kettle</h1>${post(1)}</div>`;
    expect(read(html)).toMatchObject({
      title: 'Kettle',
      posts: [
        { author: 'user1', text: 'Post 1' },
        { id: '2', accepted: true },
      ],
    });
  });

  it('prefers the page where the description is partial, and keeps its accepted mark', () => {
    const texts = [
      'Why does it trip every single time?',
      'Try another socket first of all.',
      'The element is damp, so dry it.',
    ];
    const shown = texts.map(
      (text, at) =>
        `<div class="post" id="post-${at + 1}"><a href="/users/u${at}">user${at}</a><time datetime="${minute(at)}"></time><div class="post-text">${text}</div></div>`,
    );
    const question = {
      '@type': 'Question',
      name: 'Kettle',
      ...item(1, texts[0]!),
      acceptedAnswer: item(3, texts[2]!),
    };
    const thread = read(script({ '@type': 'QAPage', mainEntity: question }) + shown.join(''));
    expect([thread.posts.length, acceptedIn(thread)]).toEqual([3, ['3']]);
  });
});
