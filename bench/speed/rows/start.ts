import { start as startProgram } from '../../../test/support/programs';
import { copyOfLargeFolder } from '../largeFolder';
import { COMMAND, succeeded } from '../processes';
import { timedQueries } from '../queries';
import { atMost, figure, type Finding, type Options } from '../report';
import { median, millisecondsOf, takeTurns } from '../timing';

const STARTS_PER_RUN = 7;

/** From spawning a process to its exit. The search is for a new title each time, over the large folder. */
export async function* start(options: Options): AsyncGenerator<Finding> {
  const data = await copyOfLargeFolder(options);
  const queries = await timedQueries(STARTS_PER_RUN * options.runs);
  const time = (...args: string[]): Promise<number> =>
    millisecondsOf(() => succeeded(startProgram(process.execPath, args)));
  const times = await takeTurns(queries.length, {
    node: () => time('-e', '0'),
    help: () => time(COMMAND, '--help'),
    search: (run) => time(COMMAND, 'search', '--data', data, '--', queries[run]!.query),
  });
  const bare = median(times.node);
  const compare = (what: string, ours: number, most: number): Finding => ({
    what,
    ours: figure(ours, 'ms'),
    beside: `\`node -e 0\` ${figure(bare, 'ms')}`,
    ...atMost(ours / bare, most),
  });
  yield compare('`unbury --help`', median(times.help), 3);
  yield compare('`unbury search`', median(times.search), 8);
}
