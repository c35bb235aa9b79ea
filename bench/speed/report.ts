/** One line of the table. */
export interface Finding {
  what: string;
  ours: string;
  /** The peer's figure, or our own under the conditions that it is compared with. */
  beside?: string;
  ratio?: number;
  target?: string;
  isMet?: boolean;
}

export interface Options {
  /** Small sizes and single runs, for trying a change. */
  isQuick: boolean;
  /** How many runs each median is taken over. */
  runs: number;
}

export type Row = (options: Options) => AsyncGenerator<Finding>;

type Verdict = Pick<Finding, 'ratio' | 'target' | 'isMet'>;

export function atLeast(ratio: number, least: number): Verdict {
  return { ratio, target: `at least ${least}`, isMet: ratio >= least };
}

export function atMost(ratio: number, most: number): Verdict {
  return { ratio, target: `at most ${most}`, isMet: ratio <= most };
}

/** Peak memory differs by a tenth between two runs of the same work. */
export function sameMemory(ratio: number): Verdict {
  return atMost(ratio, 1.1);
}

/** Three significant digits, which is more than a shared machine repeats. */
export function figure(value: number, unit = ''): string {
  return `${value.toLocaleString('en', { maximumSignificantDigits: 3 })} ${unit}`.trim();
}

export const TABLE_HEAD = '| what | Unbury | beside | ratio | target | met |\n|---|---|---|---|---|---|';

export function tableLine({ what, ours, beside, ratio, target, isMet }: Finding): string {
  const met = isMet === undefined ? '' : isMet ? 'yes' : '**no**';
  return `| ${[what, ours, beside, ratio?.toFixed(2), target, met].join(' | ')} |`;
}

export function note(progress: string): void {
  process.stderr.write(`  ${progress}\n`);
}
