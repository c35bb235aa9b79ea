import type { Command } from 'commander';
import type { ForumStatus } from '#core/api/forums';
import type { Progress } from '#core/progress';
import { OPERATOR } from '#core/viewer';
import type { ServiceContext } from '#services/context';
import type { ForumsService } from '#services/forums';
import { seconds, wholeNumber } from './arguments';

export interface CrawlOptions {
  delay?: number;
  /** Null lifts a stored limit. */
  maxThreads?: number | null;
  engine?: string;
}

export function withCrawlOptions(command: Command): Command {
  return command
    .option('--delay <seconds>', 'the pause between requests to one host (default: 1)', seconds)
    .option('--max-threads <n>', 'stop after this many threads of each forum', wholeNumber(1))
    .option(
      '--engine <name>',
      'read the forum as this engine, or as "generic", in place of the one detected',
    );
}

/** Returns the forum's id. */
export async function addForum(
  forums: ForumsService,
  url: string,
  { delay, maxThreads, engine }: CrawlOptions,
): Promise<number> {
  return (await forums.add(OPERATOR, { url, delaySeconds: delay, maxThreads, engine })).forumId;
}

/** Shows a progress bar until these forums are crawled, labelled and indexed, and returns how each ended. */
export async function followCrawls(
  context: ServiceContext,
  forums: ForumsService,
  forumIds: readonly number[],
): Promise<ForumStatus[]> {
  const [{ finishBacklog, follow }, { withProgressBar }] = await Promise.all([
    import('#services/backlog'),
    import('./progressBar'),
  ]);
  const statuses = (): ForumStatus[] => [...new Set(forumIds)].map((id) => forums.status(OPERATOR, id));
  await withProgressBar(async (report) => {
    let last: Progress | undefined;
    const pending = (): Progress | undefined => {
      const now = statuses();
      last = progressOf(now);
      return now.some(({ state }) => state === 'crawling') ? last : undefined;
    };
    await follow(context, pending, report);
    if (last) report(last);
    await finishBacklog(context, report);
  });
  return statuses();
}

function progressOf(statuses: readonly ForumStatus[]): Progress {
  const sum = (field: 'done' | 'total' | 'pages' | 'threads'): number =>
    statuses.reduce((total, status) => total + status[field], 0);
  return {
    task: 'Crawling',
    done: sum('done'),
    total: sum('total'),
    detail: `${sum('pages')} pages, ${sum('threads')} threads`,
  };
}
