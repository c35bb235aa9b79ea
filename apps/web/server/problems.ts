import type { z } from 'zod';
import { isUnburyError, UnburyError, type ErrorCode } from '#core/errors';
import { currentExchange, siteHost } from './host';

/** A failure as a page or the API reports it. */
export interface Problem {
  code: ErrorCode | 'internal';
  status: number;
  heading: string;
  message: string;
}

const PROBLEMS: Record<Problem['code'], [status: number, heading: string]> = {
  usage: [400, 'That did not work'],
  invalid: [400, 'That did not work'],
  unauthenticated: [401, 'Sign in first'],
  forbidden: [403, 'Not allowed'],
  'not-found': [404, 'Nothing is buried here'],
  conflict: [409, 'Something changed meanwhile'],
  'too-large': [413, 'That is too much at once'],
  'rate-limited': [429, 'One moment'],
  internal: [500, 'Something broke'],
  unavailable: [503, 'Not available right now'],
  'disk-full': [507, 'No room left'],
};

/** An unexpected error's own message goes to the log only: it may name files or hold data. */
export function problemOf(error: unknown): Problem {
  // Its own sentence names the server's folder.
  if (isUnburyError(error) && error.code === 'disk-full')
    return problem(error.code, 'The server’s disk is full; its admin has to free some space.');
  if (isUnburyError(error)) return problem(error.code, error.message);
  const [path] = currentExchange().path.split('?');
  siteHost().log.error({ err: error, path }, 'A request failed');
  return problem('internal', 'The server failed unexpectedly; try again, and tell its admin if it persists.');
}

function problem(code: Problem['code'], message: string): Problem {
  const [status, heading] = PROBLEMS[code];
  return { code, status, heading, message };
}

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const subject = issue?.path.length ? `"${issue.path.join('.')}"` : 'The request';
  throw new UnburyError('invalid', `${subject} is not valid (${issue?.message}); correct it and try again.`);
}
