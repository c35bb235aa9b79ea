import type { Command } from 'commander';
import { isUnburyError } from '#core/errors';
import { addForum, followCrawls, withCrawlOptions, type CrawlOptions } from '../crawling';
import { withResumableWork } from '../lifetime';
import { plain, printLine, tell } from '../output';

export function addCrawlCommand(program: Command): void {
  withCrawlOptions(program.command('crawl'))
    .description('crawl, label and index forums, then exit; run again, it resumes or fetches what changed')
    .argument('<url...>', 'the address of a forum, a board or a thread')
    .action((urls: string[], options: CrawlOptions, command: Command) =>
      withResumableWork(command, { crawl: true }, async (installation) => {
        const { createForumsService } = await import('#services/forums');
        const forums = createForumsService(installation);
        const forumIds: number[] = [];
        for (const url of urls) {
          try {
            forumIds.push(await addForum(forums, url, { maxThreads: null, ...options }));
          } catch (error) {
            // One bad address must not cost a night's crawl of the others.
            if (urls.length === 1 || !isUnburyError(error)) throw error;
            failWith(error.message);
          }
        }
        if (forumIds.length === 0) return;
        for (const { name, state, sentence } of await followCrawls(installation, forums, forumIds)) {
          if (state === 'done') await printLine(plain(`${name}: ${sentence}`));
          else failWith(`${name}: ${sentence}`);
        }
      }),
    );
}

function failWith(sentence: string): void {
  tell(sentence);
  process.exitCode = 1;
}
