// Search quality through the built command, by the judged sets' own scorer.
// Usage: npm run bench:search -- [FOLDER]. With MEILI_URL and MEILI_KEY set it measures Meilisearch.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FORMS, importSet, readJudged, SETS, unbury } from './judgedSets';
import { sharedData } from '../sharedData';
import { workFolder } from './workFolder';

const folder = workFolder(process.argv[2]);
const rows: Record<string, unknown> = {};
for (const set of SETS) {
  const data = join(folder, set);
  importSet(set, data);
  const judged = await readJudged(set);
  for (const form of FORMS) {
    const lines = judged.map((query) => JSON.stringify({ id: query.id, query: query[form] })).join('\n');
    const run = join(folder, `${set}.${form}.jsonl`);
    writeFileSync(run, unbury(['search', '--data', data, '--queries', '-'], lines));
    const scorer = [sharedData('search', 'score.mjs'), sharedData('search', `${set}.queries.jsonl.gz`), run];
    const report = execFileSync(process.execPath, scorer, { encoding: 'utf8' });
    rows[`${set}, ${form}`] = JSON.parse(report.slice(report.indexOf('{')));
  }
}
console.table(rows, ['ndcg@10', 'mrr@10', 'answer@1', 'answer@3', 'empty']);
