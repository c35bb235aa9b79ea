import type { Command } from 'commander';
import { messageOf } from '#core/errors';
import { OPERATOR } from '#core/viewer';
import type { Installation } from '#services/installation';
import { wholeNumber } from '../arguments';
import { addForum, followCrawls, withCrawlOptions, type CrawlOptions } from '../crawling';
import { stopSignal, withInstallation } from '../lifetime';
import { printLine, tell } from '../output';

const HIGHEST_PORT = 65_535;

interface ServeOptions extends CrawlOptions {
  host: string;
  port: number;
}

export function addServeCommand(program: Command): void {
  const serveCommand = program
    .command('serve')
    .description('run the site and the scheduler, and add the forums given')
    .argument('[url...]', 'the address of a forum, a board or a thread')
    .option('--port <n>', 'the port to listen on, or 0 for any free one', wholeNumber(0, HIGHEST_PORT), 3000)
    .option(
      '--host <address>',
      'the address to listen on; 0.0.0.0 opens the site to the network',
      '127.0.0.1',
    );
  withCrawlOptions(serveCommand).action(async (urls: string[], options: ServeOptions, command: Command) => {
    await withInstallation(command, { crawl: true, onOwnThread: true }, (installation) =>
      serve(installation, urls, options),
    );
    // Next leaves timers running.
    process.exit(0);
  });
}

async function serve(
  installation: Installation,
  urls: readonly string[],
  options: ServeOptions,
): Promise<void> {
  const [{ createServices, closeServices }, { startSample }, { startSite }] = await Promise.all([
    import('#services/index'),
    import('#services/sample/index'),
    import('../site'),
  ]);
  const { settings, log } = installation;
  installation.store.cacheMore();
  const services = createServices(installation);
  const site = await startSite(services, { ...options, publicUrl: settings.publicUrl, log });
  const stopped = stopSignal();
  let closeSample: (() => void) | undefined;
  let isStopping = false;

  async function getReady(): Promise<void> {
    const forumIds: number[] = [];
    for (const url of urls) {
      // A service restarts with the same command line, which must not undo what an admin has done since.
      const known = services.forums.addedAt(OPERATOR, url);
      if (known?.state === 'paused' || known?.state === 'cancelled')
        tell(`${known.name} stays ${known.state}; start it again at /admin, or with "unbury crawl".`);
      else forumIds.push(await addForum(services.forums, url, options));
    }
    const sample = await startSample(installation, services.forums);
    closeSample = sample?.close;
    // The sample takes a second or two, and the first search should find something. Workers may not have started yet.
    const isNewSample = sample && services.forums.status(OPERATOR, sample.forumId).state === 'crawling';
    if (isNewSample && !settings.redisUrl)
      await followCrawls(installation, services.forums, [sample.forumId]);

    await printLine(`Unbury is ready at ${site.address}`);
    const setUpLink = services.accounts.setUpLink(site.address);
    if (setUpLink) tell(`To become its first admin, open this link, which works once: ${setUpLink}`);
    if (forumIds.length === 0) return;
    // The site goes on whatever becomes of the crawl.
    void followCrawls(installation, services.forums, forumIds).then(
      (statuses) => statuses.forEach(({ name, sentence }) => tell(`${name}: ${sentence}`)),
      (error: unknown) => isStopping || tell(messageOf(error)),
    );
  }

  try {
    await Promise.race([getReady().then(() => stopped), stopped]);
  } finally {
    isStopping = true;
    closeSample?.();
    await site.close();
    await closeServices(services);
  }
}
