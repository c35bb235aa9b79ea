import pLimit from 'p-limit';
import { chromium, type Browser, type BrowserContext, type BrowserContextOptions } from 'playwright-core';
import { readSettings } from '#core/settings';
import { Refusal } from '../fetch/refusal';
import { findBrowser } from './findBrowser';

const MOST_CONTEXTS = 2;
const IDLE_MS = 15_000;
/** The browser itself can reach nothing: each request of a page is made by the crawler on its behalf. */
const NO_NETWORK = [
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--no-proxy-server',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--js-flags=--max-old-space-size=512',
];

const limit = pLimit(MOST_CONTEXTS);
let launched: Promise<Browser> | undefined;
let idleTimer: NodeJS.Timeout | undefined;

/** Lends a fresh context of this thread's one browser, which starts when needed and ends when idle. */
export function withContext<Result>(
  options: BrowserContextOptions,
  use: (context: BrowserContext) => Promise<Result>,
): Promise<Result> {
  return limit(async () => {
    clearTimeout(idleTimer);
    const context = await (await browser()).newContext(options);
    try {
      return await use(context);
    } finally {
      await context.close().catch(() => undefined);
      if (limit.activeCount + limit.pendingCount === 1)
        idleTimer = setTimeout(() => void closeBrowser(), IDLE_MS).unref();
    }
  });
}

export async function openContexts(): Promise<number> {
  return (await launched)?.contexts().length ?? 0;
}

export async function closeBrowser(): Promise<void> {
  const closing = launched;
  launched = undefined;
  await closing?.then((open) => open.close()).catch(() => undefined);
}

function browser(): Promise<Browser> {
  if (launched) return launched;
  const starting = (launched = launch());
  const forget = (): void => void (launched === starting && (launched = undefined));
  starting.then((open) => open.on('disconnected', forget), forget);
  return starting;
}

/** The browser is the worker's own, so its path is not the scheduler's to give. */
async function launch(): Promise<Browser> {
  const executablePath = findBrowser(readSettings());
  if (!executablePath) throw new Refusal('needs-browser');
  const options = {
    executablePath,
    args: NO_NETWORK,
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  };
  // Chromium has no sandbox for root, nor in most containers.
  return chromium
    .launch({ ...options, chromiumSandbox: true })
    .catch(() => chromium.launch(options))
    .catch(() => Promise.reject(new Refusal('needs-browser', `${executablePath} failed to start`)));
}
