import { addScaled, dotProduct, normalise } from '#ml/vectors';
import { DIMENSIONS } from '#ml/wordVectors/index';
import { MEANING_SCALE } from '../indexing/document';
import type { ResolvedQuery } from '../query/resolveQuery';
import type { Scope, VisibleDocument } from '../scope';
import { compareTitles, type TitleSignals } from './titleFit';

/** What speaks for a thread, each from about 0 to 1. */
export interface Signals extends TitleSignals {
  /** BM25 over title, problem and answers, as a share of the best candidate's. */
  words: number;
  /** The share of the query's weight that the thread holds anywhere. */
  coverage: number;
  /** Coverage by the query's length: holding half of sixty terms says more than holding one of two. */
  breadth: number;
  /** Query words that stand together in the thread too. */
  pairs: number;
  /** The cosine between the query's word vector and the thread's. */
  meaning: number;
  /** How near it is in meaning to the best word matches, which say more of the subject than a short query does. */
  agreement: number;
  /** The share of the best word matches that are in its forum and board. */
  board: number;
}

export interface Measured {
  signals: Signals;
  /** A hash of which of the query's terms it holds. */
  termsHeld: number;
}

const SATURATION = 4;
const HALF_BREADTH_TERMS = 15;
const LEADING_THREADS = 10;
/** Reading a title costs more than all else that is measured, and seldom lifts a thread from further down. */
const COMPARED_TITLES = 70;
const LEAD_SHARPNESS = 3;
const PAIR_REACH = 3;
const FIELD_SHAPES = [
  { field: 'title', weight: 3, lengthEffect: 0.7 },
  { field: 'problem', weight: 1, lengthEffect: 0.9 },
  { field: 'answers', weight: 0.5, lengthEffect: 0.75 },
] as const;

export function measure(
  documents: readonly VisibleDocument[],
  query: ResolvedQuery,
  scope: Scope,
): Measured[] {
  const { terms, pairs } = query;
  const { totals } = scope;
  const totalWeight = terms.reduce((sum, { weight }) => sum + weight, 0) || 1;
  // From a term's id to its place in the query, plus one.
  const places = new Uint8Array(Math.max(0, ...terms.map(({ id }) => id)) + 1);
  terms.forEach(({ id }, place) => (places[id] = place + 1));
  const frequencies = new Float32Array(terms.length);
  const together = new Float32Array(terms.length ** 2);

  const measured = documents.map((document): Measured => {
    frequencies.fill(0);
    for (const [first, second] of pairs) together[first * terms.length + second] = 0;
    for (const { field, weight, lengthEffect } of FIELD_SHAPES) {
      const ids = document[field];
      const usualLength = totals[field] / totals.documents || 1;
      tally(
        ids,
        weight / (1 - lengthEffect + (lengthEffect * ids.length) / usualLength),
        places,
        frequencies,
        together,
      );
    }
    const signals = {
      words: 0,
      coverage: 0,
      breadth: 0,
      pairs: 0,
      agreement: 0,
      board: 0,
      titleFit: 0,
      wording: 0,
      meaning: dotProduct(query.meaning, document.meaning) / MEANING_SCALE,
    };
    let termsHeld = 0;
    terms.forEach(({ weight }, place) => {
      if (frequencies[place] === 0) return;
      signals.words += weight * saturated(frequencies[place]!);
      signals.coverage += weight / totalWeight;
      termsHeld = Math.imul(termsHeld + place + 1, 0x9e3779b1);
    });
    signals.breadth = (signals.coverage * terms.length) / (terms.length + HALF_BREADTH_TERMS);
    for (const [first, second] of pairs) {
      const weight = Math.min(terms[first]!.weight, terms[second]!.weight);
      signals.pairs += weight * saturated(together[first * terms.length + second]!);
    }
    return { signals, termsHeld };
  });

  const best = measured.reduce((most, { signals }) => Math.max(most, signals.words), 0) || 1;
  for (const { signals } of measured) {
    signals.words /= best;
    signals.pairs /= best;
  }
  const leading = measured
    .map(({ signals }, index) => ({
      score: signals.words + signals.meaning,
      document: documents[index]!,
      signals,
    }))
    .sort((a, b) => b.score - a.score)
    .slice(0, COMPARED_TITLES);
  compareTitles(
    leading.map(({ document }) => document.titleText),
    query,
    scope,
  ).forEach((title, index) => Object.assign(leading[index]!.signals, title));
  compareWithLeaders(documents, measured, leading.slice(0, LEADING_THREADS));
  return measured;
}

/** Adds `each` to the frequency of a query term wherever it stands in a field, and to that of a pair where two stand close. */
function tally(
  ids: Uint32Array,
  each: number,
  places: Uint8Array,
  frequencies: Float32Array,
  together: Float32Array,
): void {
  let previous = 0;
  let previousAt = -PAIR_REACH - 1;
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at]!;
    if (id >= places.length || places[id] === 0) continue;
    const place = places[id]! - 1;
    frequencies[place]! += each;
    if (at - previousAt <= PAIR_REACH) together[previous * frequencies.length + place]! += each;
    previous = place;
    previousAt = at;
  }
}

/** Sets the signals that compare a thread with the leading ones, of which the best count most. */
function compareWithLeaders(
  documents: readonly VisibleDocument[],
  measured: readonly Measured[],
  leaders: readonly { score: number; document: VisibleDocument }[],
): void {
  const subject = new Float32Array(DIMENSIONS);
  for (const { score, document } of leaders)
    addScaled(subject, document.meaning, Math.exp(LEAD_SHARPNESS * score));
  normalise(subject);
  measured.forEach(({ signals }, index) => {
    const { meaning, forumId, board } = documents[index]!;
    signals.agreement = dotProduct(subject, meaning) / MEANING_SCALE;
    signals.board =
      leaders.filter(({ document }) => document.forumId === forumId && document.board === board).length /
      LEADING_THREADS;
  });
}

function saturated(frequency: number): number {
  return frequency / (frequency + SATURATION);
}
