import type { Command } from 'commander';
import type { ForumStatus } from '#core/api/forums';
import { counted } from '#core/counted';
import { formatDuration } from '#core/durations';
import { describeHealth } from '#core/healthWords';
import { OPERATOR } from '#core/viewer';
import { withInstallation } from '../lifetime';
import { plain, printJson, printLine, printTable } from '../output';

export function addStatusCommand(program: Command): void {
  program
    .command('status')
    .description('print the state of the queue, workers, index, model and each forum')
    .option('--json', 'print what the HTTP API returns')
    .action(({ json }: { json?: boolean }, command: Command) =>
      withInstallation(command, undefined, async (installation) => {
        const { createHealthService } = await import('#services/health/index');
        const status = await createHealthService(installation).status(OPERATOR);
        if (json) return printJson(status);
        const words = describeHealth(status);
        await printTable([
          ['State', words.state],
          ...status.problems.map(({ message }) => ['Problem', message]),
          ['Queue', words.queue],
          ['Workers', `${status.workers.count}. ${words.workers}`],
          ['Index', `${counted(status.index.documents, 'thread')}. ${words.index}`],
          ['Model', words.model],
          ['Disk', words.disk],
        ]);
        if (status.forums.length === 0) await printLine('\nNo forum yet; add one with `unbury crawl URL`.');
        for (const line of status.forums.flatMap(describeForum)) await printLine(plain(line));
      }),
    );
}

function describeForum(forum: ForumStatus): string[] {
  const {
    name,
    state,
    sentence,
    threads,
    answers,
    foreignThreads,
    pages,
    pagesPerMinute,
    secondsLeft,
    outcomes,
  } = forum;
  const figures = [
    counted(threads, 'thread') + (foreignThreads > 0 ? ` (${foreignThreads} not in English)` : ''),
    counted(answers, 'answer'),
    forum.crawl && counted(pages, 'page'),
    state === 'crawling' && `${Math.round(pagesPerMinute)} a minute`,
    secondsLeft !== undefined && `${formatDuration(secondsLeft)} left`,
  ];
  return [
    '',
    `${name} (${state}): ${figures.filter(Boolean).join(', ')}`,
    `  ${sentence}`,
    ...outcomes.flatMap(({ sentence, isFailure, examples }) => [
      `  ${sentence}`,
      ...(isFailure ? examples.map((url) => `    ${url}`) : []),
    ]),
  ];
}
