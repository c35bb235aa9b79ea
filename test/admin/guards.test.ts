import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { packagePath } from '#core/paths';
import { ACCOUNT_ROLES, hasRole, type Role } from '#core/viewer';
import { describeInput } from '../../apps/web/api/fields';
import type { Route } from '../../apps/web/api/route';
import { ROUTES } from '../../apps/web/api/routes';
import { addAccount, signIn } from '../support/accounts';
import { startTestSite, type TestSite } from '../support/site';
import { scratchInstallation, threadOf } from '../support/threads';

/**
 * Who may use what, stated apart from the code under test. Whatever is not listed is for admins alone, so a
 * new page or route that lets anyone else in fails until it is added here on purpose.
 */
const OPEN_TO = {
  visitor: `
    / /[...path] /embed /help /search /threads/[id] /sign-in /sign-up /set-up /invitation /reset-password
    GET:/api/health GET:/api/v1/openapi.json GET:/api/v1/opensearch.xml GET:/api/v1/logo GET:/api/v1/overview
    GET:/api/v1/search GET:/api/v1/search.atom GET:/api/v1/suggestions GET:/api/v1/suggestions/opensearch
    GET:/api/v1/threads GET:/api/v1/threads/{threadId} GET:/api/v1/threads/{threadId}/explanation POST:/api/v1/votes POST:/api/v1/reports
    /for-you /for-you/start /for-you/data GET:/api/v1/for-you GET:/api/v1/for-you/search GET:/api/v1/for-you/question
    PUT:/api/v1/for-you/forums GET:/api/v1/for-you/data DELETE:/api/v1/for-you/data
    POST:/api/v1/session DELETE:/api/v1/session POST:/api/v1/sign-ups POST:/api/v1/password-resets`,
  reader: `
    /account GET:/api/v1/account PATCH:/api/v1/account PUT:/api/v1/account/password POST:/api/v1/account/deletion`,
  moderator: `
    /moderate /moderate/hidden /moderate/log /moderate/learning
    GET:/api/v1/review POST:/api/v1/review/skips GET:/api/v1/verdicts POST:/api/v1/verdicts POST:/api/v1/verdicts/bulk
    GET:/api/v1/hidden POST:/api/v1/hidden/threads POST:/api/v1/hidden/authors GET:/api/v1/audit POST:/api/v1/audit/undo
    GET:/api/v1/learning POST:/api/v1/learning POST:/api/v1/learning/{adaptationId}/rollback`,
};

const ROLES: Role[] = ['visitor', ...ACCOUNT_ROLES];
const LISTED = new Map(
  Object.entries(OPEN_TO).flatMap(([role, names]) =>
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, role as Role] as const),
  ),
);
const mayUse = (role: Role, name: string) => hasRole({ role }, LISTED.get(name) ?? 'admin');
const nameOf = ({ method, path }: Route) => `${method}:${path}`;
const fill = (path: string, id: string) => path.replace(/\{\w+\}|\[[\w.]+\]/g, id);
const NO_SUCH_ID = '999999';

const appFiles = readdirSync(packagePath('apps/web/app'), { recursive: true, encoding: 'utf8' });
const PAGES = appFiles
  .filter((file) => /(^|\/)page\.\w+$/.test(file))
  .map((file) => `/${file.replace(/\/?page\.\w+$/, '')}`);

/** The least value that a schema describes. */
function sampleOf(schema: ReturnType<typeof describeInput>): unknown {
  const { anyOf, enum: choices, properties = {}, items } = schema;
  const [type] = [schema.type].flat();
  if (anyOf) return sampleOf(anyOf[0]!);
  if (choices) return choices[0];
  if (type === 'object')
    return Object.fromEntries(
      Object.entries(properties).map(([name, part]) => [name, sampleOf(part as never)]),
    );
  if (type === 'array') return [sampleOf(items as never)];
  return type === 'boolean' ? true : type === 'string' ? 'x' : 1;
}

describe('the list of pages and routes', () => {
  it('is all that the site serves: no other handler, and no server action', () => {
    expect(appFiles.filter((file) => /(^|\/)route\.\w+$/.test(file))).toEqual(['api/[...path]/route.ts']);
    const built = (file: string) => JSON.parse(readFileSync(packagePath('apps/web/.next', file), 'utf8'));
    const served = Object.values(built('app-path-routes-manifest.json')).filter(
      (path) => !String(path).startsWith('/_'),
    );
    expect(served.toSorted()).toEqual([...PAGES, '/api/[...path]'].toSorted());
    expect(Object.keys(built('server/server-reference-manifest.json').node)).toEqual([]);
  });

  it('holds everything that the policy names', () => {
    const known = new Set([...PAGES, ...ROUTES.map(nameOf)]);
    expect([...LISTED.keys()].filter((name) => !known.has(name))).toEqual([]);
  });

  it("is guarded in the services too, with the site's own check left out", async () => {
    const { services } = await scratchInstallation();
    const unguarded = [];
    for (const route of ROUTES) {
      for (const role of ROLES.filter((role) => !mayUse(role, nameOf(route)))) {
        const viewer = { role, account: role === 'visitor' ? undefined : { id: 'someone', name: 'Someone' } };
        const input = sampleOf(describeInput(route.input)) as Record<string, unknown>;
        const origin = 'http://127.0.0.1';
        const code = await Promise.resolve()
          .then(() => route.handle({ viewer, services, input, origin, request: new Request(origin) }))
          .then(
            () => 'done',
            (error) => error.code ?? error.message,
          );
        if (code !== (role === 'visitor' ? 'unauthenticated' : 'forbidden'))
          unguarded.push(`${nameOf(route)} as ${role}: ${code}`);
      }
    }
    expect(unguarded).toEqual([]);
  });
});

describe('the running site', () => {
  const SECRET = 'zeppelinite';
  let site: TestSite;
  const callers: { role: Role; by: string; headers: Record<string, string> }[] = [
    { role: 'visitor', by: 'nothing', headers: {} },
  ];

  beforeAll(async () => {
    const posts = [
      `Ann: My kettle hums, and shows ${SECRET}.`,
      { author: 'Bob', text: `Descale the kettle, then press ${SECRET}.`, label: 'answer' as const },
    ];
    site = await startTestSite({ threads: [threadOf(`Kettle hums with ${SECRET}`, posts)] });
    for (const role of ACCOUNT_ROLES) {
      const account = await addAccount(site, role);
      callers.push(
        { role, by: 'key', headers: account.headers },
        { role, by: 'session', headers: await signIn(site, account) },
      );
    }
  });
  afterAll(() => site.stop());

  it('lets exactly the right roles through each route, by session and by key', async () => {
    const wrong = [];
    for (const route of ROUTES) {
      for (const { role, by, headers } of callers) {
        // It would end the session that the other routes are tried with.
        if (by === 'session' && nameOf(route) === 'DELETE:/api/v1/session') continue;
        const response = await site.request(fill(route.path, NO_SUCH_ID), { method: route.method, headers });
        await response.arrayBuffer();
        const { status } = response;
        const isRight = mayUse(role, nameOf(route))
          ? status !== 401 && status !== 403 && status < 500
          : status === (role === 'visitor' ? 401 : 403);
        if (!isRight) wrong.push(`${nameOf(route)} as ${role} by ${by}: ${status}`);
      }
    }
    expect(wrong).toEqual([]);
  });

  it('shows each page to exactly the right roles, also when only its data is asked for', async () => {
    const wrong = [];
    for (const page of PAGES) {
      for (const { role, headers } of callers.filter(({ by }) => by !== 'key')) {
        const response = await site.request(fill(page, '1'), { headers });
        const { status } = response;
        const html = await response.text();
        const isSentToSignIn = response.headers.get('location')?.startsWith('/sign-in?next=') ?? false;
        if (mayUse(role, page)) {
          if (isSentToSignIn || status === 401 || status === 403 || status >= 500)
            wrong.push(`${page} as ${role}: ${status}`);
          continue;
        }
        // This is how Next's router fetches a page.
        const data = await (
          await site.request(fill(page, '1'), { headers: { ...headers, rsc: '1' }, redirect: 'follow' })
        ).text();
        const isRefused =
          role === 'visitor'
            ? isSentToSignIn && data.includes('/sign-in')
            : status === 403 && data.includes('Not allowed');
        if (!isRefused || /forum\.example|@example\.org/.test(html + data))
          wrong.push(`${page} as ${role}: ${status}`);
      }
    }
    expect(wrong).toEqual([]);
  });

  it("refuses every write that comes from another site, even with an admin's cookie", async () => {
    const admin = callers.at(-1)!.headers;
    const signs: Record<string, string>[] = [
      { 'sec-fetch-site': 'cross-site' },
      { 'sec-fetch-site': 'same-site' },
      { origin: 'https://other.example' },
      { origin: 'null' },
    ];
    for (const route of ROUTES.filter(({ method }) => method !== 'GET')) {
      for (const sign of signs) {
        const path = `${fill(route.path, '1')}?_method=${route.method}`;
        const response = await site.request(path, { method: 'POST', headers: { ...admin, ...sign } });
        expect([response.status, await response.text()], nameOf(route)).toEqual([
          403,
          expect.stringContaining('another site'),
        ]);
      }
    }
  });

  it('shows a visitor nothing of a private site, on any page or route', async () => {
    const paths = [...PAGES, ...ROUTES.filter(({ method }) => method === 'GET').map(({ path }) => path)];
    const showing = async (headers: Record<string, string>) => {
      const found = [];
      for (const path of paths) {
        const text = await (await site.request(`${fill(path, '1')}?q=kettle&postId=p1`, { headers })).text();
        if (text.includes(SECRET) || text.includes('forum.example')) found.push(path);
      }
      return found;
    };
    const whilePublic = await showing({});
    expect(whilePublic).toEqual(
      expect.arrayContaining(['/', '/search', '/threads/[id]', '/api/v1/search.atom']),
    );
    await site.changeSettings({ isPrivate: true });
    onTestFinished(() => site.changeSettings({ isPrivate: false }));
    expect(await showing({})).toEqual([]);
    expect(await showing(callers[1]!.headers)).toEqual(expect.arrayContaining(whilePublic));
  });
});
