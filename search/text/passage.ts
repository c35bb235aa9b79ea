import { scan } from './tokens';

export type Range = [start: number, end: number];
/** The weight of each term that is searched for. */
export type TermWeights = ReadonlyMap<string, number>;

const PASSAGE_CHARACTERS = 320;
const ELLIPSIS = '…';
/** A sentence or a line, cut at a space if it runs on. */
const PIECE = /\S.{0,158}?(?:[.!?](?=\s)|[。！？]|$)|\S.{0,158}(?=\s)|\S.{0,158}/gmu;

/** How replies word a remedy, and how commands, settings and menu paths look. */
const REMEDY =
  /\b(?:try|run|use|set|add|change|remove|delete|replace|install|update|upgrade|enable|disable|check|go to|make sure|need to|have to|you (?:can|should|must)|turn(?:ed|s) out|fix(?:ed)?|solved|solution|workaround|because|caused by|instead)\b|`|\w\(\)|\w=\w| --?[a-z]| -?> /i;
const COURTESY =
  /^(?:hi|hello|hey|dear|thanks|thank you|regards|cheers|hope (?:this|that)|good luck|welcome)\b/i;
const REMEDY_SCORE = 0.25;
const COURTESY_SCORE = -0.1;
/** A reply reads best from its start, so a later passage has to earn its place. */
const OPENING_SCORE = 0.3;
/** Among passages that hold the same, the one that comes straight to it. */
const LEAD_SCORE = 0.01;

interface Piece {
  start: number;
  end: number;
  terms: string[];
  score: number;
}

/** Where the searched words stand in a text. Neighbours are joined. */
export function highlights(text: string, weights: TermWeights): Range[] {
  const ranges: Range[] = [];
  const mark = (start: number, end: number): void => {
    const last = ranges.at(-1);
    if (last && (start <= last[1] || (start === last[1] + 1 && text[last[1]] === ' ')))
      last[1] = Math.max(last[1], end);
    else ranges.push([start, end]);
  };
  scan(text, ({ words, wholes, broader }, start, source) => {
    if (wholes.some((term) => weights.has(term))) return mark(start, start + source.length);
    const narrow = [...new Set(broader)].filter((term) => weights.has(term));
    for (const { term, offset, length } of words) {
      if (weights.has(term) || narrow.some((part) => term.includes(part)))
        mark(start + offset, start + offset + length);
    }
  });
  return ranges;
}

/** The start of a text, on one line. */
export function opening(text: string, length: number): string {
  const line = oneLine(text.trimStart().slice(0, 4 * length));
  if (line.length <= length) return line;
  const space = line.lastIndexOf(' ', length);
  return line.slice(0, space > length / 2 ? space : length).replace(/[\ud800-\udbff]$/, '') + ELLIPSIS;
}

/** The few sentences of a text that hold the most of the query and of a remedy, on one line. */
export function bestPassage(text: string, weights: TermWeights): string {
  if (text.length <= PASSAGE_CHARACTERS) return oneLine(text);
  const pieces = piecesOf(text, weights);
  const found = sum([...new Set(pieces.flatMap(({ terms }) => terms))].map((term) => weights.get(term)!));
  const total = Math.sqrt(found * sum([...weights.values()])) || 1;
  const opens = pieces.findIndex(({ score }) => score >= 0);
  let best = { score: -Infinity, first: 0, last: 0 };
  let last = 0;
  pieces.forEach(({ start }, first) => {
    last = Math.max(last, first);
    while ((pieces[last + 1]?.end ?? Infinity) - start <= PASSAGE_CHARACTERS) last++;
    const window = pieces.slice(first, last + 1);
    const terms = new Set(window.flatMap((piece) => piece.terms));
    const score =
      (2 * sum([...terms].map((term) => weights.get(term)!))) / total +
      Math.min(2 * REMEDY_SCORE, sum(window.map((piece) => piece.score))) +
      (first === opens ? OPENING_SCORE : 0) +
      (window[0]!.terms.length > 0 || window[0]!.score > 0 ? LEAD_SCORE : 0);
    if (score > best.score) best = { score, first, last };
  });
  const passage = oneLine(text.slice(pieces[best.first]?.start, pieces[best.last]?.end));
  return `${best.first > Math.max(0, opens) ? `${ELLIPSIS} ` : ''}${passage}${best.last < pieces.length - 1 ? ` ${ELLIPSIS}` : ''}`;
}

function piecesOf(text: string, weights: TermWeights): Piece[] {
  return [...text.matchAll(PIECE)].map(({ 0: piece, index }) => {
    const terms: string[] = [];
    scan(piece, ({ words, wholes, broader }) => {
      for (const term of [...words.map((word) => word.term), ...wholes, ...broader])
        if (weights.has(term)) terms.push(term);
    });
    const isCourtesy = piece.length < 40 && terms.length === 0 && COURTESY.test(piece);
    const score = REMEDY.test(piece) ? REMEDY_SCORE : isCourtesy ? COURTESY_SCORE : 0;
    return { start: index, end: index + piece.length, terms, score };
  });
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
