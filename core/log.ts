import { destination, pino, stdTimeFunctions, type Logger } from 'pino';
import type { Settings } from './settings';

export type Log = Logger;

/** By number, since a worker thread's `process.stderr` has none. */
const STANDARD_ERROR = 2;

/** One JSON line an event on standard error: a fixed sentence, with the particulars as fields. */
export function createLog({ logLevel }: Pick<Settings, 'logLevel'>): Log {
  return pino(
    {
      level: logLevel,
      base: undefined,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      redact: ['credential', '*.credential', 'password', '*.password'],
    },
    destination({ dest: STANDARD_ERROR, sync: true }),
  );
}
