import type { Command } from 'commander';
import { UnburyError } from '#core/errors';
import { wholeNumber, type GlobalOptions } from '../arguments';

export interface SearchOptions extends GlobalOptions {
  json?: boolean;
  limit: number;
  queries?: string;
}

export function addSearchCommand(program: Command): void {
  program
    .command('search')
    .description('search the stored answers')
    .argument('[query...]', 'words, an error message or a whole question; - reads it from standard input')
    .option('--json', 'print what the HTTP API returns')
    .option('--limit <n>', 'the number of results', wholeNumber(1, 100), 10)
    .option('--queries <file>', 'run each {"id","query"} line of a file and print its results as a line')
    // A word such as -xzf or -3905 belongs to the query.
    .allowUnknownOption()
    .action(async (words: string[], _options: unknown, command: Command) => {
      const options = command.optsWithGlobals<SearchOptions>();
      const stray = process.argv.includes('--')
        ? undefined
        : words.find((word) => /^--[\w-]+(=|$)/.test(word));
      if (stray)
        throw new UnburyError(
          'usage',
          `${stray} is not an option of search; to search for it, put -- before the query.`,
        );
      if (words.length > 0 === (options.queries !== undefined))
        throw new UnburyError('usage', 'Give either a query or --queries FILE.');
      const { runSearch } = await import('../runSearch');
      await runSearch(words.join(' '), options);
    });
}
