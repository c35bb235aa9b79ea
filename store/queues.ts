import type { Store } from './store';

export interface Ticket {
  ticket: number;
  threadId: number;
}

export interface Backlog {
  labelling: number;
  indexing: number;
  /** Threads that the model failed on. They are tried again now and then. */
  failed: number;
  failure?: string;
}

type Queue = 'label_queue' | 'index_queue';

export function queueThread(store: Store, queue: Queue, threadId: number, isBackground = false): void {
  store.run(
    `INSERT OR REPLACE INTO ${queue} (thread_id, is_background)
     VALUES (@threadId, min(@isBackground, coalesce((SELECT is_background FROM ${queue} WHERE thread_id = @threadId), 1)))`,
    { threadId, isBackground: Number(isBackground) },
  );
}

/** Queues every thread, or every thread of a forum, behind new work. A thread that already waits keeps its rank. */
export function queueAllThreads(store: Store, queue: Queue, forumId?: number): void {
  store.run(
    `INSERT OR REPLACE INTO ${queue} (thread_id, is_background)
     SELECT id, coalesce((SELECT is_background FROM ${queue} WHERE thread_id = threads.id), 1)
     FROM threads WHERE @forumId IS NULL OR forum_id = @forumId`,
    { forumId: forumId ?? null },
  );
}

/** False when the thread was queued again meanwhile, so that the work done on it is out of date. */
export function closeTicket(store: Store, queue: Queue, { ticket }: Ticket): boolean {
  return store.run(`DELETE FROM ${queue} WHERE ticket = ?`, ticket).changes > 0;
}

export function dueForIndexing(store: Store, limit: number): Ticket[] {
  return store.all(
    'SELECT ticket, thread_id AS threadId FROM index_queue ORDER BY is_background, ticket LIMIT ?',
    limit,
  );
}

export interface LabelTicket extends Ticket {
  isBackground: number;
  /** It was in a batch that failed, so it goes alone. */
  isSuspect: number;
}

export function dueForLabelling(store: Store, limit: number, now: number): LabelTicket[] {
  return store.all(
    `SELECT ticket, thread_id AS threadId, is_background AS isBackground, retry_at > 0 AS isSuspect
     FROM label_queue WHERE retry_at <= ? ORDER BY retry_at, is_background, ticket LIMIT ?`,
    now,
    limit,
  );
}

/** Without a failure the thread is only set apart, to be tried alone. */
export function postponeLabelling(store: Store, { ticket }: Ticket, retryAt: number, failure?: string): void {
  store.run(
    'UPDATE label_queue SET retry_at = ?, failure = ? WHERE ticket = ?',
    retryAt,
    failure ?? null,
    ticket,
  );
}

export function retryFailedLabels(store: Store): void {
  store.run('UPDATE label_queue SET retry_at = 1, failure = NULL WHERE retry_at > 0');
}

export function isQueued(store: Store, threadIds: readonly number[]): boolean {
  return Boolean(
    store.value(
      `SELECT 1 FROM json_each(?) WHERE value IN (SELECT thread_id FROM index_queue)
         OR EXISTS (SELECT 1 FROM label_queue WHERE thread_id = value AND NOT is_background AND failure IS NULL)`,
      JSON.stringify(threadIds),
    ),
  );
}

export function backlog(store: Store): Backlog {
  const counts = store.get<Omit<Backlog, 'failure'> & { failure: string | null }>(
    `SELECT count(*) - count(failure) AS labelling, count(failure) AS failed, max(failure) AS failure,
       (SELECT count(*) FROM index_queue) AS indexing FROM label_queue`,
  );
  return { labelling: 0, indexing: 0, failed: 0, ...counts, failure: counts?.failure ?? undefined };
}
