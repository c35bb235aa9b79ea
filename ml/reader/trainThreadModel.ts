import type { ReportProgress } from '#core/progress';
import { KINDS, type Thread } from '#core/thread';
import { kindSlopes } from '../linear/kindLoss';
import { fitLinear, type LinearModel } from '../linear/linearModel';
import type { ScorerData } from '../modelFormat';
import { groupBy, range } from '../numbers';
import { passagesOf } from '../passage';
import type { Random } from '../random';
import { loadGlove } from '../tools/glove';
import type { Tensorflow } from '../tools/tensorflow';
import { buildVocabulary } from './vocabulary';
import { targetOf } from '../training/targets';
import { weightTensors, type Weights } from '../training/weights';
import { fit, type Workshop } from './fit';
import { encodePassage, wordIdsOf } from './inputs';
import type { Lesson } from './losses';
import { readPosts, WORD_WIDTH } from './network';
import { OnnxLayers } from './onnxLayers';
import { phraseFeatures } from './phrases';
import { TensorLayers } from './tensorLayers';

export function trainThreadModel(
  tf: Tensorflow,
  labelled: Thread[],
  unlabelled: Thread[],
  random: Random,
  report: ReportProgress,
): ScorerData<'thread'> {
  const passages = labelled.flatMap(passagesOf);
  const forums = [...groupBy([...labelled, ...unlabelled], ({ forum }) => forum).values()];
  const workshop = {
    tf,
    random,
    vocabulary: buildVocabulary(
      forums.map((threads) => threads.flatMap(passagesOf)),
      loadGlove(),
    ),
  };
  const lessons = passages.map((passage) => ({ passage, targets: passage.map(targetOf) }));
  const weights: Weights = new Map();
  fit(
    workshop,
    weights,
    range(4).map(() => lessons),
    (done) => report({ task: 'Training', done, total: 1 }),
  );
  return {
    type: 'thread',
    vocabulary: workshop.vocabulary.words,
    graph: graphOf(workshop, weights),
    phrases: fitPhrases(workshop, lessons),
  };
}

export function fitPhrases({ vocabulary, random }: Workshop, lessons: Lesson[]): LinearModel {
  const wordIds = wordIdsOf(vocabulary.words);
  const examples = lessons.flatMap(({ passage, targets }) => {
    const posts = encodePassage(passage, wordIds);
    return targets.flatMap((target, index) =>
      target
        ? {
            features: phraseFeatures(passage, posts, index),
            slopes: (scores: number[]) => kindSlopes(target, scores),
          }
        : [],
    );
  });
  return fitLinear(
    examples,
    { outputs: KINDS.length, buckets: 2 ** 18, epochs: 4, rate: 0.5, dropout: 0.5 },
    random,
  );
}

export function graphOf({ tf, vocabulary, random }: Workshop, weights: Weights): Uint8Array {
  const wordTable = tf.tidy(() =>
    new TensorLayers(tf, weightTensors(tf, weights, random), vocabulary, {})
      .vectorsOf(Int32Array.from(vocabulary.words.keys()), WORD_WIDTH)
      .dataSync<'float32'>(),
  );
  const layers = new OnnxLayers(weights, wordTable);
  const { kinds, summary } = readPosts(layers);
  return layers.graph.encode({ kinds, summary });
}
