import { createLog } from '#core/log';
import type { Settings } from '#core/settings';
import { openStore } from '#store/store';
import { Pipeline } from '#workers/pipeline';
import type { StageChoice } from '#workers/stages';
import type { ServiceContext } from './context';

/** An open data folder. A command builds only the services that it needs from it, and so starts sooner. */
export interface Installation extends ServiceContext {
  close(): Promise<void>;
}

/** With `work`, this process also does the background work whenever no other holds the lease. */
export async function openInstallation(settings: Settings, work?: StageChoice): Promise<Installation> {
  const log = createLog(settings);
  const store = await openStore(settings.dataFolder);
  const pipeline = new Pipeline(store, settings, log);
  const close = async (): Promise<void> => {
    await pipeline.stop();
    store.close();
  };
  try {
    if (work) await pipeline.start(work);
  } catch (error) {
    await close();
    throw error;
  }
  return { settings, store, log, pipeline, close };
}
