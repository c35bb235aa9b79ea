// The paper's analysis of a model that `unbury preferences fit` saved.
// Usage: npm run bench:preferences-analysis -- DIR DEV PICTURE.svg
import { writeFileSync } from 'node:fs';
import { TSNE } from '@saehrimnir/druidjs';
import { groupBy, mean } from '#ml/numbers';
import { countPicks } from '#ml/preferences/catalogue';
import { interGroupDistances } from '#ml/preferences/discriminating';
import { dotProduct, normalise } from '#ml/vectors';
import { loadFitted } from '#ml/preferences/modelFolder';
import type { History } from '#ml/preferences/question';
import { QuestionBook, readTuples } from '#ml/preferences/tuples';
import { printHead, printRow } from './measure';

const LISTED = 5;
/** The distance between small groups is mostly noise. */
const LEAST_PICKS = 200;
const NEIGHBOURS = 50;
const SIDE = 560;
const MARGIN = 24;
const COLOURS = ['#0072b2', '#d55e00', '#8c8c8c', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000'];

const [folder = '', devFile = '', picture = 'users.svg'] = process.argv.slice(2);
const { model, tuples } = await loadFitted(folder);
const book = new QuestionBook();
const vectorOf = (history: History): Float32Array => normalise(model.personaOf(history).vector.factors);
const trained = [...(await book.historiesOf(tuples)).values()];
const counts = countPicks(trained);
const ranked = [...interGroupDistances(trained.map((history) => ({ history, vector: vectorOf(history) })))]
  .filter(([question]) => counts.get(question)! >= LEAST_PICKS)
  .sort(([, a], [, b]) => b - a);
printHead('rank', 'inter-group cosine distance', 'question');
ranked.forEach(([{ text = '' }, distance], rank) => {
  if (rank < LISTED || rank >= ranked.length - LISTED)
    printRow(rank + 1, distance.toFixed(2), text.replace(/\s+/g, ' '));
});

// Each user is placed without their answer to this question, or the picture would only show that answer back.
const top = ranked[0]![0];
const devHistories = await book.historiesOf(await readTuples(devFile));
const users = [...(await book.historiesOf(tuples))].flatMap(([user, history]) => {
  const pick = [...history, ...(devHistories.get(user) ?? [])].find(({ question }) => question === top);
  return pick ? { picked: pick.picked, vector: vectorOf(history.filter((other) => other !== pick)) } : [];
});
const agreement = users.map((user) => {
  const others = users
    .filter((other) => other !== user)
    .map((other) => ({ ...other, cosine: dotProduct(user.vector, other.vector) }));
  const nearest = others.sort((a, b) => b.cosine - a.cosine).slice(0, NEIGHBOURS);
  return mean(nearest.map(({ picked }) => Number(picked === user.picked)));
});
const groups = groupBy(users, ({ picked }) => picked);
const byChance = mean(users.map(({ picked }) => groups.get(picked)!.length / users.length));
console.log(
  `\nOn the first question, ${(100 * mean(agreement)).toFixed(0)}% of a user's ${NEIGHBOURS} nearest neighbours pick`,
  `as the user does, against ${(100 * byChance).toFixed(0)}% of all ${users.length} users.`,
);

const points = new TSNE(
  users.map(({ vector }) => Float64Array.from(vector)),
  { perplexity: 30, seed: 1 },
).transform(600);
const [xs, ys] = [0, 1].map((axis) => {
  const values = points.map((point) => point[axis]!);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return values.map((value) =>
    (MARGIN + ((SIDE - 2 * MARGIN) * (value - least)) / (most - least)).toFixed(0),
  );
});
const colourOf = (choice: number): string => COLOURS[choice % COLOURS.length]!;
const escaped = (text: string): string => text.replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const legend = top.choices.map(
  ({ wording = '' }, choice) =>
    `<text x="${SIDE}" y="${MARGIN + 22 * (choice + 1)}" fill="${colourOf(choice)}">● ${escaped(wording)} (${groups.get(choice)?.length ?? 0})</text>`,
);
const dots = users.map(
  ({ picked }, user) => `<circle cx="${xs![user]}" cy="${ys![user]}" r="4" fill="${colourOf(picked)}"/>`,
);
writeFileSync(
  picture,
  `<svg xmlns="http://www.w3.org/2000/svg" width="${SIDE + 160}" height="${SIDE}" font-family="sans-serif" font-size="15">
<rect width="100%" height="100%" fill="white"/>${legend.join('')}
<g fill-opacity="0.75">${dots.join('')}</g></svg>\n`,
);
