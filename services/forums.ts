import type {
  BoardStatus,
  CrawlAction,
  ForumChanges,
  ForumStatus,
  NewForum,
  Preview,
} from '#core/api/forums';
import { requireRole, type Viewer } from '#core/viewer';
import { recordAction } from '#store/audit';
import { threadsOfForum } from '#store/frontierSets';
import { listForums, removeForum } from '#store/forums';
import type { ServiceContext } from './context';
import { addForum, type SampleOptions } from './forums/add';
import { changeForum } from './forums/change';
import { controlCrawl } from './forums/control';
import { crawlStartedAt, requireForum } from './forums/find';
import { parseAddress } from './forums/input';
import { previewForum } from './forums/preview';
import { createProber, engineNames } from './forums/probe';
import { createAddressReader } from './forums/readByAddress';
import { boardsOf, statusOf } from './forums/status';

/** All but `readByAddress` are for admins. Those that change something write the audit log. */
export interface ForumsService {
  /** What the `engine` setting may name. */
  engines(viewer: Viewer): Promise<string[]>;
  /** Fetches a few pages and stores nothing of them. Adding the same address soon after fetches none again. */
  preview(viewer: Viewer, forum: NewForum): Promise<Preview>;
  /** Starts, resumes or repeats the crawl of an address. It stores nothing if that is no forum. */
  add(viewer: Viewer, forum: NewForum & SampleOptions): Promise<{ forumId: number }>;
  list(viewer: Viewer): ForumStatus[];
  status(viewer: Viewer, forumId: number): ForumStatus;
  /** The forum that was added by this very address, if one was. */
  addedAt(viewer: Viewer, url: string): ForumStatus | undefined;
  boards(viewer: Viewer, forumId: number): BoardStatus[];
  /** Another engine is tried on the forum first, which takes a few requests. */
  update(viewer: Viewer, forumId: number, changes: ForumChanges): Promise<ForumStatus>;
  control(viewer: Viewer, forumId: number, action: CrawlAction): ForumStatus;
  remove(viewer: Viewer, forumId: number): Promise<void>;
  /** The id of the thread at any of its addresses. One that is not stored yet is fetched, if it is within a crawl. */
  readByAddress(viewer: Viewer, url: string): Promise<string>;
}

export function createForumsService(context: ServiceContext): ForumsService {
  const { store, pipeline } = context;
  const probe = createProber(context);
  const forAdmins =
    <Rest extends unknown[], Result>(work: (viewer: Viewer, ...rest: Rest) => Result) =>
    (viewer: Viewer, ...rest: Rest): Result => {
      requireRole(viewer, 'admin');
      return work(viewer, ...rest);
    };
  const status = (forumId: number): ForumStatus => statusOf(store, requireForum(store, forumId));

  return {
    engines: forAdmins(engineNames),
    preview: forAdmins((_, forum: NewForum) => previewForum(context, probe, forum)),
    add: forAdmins((viewer, forum: NewForum & SampleOptions) => addForum(context, probe, viewer, forum)),
    list: forAdmins(() => listForums(store).map((forum) => statusOf(store, forum))),
    status: forAdmins((_, forumId: number) => status(forumId)),
    addedAt: forAdmins((_, url: string) => {
      const crawl = crawlStartedAt(store, parseAddress(url));
      return crawl && status(crawl.forumId);
    }),
    boards: forAdmins((_, forumId: number) => boardsOf(store, requireForum(store, forumId))),
    update: forAdmins(async (viewer, forumId: number, changes: ForumChanges) => {
      await changeForum(context, probe, viewer, forumId, changes);
      return status(forumId);
    }),
    control: forAdmins((viewer, forumId: number, action: CrawlAction) => {
      controlCrawl(store, viewer, forumId, action);
      pipeline.wake();
      return status(forumId);
    }),
    remove: forAdmins(async (viewer, forumId: number) => {
      const threadIds = store.transaction(() => {
        const { name } = requireForum(store, forumId);
        const ids = threadsOfForum(store, forumId).map(({ id }) => id);
        removeForum(store, forumId);
        recordAction(store, viewer, { action: 'forum.remove', summary: `removed the forum ${name}` });
        return ids;
      });
      await pipeline.settle(threadIds.slice(-1));
    }),
    readByAddress: createAddressReader(context),
  };
}
