// Tests the default recipe on each forum of the training data, trained with all of that forum's text left out.
// `--folds N` leaves them out in N groups of about equal size, which is quicker. Models are kept in the folder
// `--models`, so a run can be resumed or scored again; empty it after changing the recipe.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { describeFigures, figuresOf, percent } from '#ml/evaluation/figures';
import type { ThreadOutcome } from '#ml/evaluation/outcomes';
import { groupBy, range } from '#ml/numbers';
import { restartForTensorflow } from '#ml/tools/restart';
import { trainModel } from '#ml/train';
import { readSets, testModel } from './data';

const { values } = parseArgs({
  options: { models: { type: 'string', default: '.tools/forums-out' }, folds: { type: 'string' } },
});
await restartForTensorflow();
mkdirSync(values.models, { recursive: true });
const [labelled, unlabelled] = await Promise.all([
  readSets('helpforums.train'),
  readSets('helpforums.unlabelled'),
]);

const forums = [...groupBy(labelled, ({ forum }) => forum)].sort((a, b) => b[1].length - a[1].length);
const folds = range(Number(values.folds ?? forums.length)).map(() => ({ names: [] as string[], size: 0 }));
for (const [name, threads] of forums) {
  const smallest = folds.reduce((least, fold) => (fold.size < least.size ? fold : least));
  smallest.names.push(name);
  smallest.size += threads.length;
}

const byForum: ThreadOutcome[][] = [];
for (const [forum, threads] of forums) {
  const { names } = folds.find((fold) => fold.names.includes(forum))!;
  const file = join(values.models, `${names.join('+')}.model`);
  if (!existsSync(file)) {
    const others = [...labelled, ...unlabelled].filter((thread) => !names.includes(thread.forum));
    writeFileSync(file, await trainModel(others, { model: 'thread', seed: 1, report: () => undefined }));
  }
  const outcomes = await testModel(readFileSync(file), threads);
  byForum.push(outcomes);
  const { balancedAccuracy, auc, solutionsKept, nonAnswersKept, solutionFirst } = figuresOf([outcomes], 1, 0);
  const shown = Object.entries({ balancedAccuracy, auc, solutionsKept, nonAnswersKept, solutionFirst });
  console.log(
    forum.padEnd(26),
    shown.map(([name, figure]) => `${name} ${percent(figure?.value ?? NaN)}`).join('  '),
  );
}
console.log(
  `\nThe mean of ${byForum.length} forums, with 95% intervals:\n${describeFigures(figuresOf(byForum))}`,
);
console.log(`\nAll their replies together:\n${describeFigures(figuresOf([byForum.flat()]))}`);
