import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** A second origin that answers everything with status 200, and notes what it was asked. */
export async function startOtherSite(contentType: string, body: (path: string) => string | Promise<string>) {
  const requests: { url?: string; referer?: string }[] = [];
  const server = createServer(({ url, headers: { referer } }, response) => {
    requests.push({ url, referer });
    response.writeHead(200, { 'content-type': contentType });
    void Promise.resolve(body(url!)).then((text) => response.end(text));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    stop: () => {
      server.close();
      server.closeAllConnections();
    },
  };
}
