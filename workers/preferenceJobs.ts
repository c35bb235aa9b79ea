import type { Examples, Retrained } from '#ml/preferences/retrain';
import type { JobContext } from './jobs';

export async function encodeTexts({ texts }: { texts: string[] }): Promise<number[][]> {
  const { encodeText } = await import('#ml/preferences/encoder/index');
  const { packVector } = await import('#ml/preferences/threadQuestion');
  const vectors: number[][] = [];
  for (const text of texts) vectors.push([...packVector(await encodeText(text))]);
  return vectors;
}

/** `live` is the version of the live weights' blob. Better weights come back in base64, since a result is JSON. */
export async function retrainPreferences(
  { examples, live }: { examples: Examples; live?: string },
  context: JobContext,
): Promise<Pick<Retrained, 'losses'> & { weights?: string }> {
  const { retrain } = await import('#ml/preferences/retrain');
  const { losses, weights } = retrain(examples, live === undefined ? undefined : await context.blob(live));
  return { losses, weights: weights && Buffer.from(weights).toString('base64') };
}
