import { text as readText } from 'node:stream/consumers';
import { styleText } from 'node:util';
import { z } from 'zod';
import { MAX_QUERY_CHARACTERS, type SearchResponse, type ThreadSummary } from '#core/api/search';
import { UnburyError } from '#core/errors';
import { readSettings } from '#core/settings';
import { openLocalSearch } from '#search/localSearch';
import type { SearchOptions } from './commands/search';
import { plain, printJson, printLine, tell } from './output';

const BADGES = { accepted: 'accepted', 'likely-fix': 'likely fix' };

export async function runSearch(words: string, options: SearchOptions): Promise<void> {
  const local = await openLocalSearch(readSettings(options), tell);
  const search = (q: string): Promise<SearchResponse> =>
    local.search({ q, forum: [], page: 1, limit: options.limit });
  try {
    if (options.queries !== undefined) return await runQueries(options.queries, search);
    const query = words === '-' ? await readText(process.stdin) : words;
    if (query.length > MAX_QUERY_CHARACTERS)
      throw new UnburyError(
        'too-large',
        `The query has more than ${MAX_QUERY_CHARACTERS} characters; keep the part that matters.`,
      );
    const response = await search(query);
    if (local.isEmpty())
      tell('Nothing is indexed in this data folder; crawl or import a forum, or choose another with --data.');
    await (options.json ? printJson(response) : printResponse(response));
  } finally {
    local.close();
  }
}

async function runQueries(file: string, search: (q: string) => Promise<SearchResponse>): Promise<void> {
  const { readJsonLines } = await import('#core/jsonLines');
  const lineSchema = z.object({
    id: z.union([z.string(), z.number()]),
    query: z.string().max(MAX_QUERY_CHARACTERS),
  });
  for await (const { id, query } of readJsonLines(file, lineSchema)) {
    const { results } = await search(query);
    await printJson({ id, results: results.map(({ url, postId }) => ({ url, postId })) });
  }
}

async function printResponse(response: SearchResponse): Promise<void> {
  const { results, unanswered, didYouMean } = response;
  response.notices.forEach(tell);
  if (didYouMean) tell(`Did you mean: ${didYouMean}`);
  if (response.isEmpty) tell('The query holds no word to search for.');
  else if (results.length === 0) tell('No answers found.');
  else if (response.isWeak) tell('These matches are weak: each lacks much of the query.');
  for (const [index, result] of results.entries()) {
    const notes = [result.badge && BADGES[result.badge], result.isOutdated ? 'outdated' : undefined];
    await printThread(`${index + 1}.`, result, result.answerUrl, [result.answeredAt?.slice(0, 10), ...notes]);
  }
  if (unanswered.length > 0) await printLine(styled('bold', 'Matching threads with no answer\n'));
  for (const thread of unanswered) await printThread('-', thread, thread.url, [thread.askedAt?.slice(0, 10)]);
}

function printThread(
  bullet: string,
  thread: ThreadSummary,
  url: string,
  notes: (string | undefined)[],
): Promise<void> {
  const lines = [
    styled('bold', plain(thread.title)),
    highlighted(thread),
    styled('dim', plain([thread.forum, ...notes].filter(Boolean).join(' · '))),
    plain(url),
  ];
  return printLine(`${bullet} ${lines.join(`\n${' '.repeat(bullet.length + 1)}`)}\n`);
}

function highlighted({ snippet, snippetHighlights }: ThreadSummary): string {
  const cuts = [0, ...snippetHighlights.flat()];
  const pieces = cuts.map((cut, index) => plain(snippet.slice(cut, cuts[index + 1])));
  return pieces.map((piece, index) => (index % 2 === 1 ? styled('yellow', piece) : piece)).join('');
}

function styled(style: 'bold' | 'dim' | 'yellow', text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}
