import type { Status } from '#core/api/health';
import type { SearchResponse } from '#core/api/search';
import { FORMS, mean, ndcg } from '../../search/judgedSets';
import { openFtsPeer } from '../ftsPeer';
import { copyOfLargeFolder, largeFolder, largeMeilisearch } from '../largeFolder';
import { judgedQueries, timedQueries } from '../queries';
import { atLeast, figure, type Finding, type Options } from '../report';
import { searchApi, startSite, type Site } from '../site';
import { median, millisecondsOf, oneByOne, p95, takeTurns } from '../timing';

const PLAN = {
  query: { name: 'titles', queriesPerRun: 160, speedUp: 4 },
  question: { name: 'pasted questions', queriesPerRun: 40, speedUp: 20 },
};

/** Search through the HTTP API, one request at a time, against a bare FTS5 query in this process. */
export async function* search(options: Options): AsyncGenerator<Finding> {
  const peer = await openFtsPeer(options);
  const { data, env } = await largeMeilisearch(options);
  const sites = {
    SQLite: await startSite(await copyOfLargeFolder(options)),
    Meilisearch: await startSite(data, { env }),
  };
  await requireFilled(sites.Meilisearch);
  const engines = ['SQLite', 'Meilisearch'] as const;
  const judged = await judgedQueries();
  const ndcgOf = (rankings: string[][]): number =>
    mean(
      judged.map((query, at) =>
        ndcg(
          rankings[at]!.map((url) => query.threads[url] ?? 0),
          query,
        ),
      ),
    );

  // This comes first, so that it also warms the servers up.
  for (const form of FORMS) {
    const theirs = ndcgOf(peer.judged[form]);
    for (const engine of engines) {
      const ours = ndcgOf(await oneByOne(judged, (query) => ranking(sites[engine], query[form])));
      const what = `nDCG@10, ${PLAN[form].name}, ${engine}`;
      yield { what, ours: figure(ours), beside: `FTS5 ${figure(theirs)}`, ...atLeast(ours / theirs, 1) };
    }
  }

  for (const form of FORMS) {
    const { name, queriesPerRun, speedUp } = PLAN[form];
    const queries = await timedQueries(options.runs * queriesPerRun);
    const timing = (time: (query: string) => Promise<number>) => (run: number) =>
      oneByOne(queries.slice(run * queriesPerRun, (run + 1) * queriesPerRun), (query) => time(query[form]));
    const times = await takeTurns(options.runs, {
      peer: timing((query) => millisecondsOf(() => peer.search(query))),
      SQLite: timing((query) => sites.SQLite.time(searchApi(query))),
      Meilisearch: timing((query) => sites.Meilisearch.time(searchApi(query))),
    });
    const tail = (runs: number[][]): number => median(runs.map(p95));
    const shown = (runs: number[][]): string =>
      `${figure(tail(runs), 'ms')} (median ${figure(median(runs.flat()))})`;
    for (const engine of engines)
      yield {
        what: `search p95, ${name}, ${engine}`,
        ours: shown(times[engine]),
        beside: `FTS5 ${shown(times.peer)}`,
        ...atLeast(tail(times.peer) / tail(times[engine]), speedUp),
      };
  }
}

/** Only makes what the other rows keep between runs. */
export async function* prepare(options: Options): AsyncGenerator<Finding> {
  yield { what: 'data folder', ours: await largeFolder(options) };
  await openFtsPeer(options);
  await largeMeilisearch(options);
}

/** The built-in index stands in for a Meilisearch that is not ready, and would be timed in its place. */
async function requireFilled(site: Site): Promise<void> {
  const { index } = JSON.parse(await site.administer('/api/v1/status')) as Status;
  if (index.engine !== 'meilisearch' || index.pending > 0 || index.problem)
    throw new Error(`Meilisearch is not ready: ${JSON.stringify(index)}`);
}

async function ranking(site: Site, query: string): Promise<string[]> {
  return (JSON.parse(await site.visit(searchApi(query))) as SearchResponse).results.map(({ url }) => url);
}
