import type { Prediction } from '#core/thread';
import type { StoredThread } from './readThread';
import type { Store } from './store';

/** Records what a model made of a thread's replies, which are in the order of `thread.posts`. */
export function savePredictions(
  store: Store,
  thread: StoredThread,
  { replies, isEnglish }: { replies: readonly Prediction[]; isEnglish: boolean },
  model: string,
): void {
  const [question, ...posts] = thread.posts;
  // A reply becomes the question when the forum deletes the post before it.
  store.run('DELETE FROM predictions WHERE post_id = ?', question?.rowId ?? null);
  replies.forEach(({ answer, solution, kind, isAnswer }, index) => {
    const values = [posts[index]?.rowId, answer, solution, kind, Number(isAnswer), model];
    store.run('INSERT OR REPLACE INTO predictions VALUES (?, ?, ?, ?, ?, ?)', ...values);
  });
  store.run('UPDATE threads SET is_english = ? WHERE id = ?', Number(isEnglish), thread.id);
}
