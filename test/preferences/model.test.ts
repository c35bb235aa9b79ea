import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { range } from '#ml/numbers';
import { catalogueOf, lookUp } from '#ml/preferences/catalogue';
import { interGroupDistances, mostTelling } from '#ml/preferences/discriminating';
import { encodeText } from '#ml/preferences/encoder/index';
import { addNetworkSlopes, newHistoryNetwork } from '#ml/preferences/historyNetwork';
import { fitPreferences } from '#ml/preferences/fit';
import { dotProduct } from '#ml/vectors';
import { randomMatrix } from '#ml/preferences/matrix';
import { PreferenceModel } from '#ml/preferences/model';
import { FEATURE_WIDTH, READING_WIDTH, TEXT_WIDTH } from '#ml/preferences/question';
import { retrain } from '#ml/preferences/retrain';
import { TRAITS } from '#ml/preferences/style';
import { seededRandom } from '#ml/random';
import { parseLines, scratchFolder, unbury } from '../support/processes';

function linesFile(lines: unknown[]) {
  const file = join(scratchFolder(), 'tuples.jsonl');
  writeFileSync(file, lines.map((line) => JSON.stringify(line)).join('\n'));
  return file;
}

describe('unbury preferences', () => {
  // Two camps that differ on every question, each of which says Agree half the time.
  const tuples = range(40).flatMap((user) =>
    range(12).map((question) => ({
      user: `u${user}`,
      question: `Proposal number ${question}`,
      choices: ['Agree', 'Disagree', 'Pass'],
      picked: (user + question) % 2,
      isDev: (user * 5 + question) % 7 === 0,
    })),
  );
  const dev = tuples.filter(({ isDev }) => isDev);

  test('fits, reports on dev, and predicts in order without looking at the picks', async () => {
    const out = join(scratchFolder(), 'new', 'model');
    const train = linesFile(tuples.filter(({ isDev }) => !isDev));
    const fitted = await unbury(['preferences', 'fit', train, '--dev', linesFile(dev), '--out', out]);
    expect(fitted.stdout, fitted.stderr).toBe(`Dev accuracy: 100.0% of ${dev.length} picks\n`);

    const asked = [
      ...dev.map((tuple) => ({ ...tuple, picked: 2 })),
      { user: 'u0', question: 'Proposal number 1', choices: ['Pass', 'Agree', 'Disagree'] },
      { user: 'stranger', question: 'Something new', choices: ['Pass', 'Agree'] },
      { user: 7, question: '', choices: [''] },
    ];
    const { stdout } = await unbury(['preferences', 'predict', out, linesFile(asked)]);
    expect(parseLines(stdout)).toEqual(
      [...dev.map(({ picked }) => picked), 2, 1, 0].map((predicted) => ({ predicted })),
    );
  });

  test('fits a single tuple', async () => {
    const out = scratchFolder();
    const file = linesFile([{ user: 'a', question: 'Tea?', choices: ['No', 'Yes'], picked: 1 }]);
    expect((await unbury(['preferences', 'fit', file, '--out', out])).code).toBe(0);
    expect((await unbury(['preferences', 'predict', out, file])).stdout).toBe('{"predicted":1}\n');
  });

  test.each([
    [
      'a pick past the choices',
      () => ['fit', linesFile([{ ...dev[0], picked: 3 }]), '--out', scratchFolder()],
      /line 1: picked is wrong/,
    ],
    ['an empty file', () => ['fit', linesFile([]), '--out', scratchFolder()], /holds no tuples/],
    ['a file as the folder', () => ['fit', linesFile(dev), '--out', linesFile([])], /cannot be made/],
    ['a folder with no model', () => ['predict', scratchFolder(), linesFile(dev)], /holds no readable model/],
  ])('refuses %s', async (_name, args, message) => {
    expect(await unbury(['preferences', ...args()])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });
});

describe('the text encoder', () => {
  test.each([
    ['code', 'Run `git gc --prune` in a terminal.'],
    ['menus', 'Click File > Options and untick the box.'],
    ['steps', '1. Unplug it.\n2. Wait.\n3. Plug it in.'],
    ['explanation', 'It fails because the cache is stale, which means old data.'],
    ['link', 'See https://example.org/guide'],
    ['experience', 'I had that too, and a new cable worked for me.'],
  ])('sees the trait %s and no other', async (trait, text) => {
    const style = (await encodeText(text)).subarray(READING_WIDTH);
    expect(TRAITS.filter((_, index) => style[index]! > 0.5)).toEqual([trait]);
  });

  test('puts a question nearer to its own answer than to another', async () => {
    const reading = async (text: string) => (await encodeText(text)).subarray(0, READING_WIDTH);
    const question = await reading('My van will not start and the engine only clicks.');
    const own = await reading('Check the battery and the starter motor.');
    const other = await reading('Send the token in the header of the request.');
    expect(dotProduct(question, own)).toBeGreaterThan(dotProduct(question, other) + 0.2);
  });

  test.each(['', '日本語のテキスト', 'a-'.repeat(500_000)])('takes any text (%#)', async (text) => {
    expect([...(await encodeText(text))].filter(Number.isFinite)).toHaveLength(TEXT_WIDTH);
  });
});

function questionAlong(feature: number, size: number, name = `${feature}`) {
  const features = (sign: number) => new Float32Array(FEATURE_WIDTH).with(feature, sign * size);
  return {
    choices: [1, -1].map((sign) => ({
      key: `${name} ${sign}`,
      wording: `${sign}`,
      prior: 0,
      features: features(sign),
    })),
  };
}

test('the history network’s slopes are those of its loss', () => {
  const questions = range(3).map((feature) => questionAlong(feature, 1));
  const catalogue = catalogueOf(new Map(questions.map((question) => [question, 5])));
  const [asked, ...given] = questions.map((question) => ({
    question: lookUp(question, catalogue),
    picked: 0,
  }));
  const network = newHistoryNetwork(catalogue, seededRandom(1));
  for (const name of ['choiceRows', 'choiceWordings', 'choiceText'] as const)
    network[name] = randomMatrix(
      network[name].length,
      network[name][0]!.length,
      0.3,
      seededRandom(name.length),
    );
  const slopesNow = () => {
    const slopes = structuredClone(network);
    for (const row of Object.values(slopes).flat()) row.fill(0);
    addNetworkSlopes(network, slopes, { given, asked: [asked!] }, seededRandom(2));
    return slopes;
  };
  // The slope of the picked choice's bias is one less its probability.
  const logLikelihood = () => Math.log(1 - slopesNow().choiceRows[0]!.at(-1)!);
  const slopes = slopesNow();
  for (const name of Object.keys(network) as (keyof typeof network)[]) {
    const move = (step: number) =>
      network[name].forEach((row, index) =>
        row.forEach((_, at) => (row[at]! += step * slopes[name][index]![at]!)),
      );
    move(0.0001);
    const above = logLikelihood();
    move(-0.0002);
    const measured = (above - logLikelihood()) / 0.0002;
    move(0.0001);
    expect(measured / slopes[name].reduce((total, row) => total + dotProduct(row, row), 0), name).toBeCloseTo(
      1,
      1,
    );
  }
});

test('the most telling questions do not ask the same thing twice', () => {
  const [strong, again, other] = [questionAlong(0, 2), questionAlong(0, 1.9, 'again'), questionAlong(1, 1)];
  const model = new PreferenceModel();
  expect(mostTelling(model, [], [other, again, strong], 5)).toEqual([strong, other, again]);
  expect(mostTelling(model, [{ question: strong, picked: 0 }], [again, other], 1)).toEqual([other]);
});

test('the inter-group distance is the mean cosine distance over pairs', () => {
  const question = questionAlong(0, 1);
  const user = (picked: number, ...vector: number[]) => ({
    vector: Float32Array.from(vector),
    history: [{ question, picked }],
  });
  expect(interGroupDistances([user(0, 2, 0), user(1, -1, 0), user(1, 0, 3)]).get(question)).toBeCloseTo(
    (2 + 1) / 2,
  );
});

test('a retrained model goes live only if it is better on the held-out votes', () => {
  const vector = Array(TEXT_WIDTH).fill(0);
  const questions = [{ vector, choices: ['a', 'b'].map((key) => ({ key, prior: 0, vector })) }];
  const examples = (trainedOn: number) => ({
    questions,
    picks: range(60).map((user) => ({
      user: `${user}`,
      question: 0,
      picked: user < 15 ? 1 : trainedOn,
      isHeldOut: user < 15,
    })),
  });
  const good = retrain(examples(1));
  expect(good.losses.live).toBeCloseTo(Math.LN2);
  expect(good.weights).toBeDefined();
  const bad = retrain(examples(0), good.weights);
  expect(bad).toMatchObject({ weights: undefined, losses: { live: good.losses.trained } });
});

test('a taste that everyone shares does not overrule the plain order for one person', () => {
  const questionOf = (thread: number) => ({
    choices: [1, -1].map((amount) => ({
      key: `${thread} ${amount}`,
      prior: 0,
      features: new Float32Array(FEATURE_WIDTH).fill(amount, READING_WIDTH, READING_WIDTH + 1),
    })),
  });
  const model = fitPreferences(range(100).map((thread) => [{ question: questionOf(thread), picked: 0 }]));
  const leadFor = (persona) => {
    const [first, second] = model.score(persona, questionOf(100));
    return first!.shared - second!.shared;
  };
  expect(leadFor(model.personaOf([]))).toBeGreaterThan(0.5);
  expect(leadFor(model.distinctPersonaOf([]))).toBe(0);
});
