import { accessSync, constants, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Option, type Command } from 'commander';
import { UnburyError } from '#core/errors';
import { MODEL_NAMES, versionOf, type ModelName } from '#ml/modelFile';
import { wholeNumber } from '../arguments';
import { printLine } from '../output';
import { trainFromVerdicts } from './trainFromVerdicts';

interface TrainCommandOptions {
  model: ModelName;
  out?: string;
  seed: number;
  cores?: number;
  tMax?: number;
  withQuestion?: boolean;
  fromVerdicts?: boolean;
  forum?: string;
}

export function addTrainCommand(program: Command): void {
  program
    .command('train')
    .description('train a classifier on labelled threads')
    .argument('[file...]', 'threads as JSON Lines; the thread model also learns from those without labels')
    .addOption(new Option('--model <name>', 'which model to train').choices(MODEL_NAMES).default('thread'))
    .option('--out <file>', 'where to write it (default: MODEL.model)')
    .option('--seed <n>', 'the same seed, files and cores give the same model', wholeNumber(0), 1)
    .option('--cores <n>', 'how many cores TensorFlow may use (default: 1)', wholeNumber(1, 256))
    .option('--t-max <n>', 'rnn, lstm: how many words are read (default: 5 and 50)', wholeNumber(1, 500))
    .option('--with-question', "the paper's models: read the question as well as the reply")
    .addOption(
      new Option(
        '--from-verdicts',
        "adapt the live model to the moderators' verdicts in the data folder",
      ).conflicts(['model', 'out', 'seed', 'cores', 'tMax', 'withQuestion']),
    )
    .option('--forum <name>', 'with --from-verdicts: learn from and for this forum only')
    .action((files: string[], options: TrainCommandOptions, command: Command) => {
      requireSense(files, options);
      return options.fromVerdicts ? trainFromVerdicts(command, options.forum) : train(files, options);
    });
}

function requireSense(
  files: string[],
  { model, tMax, withQuestion, fromVerdicts, forum }: TrainCommandOptions,
): void {
  const refuse = (message: string): never => {
    throw new UnburyError('usage', message);
  };
  if (fromVerdicts && files.length > 0)
    refuse('--from-verdicts reads the data folder, not files; leave out one or the other.');
  if (!fromVerdicts && files.length === 0)
    refuse('There is nothing to train on; name a file of labelled threads, or add --from-verdicts.');
  if (!fromVerdicts && forum !== undefined)
    refuse('--forum chooses whose verdicts to learn from; add --from-verdicts.');
  if (tMax && model !== 'rnn' && model !== 'lstm')
    refuse(`The ${model} model has no --t-max; leave it out, or add --model rnn or --model lstm.`);
  if (withQuestion && model === 'thread')
    refuse('The thread model always reads the question; leave out --with-question.');
}

async function train(files: string[], options: TrainCommandOptions): Promise<void> {
  const { model, out = `${model}.model` } = options;
  requireWritable(out);
  const { restartForTensorflow } = await import('#ml/tools/restart');
  if (model !== 'logistic' && model !== 'svm') await restartForTensorflow();
  const [{ readAllThreads }, { trainModel }, { withProgressBar }] = await Promise.all([
    import('#ml/threadFiles'),
    import('#ml/train'),
    import('../progressBar'),
  ]);
  const threads = await readAllThreads(files);
  const bytes = await withProgressBar((report) =>
    trainModel(threads, { ...options, readsQuestion: options.withQuestion, report }),
  );
  // An older model in its place stays whole until the new one is.
  writeFileSync(`${out}.part`, bytes);
  renameSync(`${out}.part`, out);
  await printLine(
    `Wrote model ${versionOf(bytes)} to ${out} (${(bytes.length / 1e6).toFixed(1)} MB). Use it with --model.`,
  );
}

/** Before the training, so that its minutes are not lost. */
function requireWritable(file: string): void {
  try {
    accessSync(dirname(file), constants.W_OK);
    if (!statSync(file, { throwIfNoEntry: false })?.isDirectory()) return;
  } catch {
    // Whatever the cause, the remedy is the same.
  }
  throw new UnburyError('invalid', `${file} cannot be written; give --out a file in a folder that exists.`);
}
