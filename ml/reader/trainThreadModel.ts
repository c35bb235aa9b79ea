import type { ReportProgress } from '#core/progress';
import { KINDS, type Thread } from '#core/thread';
import { kindSlopes } from '../linear/kindLoss';
import { fitLinear, type LinearModel } from '../linear/linearModel';
import type { ScorerData } from '../modelFormat';
import { chunks, groupBy, range, softmax, sum } from '../numbers';
import { passagesOf, type Passage } from '../passage';
import type { Random } from '../random';
import { loadGlove } from '../tools/glove';
import type { Tensorflow } from '../tools/tensorflow';
import { samplePassage } from '../training/samplePassage';
import { isAnswerKind, targetOf } from '../training/targets';
import { weightTensors, type Weights } from '../training/weights';
import { fit, kindScores, PASSAGES_A_STEP, type Workshop } from './fit';
import { encodePassage } from './inputs';
import type { Lesson } from './losses';
import { readPosts, WORD_WIDTH } from './network';
import { OnnxLayers } from './onnxLayers';
import { phraseFeatures, withPhrases } from './phrases';
import { TensorLayers } from './tensorLayers';
import { buildVocabulary } from './vocabulary';

const EPOCHS_ALONE = 4;
/** A teacher need not be the best, and its student has had a head start. */
const EPOCHS_WITH_TEACHING = 3;
/** Fewer threads need more passes: some dozens to learn at all, and a thousand to learn all that they can. */
const LEAST_STEPS = 150;
const AMPLE = { steps: 400, mostEpochs: 7 };
const PHRASE_OPTIONS = { outputs: KINDS.length, buckets: 2 ** 18, epochs: 4, rate: 0.5, dropout: 0.5 };

/**
 * Trains the LSTM and the phrase model on the labels. If there are unlabelled threads, the two then label those,
 * and a new LSTM learns from their judgment first and from the labels after.
 */
export function trainThreadModel(
  tf: Tensorflow,
  labelled: Thread[],
  unlabelled: Thread[],
  random: Random,
  report: ReportProgress,
): ScorerData<'thread'> {
  const passages = new Map([...labelled, ...unlabelled].map((thread) => [thread, passagesOf(thread)]));
  const passagesIn = (threads: Thread[]): Passage[] => threads.flatMap((thread) => passages.get(thread)!);
  const forums = [...groupBy(passages.keys(), ({ forum }) => forum).values()];
  const workshop = { tf, random, vocabulary: buildVocabulary(forums.map(passagesIn), loadGlove()) };
  const lessons = passagesIn(labelled).map((passage) => ({ passage, targets: passage.map(targetOf) }));
  const unread = passagesIn(unlabelled);

  const epochsFor = (steps: number): number => Math.ceil(steps / Math.ceil(lessons.length / PASSAGES_A_STEP));
  const leastEpochs = Math.max(epochsFor(LEAST_STEPS), Math.min(AMPLE.mostEpochs, epochsFor(AMPLE.steps)));
  const epochs = range(Math.max(leastEpochs, unread.length > 0 ? EPOCHS_WITH_TEACHING : EPOCHS_ALONE)).map(
    () => lessons,
  );
  const phrases = fitPhrases(workshop, lessons);
  let weights = fit(workshop, epochs, (done, total) => report({ task: 'Training', done, total }));
  if (unread.length > 0) {
    const batches = chunks(unread, PASSAGES_A_STEP);
    const taught = batches.flatMap((batch, done) => {
      report({ task: 'Labelling the unlabelled threads', done: done + 1, total: batches.length });
      return teach(workshop, weights, phrases, batch);
    });
    weights = fit(workshop, [taught, ...epochs], (done, total) =>
      report({ task: 'Training on both', done, total }),
    );
  }
  const { words, ids } = workshop.vocabulary;
  const sampleOutputs = kindScores(workshop, weights, [encodePassage(samplePassage(), ids)]).flat(2);
  return { type: 'thread', vocabulary: words, graph: graphOf(workshop, weights), sampleOutputs, phrases };
}

function fitPhrases({ vocabulary, random }: Workshop, lessons: Lesson[]): LinearModel {
  const examples = lessons.flatMap(({ passage, targets }) => {
    const posts = encodePassage(passage, vocabulary.ids);
    return targets.flatMap((target, index) =>
      target
        ? {
            features: phraseFeatures(passage, posts, index),
            slopes: (scores: number[]) => kindSlopes(target, scores),
          }
        : [],
    );
  });
  return fitLinear(examples, PHRASE_OPTIONS, random);
}

function teach(workshop: Workshop, weights: Weights, phrases: LinearModel, passages: Passage[]): Lesson[] {
  const encoded = passages.map((passage) => encodePassage(passage, workshop.vocabulary.ids));
  const scores = kindScores(workshop, weights, encoded);
  return passages.map((passage, at) => ({
    passage,
    targets: withPhrases(scores[at]!, phrases, passage, encoded[at]!).map((logits, index) => {
      const kinds = softmax(logits);
      return passage[index]!.isJudged
        ? { kinds, answer: sum(kinds.filter((_, kind) => isAnswerKind(KINDS[kind]!))) }
        : undefined;
    }),
  }));
}

function graphOf({ tf, vocabulary, random }: Workshop, weights: Weights): Uint8Array {
  const wordTable = tf.tidy(() => {
    const layers = new TensorLayers(tf, weightTensors(tf, weights, random), vocabulary, {});
    return layers.vectorsOf(Int32Array.from(vocabulary.words.keys()), WORD_WIDTH).dataSync<'float32'>();
  });
  const layers = new OnnxLayers(weights, wordTable);
  const { kinds, summary } = readPosts(layers);
  return layers.graph.encode({ kinds, summary });
}
