import { dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import { UnburyError } from '#core/errors';
import { webAddress } from '../arguments';
import { printJson, tell } from '../output';

interface ExtractOptions {
  url?: string;
  list?: string;
  charset?: string;
  engine?: string;
}

export function addExtractCommand(program: Command): void {
  program
    .command('extract')
    .description('print the thread in a saved page')
    .argument('[file]', 'a saved page, which may be gzipped, or - for standard input')
    .option('--url <url>', 'the address that the page was saved from', webAddress)
    .option('--charset <name>', "the page's encoding, where its own declaration is missing or wrong")
    .option('--list <file>', 'read many pages, named by {"file","url","charset"?} lines')
    .option('--engine <name>', 'read with this engine, or "generic", instead of detecting one')
    .action(extract);
}

async function extract(
  file: string | undefined,
  { url, list, charset, engine }: ExtractOptions,
): Promise<void> {
  const { chosenEngine, extractFile, extractListed, listedPages } = await import('#crawler/read/pageFiles');
  const reader = chosenEngine(engine);
  if (file !== undefined && url !== undefined && list === undefined) {
    const thread = await extractFile({ file, url, charset }, reader);
    if (thread.posts.length === 0)
      tell(
        'The page shows no posts; if it is a thread, its posts may be added by scripts, so save it from a browser.',
      );
    return printJson(thread);
  }
  if (list === undefined || file !== undefined || url !== undefined)
    throw new UnburyError('usage', 'Name one page as FILE --url URL, or many as --list FILE.');

  let failures = 0;
  for await (const entry of listedPages(list)) {
    const { thread, error } = await extractListed(
      { charset, ...entry, file: resolve(dirname(list), entry.file) },
      reader,
    );
    if (error) tell(error);
    if (error) failures++;
    await printJson({ file: entry.file, ...thread, error });
  }
  if (failures > 0) process.exitCode = 1;
}
