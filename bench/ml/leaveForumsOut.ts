// Trains the default recipe once for each forum of the training data, with all of that forum's text left out,
// and tests it on that forum. Models are kept in the given folder, so a run can be resumed or scored again.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { describeFigures, figuresOf, percent } from '#ml/evaluation/figures';
import type { ThreadOutcome } from '#ml/evaluation/outcomes';
import { groupBy } from '#ml/numbers';
import { restartForTensorflow } from '#ml/tools/restart';
import { trainModel } from '#ml/train';
import { readSets, testModel } from './data';

const { values, positionals } = parseArgs({
  options: { models: { type: 'string', default: '.tools/forums-out' } },
  allowPositionals: true,
});
await restartForTensorflow();
mkdirSync(values.models, { recursive: true });
const [labelled, unlabelled] = await Promise.all([
  readSets('helpforums.train'),
  readSets('helpforums.unlabelled'),
]);

const byForum: ThreadOutcome[][] = [];
for (const [forum, threads] of groupBy(labelled, (thread) => thread.forum)) {
  if (positionals.length > 0 && !positionals.includes(forum)) continue;
  const file = join(values.models, `${forum}.model`);
  if (!existsSync(file)) {
    const others = [...labelled, ...unlabelled].filter((thread) => thread.forum !== forum);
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
