import { OPERATOR } from '#core/viewer';
import { hasEverHadForum, listForums, removeForum } from '#store/forums';
import { readMeta, writeMeta } from '#store/meta';
import type { ServiceContext } from '../context';
import type { ForumsService } from '../forums';
import { startSampleServer } from './server';

const SAMPLE_NAME = 'Sample forum';
const PORT_KEY = 'samplePort';

export interface Sample {
  forumId: number;
  close: () => void;
}

/** Serves and crawls the sample forum in a data folder that has never held another. */
export async function startSample(
  { store }: ServiceContext,
  forums: ForumsService,
): Promise<Sample | undefined> {
  const stored = listForums(store).find(({ isSample }) => isSample);
  if (!stored && hasEverHadForum(store)) return undefined;
  const lastPort = readMeta<number>(store, PORT_KEY);
  const server = await startSampleServer(lastPort ?? 0).catch(() => startSampleServer(0));
  try {
    if (stored && server.port === lastPort) return { forumId: stored.id, close: server.close };
    // The port is part of every address in the sample, so on another port it is another forum.
    if (stored) removeForum(store, stored.id);
    const { forumId } = await forums.add(OPERATOR, {
      url: server.url,
      delaySeconds: 0,
      isSample: true,
      name: SAMPLE_NAME,
    });
    writeMeta(store, PORT_KEY, server.port);
    return { forumId, close: server.close };
  } catch (error) {
    server.close();
    throw error;
  }
}
