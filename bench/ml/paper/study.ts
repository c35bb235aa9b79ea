// Redoes the study in Abajian, "Classifying responses on online discussion forums", by its own protocol.
// Usage: study.ts [FILE...] [--out FOLDER] [--seed N]
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { packagePath } from '#core/paths';
import type { ReportProgress } from '#core/progress';
import type { Thread } from '#core/thread';
import { percent } from '#ml/evaluation/figures';
import { loadClassifier } from '#ml/loadClassifier';
import type { ModelName } from '#ml/modelFile';
import { decodeModel, type ScorerData } from '#ml/modelFormat';
import { groupBy } from '#ml/numbers';
import { plainWords, stems } from '#ml/paper/preprocess';
import { trainRecurrent } from '#ml/paper/trainRecurrent';
import { passagesOf } from '#ml/passage';
import { seededRandom } from '#ml/random';
import { readAllThreads } from '#ml/threadFiles';
import { restartForTensorflow } from '#ml/tools/restart';
import { loadTensorflow } from '#ml/tools/tensorflow';
import { trainModel } from '#ml/train';
import { withProgressBar } from '../../../apps/cli/progressBar';
import { readSets, testModel } from '../data';
import { accuracyOf, appleTvThread, splitReplies, testAccuracy } from './protocol';
import { plot, reportPage, type Curves, type Section } from './report';

const T_MAXES = [1, 2, 3, 5, 10, 20, 50];
const ITERATIONS = [1, 3, 10, 30, 100, 200, 300, 500, 1000, 3000, 10_000];
/** Each model's title, and the accuracy that the paper reports on its own data. */
const MODELS: Record<ModelName, [string, string]> = {
  rnn: ['RNN, first 5 words', '76.3'],
  lstm: ['LSTM, first 50 words', '67, not converging'],
  logistic: ['Logistic regression', '89.0'],
  svm: ['Linear SVM', 'not given'],
  thread: ["Unbury's thread model", ''],
};

const { values, positionals } = parseArgs({
  options: { out: { type: 'string', default: '.tools/paper-study' }, seed: { type: 'string', default: '1' } },
  allowPositionals: true,
});
const seed = Number(values.seed);
await restartForTensorflow();
const threads = await (positionals.length > 0 ? readAllThreads(positionals) : readSets('helpforums.train'));
const { train, dev, test } = splitReplies(threads, seededRandom(seed));
const models = new Map<ModelName, Uint8Array>();
mkdirSync(values.out, { recursive: true });

async function accuracyTable(report: ReportProgress): Promise<Section> {
  const table = [['Model', 'Reply alone', 'With the question', 'In the paper']];
  for (const [model, [title, inPaper]] of Object.entries(MODELS) as [ModelName, [string, string]][]) {
    const accuracy = async (readsQuestion: boolean): Promise<string> => {
      const task = `${title}${readsQuestion ? ', with the question' : ''}`;
      const bytes = await trainModel(train.threads, {
        model,
        seed,
        readsQuestion,
        report: (progress) => report({ ...progress, task }),
      });
      if (!models.has(model)) models.set(model, bytes);
      const { value, low, high } = await testAccuracy(bytes, test.threads);
      return `${percent(value)} (${percent(low)} to ${percent(high)})`;
    };
    table.push([title, model === 'thread' ? '' : await accuracy(false), await accuracy(true), inPaper]);
  }
  const data = positionals.join(', ') || 'helpforums.train, which is model-labelled';
  const note = `Percent right on the test part, with 95% intervals. The data is ${data}; it is not the paper's. Answers and non-answers are balanced and split at random: ${train.replies} replies to train, ${dev.replies} for dev and ${test.replies} to test.`;
  return { title: 'Accuracy, and whether the question helps', note, table };
}

async function curves(report: ReportProgress): Promise<Section[]> {
  const [trainPassages = [], devPassages = []] = [train, dev].map((part) => part.threads.flatMap(passagesOf));
  const byTMax: Curves = { RNN: [], LSTM: [] };
  const byIteration: Curves = { RNN: [], LSTM: [] };
  for (const cell of ['rnn', 'lstm'] as const) {
    const name = cell.toUpperCase();
    for (const tMax of T_MAXES) {
      const snapshots: [number, ScorerData][] = [];
      const onIteration = (done: number, total: number, snapshot: () => ScorerData): void => {
        report({ task: `${name}, t_max ${tMax}`, done, total });
        if (tMax === 5 && (ITERATIONS.includes(done) || done === total)) snapshots.push([done, snapshot()]);
      };
      const model = trainRecurrent(
        loadTensorflow(1),
        trainPassages,
        { cell, tMax, readsQuestion: false, onIteration },
        seededRandom(seed),
      );
      byTMax[name]!.push([tMax, await accuracyOf(model, devPassages)]);
      for (const [iteration, snapshot] of snapshots)
        byIteration[name]!.push([iteration, await accuracyOf(snapshot, devPassages)]);
    }
  }
  const plots = {
    't-max': plot(byTMax, 't_max, the words read', T_MAXES),
    iteration: plot(byIteration, 'iteration', [1, 10, 100, 1000, 10_000]),
  };
  for (const [name, svg] of Object.entries(plots)) writeFileSync(join(values.out, `${name}.svg`), svg);
  const table = [
    ['t_max', ...T_MAXES],
    ...Object.entries(byTMax).map(([name, curve]) => [
      name,
      ...curve.map(([, accuracy]) => percent(accuracy)),
    ]),
  ];
  return [
    {
      title: 'Accuracy against t_max',
      note: "The paper's RNN lost accuracy beyond 5 words.",
      svg: plots['t-max'],
      table,
    },
    {
      title: 'Accuracy against iteration',
      note: 'With t_max 5. An iteration is 64 replies.',
      svg: plots.iteration,
    },
  ];
}

async function nonAnswerWords(): Promise<Section> {
  const { scorer } = decodeModel(models.get('rnn')!);
  const known = new Set(scorer.type === 'recurrent' ? scorer.vocabulary : []);
  // Each stem is shown as its commonest spelling.
  const spellings = [
    ...groupBy(
      train.threads.flatMap(({ posts }) => posts.flatMap(({ text }) => plainWords(text))),
      (word) => word,
    ),
  ];
  const commonestFirst = spellings.sort((a, b) => b[1].length - a[1].length).map(([word]) => word);
  const words = commonestFirst.filter((word) => known.delete(stems(word)[0] ?? ''));
  const asThread = (text: string): Thread => ({
    ...threads[0]!,
    title: '',
    posts: ['', text].map((words, id) => ({ id: String(id), author: '', text: words })),
  });
  const outcomes = await testModel(models.get('rnn')!, words.map(asThread));
  const ranked = words
    .map((word, at) => ({ word, probability: 1 - outcomes[at]!.replies[0]!.prediction.answer }))
    .sort((a, b) => b.probability - a.probability);
  return {
    title: 'The words that most signal a non-answer',
    note: "Each of the RNN's words, given to it as a one-word reply. The paper's strongest were thanks, bump and nevermind.",
    table: [
      ['Word', 'Non-answer probability'],
      ...ranked.slice(0, 12).map(({ word, probability }) => [word, probability.toFixed(2)]),
    ],
  };
}

async function appleTv(): Promise<Section> {
  const title = 'The Apple TV thread';
  const paper = packagePath('..', 'shared', 'papers', 'answer-classifier.txt');
  if (!existsSync(paper))
    return { title, note: `Left out: it is read from the paper's text, and ${paper} is missing.` };
  const { thread, reported } = appleTvThread(readFileSync(paper, 'utf8'));
  const columns: string[][] = [];
  for (const bytes of models.values()) {
    const [prediction] = await (await loadClassifier(bytes)).label([thread]);
    columns.push(prediction!.replies.map(({ answer }) => answer.toFixed(2)));
  }
  const rows = reported.map(({ rnn, logistic }, at) => [
    `${at + 1}. ${thread.posts[at + 1]!.text}`,
    ...columns.map((column) => column[at]!),
    rnn,
    logistic,
  ]);
  const note = `Answer probabilities for the replies to “${thread.posts[0]!.text}” Replies 1, 3 and 4 are answers.`;
  return { title, note, table: [['Reply', ...models.keys(), "Paper's RNN", "Paper's LR"], ...rows] };
}

const sections = await withProgressBar(async (report) => [
  await accuracyTable(report),
  ...(await curves(report)),
  await nonAnswerWords(),
  await appleTv(),
]);
const page = join(values.out, 'report.html');
writeFileSync(page, reportPage('Classifying forum responses: the study redone', sections));
for (const { title, table } of sections)
  if (table) console.log(`${title}\n${table.map((row) => `  ${row.join(' | ')}`).join('\n')}`);
console.log(`The report is ${page}.`);
