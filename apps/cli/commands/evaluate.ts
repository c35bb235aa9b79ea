import type { Command } from 'commander';
import { UnburyError } from '#core/errors';
import type { ThreadOutcome } from '#ml/evaluation/outcomes';
import { readModel } from '#ml/modelFile';
import { wholeNumber } from '../arguments';
import { plain, printJson, printLine } from '../output';
import { modelOption } from './label';

interface EvaluateOptions {
  model: string;
  seed: number;
  byForum?: boolean;
  json?: boolean;
}

const THREADS_A_STEP = 200;

export function addEvaluateCommand(program: Command): void {
  program
    .command('evaluate')
    .description("compare a classifier's predictions with the labels in some files")
    .argument('<file...>', 'labelled threads as JSON Lines, gzipped or not, or - for standard input')
    .addOption(modelOption())
    .option('--by-forum', 'report each forum too')
    .option('--seed <n>', 'the seed of the bootstrap', wholeNumber(0), 1)
    .option('--json', 'print the figures as JSON, from 0 to 1')
    .action(evaluate);
}

async function evaluate(files: string[], options: EvaluateOptions): Promise<void> {
  const { loadClassifier } = await import('#ml/loadClassifier');
  const { readAllThreads } = await import('#ml/threadFiles');
  const { outcomesOf } = await import('#ml/evaluation/outcomes');
  const { describeFigures, figuresOf } = await import('#ml/evaluation/figures');
  const { chunks, groupBy } = await import('#ml/numbers');
  const { withProgressBar } = await import('../progressBar');

  const { version, bytes } = await readModel(options.model);
  const classifier = await loadClassifier(bytes);
  const threads = (await readAllThreads(files)).filter(({ posts }) =>
    posts.slice(1).some(({ label }) => label),
  );
  if (threads.length === 0) {
    throw new UnburyError(
      'invalid',
      'No reply has a label to compare with; set "label" to answer or non-answer on some.',
    );
  }
  const outcomes: ThreadOutcome[] = [];
  await withProgressBar(async (report) => {
    for (const some of chunks(threads, THREADS_A_STEP)) {
      outcomes.push(...(await outcomesOf(classifier, some)));
      report({ task: 'Labelling', done: outcomes.length, total: threads.length });
    }
  });
  const figures = figuresOf([outcomes], options.seed);
  const forums = [...groupBy(options.byForum ? outcomes : [], ({ forum }) => forum)].map(([forum, some]) => ({
    forum,
    threads: some.length,
    figures: figuresOf([some], options.seed),
  }));
  if (options.json) return printJson({ model: version, threads: threads.length, figures, forums });
  await printLine(
    `Model ${version} on ${threads.length} threads, with 95% intervals:\n${describeFigures(figures)}`,
  );
  for (const part of forums)
    await printLine(`\n${plain(part.forum)}, ${part.threads} threads:\n${describeFigures(part.figures)}`);
}
