// How often the reply that the asker accepted or confirmed comes first. Usage: npm run bench:preferences-threads
import { judge, orderReplies } from '#core/judgment';
import type { Prediction, Thread } from '#core/thread';
import { readThreads } from '#core/threadFile';
import { loadClassifier } from '#ml/loadClassifier';
import { readModel } from '#ml/modelFile';
import { groupBy, mean } from '#ml/numbers';
import { encodeText } from '#ml/preferences/encoder/index';
import { fitPreferences } from '#ml/preferences/fit';
import { indexOfLargest } from '#ml/preferences/matrix';
import { totalOf, type Persona } from '#ml/preferences/model';
import { featuresOf, type Pick } from '#ml/preferences/question';
import { askersPriorOf, favourPlain, priorOf } from '#search/forYou/choices';
import { sharedData } from '../sharedData';
import { percent, printHead, printRow } from './measure';

interface Case extends Pick {
  asker: string;
  thread: Thread;
  /** The places of the answers among the posts. */
  places: number[];
  predictions: Prediction[];
}

const classifier = await loadClassifier((await readModel()).bytes);

/** Threads in which one of several answers is labelled as the fix. */
async function casesOf(part: string): Promise<Case[]> {
  const cases: Case[] = [];
  for await (const thread of readThreads(sharedData('answers', `helpforums.${part}.jsonl.gz`))) {
    const { forum, title, url, posts } = thread;
    const answers = posts.filter(({ label }) => label === 'answer');
    const picked = answers.findIndex(({ kind }) => kind === 'solution');
    if (picked < 0 || answers.length < 2) continue;
    const places = answers.map((answer) => posts.indexOf(answer));
    const [labelled] = await classifier.label([thread]);
    const predictions = places.map((place) => labelled!.replies[place - 1]!);
    const vectors: Float32Array[] = [];
    for (const { text } of answers) vectors.push(await encodeText(text));
    const choices = featuresOf(await encodeText(`${title}\n${posts[0]!.text}`), vectors).map(
      (features, index) => ({
        key: `${url} ${index}`,
        prior: askersPriorOf(predictions[index]),
        features,
      }),
    );
    cases.push({
      asker: `${forum} ${posts[0]!.author}`,
      thread,
      places,
      predictions,
      question: { choices },
      picked,
    });
  }
  return cases;
}

function withoutPriors({ question, picked }: Pick): Pick {
  return { question: { choices: question.choices.map((choice) => ({ ...choice, prior: 0 })) }, picked };
}

const histories = groupBy(await casesOf('train'), ({ asker }) => asker);
const model = fitPreferences([...histories.values()]);
const textModel = fitPreferences([...histories.values()].map((history) => history.map(withoutPriors)));
const dev = await casesOf('dev');

const outcomes = dev.map(({ asker, thread, places, predictions, question }) => {
  // The labels say which replies are answers. Which of them is the fix is left to the classifier.
  const answers = predictions.map((prediction) => ({
    judgment: judge({ prediction: { ...prediction, isAnswer: true } }),
  }));
  const order = orderReplies(answers);
  const plain = answers.indexOf(order.pinned ?? order.answers[0]!);
  const choiceOf = (persona: Persona): number => {
    const scores = model
      .score(persona, question)
      .map((score, choice) => ({ ...score, prior: priorOf(answers[choice]!.judgment) }));
    return indexOfLargest(favourPlain(scores, plain).map(totalOf));
  };
  const othersAsked = dev.filter((other) => other.asker === asker && other.thread !== thread);
  const isFix = (choice: number): boolean => thread.posts[places[choice]!]!.kind === 'solution';
  return {
    'posting order': isFix(0),
    'the preference model, from the texts alone': isFix(
      indexOfLargest(textModel.score(textModel.personaOf([]), question).map(({ shared }) => shared)),
    ),
    'the plain order': isFix(plain),
    'the plain order with the taste that askers share': isFix(choiceOf(model.personaOf([]))),
    "For you, given the asker's other picks": isFix(choiceOf(model.distinctPersonaOf(othersAsked))),
  };
});

printHead(`${dev.length} threads`, 'the fix comes first');
const shares = dev.map(({ thread, places }) =>
  mean(places.map((place) => Number(thread.posts[place]!.kind === 'solution'))),
);
printRow('a random answer', (100 * mean(shares)).toFixed(1));
for (const order of Object.keys(outcomes[0]!) as (keyof (typeof outcomes)[number])[])
  printRow(order, percent(outcomes.map((outcome) => outcome[order])));
