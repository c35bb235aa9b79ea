import { execFileSync } from 'node:child_process';
import { z } from 'zod';
import { readJsonLines } from '#core/jsonLines';
import { packagePath } from '#core/paths';
import { sharedData } from '../sharedData';

export const SETS = ['qatar-living', 'stack-exchange'] as const;
/** A title as it is typed, and a title with its body as it is pasted. */
export const FORMS = ['query', 'question'] as const;

const gradesSchema = z.record(z.string(), z.number());
const judgedSchema = z.object({
  id: z.string(),
  query: z.string(),
  question: z.string(),
  threads: gradesSchema,
  answers: gradesSchema,
});
export type Judged = z.output<typeof judgedSchema>;

export async function readJudged(set: string): Promise<Judged[]> {
  const queries: Judged[] = [];
  for await (const query of readJsonLines(sharedData('search', `${set}.queries.jsonl.gz`), judgedSchema))
    queries.push(query);
  return queries;
}

/** Runs the built command and returns what it prints. */
export function unbury(args: readonly string[], input = ''): string {
  const command = [packagePath('dist/unbury.js'), ...args];
  return execFileSync(process.execPath, command, {
    input,
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: Infinity,
  });
}

/** Labels and indexes a set's corpus with the shipped model. A folder that holds it already is left as it is. */
export function importSet(set: string, dataFolder: string): void {
  unbury(['import', '--data', dataFolder, sharedData('search', `${set}.corpus.jsonl.gz`)]);
}

/** nDCG@10 as the data's own scorer defines it. */
export function ndcg(grades: readonly number[], judged: Judged): number | undefined {
  const gain = (list: readonly number[]): number =>
    list.slice(0, 10).reduce((sum, grade, rank) => sum + (2 ** grade - 1) / Math.log2(rank + 2), 0);
  const ideal = gain(Object.values(judged.threads).sort((a, b) => b - a));
  return ideal > 0 ? gain(grades) / ideal : undefined;
}

export function mean(values: readonly (number | undefined)[]): number {
  const known = values.filter((value) => value !== undefined);
  return known.reduce((sum, value) => sum + value, 0) / known.length;
}
