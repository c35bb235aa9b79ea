// What moderators' verdicts do for a new forum. Each dev forum is imported without its labels, less a quarter
// of its threads; the labels then play the moderator, and the adapted model is tested on the quarter left out.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { reviewRequestSchema } from '#core/api/moderation';
import { readSettings } from '#core/settings';
import type { Post, Thread } from '#core/thread';
import { OPERATOR } from '#core/viewer';
import { adapt } from '#ml/adapt';
import { figuresOf, percent } from '#ml/evaluation/figures';
import { outcomesOf, type ThreadOutcome } from '#ml/evaluation/outcomes';
import { loadClassifier } from '#ml/loadClassifier';
import { readModel } from '#ml/modelFile';
import { groupBy, range } from '#ml/numbers';
import { seededRandom, shuffled } from '#ml/random';
import { finishBacklog } from '#services/backlog';
import { openInstallation } from '#services/installation';
import { createModerationService } from '#services/moderation/index';
import { createTransferService } from '#services/transfer';
import { readSets } from './data';

const COUNTS = [100, 300];
const FOLDS = 4;

/** The replies in the order in which the review queue offers them. */
async function queueOrder(threads: Thread[], count: number): Promise<Post[]> {
  const data = mkdtempSync(join(tmpdir(), 'unbury-verdicts-'));
  const installation = await openInstallation(readSettings({ data }, {}), { crawl: false });
  try {
    const replies = threads.flatMap(({ posts }) => posts);
    const unlabelled = threads.map((thread) => ({
      ...thread,
      posts: thread.posts.map((post) => ({
        ...post,
        id: String(replies.indexOf(post)),
        label: undefined,
        kind: undefined,
      })),
    }));
    await createTransferService(installation).importThreads(OPERATOR, unlabelled);
    await finishBacklog(installation, () => undefined);
    const moderation = createModerationService(installation);
    const order: Post[] = [];
    while (order.length < count) {
      const { items } = moderation.review(OPERATOR, reviewRequestSchema.parse({}));
      if (items.length === 0) break;
      for (const { threadId, postId } of items) {
        const reply = replies[Number(postId)]!;
        await moderation.judge(OPERATOR, { threadId, postId, seen: 'none' }, reply.label!);
        order.push(reply);
      }
    }
    return order;
  } finally {
    await installation.close();
    rmSync(data, { recursive: true });
  }
}

const { bytes } = await readModel();
const random = seededRandom(1);
const rounds: { name: string; outcomes: ThreadOutcome[]; isLive: boolean }[] = [];
for (const threads of groupBy(await readSets('helpforums.dev'), ({ forum }) => forum).values()) {
  for (const fold of range(FOLDS)) {
    const moderated = threads.filter((_, at) => at % FOLDS !== fold);
    const test = async (name: string, adapter?: Uint8Array): Promise<void> => {
      const others = threads.filter((_, at) => at % FOLDS === fold);
      rounds.push({
        name,
        outcomes: await outcomesOf(await loadClassifier(bytes, adapter), others),
        isLive: adapter !== undefined,
      });
    };
    await test('no verdicts');
    const orders = {
      'in queue order': await queueOrder(moderated, Math.max(...COUNTS)),
      'at random': shuffled(
        moderated.flatMap(({ posts }) => posts.slice(1)),
        random,
      ),
    };
    for (const [way, order] of Object.entries(orders)) {
      for (const count of COUNTS) {
        const judged = new Set(order.slice(0, count));
        const withVerdict = (post: Post): Post => ({
          ...post,
          verdict: judged.has(post) ? post.label : undefined,
        });
        const { adapter, isBetter } = await adapt(
          bytes,
          moderated.map((thread) => ({ ...thread, posts: thread.posts.map(withVerdict) })),
        );
        await test(`${judged.size} ${way}`, isBetter ? adapter : undefined);
      }
    }
  }
}
for (const [name, some] of groupBy(rounds, (round) => round.name)) {
  const { accuracy, auc } = figuresOf([some.flatMap(({ outcomes }) => outcomes)]);
  const live = `${some.filter(({ isLive }) => isLive).length} of ${some.length} went live`;
  console.log(
    `${name.padEnd(20)} accuracy ${percent(accuracy!.value)} (${percent(accuracy!.low)} to ${percent(accuracy!.high)})  AUC ${percent(auc!.value)}  ${live}`,
  );
}
