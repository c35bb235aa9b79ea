import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { startSampleServer } from '#services/sample/server';

export const COOKIE = 'member=opensesame';
export const BROKEN_THREAD = '/viewtopic.php?t=2';

/** The sample forum behind a login, with one thread that is refused until `repair` is called. */
export async function startMembersForum() {
  const sample = await startSampleServer(0);
  let isBroken = true;
  const server = createServer(({ url = '/', headers }, response) => {
    if (url === '/robots.txt') return void response.end('User-agent: *\nDisallow: /memberlist.php\n');
    if (headers.cookie !== COOKIE) return void response.writeHead(401).end();
    if (isBroken && url === BROKEN_THREAD) return void response.writeHead(404).end();
    void fetch(new URL(url, sample.url)).then(async (page) =>
      response.writeHead(page.status, { 'content-type': 'text/html; charset=utf-8' }).end(await page.text()),
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    repair: () => (isBroken = false),
    stop() {
      server.close().closeAllConnections();
      sample.close();
    },
  };
}
