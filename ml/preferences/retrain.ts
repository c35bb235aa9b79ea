import { groupBy, logSumExp, mean } from '../numbers';
import { fitPreferences } from './fit';
import { PreferenceModel, totalOf } from './model';
import type { Pick } from './question';
import { unpackQuestion, type PackedQuestion } from './threadQuestion';
import { packWeights, unpackWeights } from './weightsFile';

export interface PickedExample {
  user: string;
  /** Its place in `questions`. */
  question: number;
  picked: number;
  /** No model ever trains on it, so that any two can be compared on it. */
  isHeldOut: boolean;
}

export interface Examples {
  questions: PackedQuestion[];
  picks: PickedExample[];
}

export interface Retrained {
  /** Mean log loss on the held-out picks. */
  losses: { live: number; trained: number };
  /** Present only when the new model is the better. */
  weights?: Uint8Array;
}

/** Trains a model afresh, and compares it with the live one. */
export function retrain(examples: Examples, liveWeights?: Uint8Array): Retrained {
  const questions = examples.questions.map(unpackQuestion);
  const users = [...groupBy(examples.picks, ({ user }) => user).values()].map((own) => {
    const picksOf = (isHeldOut: boolean): Pick[] =>
      own
        .filter((pick) => pick.isHeldOut === isHeldOut)
        .map(({ question, picked }) => ({ question: questions[question]!, picked }));
    return { history: picksOf(false), heldOut: picksOf(true) };
  });
  const lossOf = (model: PreferenceModel): number =>
    mean(
      users.flatMap(({ history, heldOut }) => {
        if (heldOut.length === 0) return [];
        const persona = model.distinctPersonaOf(history);
        return heldOut.map(({ question, picked }) => {
          const scores = model.score(persona, question).map(totalOf);
          return logSumExp(scores) - scores[picked]!;
        });
      }),
    );
  const trained = fitPreferences(users.map(({ history }) => history));
  const losses = {
    live: lossOf(new PreferenceModel(liveWeights && unpackWeights(liveWeights))),
    trained: lossOf(trained),
  };
  return { losses, weights: losses.trained < losses.live ? packWeights(trained.weights) : undefined };
}
