import type { Log } from '#core/log';
import type { Settings } from '#core/settings';
import type { Store } from '#store/store';
import type { Pipeline } from '#workers/pipeline';

/** The background work of one data folder, whether this process does it or another holds the lease. */
export type PipelineHandle = Pick<Pipeline, 'local' | 'wake' | 'settle' | 'report'>;

/** What every service is built from. A service is `createXService(context)`, and each of its methods takes the viewer first. */
export interface ServiceContext {
  settings: Settings;
  store: Store;
  log: Log;
  pipeline: PipelineHandle;
}
