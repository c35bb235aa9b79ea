import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { MODEL_NAMES, readModel } from '#ml/modelFile';
import { decodeModel } from '#ml/modelFormat';
import { openGraph } from '#ml/onnxSession';
import { sequencesOf } from '#ml/paper/preprocess';
import { padSequences } from '#ml/paper/recurrentScorer';
import { batchInputs, encodePassage, wordIdsOf } from '#ml/reader/inputs';
import { hasTrainingTools } from '#ml/tools/trainingPackages';
import { samplePassage } from '#ml/training/samplePassage';
import { describeNeeding, sharedPath } from '../support/needs';
import { parseLines, scratchFolder, unbury } from '../support/processes';
import { threadOf } from '../support/threads';
import { FIX, madeUpThreads, printerThread, threadFile } from './support';

const thread = printerThread(`di: ${FIX}`, 'ann: Thanks, that worked!');

/** Each model file holds what TensorFlow.js computed for a sample thread as training ended. */
async function expectOnnxToMatchTensorflow(bytes: Uint8Array, runtime: 'node' | 'web') {
  const { scorer } = decodeModel(bytes);
  if (scorer.type === 'ngrams') throw new Error('A linear model has no graph.');
  const wordIds = wordIdsOf(scorer.vocabulary);
  const passage = samplePassage();
  const inputs =
    scorer.type === 'thread'
      ? batchInputs([encodePassage(passage, wordIds)])
      : padSequences(sequencesOf(passage, wordIds, scorer));
  const { kinds, classes } = await (await openGraph(scorer.graph, runtime))(inputs);
  const served = [...(kinds ?? classes)!.data];
  expect(served).toHaveLength(scorer.sampleOutputs.length);
  const gap = Math.max(...served.map((logit, at) => Math.abs(logit - scorer.sampleOutputs[at]!)));
  // The thread model's word vectors are rounded to bytes.
  expect(gap).toBeLessThan(scorer.type === 'thread' ? 0.05 : 1e-4);
}

describe.each(['node', 'web'] as const)('onnxruntime-%s', (runtime) => {
  it.each(['thread', 'rnn', 'lstm'])(
    'gives what TensorFlow.js gave for the shipped %s model',
    async (name) => {
      await expectOnnxToMatchTensorflow((await readModel(name)).bytes, runtime);
    },
  );
});

describe('unbury label', () => {
  it('prints each thread with a prediction on each reply, and reasons on request', async () => {
    const { code, stdout } = await unbury(['label', '-', '--explain'], { input: JSON.stringify(thread) });
    const [{ posts }] = parseLines(stdout);
    expect(code).toBe(0);
    expect(posts[0]).toEqual(thread.posts[0]);
    expect(posts[1]).toMatchObject({ text: FIX, prediction: { kind: 'solution', isAnswer: true } });
    expect(posts[2].reasons[0].text).toMatch(/points away from an answer/);
  });

  it('says how many threads were not in English', async () => {
    const german = threadOf('Drucker', [
      'ann: Was kann ich tun, wenn der Drucker nicht geht?',
      'di: Du musst ihn neu starten.',
    ]);
    const { stderr } = await unbury(['label', threadFile([thread, german])]);
    expect(stderr).toMatch(/not in English.*: 1\./);
  });

  it('prints the threads before a bad line, then names it', async () => {
    const { code, stdout, stderr } = await unbury(['label', '-'], { input: `${JSON.stringify(thread)}\n{` });
    expect([code, parseLines(stdout).length]).toEqual([1, 1]);
    expect(stderr).toMatch(/^Standard input, line 2 is not JSON.*\n$/);
  });
});

describe('bad input', () => {
  const labelled = threadFile(madeUpThreads(20, 1));
  const unlabelled = threadFile([thread]);
  const cutShort = join(scratchFolder(), 'cut.model');
  writeFileSync(cutShort, readFileSync('ml/weights/thread.model').subarray(0, 100_000));

  it.each([
    [['label', labelled, '--model', 'bert'], 1, /bert does not exist; name a model file or one of thread/],
    [['label', labelled, '--model', cutShort], 1, /not a model/],
    [['evaluate', unlabelled], 1, /No reply has a label/],
    [['train'], 2, /nothing to train on/],
    [
      ['train', unlabelled, '--model', 'svm'],
      1,
      /needs 10 answers and 10 non-answers, and there are 0 and 0/,
    ],
    [['train', labelled, '--out', 'missing/x.model'], 1, /cannot be written/],
    [['train', labelled, '--t-max', '5'], 2, /has no --t-max/],
    [['train', '--from-verdicts'], 1, /needs 30 verdicts/],
  ])('%j gets one sentence', async (args, exitCode, message) => {
    const { code, stderr } = await unbury(args);
    expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(message)]);
    expect(code).toBe(exitCode);
  });

  it.runIf(!hasTrainingTools())('training without the tools says how to get them', async () => {
    const { code, stderr } = await unbury(['train', labelled]);
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/^Training needs .*setUpTraining\.mjs" once\.\n$/),
    ]);
  });
});

describe('unbury train', () => {
  async function train(model: string, seed = '1', ...options: string[]) {
    const out = join(scratchFolder(), 'trained.model');
    const { code, stderr } = await unbury([
      'train',
      threadFile(madeUpThreads(60, 1)),
      '--model',
      model,
      '--seed',
      seed,
      '--out',
      out,
      ...options,
    ]);
    expect(code, stderr).toBe(0);
    return out;
  }

  for (const model of MODEL_NAMES) {
    const isNeural = model !== 'logistic' && model !== 'svm';
    const note = isNeural ? ' (needs scripts/setUpTraining.mjs)' : '';
    it.skipIf(isNeural && !hasTrainingTools())(
      `teaches the ${model} model anyone's labels${note}`,
      async () => {
        const file = await train(model);
        const { stdout } = await unbury([
          'evaluate',
          threadFile(madeUpThreads(30, 2)),
          '--model',
          file,
          '--json',
        ]);
        const { figures } = JSON.parse(stdout);
        expect(figures.balancedAccuracy.value).toBeGreaterThan(0.95);
        expect(figures.solutionFirst).toBeUndefined();
        if (isNeural) await expectOnnxToMatchTensorflow(readFileSync(file), 'node');
      },
    );
  }

  it.skipIf(!hasTrainingTools())('trains the RNN on one word (needs scripts/setUpTraining.mjs)', async () => {
    await expectOnnxToMatchTensorflow(readFileSync(await train('rnn', '1', '--t-max', '1')), 'node');
  });

  it('gives the same model for the same seed', async () => {
    const model = hasTrainingTools() ? 'lstm' : 'logistic';
    const [first, again, other] = [await train(model), await train(model), await train(model, '2')].map(
      (file) => readFileSync(file),
    );
    expect([first!.equals(again!), first!.equals(other!)]).toEqual([true, false]);
  });
});

describeNeeding(['shared'], 'the shipped model on two forums that it never saw', () => {
  it('keeps its accuracy', async () => {
    const { stdout } = await unbury([
      'evaluate',
      sharedPath('data/answers/helpforums.dev.jsonl.gz'),
      '--json',
    ]);
    const { figures } = JSON.parse(stdout);
    expect(figures.balancedAccuracy.value).toBeGreaterThan(0.86);
    expect(figures.auc.value).toBeGreaterThan(0.935);
    expect(figures.calibrationError.value).toBeLessThan(0.04);
  });
});
