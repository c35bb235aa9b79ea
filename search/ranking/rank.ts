import type { ResolvedQuery } from '../query/resolveQuery';
import type { Scope, VisibleDocument } from '../scope';
import { measure, type Measured, type Signals } from './signals';

export interface Match extends Measured {
  document: VisibleDocument;
  score: number;
}

/** From `npm run bench:ranking`. */
export const WEIGHTS: Signals = {
  words: 1,
  breadth: 0.75,
  coverage: 0.65,
  meaning: 0.65,
  wording: 0.6,
  titleFit: 0.45,
  board: 0.45,
  pairs: 0.35,
  agreement: 0.35,
};
/** The judged queries grade a thread's subject and not its answers, so these are set by hand, to decide close cases. */
const CONFIDENCE_BONUS = { answerProbability: 0.01, solutionProbability: 0.01 };
const OUTDATED_FACTOR = 0.6;

export function weighted<Name extends string>(
  signals: Record<NoInfer<Name>, number>,
  weights: Record<Name, number>,
): number {
  let sum = 0;
  for (const name in weights) sum += weights[name] * signals[name];
  return sum;
}

/** The documents that match the query, best first. */
export function rank(documents: readonly VisibleDocument[], query: ResolvedQuery, scope: Scope): Match[] {
  const allowed = documents.filter((document) => meetsDemands(document, query));
  return measure(allowed, query, scope)
    .map((measured, index): Match => {
      const document = allowed[index]!;
      const factor =
        document.forumWeight *
        (1 + weighted(document, CONFIDENCE_BONUS)) *
        (document.isOutdated ? OUTDATED_FACTOR : 1);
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
