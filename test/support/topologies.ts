import { afterAll, beforeAll, describe } from 'vitest';
import { describeNeeding } from './needs';
import { startMeilisearch, startUnbury, startValkey } from './processes';

export async function startWorker(env: Record<string, string>) {
  const worker = startUnbury(['worker'], { env: { ...env, UNBURY_LOG: 'info' } });
  await worker.printed(/ready for jobs/);
  return worker;
}

export interface Topology {
  env: Record<string, string>;
  workers: Awaited<ReturnType<typeof startWorker>>[];
}

/** Runs a suite with no set-up, and again on Valkey, Meilisearch and two worker processes. */
export function describeBothTopologies(suite: (topology: Topology) => void) {
  describe('embedded', () => suite({ env: {}, workers: [] }));

  describeNeeding(['valkey', 'meilisearch'], 'on Valkey, Meilisearch and two workers', () => {
    const topology: Topology = { env: {}, workers: [] };
    const servers: { stop(): Promise<unknown> }[] = [];
    beforeAll(async () => {
      const [valkey, meilisearch] = await Promise.all([startValkey(), startMeilisearch()]);
      servers.push(valkey, meilisearch);
      Object.assign(topology.env, {
        REDIS_URL: valkey.url,
        MEILI_URL: meilisearch.url,
        MEILI_KEY: meilisearch.key,
      });
      topology.workers.push(...(await Promise.all([startWorker(topology.env), startWorker(topology.env)])));
    });
    afterAll(async () => {
      await Promise.all(topology.workers.map((worker) => worker.stop()));
      await Promise.all(servers.map((server) => server.stop()));
    });
    suite(topology);
  });
}
