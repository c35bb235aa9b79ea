import { analogyScores, surprisesOf, type Surprise } from './analogies';
import { lookUp, NO_ROW, type Catalogue } from './catalogue';
import { cuesOf, cueWidth, lexiconOf, type Lexicon } from './cues';
import type { Factors } from './factors';
import { networkScores, readHistory, type HistoryNetwork, type Impression } from './historyNetwork';
import { addScaled, dotProduct } from '../vectors';
import type { History, Question } from './question';
import { UserVector, type Placed } from './userVector';

/** The factors and the networks each give a whole opinion, and like the taste for text they are overconfident. */
const SHARES = { factors: 0.5, networks: 0.38, text: 0.6, analogies: 1.05 };

/** All that is learned from many people. Nothing in it belongs to one user. */
export interface Weights {
  catalogue: Catalogue;
  lexicon: Lexicon;
  factors: Factors;
  networks: HistoryNetwork[];
}

/** What a model makes of one history. */
export interface Persona {
  vector: UserVector;
  surprises: Surprise[];
  impressions: Impression[];
}

/** A choice's log odds, by where they come from. */
export interface Score {
  prior: number;
  /** From what other people picked. */
  shared: number;
  /** From this user's own picks among similar texts. */
  own: number;
}

export function totalOf({ prior, shared, own }: Score): number {
  return prior + shared + own;
}

const UNTRAINED: Weights = {
  catalogue: { rows: new Map(), wordings: new Map() },
  lexicon: lexiconOf([]),
  factors: { choices: [], wordings: [] },
  networks: [],
};
const NO_FACTORS = new Float32Array(1);

/** Predicts which choice a user picks. Without weights it goes by the text and the user's own picks alone. */
export class PreferenceModel {
  private readonly places = new WeakMap<Question, Placed>();

  constructor(readonly weights: Weights = UNTRAINED) {}

  personaOf(history: History): Persona {
    const picks = history.map(({ question, picked }) => ({ question: this.place(question), picked }));
    const vector = new UserVector(picks, cueWidth(this.weights.lexicon));
    return {
      vector,
      surprises: surprisesOf(picks, vector),
      impressions: this.weights.networks.map((network) => readHistory(network, picks)),
    };
  }

  /**
   * For choices whose priors already say what everyone likes, as the classifier's do. The taste for text that a
   * newcomer would have is taken out: it knows less than they do, and would overrule them.
   */
  distinctPersonaOf(history: History): Persona {
    const persona = this.personaOf(history);
    this.weights.networks.forEach((network, index) =>
      addScaled(persona.impressions[index]!.taste, readHistory(network, []).taste, -1),
    );
    return persona;
  }

  score({ vector, surprises, impressions }: Persona, question: Question): Score[] {
    const placed = this.place(question);
    const opinions = this.weights.networks.map((network, index) =>
      networkScores(network, impressions[index]!, placed),
    );
    const analogies = analogyScores(surprises, placed);
    return placed.priors.map((prior, choice) => ({
      prior,
      shared: opinions.reduce(
        (total, scores) => total + (SHARES.networks * scores[choice]!) / opinions.length,
        SHARES.factors * vector.factorScore(placed, choice),
      ),
      own: SHARES.text * vector.textScore(placed, choice) + SHARES.analogies * analogies[choice]!,
    }));
  }

  place(question: Question): Placed {
    const known = this.places.get(question);
    if (known) return known;
    const { catalogue, factors, lexicon } = this.weights;
    const listed = lookUp(question, catalogue);
    const vectors = listed.rows.map(
      (row, choice) => factors.choices[row] ?? factors.wordings[listed.wordings[choice]!] ?? NO_FACTORS,
    );
    const recurs = listed.wordings.some((wording) => wording !== NO_ROW);
    const cues = recurs ? cuesOf(question.text ?? '', lexicon) : undefined;
    const unbiased = vectors.map((vector) => vector.subarray(1));
    const squared = (vector: Float32Array): number => dotProduct(vector, vector);
    const longest = Math.max(
      ...unbiased.map((vector, choice) => squared(vector) + squared(listed.features[choice]!)),
    );
    const placed: Placed = {
      ...listed,
      biases: vectors.map((vector) => vector[0]!),
      factors: unbiased,
      sides: unbiased.map((vector, choice) =>
        vector.map((value, at) => value - (factors.wordings[listed.wordings[choice]!]?.[at + 1] ?? 0)),
      ),
      cues,
      reach: longest + (cues ? squared(cues.values) / 2 : 0),
    };
    this.places.set(question, placed);
    return placed;
  }
}
