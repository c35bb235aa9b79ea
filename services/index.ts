import { createAccountsService, type AccountsService } from './accounts';
import { createKeysService, type KeysService } from './accounts/keys';
import { createUsersService, type UsersService } from './accounts/users';
import type { ServiceContext } from './context';
import { createForumsService, type ForumsService } from './forums';
import { createHealthService, type HealthService } from './health/index';
import { createForYouService, type ForYouService } from './forYou';
import { createSearchService, type SearchService } from './search';
import { createFeedbackService, type FeedbackService } from './feedback';
import { createLearningService, type LearningService } from './learning';
import { createModerationService, type ModerationService } from './moderation/index';
import { createTakedownsService, type TakedownsService } from './takedowns';
import { createTakedownSearchService, type TakedownSearchService } from './takedownSearch';
import { createSiteService, type SiteService } from './site';
import { createThreadsService, type ThreadsService } from './threads';
import { createTransferService, type TransferService } from './transfer';
import { createUploadsService, type UploadsService } from './uploads';
import { createVotesService, type VotesService } from './votes';

/** Every use case, as the site gets them. A service that holds threads or timers has a `close` method. */
export interface Services {
  accounts: AccountsService;
  users: UsersService;
  keys: KeysService;
  forums: ForumsService;
  search: SearchService;
  threads: ThreadsService;
  feedback: FeedbackService;
  learning: LearningService;
  moderation: ModerationService;
  takedowns: TakedownsService;
  takedownSearch: TakedownSearchService;
  health: HealthService;
  site: SiteService;
  transfer: TransferService;
  uploads: UploadsService;
  votes: VotesService;
  forYou: ForYouService;
}

export function createServices(context: ServiceContext): Services {
  const search = createSearchService(context);
  return {
    accounts: createAccountsService(context),
    users: createUsersService(context),
    keys: createKeysService(context),
    forums: createForumsService(context),
    search,
    threads: createThreadsService(context, search),
    feedback: createFeedbackService(context),
    learning: createLearningService(context),
    moderation: createModerationService(context),
    takedowns: createTakedownsService(context),
    takedownSearch: createTakedownSearchService(context),
    health: createHealthService(context),
    site: createSiteService(context),
    transfer: createTransferService(context),
    uploads: createUploadsService(context),
    votes: createVotesService(context),
    forYou: createForYouService(context),
  };
}

export async function closeServices(services: Services): Promise<void> {
  for (const service of Object.values(services) as { close?: () => unknown }[]) await service.close?.();
}
