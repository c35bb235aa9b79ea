import type { Command } from 'commander';
import { OPERATOR } from '#core/viewer';
import { withResumableWork } from '../lifetime';
import { printLine } from '../output';

export function trainFromVerdicts(command: Command, forum?: string): Promise<void> {
  return withResumableWork(command, { crawl: false }, async (installation) => {
    const [{ createLearningService }, { finishBacklog }, { withProgressBar }] = await Promise.all([
      import('#services/learning'),
      import('#services/backlog'),
      import('../progressBar'),
    ]);
    const { verdicts, before, after, state } = await createLearningService(installation).learn(
      OPERATOR,
      forum,
    );
    await printLine(`On ${verdicts} verdicts, each kept out of the training that it tests:`);
    for (const [name, { accuracy, logLoss }] of Object.entries({ old: before, new: after })) {
      await printLine(`  ${name}: ${(100 * accuracy).toFixed(1)}% right, log loss ${logLoss.toFixed(3)}`);
    }
    await printLine(
      state === 'live'
        ? 'The new model is better and is now live.'
        : 'The new model is no better, so the old one stays.',
    );
    await withProgressBar((report) => finishBacklog(installation, report));
  });
}
