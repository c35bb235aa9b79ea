/** One request and its response, within the caps on bytes and time. */
import { EventEmitter } from 'node:events';
import { brotliDecompressSync, gunzipSync, unzipSync, type ZlibOptions } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { codeOf, messageOf } from '#core/errors';
import { Refusal } from './refusal';

export interface Request {
  url: URL;
  headers: Record<string, string>;
  /** Makes it a POST. */
  body?: Buffer;
  maxBytes: number;
  timeoutMs: number;
}

export interface Reply {
  url: string;
  status: number;
  header(name: string): string | undefined;
  cookies: string[];
  body: Buffer;
}

export const ACCEPT_ENCODING = 'gzip, br';
const DECODERS = new Map<string, (bytes: Buffer, options: ZlibOptions) => Buffer>([
  ['gzip', gunzipSync],
  ['x-gzip', gunzipSync],
  ['deflate', unzipSync],
  ['br', brotliDecompressSync],
]);

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was cut',
  UND_ERR_SOCKET: 'the connection was cut',
  ENOTFOUND: 'no such host',
  EAI_AGAIN: 'its name could not be looked up',
  UND_ERR_CONNECT_TIMEOUT: 'the host did not answer',
};

export async function exchange(dispatcher: Dispatcher, request: Request): Promise<Reply> {
  const { url, headers, body, maxBytes, timeoutMs } = request;
  // undici takes an emitter as a signal, which costs a fraction of an AbortController.
  const signal = new EventEmitter();
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    signal.emit('abort');
  }, timeoutMs);
  try {
    const response = await dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: body ? 'POST' : 'GET',
      headers,
      body,
      signal,
    });
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response.body as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > maxBytes) throw tooLarge(maxBytes);
      chunks.push(chunk);
    }
    const values = (name: string): string[] => [response.headers[name] ?? []].flat();
    const header = (name: string): string | undefined => values(name).join(', ') || undefined;
    return {
      url: url.href,
      status: response.statusCode,
      header,
      cookies: values('set-cookie'),
      body: decompress(Buffer.concat(chunks), header('content-encoding'), maxBytes),
    };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (isLate) throw new Refusal('timed-out', `over ${timeoutMs / 1000} seconds`);
    throw new Refusal('unreachable', CAUSES[codeOf(error) ?? ''] ?? codeOf(error) ?? messageOf(error));
  } finally {
    clearTimeout(timer);
  }
}

/** Stops at the cap, so a bomb costs no more than an honest page of that size. */
export function decompress(bytes: Buffer, encoding: string | undefined, maxBytes: number): Buffer {
  const decode = DECODERS.get(encoding?.toLowerCase() ?? '');
  if (!decode || bytes.length === 0) return bytes;
  try {
    return decode(bytes, { maxOutputLength: maxBytes });
  } catch (error) {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(maxBytes);
    throw new Refusal('server-error', 'its compression is broken');
  }
}

function tooLarge(maxBytes: number): Refusal {
  return new Refusal('too-large', `over ${Number((maxBytes / 2 ** 20).toPrecision(3))} MiB`);
}

/** Retry-After in milliseconds. A date counts from the server's own clock, which may differ from ours. */
export function retryAfterMs(reply: Pick<Reply, 'header'>): number | undefined {
  const value = reply.header('retry-after')?.trim() ?? '';
  if (/^\d+$/.test(value)) return Number(value) * 1000;
  const wait = Date.parse(value) - (Date.parse(reply.header('date') ?? '') || Date.now());
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
