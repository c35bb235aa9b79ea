import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** A second origin that gives one answer to everything, and notes what it was asked. */
export async function startOtherSite(contentType: string, body: () => string) {
  const requests: { url?: string; referer?: string }[] = [];
  const server = createServer(({ url, headers: { referer } }, response) => {
    requests.push({ url, referer });
    response.writeHead(200, { 'content-type': contentType }).end(body());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
