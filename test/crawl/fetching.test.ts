import { brotliCompressSync, gzipSync } from 'node:zlib';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { Loader } from '#crawler/crawl/loader';
import { mayConnect, reachOf } from '#crawler/fetch/addressRules';
import { retryAfterMs } from '#crawler/fetch/exchange';
import { Fetcher, type Access } from '#crawler/fetch/fetcher';
import { Network } from '#crawler/fetch/network';
import { endingOf } from '#crawler/fetch/refusal';
import { parseRobots } from '#crawler/fetch/robots';
import { isLoginAddress, saysNoindex } from '#crawler/fetch/signs';
import { CHALLENGE, LOGIN_FORM } from './fakeForum';
import { json, redirect, serve, type Handler } from './server';

/** Every name leads to this machine. */
const toLoopback = () => new Network(() => Promise.resolve([{ address: '127.0.0.1', family: 4 }]));

function fetcherFor(origin: string, access: Partial<Access> = {}, network = toLoopback()) {
  return new Fetcher({ origin, isPrivateNetwork: true, delayMs: 0, robots: '', ...access }, network);
}

async function outcomeOf(handler: Handler, access: Partial<Access> = {}) {
  const { origin } = await serve(handler);
  return new Loader(fetcherFor(origin, access), 1000).load(`${origin}/page`).then(
    () => 'read',
    (error) => endingOf(error).outcome,
  );
}

afterEach(() => void vi.unstubAllEnvs());

describe('the address rules', () => {
  it.each([
    ['public', ['93.184.216.34', '2606:2800:220:1::1', '64:ff9b::5db8:d822']],
    [
      'private',
      [
        '127.0.0.1',
        '10.1.2.3',
        '172.16.0.1',
        '192.168.1.1',
        '100.64.0.1',
        '::1',
        'fd12::1',
        '::ffff:10.0.0.1',
        '64:ff9b::a00:1',
      ],
    ],
    [
      'forbidden',
      [
        '169.254.169.254',
        'fe80::1',
        '::ffff:169.254.0.1',
        '64:ff9b::a9fe:a9fe',
        'fd00:ec2::254',
        '0.0.0.0',
        '::',
        '224.0.0.1',
        '2002:a00:1::',
        'nonsense',
      ],
    ],
  ])('knows %s addresses', (reach, addresses) => {
    expect(addresses.map(reachOf)).toEqual(addresses.map(() => reach));
    expect(addresses.every((address) => mayConnect(address, false))).toBe(reach === 'public');
    expect(addresses.some((address) => mayConnect(address, true))).toBe(reach !== 'forbidden');
  });

  it('follows no redirect from the named origin to another private one, by number or by name', async () => {
    const other = await serve(() => 'secret');
    const site = await serve((url) =>
      redirect(url.pathname === '/name' ? `http://inner.test:${other.port}/` : other.origin),
    );
    for (const path of ['/name', '/number'])
      await expect(fetcherFor(site.origin).get(site.origin + path, { mayLeave: true })).rejects.toMatchObject(
        { outcome: 'unsafe-address' },
      );
    expect(other.requests).toEqual([]);
  });

  it('refuses a public name whose answer has turned private, and serves a name that was private when given', async () => {
    const site = await serve(() => 'hello');
    const origin = `http://forum.test:${site.port}`;
    const network = toLoopback();
    expect(await network.isPrivate(new URL(origin))).toBe(true);
    expect((await fetcherFor(origin, {}, network).get(origin)).status).toBe(200);
    // The connection that is still open must not serve it either.
    await expect(fetcherFor(origin, { isPrivateNetwork: false }, network).get(origin)).rejects.toMatchObject({
      outcome: 'unsafe-address',
    });
    expect(site.requests).toHaveLength(1);
  });

  it('follows no redirect to a file', async () => {
    expect(await outcomeOf(() => redirect('file:///nothing'))).toBe('redirected-away');
  });
});

describe('a proxy', () => {
  it('carries the requests, unless NO_PROXY names the host or it is this machine', async () => {
    const site = await serve(() => 'direct');
    const proxy = await serve(() => 'proxied');
    for (const name of ['http_proxy', 'npm_config_http_proxy']) vi.stubEnv(name, proxy.origin);
    for (const name of ['no_proxy', 'npm_config_no_proxy']) vi.stubEnv(name, 'near.test');
    const body = async (host: string) => {
      const origin = `http://${host}:${site.port}`;
      return (await fetcherFor(origin).get(`${origin}/a`)).body.toString();
    };
    expect([await body('far.test'), await body('near.test'), await body('127.0.0.1')]).toEqual([
      'proxied',
      'direct',
      'direct',
    ]);
    expect(proxy.paths()).toEqual([`http://far.test:${site.port}/a`]);

    await expect(
      fetcherFor('http://far.test', { isPrivateNetwork: false }).get('http://far.test/'),
    ).rejects.toMatchObject({ outcome: 'unsafe-address' });
    expect(proxy.requests).toHaveLength(1);
  });
});

describe('the caps', () => {
  const zeros = Buffer.alloc(20 * 2 ** 20);
  const drip: Handler = (_, __, response) => {
    const timer = setInterval(() => response.write('.'), 20);
    response.on('close', () => clearInterval(timer));
    return true;
  };
  const endless: Handler = (_, __, response) => {
    const write = () => response.write(zeros.subarray(0, 2 ** 20));
    response.on('drain', write);
    write();
    return true;
  };
  it.each<[string, Handler, string]>([
    ['a gzip bomb', () => ({ headers: { 'content-encoding': 'gzip' }, body: gzipSync(zeros) }), 'too-large'],
    [
      'a brotli bomb',
      () => ({
        headers: { 'content-encoding': 'br' },
        body: brotliCompressSync(zeros, { params: { 1: 1 } }),
      }),
      'too-large',
    ],
    ['a body without end', endless, 'too-large'],
    ['100,000 nested elements', () => '<div>'.repeat(100_000), 'too-large'],
    ['a million elements', () => '<br>'.repeat(1_000_000), 'too-large'],
    ['a redirect loop', () => redirect('/page'), 'too-many-redirects'],
    [
      'an honest compressed page',
      () => ({ headers: { 'content-encoding': 'gzip' }, body: gzipSync('<p>hello') }),
      'read',
    ],
  ])('meet %s', async (_, handler, outcome) => expect(await outcomeOf(handler)).toBe(outcome));

  it.each<[string, Handler]>([
    ['drips', drip],
    ['never answers', () => true],
  ])('give up on a host that %s', async (_, handler) => {
    expect(await outcomeOf(handler, { limits: { requestMs: 200 } })).toBe('timed-out');
  });
});

describe('outcomes', () => {
  const manyLinks = '<a href="/x">x</a>'.repeat(20);
  it.each<[string, Handler, string]>([
    ['a challenge with status 200', () => CHALLENGE, 'challenge'],
    ['a challenge with status 503', () => ({ status: 503, body: CHALLENGE }), 'challenge'],
    [
      'a challenge named in a header',
      () => ({ status: 403, headers: { 'cf-mitigated': 'challenge' } }),
      'challenge',
    ],
    ['a thread about challenges', () => CHALLENGE + manyLinks, 'read'],
    [
      'a redirect to a login form',
      (url) => (url.pathname === '/page' ? redirect('/ucp.php?mode=login') : LOGIN_FORM),
      'needs-login',
    ],
    ['a login form with status 403', () => ({ status: 403, body: LOGIN_FORM }), 'needs-login'],
    [
      "an API's refusal of a guest",
      () => ({ ...json({ error_type: 'invalid_access' }), status: 403 }),
      'needs-login',
    ],
    ['a bare 403', () => ({ status: 403, body: 'Forbidden' }), 'blocked'],
    ['a 410', () => ({ status: 410 }), 'not-found'],
    ['a 502', () => ({ status: 502 }), 'server-error'],
    ['a picture', () => ({ headers: { 'content-type': 'image/png' } }), 'not-a-page'],
    ['a cut connection', (_, request) => Boolean(request.socket.destroy()) || undefined, 'unreachable'],
    [
      'a site that redirects until its cookie comes back',
      (_, { headers }) =>
        headers.cookie === 'a=1'
          ? 'hello'
          : { status: 302, headers: { location: '/page', 'set-cookie': 'a=1; Path=/' } },
      'read',
    ],
  ])('name %s', async (_, handler, outcome) => expect(await outcomeOf(handler)).toBe(outcome));

  it('tell login addresses from threads about logging in', () => {
    const isLogin = (path: string) => isLoginAddress(new URL(path, 'https://example.org'));
    expect(
      ['/login', '/login/?next=/t/1', '/wp-login.php?x=1', '/member.php?action=login', '/session/sso'].filter(
        isLogin,
      ),
    ).toHaveLength(5);
    expect(
      [
        '/t/login/12',
        '/threads/cannot-login.5/',
        '/topic/7/login',
        '/forums/topic/login-fails/',
        '/forums/topic/login/page/2',
      ].filter(isLogin),
    ).toEqual([]);
  });

  it('read noindex for this crawler only', () => {
    expect(
      ['noindex', 'NONE', 'max-snippet: 5, noindex', 'otherbot: nofollow, unbury: noindex'].every(
        saysNoindex,
      ),
    ).toBe(true);
    expect(
      ['index, follow', 'max-image-preview:none', 'otherbot: noindex', 'otherbot: nofollow, noindex'].some(
        saysNoindex,
      ),
    ).toBe(false);
  });
});

describe('robots.txt', () => {
  it.each([
    ['Disallow: /?x', '/thread/1', true],
    ['Disallow: /?x', '/?x=1', false],
    ['Disallow: /t\nAllow: /t/open', '/t/open/1', true],
    ['Disallow: /t\nAllow: /t', '/t', true],
    ['Disallow: /*.json$', '/t/1.json', false],
    ['Disallow: /*.json$', '/t/1.json?page=2', true],
    ['Disallow: /T', '/t', true],
    ['Disallow: /%7Eann', '/~ann', false],
    ['Disallow: /форум', '/%d1%84%d0%be%d1%80%d1%83%d0%bc/1', false],
    ['Disallow: /\n\nUser-agent: UNBURY\nDisallow: /a\n\nUser-agent: unbury\nDisallow: /b', '/c', true],
    ['Allow: /\n\nUser-agent: UNBURY\nDisallow: /a\n\nUser-agent: unbury\nDisallow: /b', '/b', false],
    [
      'Allow: /\n\nUser-agent: unbury\nSitemap: https://example.org/s.xml\nUser-agent: other\nDisallow: /',
      '/a',
      false,
    ],
  ])('%j on %s allows: %s', (rules, path, isAllowed) => {
    expect(
      parseRobots('https://example.org', `User-agent: *\n${rules}`).allows(`https://example.org${path}`),
    ).toBe(isAllowed);
  });

  it.each<[string, Handler, string]>([
    ['404', () => undefined, 'read'],
    ['403', () => ({ status: 403 }), 'read'],
    ['503', () => ({ status: 503 }), 'robots-unreachable'],
    ['more than any page may hold', () => ({ body: Buffer.alloc(9 * 2 ** 20) }), 'robots-unreachable'],
    ['a redirect to no web address', () => redirect('file:///nothing'), 'robots-unreachable'],
    [
      'a redirect to rules',
      (url) => (url.search ? '\uFEFFUser-agent: *\nDisallow: /' : redirect('/robots.txt?real')),
      'forbidden-by-robots',
    ],
  ])('that answers with %s', async (_, robots, outcome) => {
    const handler: Handler = (url, ...rest) =>
      url.pathname === '/robots.txt' ? robots(url, ...rest) : 'hello';
    expect(await outcomeOf(handler, { robots: undefined })).toBe(outcome);
  });

  it('binds each step of a redirect', async () => {
    const handler: Handler = (url) => (url.pathname === '/page' ? redirect('/closed') : 'hello');
    expect(await outcomeOf(handler, { robots: 'User-agent: *\nDisallow: /closed' })).toBe(
      'forbidden-by-robots',
    );
  });
});

describe('a request', () => {
  it('says who sends it', async () => {
    const site = await serve(() => 'hello');
    await fetcherFor(site.origin, { contact: 'ops@example.org' }).get(site.origin);
    expect(site.requests[0]!.headers['user-agent']).toMatch(/^Unbury\/\d.*crawler; \+ops@example\.org\)$/);
  });

  it('carries the credential to the named origin only', async () => {
    const proxy = await serve((url) =>
      url.host === 'forum.test' ? redirect('http://other.test/') : 'hello',
    );
    for (const name of ['http_proxy', 'npm_config_http_proxy']) vi.stubEnv(name, proxy.origin);
    const onlyTheProxyKnows = new Network(() => Promise.reject(new Error('unknown')));
    const fetcher = fetcherFor(
      'http://forum.test',
      { credential: { name: 'cookie', value: 'key=1' } },
      onlyTheProxyKnows,
    );
    await fetcher.get('http://forum.test/', { mayLeave: true });
    expect(proxy.requests.map(({ path, headers }) => [path, headers.cookie])).toEqual([
      ['http://forum.test/', 'key=1'],
      ['http://other.test/robots.txt', undefined],
      ['http://other.test/', undefined],
    ]);
  });

  it('reads both forms of Retry-After', () => {
    const wait = (headers: Record<string, string>) => retryAfterMs({ header: (name) => headers[name] });
    expect(wait({ 'retry-after': '120' })).toBe(120_000);
    expect(
      wait({ 'retry-after': 'Mon, 01 Jan 2024 10:00:30 GMT', date: 'Mon, 01 Jan 2024 10:00:00 GMT' }),
    ).toBe(30_000);
    expect(wait({ 'retry-after': 'soon' })).toBeUndefined();
  });
});
