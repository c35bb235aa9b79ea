// Fits the ranking's weights and cross-validates them. Usage: npm run bench:ranking -- [FOLDER] [--ablate]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { OPERATOR } from '#core/viewer';
import { SqliteIndex } from '#search/engines/sqliteIndex';
import { findMatches } from '#search/findMatches';
import { answersOf } from '#search/indexing/document';
import { parseQuery } from '#search/query/parseQuery';
import { resolveQuery } from '#search/query/resolveQuery';
import { measureReplies, REPLY_WEIGHTS, type ReplySignals } from '#search/ranking/bestReply';
import { WEIGHTS } from '#search/ranking/rank';
import type { Signals } from '#search/ranking/signals';
import { Scope } from '#search/scope';
import { openStore } from '#store/store';
import { FORMS, importSet, mean, ndcg, readJudged, SETS, type Judged } from './judgedSets';
import { fitWeights, orderOf, type List } from './listwise';
import { workFolder } from './workFolder';

const FOLDS = 5;
const LISTED_THREADS = 100;
const RIGHT_REPLY = 2;
const SIGNALS = Object.keys(WEIGHTS) as (keyof Signals)[];
const REPLY_SIGNALS = Object.keys(REPLY_WEIGHTS) as (keyof ReplySignals)[];

/** A query in one form. Both forms of a query share a fold. */
interface Case extends List {
  task: string;
  fold: number;
  judged: Judged;
  grades: number[];
  /** The answers of each thread. */
  replies: List[];
}

async function casesOf(set: string, dataFolder: string): Promise<Case[]> {
  importSet(set, dataFolder);
  const store = await openStore(dataFolder);
  const scope = new Scope(store, OPERATOR, new SqliteIndex(store));
  const queries = await readJudged(set);
  const cases: Case[] = [];
  for (const [index, judged] of queries.entries()) {
    for (const form of FORMS) {
      const query = resolveQuery(scope, parseQuery(judged[form]));
      const { matches } = await findMatches(scope, query, { seesPrivate: true });
      // By words alone, so that the shipped weights have no say in what is held out.
      const listed = matches
        .filter(({ document }) => document.answerCount > 0)
        .sort((a, b) => b.signals.words - a.signals.words)
        .slice(0, LISTED_THREADS);
      const urls = listed.map(({ document }) =>
        store.value<string>('SELECT url FROM threads WHERE id = ?', document.threadId)!,
      );
      const grades = urls.map((url) => judged.threads[url] ?? 0);
      const replies = listed.map(({ document }, place): List => {
        const thread = Object.hasOwn(judged.threads, urls[place]!)
          ? scope.thread(document.threadId)
          : undefined;
        const measured = thread ? measureReplies(document, answersOf(thread), query) : [];
        return {
          items: measured.map(({ signals }) => REPLY_SIGNALS.map((name) => signals[name])),
          gains: measured.map(({ post }) =>
            Number(judged.answers[`${urls[place]}#${post.id}`] === RIGHT_REPLY),
          ),
          share: 1,
        };
      });
      cases.push({
        ...{
          task: `${set}, ${form}`,
          fold: index % FOLDS,
          judged,
          grades,
          replies,
          share: 1 / queries.length,
        },
        items: listed.map(({ signals }) => SIGNALS.map((name) => signals[name])),
        gains: grades.map((grade) => 2 ** grade - 1),
      });
    }
  }
  store.close();
  return cases;
}

/** Only in Qatar Living have people graded each reply. */
const hasGradedReplies = ({ task }: Case): boolean => task.startsWith('qatar-living');
const fitReplies = (cases: readonly Case[]): number[] =>
  fitWeights(cases.filter(hasGradedReplies).flatMap(({ replies }) => replies));

function byFold(cases: readonly Case[], fit: (cases: Case[]) => number[]): (fold: number) => number[] {
  const fits = Array.from({ length: FOLDS }, (_, fold) => fit(cases.filter((item) => item.fold !== fold)));
  return (fold) => fits[fold]!;
}

function evaluate(
  cases: readonly Case[],
  weights: (fold: number) => number[],
  replyWeights: (fold: number) => number[],
): Record<string, number> {
  const scored = cases.map((item) => {
    const order = orderOf(item.items, weights(item.fold));
    const showsRightReply = order.slice(0, 3).some((place) => {
      const { items, gains } = item.replies[place]!;
      return gains[orderOf(items, replyWeights(item.fold))[0] ?? 0] === 1;
    });
    return {
      task: item.task,
      ndcg: ndcg(
        order.map((place) => item.grades[place]!),
        item.judged,
      ),
      answer: Object.values(item.judged.answers).includes(RIGHT_REPLY) ? Number(showsRightReply) : undefined,
    };
  });
  const meanOf = (task: string, measure: 'ndcg' | 'answer'): number =>
    Number(mean(scored.filter((item) => item.task === task).map((item) => item[measure])).toFixed(3));
  return {
    ...Object.fromEntries(
      [...new Set(cases.map(({ task }) => task))].map((task) => [task, meanOf(task, 'ndcg')]),
    ),
    'answer@3': meanOf('qatar-living, query', 'answer'),
  };
}

function keeping(cases: readonly Case[], isKept: (name: keyof Signals) => boolean): Case[] {
  const mask = SIGNALS.map((name) => Number(isKept(name)));
  return cases.map((item) => ({
    ...item,
    items: item.items.map((signals) => signals.map((value, at) => value * mask[at]!)),
  }));
}

function printWeights(names: readonly string[], weights: readonly number[]): void {
  const most = Math.max(...weights);
  console.log(names.map((name, at) => `${name}: ${(weights[at]! / most).toFixed(2)}`).join(', '));
}

const { values, positionals } = parseArgs({
  options: { ablate: { type: 'boolean' } },
  allowPositionals: true,
});
const folder = workFolder(positionals[0]);
const cases: Case[] = [];
for (const set of SETS) cases.push(...(await casesOf(set, join(folder, set))));

const replyFits = byFold(cases, fitReplies);
const crossValidate = (some: Case[]): Record<string, number> =>
  evaluate(some, byFold(some, fitWeights), replyFits);
const rows = {
  'cross-validated': crossValidate(cases),
  'BM25 alone': evaluate(cases, () => SIGNALS.map((name) => Number(name === 'words')), replyFits),
  ...Object.fromEntries(
    (values.ablate ? SIGNALS.slice(1) : []).map((left) => [
      `without ${left}`,
      crossValidate(keeping(cases, (name) => name !== left)),
    ]),
  ),
};
console.table(rows);
printWeights(SIGNALS, fitWeights(cases));
printWeights(REPLY_SIGNALS, fitReplies(cases));
