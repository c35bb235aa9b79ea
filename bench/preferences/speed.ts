// What personal ranking adds to a search's time. Usage: npm run bench:for-you [-- VOTES]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { searchRequestSchema } from '#core/api/search';
import { readSettings } from '#core/settings';
import type { Viewer } from '#core/viewer';
import { sum } from '#ml/numbers';
import { closeServices, createServices } from '#services/index';
import { openInstallation } from '#services/installation';
import { FORMS, importSet, readJudged, SETS } from '../search/judgedSets';
import { millisecondsOf } from '../speed/timing';
import { printHead, printRow } from './measure';

const VOTES = Number(process.argv[2] ?? 30);
const QUERIES = 100;
const ROUNDS = 5;
const QUIET_MS = 5000;
const viewer: Viewer = { role: 'visitor', visitorToken: 'bench' };

printHead('corpus', 'form', 'plain, ms', 'For you, ms', 'added', 'answers changed');
for (const set of SETS) {
  const data = mkdtempSync(join(tmpdir(), 'unbury-for-you-'));
  importSet(set, data);
  const installation = await openInstallation(readSettings({ data }, {}), { crawl: true });
  const { store } = installation;
  const services = createServices(installation);
  // Someone who always wants the longest answer.
  const votes = store.all<{ threadId: string; postId: string }>(
    `SELECT format('%d', thread_id) AS threadId, posts.key AS postId, max(length(text))
     FROM posts JOIN predictions ON post_id = posts.id WHERE is_answer GROUP BY thread_id HAVING count(*) > 1 LIMIT ?`,
    VOTES,
  );
  for (const vote of votes) await services.votes.vote(viewer, { ...vote, helped: true });
  const encoded = (): number => store.count('SELECT count(*) FROM text_vectors');
  for (let before = -1; before < encoded(); await setTimeout(QUIET_MS)) before = encoded();

  const judged = (await readJudged(set)).slice(0, QUERIES);
  for (const form of FORMS) {
    // The least of several rounds for each query leaves out whatever else the machine was doing.
    const plain = judged.map(() => Infinity);
    const personal = judged.map(() => Infinity);
    const changed: boolean[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, query] of judged.entries()) {
        const request = searchRequestSchema.parse({ q: query[form] });
        plain[index] = Math.min(
          plain[index]!,
          await millisecondsOf(() => services.search.search(viewer, request)),
        );
        const milliseconds = await millisecondsOf(async () => {
          const { results } = await services.forYou.search(viewer, request);
          changed.push(...results.map(({ isPersonal }) => isPersonal));
        });
        personal[index] = Math.min(personal[index]!, milliseconds);
      }
    }
    const means = [plain, personal].map((times) => (sum(times) / times.length).toFixed(2));
    const shares = [sum(personal) / sum(plain) - 1, changed.filter(Boolean).length / changed.length];
    printRow(set, form, ...means, ...shares.map((share) => `${(100 * share).toFixed(0)}%`));
  }
  await closeServices(services);
  await installation.close();
  rmSync(data, { recursive: true });
}
