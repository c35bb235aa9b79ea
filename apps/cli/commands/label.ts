import { Option, type Command } from 'commander';
import type { Thread } from '#core/thread';
import { MODEL_NAMES, readModel } from '#ml/modelFile';
import { printJson, tell } from '../output';

/** Threads are labelled together up to this many posts, and printed before more are read. */
const POSTS_A_BATCH = 400;

export function modelOption(): Option {
  return new Option('--model <name>', `${MODEL_NAMES.join(', ')}, or a file that "train" wrote`).default(
    'thread',
  );
}

export function addLabelCommand(program: Command): void {
  program
    .command('label')
    .description('print threads with a prediction on each reply; nothing is stored')
    .argument('<file>', 'threads as JSON Lines, gzipped or not, or - for standard input')
    .addOption(modelOption())
    .option('--explain', 'give the reasons for each prediction, which takes far longer')
    .action(label);
}

async function label(file: string, options: { model: string; explain?: boolean }): Promise<void> {
  const [{ readThreads }, { loadClassifier }] = await Promise.all([
    import('#core/threadFile'),
    import('#ml/loadClassifier'),
  ]);
  const classifier = await loadClassifier((await readModel(options.model)).bytes);
  let notEnglish = 0;
  for await (const threads of inBatches(readThreads(file))) {
    for (const [at, { replies, isEnglish }] of (await classifier.label(threads)).entries()) {
      const thread = threads[at]!;
      const posts = [];
      for (const [index, post] of thread.posts.entries()) {
        const reasons = options.explain && index > 0 ? await classifier.explain(thread, index) : undefined;
        posts.push({ ...post, prediction: replies[index - 1], reasons });
      }
      await printJson({ ...thread, posts });
      if (!isEnglish) notEnglish++;
    }
  }
  if (notEnglish > 0)
    tell(`Threads that are not in English, and so were judged by thread signals alone: ${notEnglish}.`);
}

async function* inBatches(threads: AsyncIterable<Thread>): AsyncGenerator<Thread[]> {
  const batch: Thread[] = [];
  let posts = 0;
  try {
    for await (const thread of threads) {
      batch.push(thread);
      posts += thread.posts.length;
      if (posts < POSTS_A_BATCH) continue;
      posts = 0;
      yield batch.splice(0);
    }
  } finally {
    // The threads before a bad line are printed too.
    yield batch;
  }
}
