// Usage: npm run bench -- [ROW...] [--quick]. docs/benchmarks.md says what each row measures.
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { messageOf } from '#core/errors';
import { endRow } from './processes';
import { note, TABLE_HEAD, tableLine, type Row } from './report';
import { busy } from './rows/busy';
import { crawl, memory } from './rows/crawl';
import { growth, streams } from './rows/growth';
import { label } from './rows/label';
import { pages } from './rows/pages';
import { prepare, search } from './rows/search';
import { start } from './rows/start';
import { workers } from './rows/workers';

const ROWS: Record<string, Row> = {
  start,
  search,
  busy,
  pages,
  workers,
  growth,
  crawl,
  label,
  memory,
  streams,
};
const CHOICES: Record<string, Row> = { ...ROWS, prepare };

const { values, positionals } = parseArgs({
  options: { quick: { type: 'boolean' } },
  allowPositionals: true,
});
const unknown = positionals.find((name) => !Object.hasOwn(CHOICES, name));
if (unknown) {
  console.error(`There is no row "${unknown}"; choose from ${Object.keys(CHOICES).join(', ')}.`);
  process.exit(2);
}
const options = { isQuick: values.quick ?? false, runs: values.quick ? 1 : 3 };

for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, () => void endRow().finally(() => process.exit(1)));

console.log(
  `Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n\n${TABLE_HEAD}`,
);
for (const name of positionals.length > 0 ? positionals : Object.keys(ROWS)) {
  const startedAt = Date.now();
  try {
    for await (const finding of CHOICES[name]!(options)) console.log(tableLine(finding));
  } catch (error) {
    // A row that lacks its data or a tool must not cost the others.
    console.log(tableLine({ what: name, ours: `failed: ${messageOf(error).replace(/\s+/g, ' ')}` }));
    process.exitCode = 1;
  } finally {
    await endRow();
    note(`${name} took ${Math.round((Date.now() - startedAt) / 1000)} s`);
  }
}
