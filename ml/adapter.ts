import { pack } from 'msgpackr';
import { z } from 'zod';
import { UnburyError } from '#core/errors';
import { versionOf } from './modelFile';
import { decode } from './modelFormat';
import type { Scores } from './scores';

const adapterSchema = z.object({
  /** The version of the model whose hidden layer the weights belong to. */
  base: z.string(),
  /** What each of `adapterInputs` adds to the log-odds of an answer. */
  weights: z.array(z.number()),
  /** The same, learned without each fold of threads, so that a later adapter can be compared with this one fairly. */
  folds: z.array(z.array(z.number())),
});

/** One dense layer on a frozen model, learned from moderators' verdicts. */
export type Adapter = z.infer<typeof adapterSchema>;

export function adapterInputs({ summary }: Scores): number[] {
  return [1, ...Array.from(summary)];
}

export function applyAdapter(weights: number[], scores: Scores): Scores {
  const answer = adapterInputs(scores).reduce(
    (total, input, at) => total + input * weights[at]!,
    scores.answer,
  );
  return { ...scores, answer };
}

export function encodeAdapter(adapter: Adapter): Uint8Array {
  return pack(adapter);
}

export function decodeAdapter(bytes: Uint8Array, model: Uint8Array): Adapter {
  const remedy = 'learn from the verdicts again';
  const adapter = decode(bytes, adapterSchema, `What was learned from verdicts cannot be read; ${remedy}.`);
  if (adapter.base === versionOf(model)) return adapter;
  throw new UnburyError('conflict', `What was learned from verdicts belongs to another model; ${remedy}.`);
}
