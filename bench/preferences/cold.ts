// Accuracy on questions and on users that training never saw. Usage: npm run bench:preferences-cold -- [SET...]
import { groupBy } from '#ml/numbers';
import { interGroupDistances, mostTelling } from '#ml/preferences/discriminating';
import { fitPreferences } from '#ml/preferences/fit';
import { indexOfLargest } from '#ml/preferences/matrix';
import type { History, Pick } from '#ml/preferences/question';
import { accuracyOf, QuestionBook, type Tuple } from '#ml/preferences/tuples';
import { hashText, seededRandom, shuffled } from '#ml/random';
import { biasesOnly } from './classicBaselines';
import { printHead, printRow } from './measure';
import { numbered, readSet, SETS } from './sets';

const FIRST_ANSWERS = [5, 20];
const RANDOM_ORDERS = 3;

const isKeptOut = (name: string): boolean => (hashText(name) >>> 0) % 5 === 0;

for (const name of process.argv.length > 2 ? process.argv.slice(2) : SETS) {
  const { train, dev } = await readSet(name);
  const partOf = (tuples: Tuple[], isNewUser: boolean, isNewQuestion: boolean): Tuple[] =>
    tuples.filter(
      ({ user, question }) => isKeptOut(user) === isNewUser && isKeptOut(question) === isNewQuestion,
    );
  const known = partOf(train, false, false);
  const book = new QuestionBook();
  const histories = await book.historiesOf(known);
  const model = fitPreferences([...histories.values()]);
  const accuracy = async (given: Map<string, History>, tuples: Tuple[]): Promise<number> =>
    accuracyOf(await book.predict(model, given, tuples), tuples);

  const newQuestions = partOf([...train, ...dev], false, true);
  const baseline = numbered({ train: known, dev: newQuestions });
  const biases = biasesOnly(baseline.training)(baseline.dev).map(indexOfLargest);
  console.log();
  printHead(`${name}, new questions`, 'picks', 'biases only', 'Unbury');
  printRow(
    groupBy(newQuestions, ({ question }) => question).size,
    newQuestions.length,
    accuracyOf(biases, newQuestions).toFixed(1),
    (await accuracy(histories, newQuestions)).toFixed(1),
  );

  // A newcomer can be asked only what they answered in train, and is judged on what they answered in dev.
  const answerable = await book.historiesOf(partOf(train, true, false));
  const judged = partOf(dev, true, false);
  const after = (count: number, order: (history: History) => Pick[]): Promise<number> =>
    accuracy(
      new Map([...answerable].map(([user, history]) => [user, order(history).slice(0, count)])),
      judged,
    );
  const distances = interGroupDistances(
    [...histories.values()].map((history) => ({ history, vector: model.personaOf(history).vector.factors })),
  );
  const distanceOf = ({ question }: Pick): number => distances.get(question) ?? 0;
  const random = seededRandom(1);

  console.log();
  printHead(`${name}, answers of ${answerable.size} new users`, 'at random', 'by distance', 'by information');
  printRow(0, (await accuracy(new Map(), judged)).toFixed(1), '', '');
  for (const count of FIRST_ANSWERS) {
    let atRandom = 0;
    for (let order = 0; order < RANDOM_ORDERS; order++)
      atRandom += (await after(count, (history) => shuffled(history, random))) / RANDOM_ORDERS;
    const byDistance = await after(count, (history) =>
      history.toSorted((a, b) => distanceOf(b) - distanceOf(a)),
    );
    const byInformation = await after(count, (history) => {
      const asked = mostTelling(
        model,
        [],
        history.map(({ question }) => question),
        count,
      );
      return history.filter(({ question }) => asked.includes(question));
    });
    printRow(count, ...[atRandom, byDistance, byInformation].map((value) => value.toFixed(1)));
  }
}
