/** The data folder of a million posts. It takes minutes to make, so it is kept in `.tools` until the code outdates it. */
import { createHash } from 'node:crypto';
import {
  constants,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '#core/paths';
import type { Prediction, Thread } from '#core/thread';
import { readThreads } from '#core/threadFile';
import { loadClassifier } from '#ml/loadClassifier';
import { readModel } from '#ml/modelFile';
import { INDEX_FORMAT } from '#search/indexing/document';
import { ensureForum } from '#store/forums';
import { MIGRATIONS } from '#store/migrations/index';
import { savePredictions } from '#store/predictions';
import { readRecord } from '#store/readThread';
import { saveThread, threadChanged } from '#store/saveThread';
import { openStore } from '#store/store';
import { startMeilisearchIn } from '../../test/support/programs';
import { readSources, threadMaker } from '../forum/content';
import { SETS } from '../search/judgedSets';
import { sharedData } from '../sharedData';
import { threadsHolding } from './corpus';
import { COMMAND, forRow, measure, program, scratchFolder } from './processes';
import { note, type Options } from './report';

export const postsOf = ({ isQuick }: Options): number => (isQuick ? 100_000 : 1_000_000);

const judgedCorpora = (): string[] => SETS.map((set) => sharedData('search', `${set}.corpus.jsonl.gz`));

/** The seeded threads of the folder, and the judged corpora that are mixed in with them. */
export async function* largeCorpus(options: Options): AsyncGenerator<Thread> {
  yield* await seededThreads(postsOf(options));
  for (const file of judgedCorpora()) yield* readThreads(file);
}

async function seededThreads(posts: number): Promise<Generator<Thread>> {
  return threadsHolding(posts, threadMaker(await readSources(true), 1));
}

/** A folder under `.tools/bench` that `make` fills once for each key. Those of other keys are removed. */
export async function cached(
  name: string,
  key: unknown,
  make: (folder: string) => Promise<void>,
): Promise<string> {
  const path = packagePath('.tools/bench', name);
  mkdirSync(path, { recursive: true });
  const parent = realpathSync(path);
  const folder = join(parent, createHash('sha256').update(JSON.stringify(key)).digest('hex').slice(0, 12));
  const mark = join(folder, 'complete');
  if (existsSync(mark)) return folder;
  note(`Making ${folder}, which later runs use again`);
  for (const other of readdirSync(parent)) rmSync(join(parent, other), { recursive: true });
  mkdirSync(folder);
  await make(folder);
  writeFileSync(mark, '');
  return folder;
}

export async function largeFolder(options: Options): Promise<string> {
  const key = [MIGRATIONS, INDEX_FORMAT, (await readModel()).version];
  return cached(`unbury-${postsOf(options)}`, key, async (folder) => {
    const data = join(folder, 'data');
    // On an empty folder, so that the model is not taken for a new one that has to label everything again.
    await measure(COMMAND, ['import', ...judgedCorpora(), '--data', data]);
    await storeLabelled(data, postsOf(options));
    const { cpuSeconds } = await measure(program('catchUp'), [data]);
    note(`Indexed in ${cpuSeconds.toFixed(0)} CPU-seconds`);
  });
}

/** For a row that writes to it. */
export async function copyOfLargeFolder(options: Options): Promise<string> {
  const copy = scratchFolder();
  cpSync(join(await largeFolder(options), 'data'), copy, {
    recursive: true,
    mode: constants.COPYFILE_FICLONE,
  });
  return copy;
}

/** Starts the folder's own Meilisearch and fills it if it is new. The index goes by the folder's path, so no copy can use it. */
export async function largeMeilisearch(
  options: Options,
): Promise<{ data: string; env: Record<string, string> }> {
  const folder = await largeFolder(options);
  mkdirSync(join(folder, 'meilisearch'), { recursive: true });
  const { url, key } = forRow(await startMeilisearchIn(join(folder, 'meilisearch')));
  const [data, env] = [join(folder, 'data'), { MEILI_URL: url, MEILI_KEY: key }];
  const { seconds } = await measure(program('catchUp'), [data], { env });
  note(`Meilisearch is filled after ${seconds.toFixed(0)} s`);
  return { data, env };
}

/** Each run of replies recurs under many questions. The model labels it under the first, which saves most of the time. */
async function storeLabelled(data: string, posts: number): Promise<void> {
  const model = await readModel();
  const classifier = await loadClassifier(model.bytes);
  const known = new Map<string, Prediction[]>();
  const store = await openStore(data);
  store.db.pragma('synchronous = OFF');
  store.db.exec('BEGIN');
  for (const thread of await seededThreads(posts)) {
    const key = thread.posts.map(({ author, text }, at) => (at > 0 ? author + text.length : '')).join();
    const replies = known.get(key) ?? (await classifier.label([thread]))[0]!.replies;
    known.set(key, replies);
    const { id } = saveThread(store, thread, { forumId: ensureForum(store, thread.forum) });
    savePredictions(store, readRecord(store, id)!, { replies, isEnglish: true }, model.version);
    threadChanged(store, id);
  }
  store.db.exec('DELETE FROM label_queue; COMMIT');
  store.close();
}
