import { GENERIC } from '#core/crawl';
import { formatDuration } from '#core/durations';

type Options = (readonly [string | number, string])[];

const RECRAWL_HOURS = [1, 6, 24, 168, 720];
/** The engines whose makers spell them with more than a capital first letter. */
const SPELLINGS = ['bbPress', 'MyBB', 'NodeBB', 'phpBB', 'SMF', 'vBulletin', 'XenForo', 'schema.org'];

/** The usual schedules, and the present one if the API set another. */
export function scheduleOptions(present: number | null): Options {
  const hours = [...new Set([...RECRAWL_HOURS, present ?? 1])].sort((a, b) => a - b);
  const every = (count: number): string => `Every ${formatDuration(count * 3600).replace(/^1 /, '')}`;
  return [...hours.map((count) => [count, every(count)] as const), ['', 'Only when I ask']];
}

export function engineOptions(engines: readonly string[]): Options {
  return [['', 'Detect it'], ...engines.map((name) => [name, engineLabel(name)] as const)];
}

export function engineLabel(name: string): string {
  const spelling = SPELLINGS.find((one) => one.toLowerCase() === name);
  return name === GENERIC ? 'Generic reader' : (spelling ?? name.charAt(0).toUpperCase() + name.slice(1));
}
