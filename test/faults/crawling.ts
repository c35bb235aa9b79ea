import { expect } from 'vitest';
import { startSeededForums } from '../../bench/forum/server';
import { parseLines, scratchFolder, unbury } from '../support/processes';

/** Two slow forums, and what an undisturbed crawl of them exports. */
export async function startForumsToDisturb(threadsPerHost = 60) {
  const forums = await startSeededForums({ hosts: 2, threadsPerHost, latencyMs: 15, useRealText: false });
  const crawl = (data: string) => ['crawl', ...forums.origins, '--delay', '0', '--data', data];
  const data = scratchFolder();
  const { code, stderr } = await unbury(crawl(data));
  expect(code, stderr).toBe(0);
  const undisturbed = await exportOf(data);
  expect(undisturbed).toHaveLength(2 * threadsPerHost);

  /** Resolves once so many more pages have been served, or when `ended` does. */
  async function afterPages(count: number, ended: Promise<unknown>) {
    const goal = forums.stats.pages + count;
    let hasEnded = false;
    void ended.then(() => (hasEnded = true));
    await expect.poll(() => hasEnded || forums.stats.pages >= goal, { interval: 2 }).toBe(true);
  }
  return { ...forums, crawl, undisturbed, afterPages };
}

export type Forums = Awaited<ReturnType<typeof startForumsToDisturb>>;

/** By address, since threads are stored as they arrive. */
export async function exportOf(data: string) {
  return inOrder((await unbury(['export', '--data', data])).stdout);
}

export function inOrder(exported: string) {
  return parseLines(exported).sort((a, b) => a.url.localeCompare(b.url));
}

/** The database is whole, and the index agrees with it. */
export async function expectHealthy(data: string) {
  const { stdout } = await unbury(['doctor', '--data', data], { env: { PATH: '' } });
  expect(stdout).toMatch(/^ok +data .*\nok +index /m);
}
