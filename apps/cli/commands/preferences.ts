import type { Command } from 'commander';
import { UnburyError } from '#core/errors';
import type { Tuple } from '#ml/preferences/tuples';
import { printJson, printLine, tell } from '../output';
import { withProgressBar } from '../progressBar';

const TUPLES = '{"user","question","choices","picked"} lines, gzipped or not, or - for standard input';

export function addPreferencesCommand(program: Command): void {
  const preferences = program
    .command('preferences')
    .description('train and run the model behind For you on (user, question, choice) tuples');
  preferences
    .command('fit')
    .description('train the model')
    .argument('<train>', TUPLES)
    .option('--dev <file>', 'tuples to report the accuracy on; training never sees them')
    .requiredOption('--out <dir>', 'the folder to save the model in')
    .action(fit);
  preferences
    .command('predict')
    .description('print {"predicted":index} for each tuple, in order')
    .argument('<dir>', 'a folder that "fit" wrote')
    .argument('<file>', `${TUPLES}; "picked" is ignored`)
    .action(predict);
}

async function readSomeTuples(file: string): Promise<Tuple[]> {
  const tuples = await (await import('#ml/preferences/tuples')).readTuples(file);
  if (tuples.length === 0) throw new UnburyError('invalid', `${file} holds no tuples; put one on each line.`);
  return tuples;
}

async function fit(file: string, options: { dev?: string; out: string }): Promise<void> {
  const { accuracyOf, QuestionBook } = await import('#ml/preferences/tuples');
  const { makeModelFolder, saveFitted } = await import('#ml/preferences/modelFolder');
  const { fitPreferences } = await import('#ml/preferences/fit');
  // Whatever can be wrong with the arguments shows before the minutes of training.
  const tuples = await readSomeTuples(file);
  const dev = options.dev === undefined ? undefined : await readSomeTuples(options.dev);
  await makeModelFolder(options.out);

  const book = new QuestionBook();
  const histories = await book.historiesOf(tuples);
  const model = await withProgressBar((report) =>
    Promise.resolve(fitPreferences([...histories.values()], report)),
  );
  await saveFitted(options.out, { model, tuples });
  tell(
    `Learned from ${tuples.length} picks by ${histories.size} users, and saved the model in ${options.out}.`,
  );
  if (!dev) return;
  const accuracy = accuracyOf(await book.predict(model, histories, dev), dev);
  await printLine(`Dev accuracy: ${accuracy.toFixed(1)}% of ${dev.length} picks`);
}

async function predict(folder: string, file: string): Promise<void> {
  const { QuestionBook, readAsked } = await import('#ml/preferences/tuples');
  const { model, tuples } = await (await import('#ml/preferences/modelFolder')).loadFitted(folder);
  const asked = await readAsked(file);
  const users = new Set(asked.map(({ user }) => user));
  const book = new QuestionBook();
  const histories = await book.historiesOf(tuples.filter(({ user }) => users.has(user)));
  for (const predicted of await book.predict(model, histories, asked)) await printJson({ predicted });
}
