import { stemmer } from 'stemmer';
import { addScaled, dotProduct, normalise } from '../vectors';
import { DIMENSIONS, wordVectors } from '../wordVectors/index';
import { meanOf } from './matrix';

const LEANING_SCALE = 0.2;
const TOPIC_SCALE = 0.55;
const WORD_SCALE = 1.1;
/** Keeps a question that shares one word with others from counting as much as one that shares five. */
const LEAST_WORD_LENGTH = 3;
const FIRST_WORD = 1 + DIMENSIONS;

/** What the questions of a training set are about. */
export interface Lexicon {
  questionCount: number;
  /** For each stem that several questions hold: its number, and in how many it stands. */
  stems: Map<string, [number, number]>;
  meanTopic: Float32Array;
}

/**
 * A sparse vector: a constant, a question's topic and its words. A user has weights on it for each recurring
 * wording, so that agreeing with one statement on traffic counts toward agreeing with the next.
 */
export interface Cues {
  indices: Int32Array;
  values: Float32Array;
  /** Of unit length. */
  topic: Float32Array;
}

export function cueWidth({ stems }: Lexicon): number {
  return FIRST_WORD + stems.size;
}

export function lexiconOf(questions: readonly string[]): Lexicon {
  const counts = new Map<string, number>();
  for (const question of questions)
    for (const stem of stemsOf(question)) counts.set(stem, (counts.get(stem) ?? 0) + 1);
  const shared = [...counts].filter(([, count]) => count > 1);
  const lexicon: Lexicon = {
    questionCount: questions.length,
    stems: new Map(shared.map(([stem, count], number) => [stem, [number, count]])),
    meanTopic: new Float32Array(0),
  };
  return { ...lexicon, meanTopic: meanOf(questions.map((question) => topicOf(question, lexicon))) };
}

export function cuesOf(question: string, lexicon: Lexicon): Cues {
  const topic = topicOf(question, lexicon);
  addScaled(topic, lexicon.meanTopic, -1);
  normalise(topic);
  const numberOf = (stem: string): number => lexicon.stems.get(stem)![0];
  const stems = [...stemsOf(question)]
    .filter((stem) => lexicon.stems.has(stem))
    .sort((a, b) => numberOf(a) - numberOf(b));
  const rarities = stems.map((stem) => rarityOf(stem, lexicon));
  const length = Math.hypot(...rarities, LEAST_WORD_LENGTH);
  return {
    topic,
    indices: Int32Array.from([
      ...new Array(FIRST_WORD).keys(),
      ...stems.map((stem) => FIRST_WORD + numberOf(stem)),
    ]),
    values: Float32Array.from([
      LEANING_SCALE,
      ...topic.map((value) => TOPIC_SCALE * value),
      ...rarities.map((rarity) => (WORD_SCALE * rarity) / length),
    ]),
  };
}

/** Near 2 for the same question. The powers keep the many slight resemblances from drowning the few close ones. */
export function likenessOf(a: Cues, b: Cues): number {
  let words = 0;
  for (let at = FIRST_WORD, other = FIRST_WORD; at < a.indices.length && other < b.indices.length;) {
    const gap = a.indices[at]! - b.indices[other]!;
    if (gap === 0) words += (a.values[at]! * b.values[other]!) / WORD_SCALE ** 2;
    if (gap <= 0) at++;
    if (gap >= 0) other++;
  }
  const topics = dotProduct(a.topic, b.topic);
  return topics * topics * topics + 0.3 * words + 0.8 * words * words;
}

function wordsOf(question: string): Set<string> {
  return new Set(question.toLowerCase().match(/[\p{L}\p{N}]+/gu));
}

function stemsOf(question: string): Set<string> {
  return new Set([...wordsOf(question)].map(stemmer));
}

function rarityOf(stem: string, { questionCount, stems }: Lexicon): number {
  return Math.log(Math.max(1, questionCount) / (stems.get(stem)?.[1] ?? 1));
}

function topicOf(question: string, lexicon: Lexicon): Float32Array {
  const topic = new Float32Array(DIMENSIONS);
  for (const word of wordsOf(question)) {
    const vector = wordVectors().vectorOf(word);
    if (vector) addScaled(topic, vector, rarityOf(stemmer(word), lexicon));
  }
  return normalise(topic);
}
