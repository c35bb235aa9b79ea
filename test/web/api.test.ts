import { Validator } from '@seriousme/openapi-schema-validator';
import { load } from 'cheerio';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { unbury, scratchFolder } from '../support/processes';
import { startTestSite, type TestSite } from '../support/site';
import { printer, THREADS } from './threads';

const PUBLIC_URL = 'https://answers.example';
const LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="9"/></svg>';

let site: TestSite;
let fix: { threadId: string; postId: string };

beforeAll(async () => {
  site = await startTestSite({ threads: THREADS });
  const { results } = await site.get('/api/v1/search?q=spooler');
  fix = { threadId: results[0].threadId, postId: results[0].postId };
});
afterAll(() => site?.stop());

async function failureOf(pending: Promise<Response>) {
  const response = await pending;
  return { status: response.status, ...(await response.json()).error };
}

const readXml = async (path: string) => load(await (await site.request(path)).text(), { xml: true });

describe('the JSON API', () => {
  it('finds the reply that fixed it, and prints the same from the command line', async () => {
    const found = await site.get('/api/v1/search?q=0x80070057');
    expect(found.results).toMatchObject([
      {
        url: printer.url,
        title: printer.title,
        postId: '5',
        answerUrl: `${printer.url}#post-5`,
        badge: 'accepted',
      },
    ]);
    const { stdout } = await unbury(['search', '0x80070057', '--json', '--data', site.data]);
    expect(JSON.parse(stdout)).toEqual(found);
  });

  it('takes the longest query in the widest characters', async () => {
    const { results } = await site.get(`/api/v1/search?q=${encodeURIComponent('漢'.repeat(19_990))}+spooler`);
    expect(results).toBeInstanceOf(Array);
  });

  it('has a valid OpenAPI document, and answers as that says', async () => {
    const document = await site.get('/api/v1/openapi.json');
    expect(await new Validator().validate(document)).toEqual({ valid: true });
    for (const [path, query] of [
      ['/api/v1/search', 'q=printer'],
      ['/api/v1/suggestions', 'q=prin'],
      ['/api/v1/overview', ''],
      ['/api/v1/threads', `url=${printer.url}`],
      ['/api/v1/threads/{threadId}', ''],
      ['/api/v1/threads/{threadId}/explanation', 'postId=5'],
    ] as const) {
      const { schema } = document.paths[path].get.responses[200].content['application/json'];
      const body = await site.get(`${path.replace('{threadId}', fix.threadId)}?${query}`);
      expect(z.fromJSONSchema(schema).safeParse(body).error, path).toBeUndefined();
    }
  });

  it.each([
    ['/api/v1/search?q=a&page=0', 400, /"page" is not valid/],
    ['/api/v1/search?q=a&within=ever', 400, /"within" is not valid/],
    [`/api/v1/search?q=${'a'.repeat(20_001)}`, 400, /"q" is not valid/],
    ['/api/v1/threads/99999', 404, /thread/],
    ['/api/v1/threads/abc', 404, /thread/],
    ['/api/v1/nothing', 404, /openapi\.json/],
    ['/api/v1/votes', 405, /use POST/],
  ])('explains a bad request (%#)', async (path, status, message) => {
    expect(await failureOf(site.request(path))).toMatchObject({
      status,
      message: expect.stringMatching(message),
    });
  });

  it('refuses a body that is malformed, mistyped or too large', async () => {
    const post = (body: string) => failureOf(site.request('/api/v1/votes', { method: 'POST', body }));
    expect(await post('{')).toMatchObject({ status: 400, code: 'invalid' });
    expect(await post('[]')).toMatchObject({ status: 400, code: 'invalid' });
    expect((await post(JSON.stringify({ ...fix, helped: 'yes' }))).message).toMatch(/"helped"/);
    expect(await post(' '.repeat(1024 * 1024 + 1))).toMatchObject({ status: 413, code: 'too-large' });
  });

  it('refuses a write from another site', async () => {
    const sources: Record<string, string>[] = [
      { origin: 'https://other.example' },
      { origin: 'null' },
      { 'sec-fetch-site': 'same-site' },
    ];
    for (const headers of sources) {
      expect((await site.send('POST', '/api/v1/votes', { ...fix, helped: true }, headers)).status).toBe(403);
    }
  });

  it('sets no cookie until a vote succeeds, and then only once', async () => {
    for (const path of ['/', '/search?q=printer', `/threads/${fix.threadId}`, '/api/v1/search?q=printer']) {
      expect((await site.request(path)).headers.getSetCookie()).toEqual([]);
    }
    const failed = await site.send('POST', '/api/v1/votes', { ...fix, postId: 'none', helped: true });
    expect([failed.status, failed.headers.getSetCookie()]).toEqual([404, []]);

    const [cookie = ''] = (
      await site.send('POST', '/api/v1/votes', { ...fix, helped: true })
    ).headers.getSetCookie();
    expect(cookie).toMatch(/^visitorToken=[\w-]{32};.*HttpOnly; SameSite=lax$/);
    const report = await site.send('POST', '/api/v1/reports', fix, { cookie: cookie.split(';')[0]! });
    expect([report.status, report.headers.getSetCookie()]).toEqual([204, []]);
  });
});

describe('feeds and browsers', () => {
  it('has an Atom feed for any search', async () => {
    const $ = await readXml('/api/v1/search.atom?q=printer&forum=print.example');
    expect($('entry title').text()).toBe(printer.title);
    expect($('entry link[rel=via]').attr('href')).toBe(`${printer.url}#post-5`);
    expect($('feed > updated').text()).toBe($('entry updated').text());
    expect((await fetch($('entry link[rel=alternate]').attr('href')!)).status).toBe(200);
  });

  it('describes itself to a browser, with addresses that work', async () => {
    const front = load(await (await site.request('/')).text());
    const $ = await readXml(front('head link[rel=search]').attr('href')!);
    const follow = (type: string, q: string) =>
      fetch($(`Url[type="${type}"]`).attr('template')!.replace('{searchTerms}', q));
    expect(await (await follow('text/html', 'spooler')).text()).toContain('0x80070057');
    expect(await (await follow('application/x-suggestions+json', 'spoo')).json()).toEqual([
      'spoo',
      ['spooler'],
    ]);
  });
});

describe('the server', () => {
  it.each([
    ['/no/such/page', 404, 'No page has this address'],
    ['/threads/99999', 404, 'thread'],
    ['/search?q=a&page=minus', 400, '"page" is not valid'],
  ])('sends %s as a whole page with its status', async (path, status, words) => {
    const response = await site.request(path);
    expect(response.status).toBe(status);
    expect(load(await response.text())('main').text()).toContain(words);
  });

  it('refuses a malformed path', async () => expect((await site.request('/threads/%zz')).status).toBe(400));

  it('sends a content security policy with a new nonce each time', async () => {
    const policy = async () => (await site.request('/help')).headers.get('content-security-policy');
    expect(await policy()).toMatch(/script-src 'nonce-[^']+' 'strict-dynamic';.*frame-ancestors 'none'/);
    expect(await policy()).not.toBe(await policy());
  });

  it('shows the name and the logo that are set', async () => {
    onTestFinished(() => site.changeSettings({ name: 'Unbury', logo: null }));
    await site.changeSettings({ name: 'Print <help>', logo: `data:image/svg+xml;base64,${btoa(LOGO)}` });
    const $ = load(await (await site.request('/help')).text());
    expect($('head title').text()).toBe('Help · Print <help>');
    expect(await (await site.request($('.brand img').attr('src')!)).text()).toBe(LOGO);
    expect((await readXml('/api/v1/opensearch.xml'))('ShortName').text()).toBe('Print <help>');
  });

  it('shows a visitor nothing of a private site', async () => {
    onTestFinished(() => site.changeSettings({ isPrivate: false }));
    await site.changeSettings({ isPrivate: true });
    for (const path of ['/', '/search?q=spooler', `/threads/${fix.threadId}`]) {
      const { headers } = await site.request(path);
      expect(headers.get('location')).toBe(`/sign-in?next=${encodeURIComponent(path)}`);
    }
    for (const route of [
      'search',
      'search.atom',
      'suggestions',
      'suggestions/opensearch',
      'overview',
      `threads/${fix.threadId}`,
    ]) {
      expect((await site.request(`/api/v1/${route}?q=spooler`)).status, route).toBe(401);
    }
    expect((await site.request(`/api/v1/threads?url=${printer.url}`)).status).toBe(401);
    expect((await site.request('/embed?q=spooler')).status).toBe(401);
    expect((await site.get('/api/health')).status).toBe('ok');
  });

  it('says in one sentence that its port is in use', async () => {
    const { port } = new URL(site.origin);
    const { code, stderr } = await unbury(['serve', '--port', port, '--data', scratchFolder()]);
    expect(code).toBe(1);
    expect(stderr.trim()).toBe(
      `Port ${port} is in use; stop the program that holds it, or choose another with --port.`,
    );
  });

  it('goes by its public address behind a proxy', async () => {
    const proxied = await startTestSite({ threads: [printer], env: { UNBURY_URL: PUBLIC_URL } });
    onTestFinished(async () => void (await proxied.stop()));
    expect((await proxied.get('/api/v1/openapi.json')).servers).toEqual([{ url: PUBLIC_URL }]);
    const [{ threadId, postId }] = (await proxied.get('/api/v1/search?q=spooler')).results;
    const vote = await proxied.send(
      'POST',
      '/api/v1/votes',
      { threadId, postId, helped: true },
      { origin: PUBLIC_URL },
    );
    expect(vote.headers.get('set-cookie')).toContain('Secure');
  });
});
