import { startSeededForums, type ForumOptions, type SeededForums } from '../forum/server';
import { afterRow } from './processes';

/** With the pages of its long threads and its share of the listings, a thread of real text takes about this many. */
export const PAGES_PER_THREAD = 1.2;

export async function startForums(options: ForumOptions): Promise<SeededForums> {
  const forums = await startSeededForums(options);
  afterRow(forums.close);
  return forums;
}

/** The pages a second that the forums serve while `work` runs. */
export async function paceDuring({ stats }: SeededForums, work: () => Promise<unknown>): Promise<number> {
  const [before, startedAt] = [stats.pages, performance.now()];
  await work();
  return ((stats.pages - before) / (performance.now() - startedAt)) * 1000;
}
