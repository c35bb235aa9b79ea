import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { addAccount, signIn } from '../support/accounts';
import { startTestSite, type TestSite } from '../support/site';
import { threadOf } from '../support/threads';

const PUBLIC_URL = 'https://answers.example.org';
const threads = [
  threadOf('Kettle hums', ['Ann: My kettle hums.', { author: 'Bob', text: 'Descale it.', label: 'answer' }]),
];

async function start(env?: Record<string, string>) {
  const site = await startTestSite({ threads, env });
  onTestFinished(async () => void (await site.stop()));
  return site;
}

/** Does what nginx does by default: it names the upstream as the host, and appends the client's address. */
async function startProxy(site: TestSite) {
  const proxy = createServer((incoming, outgoing) => {
    const { host, 'x-client': client = '192.0.2.1', ...headers } = incoming.headers;
    headers['x-forwarded-for'] = [headers['x-forwarded-for'] ?? [], client].flat().join(', ');
    const upstream = request(site.origin + incoming.url, { method: incoming.method, headers }, (response) =>
      response.pipe(outgoing.writeHead(response.statusCode!, response.headers)),
    );
    incoming.pipe(upstream);
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => void proxy.close().closeAllConnections());
  return `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
}

function post(url: string, body: object, headers: Record<string, string> = {}) {
  return fetch(url, {
    method: 'POST',
    body: JSON.stringify(body),
    headers: { 'content-type': 'application/json', ...headers },
  });
}

/** The status of the eleventh wrong guess, each sent with a forged forwarding header. */
async function statusAfterGuessing(origin: string, email: string) {
  let status = 0;
  for (let guess = 0; guess <= 10; guess++)
    ({ status } = await post(
      `${origin}/api/v1/session`,
      { email, password: 'wrong' },
      { 'x-forwarded-for': `198.51.100.${guess}` },
    ));
  return status;
}

it('signs in by a plain form, keeps the votes of the browser, and signs out', async () => {
  const site = await start();
  const account = await addAccount(site, 'reader');
  const vote = await site.send('POST', '/api/v1/votes', { threadId: '1', postId: 'p1', helped: true });
  const visitor = vote.headers.getSetCookie()[0]!.split(';')[0]!;

  const response = await site.request('/api/v1/session?_next=/account', {
    method: 'POST',
    body: new URLSearchParams({ email: ` ${account.email.toUpperCase()}`, password: account.password }),
    headers: { accept: 'text/html', cookie: visitor },
  });
  expect([response.status, response.headers.get('location')]).toEqual([303, '/account']);
  const [session, cleared] = response.headers.getSetCookie().toSorted();
  expect(session).toMatch(/^unburySession=.*; HttpOnly; SameSite=lax$/);
  expect(cleared).toMatch(/^visitorToken=;/);

  const headers = { cookie: session!.split(';')[0]! };
  expect(await (await site.request('/threads/1', { headers })).text()).toContain('aria-pressed="true"');
  expect((await site.request('/sign-in?next=//other.example', { headers })).headers.get('location')).toBe(
    '/',
  );
  expect((await site.request('/api/v1/session', { method: 'DELETE', headers })).status).toBe(204);
  expect((await site.request('/api/v1/account', { headers })).status).toBe(401);
});

it("serves none of better-auth's endpoints, names a bad key, and believes no forwarding header", async () => {
  const site = await start();
  const account = await addAccount(site, 'admin');
  expect((await site.send('POST', '/api/auth/sign-up/email', account)).status).toBe(404);
  const refusal = await site.request('/api/v1/search?q=kettle', {
    headers: { authorization: `Bearer ${account.key}x` },
  });
  expect([refusal.status, await refusal.text()]).toEqual([
    401,
    expect.stringContaining('API key is not valid'),
  ]);
  await signIn(site, account);
  expect(await statusAfterGuessing(site.origin, account.email)).toBe(429);
});

it('works behind a reverse proxy once UNBURY_URL names its address', async () => {
  const site = await start({ UNBURY_URL: PUBLIC_URL });
  const proxy = await startProxy(site);
  const link = new URL(await site.printed(/https:\S+set-up\S+(?=\s)/));
  expect(link.origin).toBe(PUBLIC_URL);

  const account = {
    name: 'Ann',
    email: 'ann@example.org',
    password: 'a long password',
    token: link.searchParams.get('token'),
  };
  expect((await post(`${proxy}/api/v1/sign-ups`, account, { origin: site.origin })).status).toBe(403);
  const [cookie] = (
    await post(`${proxy}/api/v1/sign-ups`, account, { origin: PUBLIC_URL })
  ).headers.getSetCookie();
  expect(cookie).toMatch(/^__Secure-unburySession=.*; Secure; HttpOnly/);
  const invitation = await post(
    `${proxy}/api/v1/invitations`,
    { role: 'reader' },
    { cookie: cookie!.split(';')[0]! },
  );
  expect((await invitation.json()).url).toContain(`${PUBLIC_URL}/invitation?token=`);
  expect((await fetch(`${proxy}/admin`, { redirect: 'manual' })).headers.get('location')).toBe(
    '/sign-in?next=%2Fadmin',
  );

  // The limit falls on the address that the proxy saw: not on the proxy, nor on what the client claims.
  expect(await statusAfterGuessing(proxy, account.email)).toBe(429);
  expect((await post(`${proxy}/api/v1/session`, account, { 'x-client': '192.0.2.2' })).status).toBe(204);
});
