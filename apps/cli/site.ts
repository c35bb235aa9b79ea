import { AsyncLocalStorage } from 'node:async_hooks';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { isIP, isIPv6, type AddressInfo } from 'node:net';
import type createNext from 'next';
import { codeOf, messageOf, UnburyError } from '#core/errors';
import { createLog, type Log } from '#core/log';
import { packagePath } from '#core/paths';
import type { Services } from '#services/index';
import { ADDRESS_HEADER, type Exchange, type SiteHost } from '../web/server/host';
import { securityHeaders } from '../web/server/securityHeaders';

/** The longest query, with every character escaped, has to fit in the address. */
const MAX_HEADER_BYTES = 256 * 1024;
const CLOSE_GRACE_MS = 2000;
/** Longer than proxies keep an idle connection, or one now and then sends a request down a connection as it closes. */
const KEEP_ALIVE_MS = 125_000;

export interface SiteOptions {
  host: string;
  port: number;
  /** The site's address behind a reverse proxy, which is then trusted to name the client. */
  publicUrl?: string;
  log?: Log;
}

export interface RunningSite {
  address: string;
  close(): Promise<void>;
}

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Serves the built site. */
export async function startSite(services: Services, options: SiteOptions): Promise<RunningSite> {
  const { host, publicUrl, log = createLog({ logLevel: 'warn' }) } = options;
  if (!existsSync(packagePath('apps/web/.next/BUILD_ID'))) {
    throw new UnburyError('unavailable', 'The site has not been built; run `npm run build` first.');
  }
  const site: SiteHost = { services, log, exchanges: new AsyncLocalStorage() };
  globalThis.unburySite = site;

  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES, keepAliveTimeout: KEEP_ALIVE_MS });
  const port = await listen(server, options);
  const address = `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const loading = loadNext(host, port);
  server.on('request', (request, response) => {
    timeRequest(services, request, response);
    if (!isDecodable(request.url ?? '')) {
      response.writeHead(400, { 'content-type': 'text/plain' });
      return void response.end('This address has a malformed % escape; check it and try again.\n');
    }
    loading
      .then((handle) => {
        const exchange = beginExchange(services, request, response, { address, publicUrl });
        return site.exchanges.run(exchange, handle, request, response);
      })
      .catch((error: unknown) => {
        log.error({ err: error }, 'A request failed');
        response.destroy();
      });
  });
  await loading.catch(async (error: unknown) => {
    await close(server);
    throw error;
  });
  return { address, close: () => close(server) };
}

async function listen(server: Server, { host, port }: SiteOptions): Promise<number> {
  try {
    await once(server.listen(port, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const sentences: Partial<Record<string, string>> = {
      EADDRINUSE: `Port ${port} is in use; stop the program that holds it, or choose another with --port.`,
      EACCES: `This user may not listen on port ${port}; choose one above 1023 with --port.`,
    };
    const otherwise = `Unbury cannot listen on ${host} (${messageOf(error)}); give --host an address of this machine.`;
    throw new UnburyError('unavailable', sentences[codeOf(error) ?? ''] ?? otherwise, { cause: error });
  }
}

async function loadNext(hostname: string, port: number): Promise<Handler> {
  // Next and React pick their builds by this as they load.
  Object.assign(process.env, { NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' });
  const next = createRequire(import.meta.url)('next') as typeof createNext;
  const app = next({ dir: packagePath('apps/web'), hostname, port, webpack: true, quiet: true });
  // Even when quiet, Next reports on standard output how long its settings took to load.
  const { log } = console;
  console.log = () => undefined;
  await app.prepare().finally(() => (console.log = log));
  return app.getRequestHandler();
}

function timeRequest(
  { health }: Services,
  { url: path = '/' }: IncomingMessage,
  response: ServerResponse,
): void {
  const startedAt = performance.now();
  response.once('finish', () =>
    health.countRequest({
      path,
      status: response.statusCode,
      seconds: (performance.now() - startedAt) / 1000,
    }),
  );
}

/** Next answers a malformed escape in the path with status 500. */
function isDecodable(url: string): boolean {
  try {
    decodeURIComponent(url.split('?', 1).join());
    return true;
  } catch {
    return false;
  }
}

function beginExchange(
  services: Services,
  request: IncomingMessage,
  response: ServerResponse,
  { address, publicUrl }: { address: string; publicUrl?: string },
): Exchange {
  const reachedAt = publicUrl ?? `http://${request.headers.host ?? ''}`;
  const exchange: Exchange = {
    origin: URL.parse(reachedAt)?.origin ?? address,
    path: request.url ?? '/',
    nonce: randomBytes(16).toString('base64'),
  };
  const isEmbed = /^\/embed(\?|$)/.test(exchange.path);
  const framedBy = isEmbed ? ["'self'", ...services.site.settings().embedOrigins] : [];
  const headers = securityHeaders(exchange.nonce, framedBy);
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
  // Next reads the nonce for its own scripts from the request's copy of the policy.
  request.headers['content-security-policy'] = headers['content-security-policy'];
  request.headers[ADDRESS_HEADER] = clientAddress(request, publicUrl !== undefined);

  // Next sets a page's status after rendering it, so the page's own choice goes in as the head is written.
  const writeHead = response.writeHead.bind(response) as (...parts: unknown[]) => ServerResponse;
  response.writeHead = (status: number, ...rest: unknown[]) => writeHead(exchange.status ?? status, ...rest);
  return exchange;
}

/** A proxy appends the address that it saw, so only the last entry is not the client's own claim. */
function clientAddress({ headers, socket }: IncomingMessage, isProxied: boolean): string {
  const forwarded = String(headers['x-forwarded-for']).split(',').at(-1)?.trim() ?? '';
  return isProxied && isIP(forwarded) ? forwarded : (socket.remoteAddress ?? '');
}

async function close(server: Server): Promise<void> {
  const closed = once(server.close(), 'close');
  const impatience = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
  await closed;
  clearTimeout(impatience);
}
