import { onTestFinished } from 'vitest';
import { readSettings } from '#core/settings';
import type { Post, Thread } from '#core/thread';
import { openInstallation } from '#services/installation';
import { closeServices, createServices } from '#services/index';
import { openStore } from '#store/store';
import { scratchFolder } from './processes';

/** A thread from `author: text` lines, or whole posts. The ids are p0, p1 and so on. */
export function threadOf(
  title: string,
  posts: (string | Partial<Post>)[],
  rest: Partial<Thread> = {},
): Thread {
  const forum = rest.forum ?? 'forum.example';
  return {
    url: `https://${forum}/t/${encodeURIComponent(title)}`,
    forum,
    title,
    posts: posts.map((post, index) => {
      const [, author = '', text = ''] = typeof post === 'string' ? (/^(.*?): (.*)$/s.exec(post) ?? []) : [];
      return { id: `p${index}`, author, text, ...(typeof post === 'string' ? {} : post) };
    }),
    ...rest,
  };
}

export async function scratchStore() {
  const store = await openStore(scratchFolder());
  onTestFinished(() => store.close());
  return store;
}

/** All services on a new data folder, with the pipeline running in this process until the test ends. */
export async function scratchInstallation(environment: Record<string, string> = {}) {
  const installation = await openInstallation(readSettings({ data: scratchFolder() }, environment), {
    crawl: true,
  });
  const services = createServices(installation);
  onTestFinished(async () => {
    await closeServices(services);
    await installation.close();
  });
  return { ...installation, services };
}
