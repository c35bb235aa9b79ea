import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { searchResponseSchema } from '#core/api/search';
import { packagePath } from '#core/paths';
import { describeNeeding } from '../support/needs';
import { freePort, parseLines, scratchFolder, startMeilisearch, unbury } from '../support/processes';
import { environmentOf, nonAnswer, openCorpus, threadOf } from './searching';

const ARCHIVE = {
  title: 'Archive will not open \u001b[2J',
  replies: [
    nonAnswer('Me too.'),
    { text: 'Run tar -xzf on it.', accepted: true },
    nonAnswer('That worked!', { author: 'asker' }),
  ],
};
let data: string;
beforeAll(async () => {
  const { store, settings } = await openCorpus([ARCHIVE, { title: 'Payroll archive', isPrivate: true }]);
  store.close();
  data = settings.dataFolder;
});

describe('unbury search', () => {
  it('prints the answer, and takes a leading hyphen for part of the query', async () => {
    const { code, stdout } = await unbury(['search', 'tar', '-xzf', '--data', data]);
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /^1\. Archive will not open.*\n {3}Run tar -xzf on it\.\n {3}help\.example · accepted\n.*#p2\n/,
    );
    expect(stdout).not.toContain('\u001b');
  });

  it('prints what the API returns, for a query from standard input', async () => {
    const { stdout } = await unbury(['search', '-', '--json', '--limit', '1', '--data', data], {
      input: 'archive',
    });
    expect(searchResponseSchema.parse(JSON.parse(stdout))).toMatchObject({ total: 2, pageCount: 2 });
  });

  it('runs a file of queries', async () => {
    const input = '{"id":"a","query":"xzf"}\n{"id":7,"query":"?"}\n';
    expect(
      parseLines((await unbury(['search', '--queries', '-', '--data', data], { input })).stdout),
    ).toEqual([
      { id: 'a', results: [{ url: threadOf(ARCHIVE).url, postId: 'p2' }] },
      { id: 7, results: [] },
    ]);
  });

  it.each([
    [[], 2, /either a query or --queries/],
    [['tar', '--jsno'], 2, /--jsno is not an option/],
    [['--queries', 'missing.jsonl'], 1, /does not exist/],
    [['x'.repeat(20_001)], 1, /more than 20000 characters/],
  ])('refuses wrong input %#', async (args, code, message) => {
    expect(await unbury(['search', '--data', data, ...args])).toEqual({
      code,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });

  it('says when there is nothing to search', async () => {
    expect((await unbury(['search', 'tar', '--data', scratchFolder()])).stderr).toMatch(
      /^Nothing is indexed/,
    );
  });

  it('names a Meilisearch that is out of reach', async () => {
    const env = { MEILI_URL: `http://127.0.0.1:${await freePort()}` };
    const { code, stderr } = await unbury(['search', 'tar', '--data', data], { env });
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/^Meilisearch at .* cannot be reached; .*\.\n$/),
    ]);
  });
});

describeNeeding(['meilisearch'], 'unbury search with Meilisearch', () => {
  it('names a wrong key, and answers before the index is filled', async () => {
    const server = await startMeilisearch();
    onTestFinished(async () => void (await server.stop()));
    const search = (key: string) =>
      unbury(['search', 'tar', '--data', data], { env: environmentOf({ ...server, key }) });
    expect(await search('wrong')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/refused the key; set MEILI_KEY/),
    });
    expect(await search(server.key)).toEqual({
      code: 0,
      stdout: expect.stringContaining('Run tar'),
      stderr: expect.stringContaining('the built-in index answers'),
    });
  });
});

describe('unbury mcp', () => {
  async function connect(...options: string[]) {
    const client = new Client({ name: 'test', version: '1' });
    const args = [packagePath('dist/unbury.js'), 'mcp', '--data', data, ...options];
    await client.connect(new StdioClientTransport({ command: process.execPath, args }));
    onTestFinished(() => client.close());
    // Once it has listed them, the client checks each result against its tool's schema.
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['search', 'read_thread']);
    return (name: string, input: Record<string, unknown>) => client.callTool({ name, arguments: input });
  }

  it('searches and reads the public threads', async () => {
    const call = await connect();
    expect((await call('search', { query: 'archive' })).structuredContent).toMatchObject({
      results: [{ threadId: '1', snippet: 'Run tar -xzf on it.', badge: 'accepted' }],
    });
    expect((await call('read_thread', { thread: threadOf(ARCHIVE).url })).structuredContent).toMatchObject({
      replies: [{ id: 'p2' }, { id: 'p3' }],
      ...{ fixId: 'p2', confirmationId: 'p3', nonAnswersLeftOut: 1 },
    });
    expect((await call('read_thread', { thread: '1', nonAnswers: true })).structuredContent).toMatchObject({
      nonAnswersLeftOut: 0,
    });
    expect(await call('read_thread', { thread: '2' })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('no such thread') }],
    });
  });

  it('includes private threads when told to', async () => {
    const call = await connect('--private');
    expect((await call('search', { query: 'payroll' })).structuredContent).toMatchObject({ total: 1 });
  });

  it('ends when its input does', async () => {
    expect(await unbury(['mcp', '--data', data])).toEqual({ code: 0, stdout: '', stderr: '' });
  });
});
