import { codeOf, messageOf } from '#core/errors';
import type { Ending, Outcome } from '#core/outcomes';

/** Ends a fetch with a named outcome. */
export class Refusal extends Error {
  constructor(
    readonly outcome: Outcome,
    readonly detail?: string,
  ) {
    super(outcome);
  }
}

/** A reader that trips over one page must not stop the crawl, so any error has an outcome. */
export function endingOf(error: unknown): Ending {
  if (error instanceof Refusal) return { outcome: error.outcome, detail: error.detail };
  if (codeOf(error) === 'too-large') return { outcome: 'too-large', detail: 'its elements nest too deeply' };
  return { outcome: 'unreadable', detail: messageOf(error).split('\n', 1)[0]?.slice(0, 200) };
}
