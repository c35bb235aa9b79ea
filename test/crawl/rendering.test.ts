import { afterAll, afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { Loader } from '#crawler/crawl/loader';
import { Fetcher } from '#crawler/fetch/fetcher';
import { endingOf } from '#crawler/fetch/refusal';
import { textOf } from '#crawler/read/dom';
import { closeBrowser, openContexts } from '#crawler/render/browserPool';
import { ThreadRunner } from '#workers/runners/threadRunner';
import { describeNeeding } from '../support/needs';
import { startCrawler } from './crawling';
import { FakeForum, textsOf } from './fakeForum';
import { json, serve } from './server';

const script = (body: string) => ({ headers: { 'content-type': 'text/javascript' }, body });

/** Every page is the same shell, which a script fills from an API of the site's own. */
function scriptedForum(elsewhere = '') {
  const forum = new FakeForum([2, 7, 2, 2], {
    front: '/',
    board: ({ id }, page) => `/area/${id}${page > 1 ? `?page=${page}` : ''}`,
    thread: ({ id }, page) => `/talk/${id}${page > 1 ? `?page=${page}` : ''}`,
  });
  forum.robots = 'User-agent: *\nDisallow: /track';
  forum.intercept = (url) => {
    if (url.pathname === '/app.js')
      return script(`fetch('/track'); ${elsewhere && `fetch('${elsewhere}/beacon'); new WebSocket('${elsewhere.replace('http', 'ws')}');`}
        fetch('/data?path=' + encodeURIComponent(location.pathname + location.search)).then((reply) => reply.json()).then((html) => {
          document.documentElement.innerHTML = html + '<img src="/picture.png">';
        });`);
    if (url.pathname === '/data') return json(forum.page(new URL(url.searchParams.get('path')!, url)));
    const shell =
      '<title>Fixers</title><link rel="stylesheet" href="/style.css"><div id="app"></div><script src="/app.js"></script>';
    return url.pathname !== '/robots.txt' && forum.page(url) ? shell : undefined;
  };
  return forum;
}

afterEach(() => void vi.unstubAllEnvs());

it('says so when a forum needs a browser and there is none', async () => {
  vi.stubEnv('UNBURY_BROWSER', '/no/such/browser');
  const site = await scriptedForum().serve();
  const runner = new ThreadRunner();
  onTestFinished(() => runner.close());
  await expect((await startCrawler({ runner })).add(site.origin)).rejects.toThrow(
    /built by JavaScript .*install Chromium or set UNBURY_BROWSER/,
  );
});

it('starts no browser for a forum whose posts are in its HTML', async () => {
  const forum = new FakeForum([2, 2]);
  forum.extra = () => '<script src="/app.js"></script>';
  const site = await forum.serve();
  expect((await (await startCrawler()).crawl(site.origin)).crawl?.needsBrowser).toBe(false);
  expect(site.paths(/app\.js/)).toEqual([]);
});

describeNeeding(['chromium'], 'a browser', () => {
  afterAll(closeBrowser);

  it('reads a scripted forum, under the same robots, pacing and address rules', async () => {
    const elsewhere = await serve(() => 'secret');
    const forum = scriptedForum(elsewhere.origin);
    const site = await forum.serve();
    const crawler = await startCrawler();
    const status = await crawler.crawl(site.origin, { delaySeconds: 0.05 });
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
    expect(status.crawl?.needsBrowser).toBe(true);
    expect(site.paths(/track|png|css|app\.js/)).toEqual(['/app.js']);
    expect(elsewhere.requests).toEqual([]);
    expect(Math.min(...site.gaps())).toBeGreaterThanOrEqual(50);
    expect(new Set(site.requests.map(({ headers }) => headers['user-agent'])).size).toBe(1);
  });

  const rendered = (origin: string) => {
    const loader = new Loader(new Fetcher({ origin, isPrivateNetwork: true, delayMs: 0, robots: '' }), 1000);
    loader.isRendering = true;
    return loader.load(`${origin}/`).then(
      ({ page }) => textOf(page.document),
      (error) => endingOf(error).outcome,
    );
  };

  it('does not give one forum a script that only another may fetch', async () => {
    const page = (origin: string) => `<body>Page<script src="${origin}/inner.js"></script></body>`;
    const inner = await serve(({ origin, pathname }) =>
      pathname === '/' ? page(origin) : script("document.body.append(' secret')"),
    );
    const outer = await serve(() => page(inner.origin));
    expect([await rendered(inner.origin), await rendered(outer.origin)]).toEqual(['Page secret', 'Page']);
  });

  it('does not take a page as whole when its data met a challenge', async () => {
    const site = await serve(({ pathname }) =>
      pathname === '/'
        ? "<body>Question<script>fetch('/replies')</script></body>"
        : { status: 403, headers: { 'cf-mitigated': 'challenge' } },
    );
    expect(await rendered(site.origin)).toBe('challenge');
  });

  it('leaves no context open after 50 renders, some failing', async () => {
    const site = await serve(({ pathname }) => {
      if (pathname === '/broken') return { status: 500 };
      const number = Number(pathname.slice(1));
      const code =
        number === 25
          ? 'for (;;);'
          : number % 10 === 0
            ? "fetch('/broken')"
            : "document.body.append('filled')";
      return `<body><script>${code}</script></body>`;
    });
    const outcomes = await Promise.all(
      Array.from({ length: 50 }, (_, number) => {
        const limits = { requestMs: number === 25 ? 1000 : 60_000 };
        const loader = new Loader(
          new Fetcher({ origin: site.origin, isPrivateNetwork: true, delayMs: 0, robots: '', limits }),
          1000,
        );
        loader.isRendering = true;
        return loader.load(`${site.origin}/${number}`).then(
          ({ page }) => textOf(page.document),
          (error) => endingOf(error).outcome,
        );
      }),
    );
    expect(outcomes).toEqual(
      outcomes.map((_, number) =>
        number === 25 ? 'timed-out' : number % 10 === 0 ? 'server-error' : 'filled',
      ),
    );
    expect(await openContexts()).toBe(0);
  });
});
