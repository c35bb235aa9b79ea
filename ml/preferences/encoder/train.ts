// Trains the shipped text encoder. Usage: npm run build:preference-encoder -- THREADS.jsonl.gz...
import { writeFileSync } from 'node:fs';
import type { Scalar } from '@tensorflow/tfjs-core';
import type { Thread } from '#core/thread';
import { readThreads } from '#core/threadFile';
import { chunks, mean, sum } from '../../numbers';
import { seededRandom, shuffled } from '../../random';
import { clipped, tokenise } from '../../text/tokens';
import { gatherRows } from '../../tools/gatherRows';
import { OnnxGraph } from '../../tools/onnxGraph';
import { restartForTensorflow } from '../../tools/restart';
import { loadTensorflow, type Tensor } from '../../tools/tensorflow';
import { READING_WIDTH } from '../question';
import { ENCODER_FILE, encodeText } from './index';
import { INPUT_WIDTH, inputsOf } from './inputs';
import { Dense, Tower, Variables } from './tower';

const HIDDEN = 48;
const EPOCHS = 14;
const PATIENCE = 2;
const BATCH_THREADS = 48;
const MOST_ANSWERS = 4;
const HELD_OUT_THREADS = 10 * BATCH_THREADS;
const TEMPERATURE = 0.12;
const WORD_DROPOUT = 0.1;

/** The question, then its answers. `picked` counts from the first answer, and is -1 where none was confirmed. */
interface Example {
  texts: string[][];
  picked: number;
}

await restartForTensorflow();
const tf = loadTensorflow(1);
const random = seededRandom(1);
const variables = new Variables(tf);
// One tower reads both sides of a pair: these are the Siamese twins.
const tower = new Tower(variables, INPUT_WIDTH, HIDDEN, READING_WIDTH);
const scorer = new Dense(variables, 2 * READING_WIDTH, 1);

function exampleOf({ title, posts: [question, ...replies] }: Thread): Example[] {
  const answers = replies.filter(({ label, accepted }) => label === 'answer' || accepted);
  const fix = answers.find(({ kind, accepted }) => kind === 'solution' || accepted);
  const kept = [...(fix ? [fix] : []), ...answers.filter((answer) => answer !== fix)].slice(0, MOST_ANSWERS);
  if (kept.length === 0) return [];
  const texts = [`${title}\n${question!.text}`, ...kept.map(({ text }) => text)];
  return [{ texts: texts.map((text) => tokenise(clipped(text))), picked: fix ? 0 : -1 }];
}

function read(texts: string[][]): Tensor {
  const inputs = texts.map(inputsOf);
  const rows = new Float32Array(sum(inputs.map(({ length }) => length)));
  inputs.reduce((start, input) => (rows.set(input, start), start + input.length), 0);
  const lengths = inputs.map(({ length }) => length / INPUT_WIDTH);
  const readings = tower.read(tf.tensor(rows, [sum(lengths), INPUT_WIDTH]), lengths);
  return tf.div(readings, tf.sqrt(tf.sum(tf.square(readings), 1, true)));
}

/** Contrastive: an answer is nearer its own question than the batch's others. Choice: the confirmed answer scores highest. */
function losses(batch: Example[], dropout: number): { contrastive: Tensor; choice: Tensor } {
  const texts = [...batch.map(({ texts }) => texts[0]!), ...batch.flatMap(({ texts }) => texts.slice(1))];
  const readings = read(texts.map((tokens) => tokens.filter(() => random() >= dropout)));
  const [questions, answers] = tf.split(readings, [batch.length, texts.length - batch.length]) as [
    Tensor,
    Tensor,
  ];
  const owners = Int32Array.from(batch.flatMap(({ texts }, thread) => texts.slice(1).map(() => thread)));
  const isOwn = tf.tensor([...owners].map((owner) => batch.map((_, thread) => Number(thread === owner))));
  const nearness = tf.logSoftmax(tf.div(tf.matMul(answers, questions, false, true), TEMPERATURE));

  const scores = scorer.apply(tf.concat([answers, tf.mul(answers, gatherRows(tf, questions, owners))], 1));
  const odds = tf.exp(tf.mul(scores, 3));
  const shares = tf.div(odds, tf.matMul(isOwn, tf.matMul(isOwn, odds, true)));
  const isPicked = batch.flatMap(({ texts, picked }) =>
    texts.slice(1).map((_, answer) => Number(answer === picked)),
  );
  return {
    contrastive: tf.div(tf.sum(tf.mul(isOwn, nearness)), -owners.length),
    choice: tf.div(
      tf.sum(tf.mul(tf.tensor(isPicked, [owners.length, 1]), tf.log(shares))),
      -(sum(isPicked) || 1),
    ),
  };
}

function toOnnx(): Uint8Array {
  const graph = new OnnxGraph();
  const values = (variable: Tensor): Float32Array => variable.dataSync<'float32'>();
  const states = graph.lstm(
    graph.input('tokens', 'float32'),
    tower.directions.map(({ weights, bias }) => ({ weights: values(weights), bias: values(bias) })),
  );
  const pooled = graph.op('Reshape', [
    graph.op('ReduceMax', [states], { axes: [0] }),
    graph.integers([1, -1]),
  ]);
  const { weights, bias } = tower.dense;
  const reading = graph.op('Gemm', [
    pooled,
    graph.constant(values(weights), weights.shape),
    graph.constant(values(bias)),
  ]);
  return graph.encode({ reading });
}

const examples: Example[] = [];
for (const file of process.argv.slice(2))
  for await (const thread of readThreads(file)) examples.push(...exampleOf(thread));
const training = shuffled(examples, random);
const heldOut = chunks(training.splice(0, HELD_OUT_THREADS), BATCH_THREADS);
const optimiser = tf.train.adam(0.003);
const PROBE = 'Have you tried turning it off and on again?';
let best = { loss: Infinity, epoch: 0, probe: [] as number[] };

for (let epoch = 1; epoch <= EPOCHS && epoch - best.epoch <= PATIENCE; epoch++) {
  for (const batch of chunks(shuffled(training, random), BATCH_THREADS))
    optimiser.minimize(() => tf.addN(Object.values(losses(batch, WORD_DROPOUT))) as Scalar);
  const measured = heldOut.map((batch) =>
    tf.tidy(() => Object.values(losses(batch, 0)).map((loss) => loss.dataSync()[0]!)),
  );
  const [contrastive = 0, choice = 0] = [0, 1].map((part) => mean(measured.map((pair) => pair[part]!)));
  console.log(
    `Epoch ${epoch}: held-out contrastive loss ${contrastive.toFixed(3)}, choice loss ${choice.toFixed(3)}`,
  );
  if (contrastive + choice >= best.loss) continue;
  best = { loss: contrastive + choice, epoch, probe: [...read([tokenise(PROBE)]).dataSync()] };
  writeFileSync(ENCODER_FILE, toOnnx());
}

const served = await encodeText(PROBE);
const gap = Math.max(...best.probe.map((value, at) => Math.abs(value - served[at]!)));
if (!(gap < 1e-4)) throw new Error(`The ONNX graph differs from the trained network by ${gap}.`);
console.log(`Kept epoch ${best.epoch} of training on ${training.length} threads.`);
