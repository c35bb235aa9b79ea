import type { ResolvedQuery } from '../query/resolveQuery';
import type { Totals } from '../indexing/statistics';
import type { VisibleDocument } from '../scope';
import { measure, type Measured, type Signals } from './signals';

export interface Match extends Measured {
  document: VisibleDocument;
  score: number;
}

/** From `npm run bench:ranking`. */
export const WEIGHTS: Signals = {
  words: 1,
  coverage: 0.6,
  pairs: 0.3,
  meaning: 0.7,
  titleFit: 0.35,
  agreement: 0.25,
  board: 0.3,
  answer: 0.05,
  solution: 0.1,
};
const OUTDATED_FACTOR = 0.6;

export function weighted<Name extends string>(
  signals: Record<Name, number>,
  weights: Record<Name, number>,
): number {
  let sum = 0;
  for (const name in weights) sum += weights[name] * signals[name];
  return sum;
}

/** The documents that match the query, best first. */
export function rank(documents: readonly VisibleDocument[], query: ResolvedQuery, totals: Totals): Match[] {
  const allowed = documents.filter((document) => meetsDemands(document, query));
  return measure(allowed, query, totals)
    .map((measured, index): Match => {
      const document = allowed[index]!;
      const factor = document.forumWeight * (document.isOutdated ? OUTDATED_FACTOR : 1);
      return {
        signals: measured.signals,
        termsHeld: measured.termsHeld,
        document,
        score: factor * Math.max(0, weighted(measured.signals, WEIGHTS)),
      };
    })
    .filter(({ signals }) => signals.coverage > 0 || query.terms.length === 0)
    .sort((a, b) => b.score - a.score || b.document.threadId - a.document.threadId);
}

function meetsDemands(document: VisibleDocument, { phrases, exclusions, labels }: ResolvedQuery): boolean {
  const holds = (run: number[]): boolean =>
    [document.title, document.problem, document.answers].some((ids) => holdsRun(ids, run));
  return (
    labels.every((id) => document.labels.includes(id)) && phrases.every(holds) && !exclusions.some(holds)
  );
}

function holdsRun(ids: Uint32Array, run: readonly number[]): boolean {
  for (let at = ids.indexOf(run[0]!); at >= 0; at = ids.indexOf(run[0]!, at + 1))
    if (run.every((id, offset) => ids[at + offset] === id)) return true;
  return false;
}
