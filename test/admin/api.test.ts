import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { historySchema, statusSchema } from '#core/api/health';
import { addAccount } from '../support/accounts';
import { describeNeeding } from '../support/needs';
import { parseLines, startMeilisearch, startValkey, unbury } from '../support/processes';
import { startTestSite, type TestSite } from '../support/site';
import { threadOf } from '../support/threads';
import { BROKEN_THREAD, COOKIE, startMembersForum } from './membersForum';

const answer = (author: string, text: string) => ({ author, text, label: 'answer' as const });
const threads = [
  threadOf('Kettle hums', ['Ann: My kettle hums.', answer('Bob', 'Descale the kettle.')]),
  threadOf('Toaster smokes', [
    'Cy: My toaster smokes.',
    answer('Bob', 'Empty the toaster tray.'),
    answer('Di', 'Unplug it.'),
  ]),
  threadOf(
    'Der Drucker druckt nicht',
    [
      'Eva: Mein Drucker druckt seit gestern nicht mehr und ich weiß nicht, was ich noch machen soll. Kann mir jemand helfen?',
      answer(
        'Bob',
        'Du musst den Treiber neu installieren und dann den Rechner neu starten, dann sollte es wieder gehen.',
      ),
    ],
    { forum: 'odd "name"\\.example', url: 'https://odd.example/1' },
  ),
];

async function adminOf(site: TestSite) {
  const { headers } = await addAccount(site, 'admin');
  const call = async (method: string, path: string, body?: object) => {
    const response = await site.send(method, path, body, headers);
    const text = await response.text();
    expect(response.ok, `${method} ${path}: ${text}`).toBe(true);
    return response.headers.get('content-type') === 'application/json' ? JSON.parse(text) : text;
  };
  return { headers, call, get: (path: string) => call('GET', path) };
}

describe("the admin's API", () => {
  let site: TestSite;
  let admin: Awaited<ReturnType<typeof adminOf>>;
  beforeAll(async () => {
    site = await startTestSite({ threads });
    admin = await adminOf(site);
  });
  afterAll(() => site.stop());

  it('gives the same state as `unbury status` and as the metrics', async () => {
    await expect.poll(async () => (await admin.get('/api/v1/status')).state).toBe('ok');
    const { disk, ...status } = statusSchema.parse(await admin.get('/api/v1/status'));
    expect(status).toMatchObject({
      done: { fetched: 0, labelled: 3 },
      index: { engine: 'sqlite', documents: 3 },
    });
    expect(JSON.parse((await unbury(['status', '--json', '--data', site.data])).stdout)).toMatchObject(
      status,
    );
    const { stdout } = await unbury(['status', '--data', site.data]);
    expect(stdout).toMatch(/^State +All is well\nQueue +0 to fetch, 0 to label, 0 to index\n/);
    expect(stdout).toContain('forum.example (imported): 2 threads, 3 answers');
    expect(stdout).toContain('1 thread (1 not in English)');

    expect((await admin.get('/api/metrics')).split('\n')).toEqual(
      expect.arrayContaining([
        'unbury_healthy 1',
        '# TYPE unbury_work_done_total counter',
        'unbury_work_done_total{stage="label"} 3',
        'unbury_forum_answers{forum="forum.example"} 3',
        String.raw`unbury_forum_threads{forum="odd \"name\"\\.example"} 1`,
        expect.stringMatching(
          /^unbury_http_request_duration_seconds_count\{area="other",status="200"\} [1-9]/,
        ),
      ]),
    );
    const { samples } = historySchema.parse(await admin.get('/api/v1/status/history?span=day'));
    expect(samples.at(-1)).toMatchObject({ threads: 3, answers: 4, problems: 0 });
  });

  it('lists searches that found nothing', async () => {
    for (const q of ['kettle', 'gramophone needle', 'gramophone needle'])
      await site.get(`/api/v1/search?q=${q}`);
    expect((await admin.get('/api/v1/weak-queries')).queries).toEqual([
      { query: 'gramophone needle', times: 2, results: 0, lastDay: expect.any(String) },
    ]);
  });

  it('crawls with a login, shows it to admins alone until a board is opened, and removes it all', async () => {
    const forum = await startMembersForum();
    onTestFinished(() => forum.stop());
    const refusal = await site.send(
      'POST',
      '/api/v1/forums/preview',
      { url: forum.origin, delaySeconds: 0 },
      admin.headers,
    );
    expect(await refusal.text()).toContain('needs a login');
    const forged = await site.send(
      'POST',
      '/api/v1/forums',
      { url: forum.origin, credential: 'a\r\nHost: b' },
      admin.headers,
    );
    expect(forged.status).toBe(400);

    const { id, name } = await admin.call('POST', '/api/v1/forums', {
      url: forum.origin,
      credential: COOKIE,
      delaySeconds: 0,
    });
    const path = `/api/v1/forums/${id}`;
    const finished = async () => {
      await expect
        .poll(() => admin.get('/api/v1/status'))
        .toMatchObject({ queue: { toFetch: 0, toLabel: 0, toIndex: 0 } });
      await expect.poll(async () => (await admin.get(path)).state).toBe('done');
      return admin.get(path);
    };
    const before = await finished();
    expect(before.outcomes).toContainEqual(
      expect.objectContaining({ isFailure: true, count: 1, examples: [forum.origin + BROKEN_THREAD] }),
    );
    expect((await admin.get('/api/v1/status')).done.fetched).toBe(before.pages);
    forum.repair();
    await admin.call('POST', '/api/v1/crawls', { forumId: id, action: 'retry' });
    expect((await finished()).threads).toBe(before.threads + 1);

    const search = `/api/v1/search?limit=100&q=forum:${name}`;
    const boardsIn = ({ results }: { results: { category: string }[] }) => [
      ...new Set(results.map(({ category }) => category)),
    ];
    const { boards } = await admin.get(`${path}/boards`);
    expect(boardsIn(await admin.get(search))).toHaveLength(boards.length);
    expect(boardsIn(await site.get(search))).toEqual([]);
    await admin.call('PATCH', path, { openBoards: [boards[0].name] });
    await finished();
    expect(boardsIn(await site.get(search))).toEqual([boards[0].name]);

    const shown = [
      path,
      '/api/v1/status',
      '/api/metrics',
      '/api/v1/export',
      '/api/v1/audit',
      `/admin/forums/${id}/settings`,
    ];
    for (const one of shown) expect(JSON.stringify(await admin.get(one)), one).not.toContain('opensesame');
    expect(site.output.stderr + site.output.stdout).not.toContain('opensesame');

    forum.stop();
    await admin.call('POST', '/api/v1/crawls', { forumId: id });
    await expect
      .poll(() => admin.get('/api/v1/status'))
      .toMatchObject({
        state: 'degraded',
        problems: [{ message: expect.stringContaining(`${name} has failed`) }],
      });

    await admin.call('DELETE', path);
    expect(boardsIn(await admin.get(search))).toEqual([]);
    expect(await admin.get('/api/metrics')).not.toContain(name);
    expect(parseLines(await admin.get('/api/v1/export'))).toHaveLength(threads.length);
  });

  it('finds what to take down by either address or by a name', async () => {
    const find = (q: string) => admin.get(`/api/v1/takedowns?${new URLSearchParams({ q })}`);
    const kettle = { threads: [{ threadId: '1', title: 'Kettle hums', posts: 2 }], authors: [] };
    expect(await find(threads[0]!.url)).toMatchObject(kettle);
    expect(await find(`${site.origin}/threads/1?post=p1#post-p1`)).toMatchObject(kettle);
    expect(await find('https://forum.example/threads/1')).toMatchObject({ threads: [] });

    const { authors } = await find('bOB');
    expect(authors).toMatchObject([{ author: 'Bob', forum: 'forum.example', posts: 2 }, { posts: 1 }]);
    await admin.call('POST', '/api/v1/takedowns', { ...authors[0], scope: 'author' });
    expect(await find('Bob')).toMatchObject({
      authors: [authors[1]],
      done: [{ actor: 'Test admin (API key)', summary: 'took down everything by Bob on forum.example' }],
    });
    expect(await admin.get('/api/v1/export')).not.toContain('Descale');
  });

  it('says so when nothing is running', async () => {
    await site.stop();
    expect((await unbury(['status', '--data', site.data])).stdout).toMatch(/^State +Not running\n/);
  });
});

describeNeeding(['valkey', 'meilisearch'], 'health on servers', () => {
  it('names a missing worker and a stopped Meilisearch', async () => {
    const [valkey, meilisearch] = await Promise.all([startValkey(), startMeilisearch()]);
    const env = { REDIS_URL: valkey.url, MEILI_URL: meilisearch.url, MEILI_KEY: meilisearch.key };
    const site = await startTestSite({ env });
    onTestFinished(async () => {
      await site.stop();
      await Promise.all([valkey.stop(), meilisearch.stop()]);
    });
    const admin = await adminOf(site);
    await meilisearch.stop();
    await expect
      .poll(() => admin.get('/api/v1/status'))
      .toMatchObject({
        state: 'degraded',
        workers: { runner: 'bullmq', count: 0 },
        problems: expect.arrayContaining(
          [/unbury worker/, /Meilisearch/].map((words) =>
            expect.objectContaining({ message: expect.stringMatching(words) }),
          ),
        ),
      });
    expect(await admin.get('/api/metrics')).toContain('unbury_healthy 0\n');
    expect(await admin.get('/admin/health')).toContain('Needs attention');
  });
});
