export type ErrorCode =
  | 'usage'
  | 'invalid'
  | 'not-found'
  | 'unauthenticated'
  | 'forbidden'
  | 'conflict'
  | 'too-large'
  | 'rate-limited'
  | 'disk-full'
  | 'unavailable';

/** A failure that a user can act on. Its message is one sentence with the cause and the remedy. */
export class UnburyError extends Error {
  override readonly name = 'UnburyError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Goes by name, since the site's bundle holds its own copy of the class. */
export function isUnburyError(error: unknown): error is UnburyError {
  return error instanceof Error && error.name === 'UnburyError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code that Node, SQLite or Unbury put on an error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** An error as plain data: threads and queues drop an error's own fields in transit. */
export interface Failure {
  code?: ErrorCode;
  message: string;
}

export function toFailure(error: unknown): Failure {
  return { code: isUnburyError(error) ? error.code : undefined, message: messageOf(error) };
}

export function fromFailure({ code, message }: Failure): Error {
  return code ? new UnburyError(code, message) : new Error(message);
}
