import { useRef, useState } from 'react';
import type { Actions, BulkOutcome, ReviewItem, VerdictOrNone } from '#core/api/moderation';
import { messageOf } from '#core/errors';
import { callApi } from '../callApi';
import type { Choice } from './choices';

export interface Entry {
  item: ReviewItem;
  choice?: Choice;
  /** The verdict that the moderator has been shown. */
  seen: VerdictOrNone;
  /** Why it came back after a choice. */
  problem?: string;
}

export interface Review {
  entries: Entry[];
  unsaved: number;
  canUndo: boolean;
  choose(entries: readonly Entry[], choice: Choice): void;
  undo(): void;
}

interface Step {
  entries: readonly Entry[];
  choice: Choice;
  actionIds: number[];
}

export function keyOf({ threadId, postId }: Pick<ReviewItem, 'threadId' | 'postId'>): string {
  return `${threadId}/${postId}`;
}

export function postOf(item: ReviewItem): ReviewItem['posts'][number] | undefined {
  return item.posts.find(({ id }) => id === item.postId);
}

function post<Output>(path: string, body: unknown): Promise<Output> {
  const headers = { 'content-type': 'application/json' };
  // `keepalive` lets the last choice arrive even if the moderator leaves the page at once.
  return callApi(path, { method: 'POST', headers, body: JSON.stringify(body), keepalive: true });
}

/** A batch under review. A choice shows at once and is saved behind it, in order; a post whose choice is refused comes back. */
export function useReview(items: readonly ReviewItem[]): Review {
  const [entries, setEntries] = useState(() =>
    items.map((item): Entry => ({ item, seen: postOf(item)?.moderation?.verdict ?? 'none' })),
  );
  const [steps, setSteps] = useState<Step[]>([]);
  const [unsaved, setUnsaved] = useState(0);
  const saving = useRef(Promise.resolve());

  function change(keys: readonly string[], changes: Partial<Entry>): void {
    setEntries((all) =>
      all.map((entry) => (keys.includes(keyOf(entry.item)) ? { ...entry, ...changes } : entry)),
    );
  }

  function save(work: () => Promise<void>, onFailure: (problem: string) => void): void {
    setUnsaved((count) => count + 1);
    saving.current = saving.current
      .then(work)
      .catch((error: unknown) => onFailure(messageOf(error)))
      .finally(() => setUnsaved((count) => count - 1));
  }

  function choose(chosen: readonly Entry[], choice: Choice): void {
    if (chosen.length === 0) return;
    const keys = chosen.map(({ item }) => keyOf(item));
    const posts = chosen.map(({ item: { threadId, postId }, seen }) => ({ threadId, postId, seen }));
    const step: Step = { entries: chosen, choice, actionIds: [] };
    const forget = (): void => setSteps((all) => all.filter((other) => other !== step));
    change(keys, { choice, problem: undefined });
    setSteps((all) => [...all, step]);
    save(
      async () => {
        const { actionIds, refused = [] } = await post<Actions & Partial<BulkOutcome>>(
          choice === 'skip' ? '/api/v1/review/skips' : '/api/v1/verdicts/bulk',
          { posts, verdict: choice === 'skip' ? undefined : choice },
        );
        step.actionIds = actionIds;
        for (const refusal of refused)
          change([keyOf(refusal)], { choice: undefined, seen: refusal.verdict, problem: refusal.message });
        if (actionIds.length === 0) forget();
      },
      (problem) => {
        // A post that cannot even be skipped, as when it has been removed, must not block the batch.
        change(keys, { choice: choice === 'skip' ? choice : undefined, problem });
        forget();
      },
    );
  }

  function undo(): void {
    const step = steps.at(-1);
    if (!step) return;
    const keys = step.entries.map(({ item }) => keyOf(item));
    setSteps(steps.slice(0, -1));
    change(keys, { choice: undefined, problem: undefined });
    save(
      async () => void (await post('/api/v1/audit/undo', { actionIds: step.actionIds })),
      (problem) => change(keys, { problem: `It was not undone. ${problem}` }),
    );
  }

  return { entries, unsaved, canUndo: steps.length > 0, choose, undo };
}
