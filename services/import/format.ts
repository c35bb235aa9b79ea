import type { ImportOptions } from '#core/api/transfer';
import { codeOf } from '#core/errors';
import type { Bytes } from '#core/files';
import type { Post, Thread } from '#core/thread';
import type { Spool } from '#store/spool';

export interface SourceFile {
  /** For messages. Within a zip it is the zip's path followed by the entry's. */
  name: string;
  /** Its path below the folder or zip that was named; empty for a file that was named itself. */
  innerPath: string;
  modifiedAt: Date;
  bytes: Bytes;
}

export interface ImportedThread extends Thread {
  /** What its source knows it by, whatever its address. */
  key?: string;
  /** The source may hold only some of its posts, so they are added to those stored, and none is marked as gone. */
  isPartial?: boolean;
}

export interface FormatContext {
  options: ImportOptions;
  /** It is closed when the import ends. */
  newSpool: <Value>() => Spool<Value>;
  /** Counts something that was passed over, under a plural such as "pages that are no thread". */
  skip: (what: string) => void;
}

/** For formats in which a thread's posts lie scattered, over one file or many. */
export interface Gatherer<Input = SourceFile> {
  add(input: Input): Promise<void> | void;
  /** Once every file has been read. */
  threads(): Iterable<ImportedThread>;
}

/** Stands first when the source has a thread's replies only, so that none of them is taken for the question. */
export function missingQuestion(id = 'question'): Post {
  return { id, author: '', text: '' };
}

/** By time if every post has one, else as given. */
export function inTimeOrder(posts: readonly Post[]): Post[] {
  const time = ({ createdAt = '' }: Post): number => Date.parse(createdAt);
  return posts.every(({ createdAt }) => createdAt) ? posts.toSorted((a, b) => time(a) - time(b)) : [...posts];
}

/** Nothing if the parser refuses the HTML that `read` meets, since one hostile post must not stop an import. */
export function unlessTooDeep<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) !== 'too-large') throw error;
    return undefined;
  }
}
