import type { Settings } from '#core/settings';
import { checkIndex } from '#search/engines/index';
import { createCrawlStage } from './crawlStage';
import { createIndexStages } from './indexStage';
import { createLabelStage } from './labelStage';
import { baseModel } from './liveModel';
import { createSamplingStage } from './samplingStage';
import { createPreferenceStage } from './preferenceStage';
import type { Stage, StageContext } from './stage';

export interface StageChoice {
  /** An import leaves this off, so that it sends no request to any forum. */
  crawl: boolean;
  /** For a process that answers requests meanwhile. */
  onOwnThread?: boolean;
}

export async function createStages(context: StageContext, { crawl }: StageChoice): Promise<Stage[]> {
  return [
    await createLabelStage(context),
    ...createIndexStages(context),
    ...(crawl ? [createCrawlStage(context), createPreferenceStage(context)] : []),
    createSamplingStage(context),
  ];
}

/** Throws one sentence if something that the settings name is out of reach. */
export async function checkDependencies(settings: Settings): Promise<void> {
  await baseModel(settings);
  await checkIndex(settings);
  if (settings.redisUrl) {
    const { connectRedis } = await import('./runners/redis');
    (await connectRedis(settings.redisUrl)).disconnect();
  }
}
