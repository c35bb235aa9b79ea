// The paper's table. Usage: npm run bench:preferences -- [SET...] [--only PATTERN] [--save DIR]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { groupBy } from '#ml/numbers';
import { fitPreferences } from '#ml/preferences/fit';
import { indexOfLargest } from '#ml/preferences/matrix';
import { makeModelFolder, saveFitted } from '#ml/preferences/modelFolder';
import { QuestionBook } from '#ml/preferences/tuples';
import { restartForTensorflow } from '#ml/tools/restart';
import { loadTensorflow } from '#ml/tools/tensorflow';
import { biasesOnly, collaborativeFiltering, mostCommon, tunedFactorisation } from './classicBaselines';
import { percent, printHead, printRow } from './measure';
import { memoryNetwork, neuMf } from './neuralBaselines';
import { paperModel } from './paperModel';
import { numbered, readSet, SETS, type Predictor, type Training } from './sets';
import { singularValueThresholding } from './singularValueThresholding';

await restartForTensorflow();
const tf = loadTensorflow(1);
const { values: options, positionals } = parseArgs({
  options: { only: { type: 'string', default: '' }, save: { type: 'string' } },
  allowPositionals: true,
});

const CONTENDERS: Record<string, (training: Training) => Predictor> = {
  'most common': mostCommon,
  'singular value thresholding': (training) => singularValueThresholding(tf, training),
  'collaborative filtering, K = 32': collaborativeFiltering,
  NeuMF: (training) => neuMf(tf, training),
  'memory network': (training) => memoryNetwork(tf, training),
  'paper, as written': (training) => paperModel(tf, training, { hiddenLayer: false }),
  'paper, with a hidden layer': (training) => paperModel(tf, training, {}),
  'paper, no Siamese stage': (training) => paperModel(tf, training, { siamese: false }),
  'paper, no pre-trained vectors': (training) => paperModel(tf, training, { glove: false }),
  'biases only': biasesOnly,
  'tuned matrix factorisation': tunedFactorisation,
};

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

for (const name of positionals.length > 0 ? positionals : SETS) {
  const set = await readSet(name);
  const { training, dev } = numbered(set);
  const byCount = [...groupBy(training.train, ({ question }) => question)].sort(
    ([, a], [, b]) => a.length - b.length,
  );
  const common = new Set(byCount.slice(Math.floor(byCount.length / 4)).map(([question]) => question));

  /** `fit` trains, and returns what predicts dev. */
  const measure = async (
    model: string,
    fit: () => Promise<() => Promise<number[]> | number[]>,
  ): Promise<void> => {
    if (!new RegExp(options.only, 'i').test(model)) return;
    const start = cpuSeconds();
    const predict = await fit();
    const seconds = cpuSeconds() - start;
    const hits = (await predict()).map((predicted, line) => predicted === dev[line]!.picked);
    const rareHits = hits.filter((_, line) => !common.has(dev[line]!.question));
    printRow(model, percent(hits), percent(rareHits), seconds.toFixed(0));
  };

  console.log();
  printHead(name, 'dev accuracy', 'on rare questions', 'CPU-seconds to train');
  for (const [model, fit] of Object.entries(CONTENDERS)) {
    await measure(model, () => {
      const predict = fit(training);
      return Promise.resolve(() => predict(dev).map(indexOfLargest));
    });
    tf.disposeVariables();
  }
  await measure('Unbury', async () => {
    const book = new QuestionBook();
    const histories = await book.historiesOf(set.train);
    const model = fitPreferences([...histories.values()]);
    if (options.save) {
      await makeModelFolder(join(options.save, name));
      await saveFitted(join(options.save, name), { model, tuples: set.train });
    }
    return () => book.predict(model, histories, set.dev);
  });
}
