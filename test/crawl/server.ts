import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  body?: string | Buffer;
}

/** `true` means that it has taken the response over. Nothing means 404. */
export type Handler = (
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
) => Answer | string | true | undefined;

export const redirect = (location: string): Answer => ({ status: 302, headers: { location } });
export const json = (value: unknown): Answer => ({
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(value),
});

/** A loopback server that notes each request, closed when the test ends. */
export async function serve(handler: Handler) {
  const requests: { path: string; at: number; headers: IncomingHttpHeaders }[] = [];
  const server = createServer((request, response) => {
    requests.push({ path: request.url!, at: performance.now(), headers: request.headers });
    const answer = handler(new URL(request.url!, origin), request, response) ?? { status: 404 };
    if (answer === true) return;
    const {
      status = 200,
      headers,
      body,
    } = typeof answer === 'string' ? ({ body: answer } as Answer) : answer;
    response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const origin = `http://127.0.0.1:${port}`;
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(stop);
  return {
    origin,
    port,
    requests,
    stop,
    paths: (pattern = /./) => requests.map(({ path }) => path).filter((path) => pattern.test(path)),
    /** The time from each request to the next. */
    gaps: () => requests.slice(1).map(({ at }, index) => at - requests[index]!.at),
  };
}
