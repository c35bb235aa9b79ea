import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { readSources, threadMaker, type ThreadMaker } from './content';
import { boardPage, frontPage, threadPage, THREADS_PER_PAGE } from './markup';

const BOARDS = [1, 2, 3, 4];

export interface ForumOptions {
  hosts: number;
  threadsPerHost: number;
  seed?: number;
  latencyMs?: number;
  /** False keeps to the sample forum's text, which loads at once. */
  useRealText?: boolean;
}

export interface ForumStats {
  pages: number;
  bytes: number;
}

export interface SeededForums {
  origins: string[];
  stats: ForumStats;
  close: () => void;
}

/** Any number of forums with any number of threads, each made when asked for. Each has a loopback address of its own. */
export async function startSeededForums(options: ForumOptions): Promise<SeededForums> {
  const { hosts, threadsPerHost, seed = 1, latencyMs = 0, useRealText = true } = options;
  const makeThread = threadMaker(await readSources(useRealText), seed);
  const stats: ForumStats = { pages: 0, bytes: 0 };
  const servers: Server[] = [];
  for (let host = 0; host < hosts; host++) {
    const server = createServer(({ url = '' }, response) => {
      if (url === '/stats') return void response.end(JSON.stringify(stats));
      const html = render(url, threadsPerHost, (n) => makeThread(host * threadsPerHost + n));
      const body = Buffer.from(html ?? '');
      stats.pages += html ? 1 : 0;
      stats.bytes += body.length;
      const send = (): unknown =>
        response
          .writeHead(html ? 200 : 404, {
            'content-type': 'text/html; charset=UTF-8',
            'content-length': body.length,
          })
          .end(body);
      if (latencyMs > 0) setTimeout(send, latencyMs);
      else send();
    });
    // Only Linux answers on all of 127.0.0.0/8; elsewhere the ports tell the hosts apart.
    await once(
      server.listen(0, process.platform === 'linux' ? `127.0.0.${host + 1}` : '127.0.0.1'),
      'listening',
    );
    servers.push(server);
  }
  return {
    origins: servers
      .map((server) => server.address() as AddressInfo)
      .map(({ address, port }) => `http://${address}:${port}`),
    stats,
    close: () => servers.forEach((server) => server.close().closeAllConnections()),
  };
}

/** Thread n is on board (n - 1) % 4 + 1, and a board lists its newest first. */
function render(url: string, threads: number, makeThread: ThreadMaker): string | undefined {
  const { pathname, searchParams } = new URL(url, 'http://forum.invalid');
  const [n, board, start] = ['t', 'f', 'start'].map((name) => Number(searchParams.get(name))) as [
    number,
    number,
    number,
  ];
  if (pathname === '/' || pathname === '/index.php') return frontPage(BOARDS);
  if (pathname === '/viewtopic.php' && n >= 1 && n <= threads)
    return threadPage(n, ((n - 1) % BOARDS.length) + 1, start, makeThread(n));
  if (pathname !== '/viewforum.php' || !BOARDS.includes(board)) return undefined;
  const count = Math.floor((threads - board) / BOARDS.length) + 1;
  const length = Math.max(0, Math.min(THREADS_PER_PAGE, count - start));
  const numbers = Array.from({ length }, (_, row) => board + (count - 1 - start - row) * BOARDS.length);
  return boardPage(
    board,
    start,
    count,
    numbers.map((number) => [number, makeThread(number)]),
  );
}
