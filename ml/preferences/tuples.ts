import { z } from 'zod';
import { readJsonLines } from '#core/jsonLines';
import { groupBy } from '../numbers';
import { encodeText } from './encoder/index';
import { indexOfLargest } from './matrix';
import { totalOf, type PreferenceModel } from './model';
import { featuresOf, type History, type Pick, type Question } from './question';

const MOST_CHOICES = 1000;

const askedSchema = z.object({
  user: z.union([z.string(), z.number()]).transform(String),
  question: z.string(),
  choices: z.array(z.string()).min(1).max(MOST_CHOICES),
});
const tupleSchema = askedSchema
  .extend({ picked: z.int().min(0) })
  .refine(({ choices, picked }) => picked < choices.length, {
    path: ['picked'],
    message: 'expected the index of one of the choices, counted from 0',
  });

/** A tuple whose pick is to be predicted. */
export type Asked = z.output<typeof askedSchema>;
export type Tuple = z.output<typeof tupleSchema>;

export function readTuples(file: string): Promise<Tuple[]> {
  return readAll(file, tupleSchema);
}

/** Any `picked` in the file is dropped as it is read. */
export function readAsked(file: string): Promise<Asked[]> {
  return readAll(file, askedSchema);
}

async function readAll<Value>(file: string, schema: z.ZodType<Value>): Promise<Value[]> {
  const values: Value[] = [];
  for await (const value of readJsonLines(file, schema)) values.push(value);
  return values;
}

/** Turns tuples into the model's questions, encoding each distinct text once. */
export class QuestionBook {
  private readonly questions = new Map<string, Question>();
  private readonly vectors = new Map<string, Float32Array>();

  async questionOf({ question: text, choices }: Omit<Asked, 'user'>): Promise<Question> {
    const name = JSON.stringify([text, choices]);
    const known = this.questions.get(name);
    if (known) return known;
    for (const part of [text, ...choices])
      if (!this.vectors.has(part)) this.vectors.set(part, await encodeText(part));
    const features = featuresOf(
      this.vectors.get(text)!,
      choices.map((choice) => this.vectors.get(choice)!),
    );
    const question = {
      text,
      choices: choices.map((wording, index) => ({
        key: JSON.stringify([text, wording]),
        wording,
        prior: 0,
        features: features[index]!,
      })),
    };
    this.questions.set(name, question);
    return question;
  }

  /** By user. */
  async historiesOf(tuples: readonly Tuple[]): Promise<Map<string, History>> {
    const histories = new Map<string, History>();
    for (const [user, own] of groupBy(tuples, (tuple) => tuple.user)) {
      const picks: Pick[] = [];
      for (const tuple of own) picks.push({ question: await this.questionOf(tuple), picked: tuple.picked });
      histories.set(user, picks);
    }
    return histories;
  }

  /** The index of the choice that each user is expected to pick. A user with no history is a newcomer. */
  async predict(
    model: PreferenceModel,
    histories: Map<string, History>,
    asked: readonly Asked[],
  ): Promise<number[]> {
    const predictions = new Array<number>(asked.length).fill(0);
    for (const [user, lines] of groupBy(asked.keys(), (line) => asked[line]!.user)) {
      const persona = model.personaOf(histories.get(user) ?? []);
      for (const line of lines)
        predictions[line] = indexOfLargest(
          model.score(persona, await this.questionOf(asked[line]!)).map(totalOf),
        );
    }
    return predictions;
  }
}

/** In percent. */
export function accuracyOf(predictions: readonly number[], tuples: readonly Tuple[]): number {
  return (100 * tuples.filter(({ picked }, line) => picked === predictions[line]).length) / tuples.length;
}
