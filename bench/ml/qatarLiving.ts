// The default recipe on SemEval-2016 Task 3, which people labelled. Its licence allows research only, so the
// model is tested and thrown away.
import { describeFigures, figuresOf } from '#ml/evaluation/figures';
import { restartForTensorflow } from '#ml/tools/restart';
import { trainModel } from '#ml/train';
import { readSets, testModel } from './data';

await restartForTensorflow();
const model = await trainModel(await readSets('qatarliving.train'), {
  model: 'thread',
  seed: 1,
  report: () => undefined,
});
console.log(describeFigures(figuresOf([await testModel(model, await readSets('qatarliving.dev'))])));
