import { existsSync } from 'node:fs';
import { access, constants, statfs } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '#core/errors';
import { packagePath } from '#core/paths';
import type { Settings } from '#core/settings';
import { findBrowser } from '#crawler/render/findBrowser';
import { loadClassifier } from '#ml/loadClassifier';
import { readModel } from '#ml/modelFile';
import { checkMeilisearch } from '#search/engines/meilisearchClient';
import { damageIn, indexDrift } from '#store/checks';
import { backlog } from '#store/queues';
import { DATABASE_FILE, openStore, type Store } from '#store/store';
import { engines, version } from '../package.json';

const GIGABYTE = 2 ** 30;
const LEAST_MEILISEARCH = '1.5';
/** What BullMQ recommends. Valkey reports itself as Redis 7.2. */
const LEAST_REDIS = '6.2';

export interface Finding {
  name: string;
  /** With a `note` Unbury works, but could do more. */
  state: 'ok' | 'note' | 'failed';
  /** What was found and, unless it is fine, how to fix it. */
  sentence: string;
}

type Result = Omit<Finding, 'name'>;
const ok = (sentence: string): Result => ({ state: 'ok', sentence });
const note = (sentence: string): Result => ({ state: 'note', sentence });
const failed = (sentence: string): Result => ({ state: 'failed', sentence });

/** A check that throws has failed, and its error is the sentence. */
const CHECKS: Record<string, (settings: Settings) => Result | Promise<Result>> = {
  node: () =>
    isAtLeast(process.versions.node, engines.node.replace('>=', ''))
      ? ok(`Unbury ${version} on Node ${process.versions.node}.`)
      : failed(`Node ${process.versions.node} is too old; install Node ${engines.node}.`),
  site: () =>
    existsSync(packagePath('apps/web/.next/BUILD_ID'))
      ? ok('The site is built.')
      : failed('The site is not built; run `npm run build`.'),
  model: checkModel,
  browser: checkBrowser,
  disk: checkDisk,
  data: (settings) =>
    withRecord(settings, (store) => {
      const damage = damageIn(store);
      return damage
        ? failed(
            `The database is damaged (${damage}); restore a backup into an empty folder with \`unbury restore\`.`,
          )
        : ok(
            `${settings.dataFolder} is whole, in format ${String(store.db.pragma('user_version', { simple: true }))}.`,
          );
    }),
  index: (settings) => withRecord(settings, checkIndex),
  redis: checkRedis,
  meilisearch: async ({ meilisearch }) => {
    if (!meilisearch) return ok('Not set up, so the built-in index is used.');
    const found = await checkMeilisearch(meilisearch);
    return isAtLeast(found, LEAST_MEILISEARCH)
      ? ok(`Meilisearch ${found} accepts the key.`)
      : failed(`Meilisearch ${found} is too old; run ${LEAST_MEILISEARCH} or later.`);
  },
  contact: ({ contact }) =>
    contact
      ? ok(`Forums are told ${contact}.`)
      : note('Forums’ owners cannot reach you; set UNBURY_CONTACT to an email or web address.'),
};

export async function* examine(settings: Settings): AsyncGenerator<Finding> {
  for (const [name, check] of Object.entries(CHECKS)) {
    try {
      yield { name, ...(await check(settings)) };
    } catch (error) {
      yield { name, ...failed(messageOf(error)) };
    }
  }
}

function isAtLeast(found: string, least: string): boolean {
  return found.localeCompare(least, 'en', { numeric: true }) >= 0;
}

async function checkModel(settings: Settings): Promise<Result> {
  const model = await readModel(settings.model);
  const posts = ['Why does my bike squeak?', 'Oil the chain.'].map((text, index) => ({
    id: String(index),
    author: String(index),
    text,
  }));
  await (await loadClassifier(model.bytes)).label([{ url: '', forum: '', title: 'A squeak', posts }]);
  const isNative = await import('onnxruntime-node').then(
    () => true,
    () => false,
  );
  return isNative
    ? ok(`Model ${model.version} labels on the native ONNX Runtime.`)
    : note(
        `Model ${model.version} labels on WebAssembly; for more speed, install onnxruntime-node beside Unbury, with ONNXRUNTIME_NODE_INSTALL=skip.`,
      );
}

async function checkBrowser(settings: Settings): Promise<Result> {
  const path = findBrowser(settings);
  if (!path && settings.browserPath)
    return failed(`${settings.browserPath} is no program; correct or unset UNBURY_BROWSER.`);
  if (!path)
    return note(
      'No browser was found, so forums that need scripts cannot be crawled; install Chromium, or set UNBURY_BROWSER.',
    );
  const { closeBrowser, withContext } = await import('#crawler/render/browserPool');
  return withContext({}, (context) => Promise.resolve(context.browser()?.version()))
    .then(
      (found) => ok(`${path} starts, and is version ${found}.`),
      () => failed(`${path} does not start; install it again, or name another with UNBURY_BROWSER.`),
    )
    .finally(closeBrowser);
}

async function checkDisk({ dataFolder }: Settings): Promise<Result> {
  let folder = dataFolder;
  while (!existsSync(folder)) folder = dirname(folder);
  const isWritable = await access(folder, constants.W_OK).then(
    () => true,
    () => false,
  );
  if (!isWritable)
    return failed(
      `This user may not write to ${folder}; change its owner, or choose another folder with --data.`,
    );
  const { bavail, bsize } = await statfs(folder);
  const gigabytes = (bavail * bsize) / GIGABYTE;
  const free = `${gigabytes.toFixed(1)} GB are free`;
  return gigabytes >= 1
    ? ok(`${free}.`)
    : (gigabytes >= 0.1 ? note : failed)(`Only ${free}; free some space, or move the data folder.`);
}

async function withRecord({ dataFolder }: Settings, check: (store: Store) => Result): Promise<Result> {
  if (!existsSync(join(dataFolder, DATABASE_FILE)))
    return note(`${dataFolder} holds no data yet; run \`unbury serve\`, or name another folder with --data.`);
  const store = await openStore(dataFolder);
  try {
    return check(store);
  } finally {
    store.close();
  }
}

function checkIndex(store: Store): Result {
  const drift = indexDrift(store);
  const { labelling, indexing, failed: unlabelled, failure } = backlog(store);
  if (drift > 0)
    return failed(
      `The index and the database differ on ${drift} threads; choose Reindex under Health in /admin.`,
    );
  if (unlabelled > 0)
    return failed(
      `The model failed on ${unlabelled} threads (${failure}); start \`unbury serve\` to try them again.`,
    );
  if (labelling + indexing > 0)
    return note(
      `${labelling + indexing} threads wait to be labelled or indexed; keep \`unbury serve\` running.`,
    );
  return ok('The index agrees with the database.');
}

async function checkRedis({ redisUrl }: Settings): Promise<Result> {
  if (!redisUrl) return ok('Not set up, so jobs run on this process’s threads.');
  const [{ connectRedis, QUEUE_PREFIX }, { Queue }] = await Promise.all([
    import('#workers/runners/redis'),
    import('bullmq'),
  ]);
  const redis = await connectRedis(redisUrl);
  try {
    const info = await redis.info();
    const fact = (name: string): string | undefined => new RegExp(`^${name}:(\\S+)`, 'm').exec(info)?.[1];
    const server = fact('valkey_version')
      ? `Valkey ${fact('valkey_version')}`
      : `Redis ${fact('redis_version')}`;
    if (!isAtLeast(fact('redis_version') ?? '0', LEAST_REDIS))
      return failed(`${server} is too old; run Valkey, or Redis ${LEAST_REDIS} or later.`);
    if (fact('maxmemory_policy') !== 'noeviction')
      return failed(`${server} may evict jobs; start it with --maxmemory-policy noeviction.`);
    const queue = new Queue('model', { connection: redis, prefix: QUEUE_PREFIX });
    const workers = await queue.getWorkersCount().finally(() => queue.close());
    return workers > 0
      ? ok(`${server} never evicts; workers connected: ${workers}.`)
      : failed(`${server} has no worker; start \`unbury worker\` with the same REDIS_URL.`);
  } finally {
    redis.disconnect();
  }
}
